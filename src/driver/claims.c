// Keeps runs from compiling one module at the same time, and gives those that wait something to do.
#include "driver/driver.h"

// A key of 0 stands for all of the run's claims.
static void drop_claims(Run *run, uint64_t key)
{
    Generation *current = &run->session->current;
    for (uint32_t i = current->claims.count; i--;) {
        const Claim *claim = &current->claims.items[i];
        if (claim->owner == run && (!key || claim->key == key))
            current->claims.items[i] = current->claims.items[--current->claims.count];
    }
    condition_announce(&run->session->change);
}

static const Run *owner_of(const Session *session, uint64_t key)
{
    VEC_FOR_EACH (claim, &session->current.claims) {
        if (claim->key == key)
            return claim->owner;
    }
    return NULL;
}

// Runs wait for each other in a ring only when modules import each other, which the run that would
// close the ring goes on to report.
static bool must_wait(const Run *run, uint64_t key)
{
    const Run *first = owner_of(run->session, key);
    const Run *owner = first;
    for (uint32_t left = run->session->current.claims.count; owner && owner != run && left; left--)
        owner = owner_of(run->session, owner->awaited_claim);
    return first && !owner;
}

// A run that has claims cannot help: what it took on might import a module that it has claimed.
static Run *find_offer(const Run *run)
{
    Run *found = NULL;
    VEC_FOR_EACH (claim, &run->session->current.claims) {
        if (claim->owner == run)
            return NULL;
        found = claim->owner->offers.imports.count ? claim->owner : found;
    }
    return run->is_helping ? NULL : found;
}

static bool load_offered(Run *run, void *context)
{
    const OfferedImport *import = context;
    return driver_enter(run) && driver_import(run, import->name, import->from, &(bool){false});
}

// The module goes into the store, where the owner finds it. Its diagnostics are the owner's to
// report. The owner starts with the first of its imports, so helpers start with the last.
static void help(Run *run, Run *owner)
{
    Offers *offers = &owner->offers;
    OfferedImport import = offers->imports.items[--offers->imports.count];
    offers->helper_count++;
    session_unlock(run);
    Run helper;
    driver_start(&helper, run->session);
    helper.is_helping = true;
    helper.import_depth = run->import_depth;
    helper.options = *offers->options;
    helper.own_diagnostics = *offers->diagnostics;
    helper.own_diagnostics.output.arena = helper.arena;
    driver_perform(&helper, load_offered, &import);
    driver_add_counts(&run->counts, &helper.counts);
    char *explanations = arena_try_take(run->arena, helper.explanations.count);
    for (uint32_t i = 0; explanations && i < helper.explanations.count; i++)
        explanations[i] = helper.explanations.items[i];
    arena_free(helper.arena);
    session_lock(run);
    offers->helper_count--;
    condition_announce(&run->session->change);
    if (explanations)
        text_append(&run->explanations, explanations, helper.explanations.count);
}

void session_claim(Run *run, uint64_t key)
{
    Session *session = run->session;
    session_lock(run);
    run->awaited_claim = key;
    while (must_wait(run, key)) {
        Run *owner = find_offer(run);
        if (owner) {
            help(run, owner);
            continue;
        }
        session->idle_run_count++;
        session_await_change(run);
        session->idle_run_count--;
    }
    run->awaited_claim = 0;
    if (!owner_of(session, key))
        VEC_PUSH(&session->current.arena, &session->current.claims, {key, run});
    session_unlock(run);
}

void session_release(Run *run, uint64_t key)
{
    session_lock(run);
    run->session->released_claim_count++;
    drop_claims(run, key);
    session_unlock(run);
}

void session_release_all(Run *run)
{
    drop_claims(run, 0);
    while (run->offers.helper_count)
        session_await_change(run);
}

void session_offer_imports(Run *run, Strings names, const char *from)
{
    Offers *offers = &run->offers;
    const Diagnostics *own = run->diagnostics;
    session_lock(run);
    if (!offers->options) {
        Diagnostics rules = {.disabled_warnings = own->disabled_warnings,
                             .warnings_as_errors = own->warnings_as_errors,
                             .all_warnings_are_errors = own->all_warnings_are_errors};
        offers->diagnostics = arena_copy(run->arena, &rules, sizeof rules);
        offers->options = arena_copy(run->arena, &run->options, sizeof run->options);
    }
    VEC_FOR_EACH (name, &names)
        VEC_PUSH(run->arena, &offers->imports, {*name, from});
    offers->total += names.count;
    condition_announce(&run->session->change);
    session_unlock(run);
}

void session_withdraw_offers(Run *run, uint32_t count)
{
    if (run->offers.total <= count)
        return;
    session_lock(run);
    run->offers.total = count;
    if (run->offers.imports.count > count)
        run->offers.imports.count = count;
    session_unlock(run);
}
