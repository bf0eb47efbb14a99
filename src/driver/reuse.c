// Takes a module from the store if one of its recipes holds, and else compiles it.
//
// A recipe holds if its queries get the same answers; asking again also notices a file that shadows
// another.
#include "driver/recipes.h"

#include "serialize/trace.h"

typedef struct Search {
    Recipes recipes;
    uint32_t input_count;
    const char *reason;      // why the last recipe did not hold; null if there was none
    bool differs_by_imports; // one with the same macros of its own did not hold for these imports
} Search;

// `firsts` numbers the files in the order of their first finding: `#pragma once` tells a file that
// has two paths from a copy.
static Hash128 answer_of(Run *run, Map *firsts, const Query *query)
{
    if (!query->file)
        return query->module ? query->module->graph : (Hash128){0};
    Hash128 answer = query->file->hash;
    uint64_t identity = hash_of_string(query->file->identity);
    if (!map_get(firsts, identity))
        map_put(run->arena, firsts, identity, firsts->count + 1);
    answer.high += map_get(firsts, identity);
    hash_add_string(&answer, query->file->path);
    return answer;
}

// Starts `firsts`.
static Hash128 answer_inputs(const Search *search, Map *firsts)
{
    Hash128 hash = {0};
    for (uint32_t i = 0; i < search->input_count; i++)
        hash_add_hash(&hash, answer_of(search->recipes.run, firsts,
                                       &search->recipes.compiled->queries.items[i]));
    return hash;
}

ModuleList driver_imports_of(Run *run, const Compiled *compiled)
{
    ModuleList imports = {0};
    Map seen = {0};
    VEC_FOR_EACH (query, &compiled->queries) {
        if (query->module && !map_get(&seen, (uintptr_t)query->module)) {
            map_put(run->arena, &seen, (uintptr_t)query->module, 1);
            VEC_PUSH(run->arena, &imports, query->module);
        }
    }
    return imports;
}

static Hash128 exact_imports(const Compiled *compiled)
{
    Hash128 hash = {0};
    VEC_FOR_EACH (query, &compiled->queries) {
        if (query->module)
            hash_add_hash(&hash, query->module->exact);
    }
    return hash;
}

typedef struct Comparison {
    ModuleList modules;
    Bytes trace;
    const Module *changed;
} Comparison;

static void compare(Run *run, Symbols *symbols, void *context)
{
    Comparison *comparison = context;
    (void)run;
    VEC_FOR_EACH (module, &comparison->modules)
        loader_add(&symbols->loader, &(*module)->module);
    comparison->changed = trace_find_change(&symbols->loader, comparison->trace);
}

const Module *driver_find_change(Run *run, ModuleList modules, Bytes trace)
{
    if (!modules.count)
        return NULL;
    Comparison comparison = {modules, trace, &modules.items[0]->module};
    driver_run_step(run, compare, &comparison);
    return comparison.changed;
}

static bool reject(Search *search, const char *format, const char *name)
{
    search->reason = string_format(search->recipes.run->arena, format, name);
    return false;
}

// Each query is one that compiling would make too, since all answers before it were the same.
static bool repeat_queries(Search *search, Bytes queries)
{
    Run *run = search->recipes.run;
    Map firsts = {0};
    answer_inputs(search, &firsts);
    search->recipes.compiled->queries.count = search->input_count;
    for (ImageCursor cursor = image_cursor(queries);
         cursor.at < cursor.end && !cursor.has_failed;) {
        Query query = {.kind = (uint32_t)image_get_number(&cursor)};
        query.name = image_get_string(&cursor);
        query.from = image_get_string(&cursor);
        if (query.kind == QUERY_IMPORT)
            query.module = driver_import(run, query.name, query.from, &(bool){false});
        else
            query.file = driver_find_include(run, query.kind, query.name, query.from);
        if ((query.module && query.module->is_loading) ||
            (query.file && !driver_read(run, query.file)) ||
            !hash_equals(image_get_hash(&cursor), answer_of(run, &firsts, &query))) {
            search->differs_by_imports |= query.kind == QUERY_IMPORT;
            return reject(search,
                          query.kind == QUERY_IMPORT
                              ? "'%s' is another file, or imports other modules"
                              : "it includes '%s', which changed",
                          query.name);
        }
        VEC_PUSH(&run->workspace->arena, &search->recipes.compiled->queries, query);
    }
    return true;
}

// A place in an import holds only while all of that does.
static bool uses_nothing_changed(Search *search, const Recipe *recipe)
{
    Run *run = search->recipes.run;
    Bytes trace;
    if (recipe->points_into_imports ||
        !store_get(run->session->store, recipe->trace, false, run->arena, &trace))
        return reject(search, "%s", "an import changed");
    const Module *changed =
        driver_find_change(run, driver_imports_of(run, search->recipes.compiled), trace);
    return !changed || reject(search, "it uses something that changed in '%s'", changed->path);
}

static const Image *fetch_image(Run *run, Hash128 key)
{
    const Image *image = session_image(run, key.low);
    if (image)
        return image;
    ArenaMark mark = arena_mark(run->arena);
    Bytes bytes;
    if (store_get(run->session->store, key, false, run->arena, &bytes))
        session_open_image(run, key.low, bytes, true, &image);
    arena_release(run->arena, mark);
    run->counts.modules_from_cache += image != NULL;
    return image;
}

static const Image *follow_recipe(Search *search, uint64_t kind, Bytes names)
{
    Run *run = search->recipes.run;
    Recipe recipe;
    if (!recipes_read(&search->recipes, kind, names, &recipe) ||
        !hash_equals(recipe.macros, driver_hash_macros(run, recipe.macro_names)) ||
        !repeat_queries(search, recipe.queries))
        return NULL;
    Hash128 imports = exact_imports(search->recipes.compiled);
    bool is_exact = hash_equals(recipe.imports, imports);
    const Image *image =
        is_exact || uses_nothing_changed(search, &recipe) ? fetch_image(run, recipe.image) : NULL;
    search->differs_by_imports |= !image && !is_exact;
    if (!image)
        return NULL;
    search->recipes.compiled->macro_names = recipe.macro_names;
    search->recipes.compiled->warnings = recipe.warnings;
    text_append(&run->diagnostics->output, recipe.warnings.data, recipe.warnings.size);
    recipe.imports = imports;
    if (!is_exact)
        recipes_file(&search->recipes, &recipe);
    return image;
}

static const Image *find_cached(Search *search)
{
    recipes_read_name_lists(&search->recipes);
    const Image *image = NULL;
    for (uint64_t kind = KEY_OF_RECIPE; kind <= KEY_OF_SHARED_RECIPE && !image; kind++) {
        for (uint32_t i = 0; i < search->recipes.name_lists.count && !image; i++) {
            Bytes names = search->recipes.name_lists.items[i];
            if (!hash_equals(driver_hash_macros(search->recipes.run, names), (Hash128){0}))
                image = follow_recipe(search, kind, names);
        }
        image = image ? image : follow_recipe(search, kind, (Bytes){0});
    }
    return image;
}

static const char *describe_change(const RecipeBase *now, RecipeBase last)
{
    if (hash_equals(last.source, (Hash128){0}))
        return "it is new";
    if (!hash_equals(last.source, now->source))
        return "its source changed";
    if (!hash_equals(last.compiler, now->compiler))
        return "the compiler changed";
    if (!hash_equals(last.options, now->options))
        return "its options changed";
    if (!hash_equals(last.search_paths, now->search_paths))
        return "the search paths changed";
    return "the macros that it reads have new values";
}

static const Image *compile_and_file(Search *search, const char *name)
{
    Run *run = search->recipes.run;
    Session *session = run->session;
    Compiled *compiled = search->recipes.compiled;
    compiled->queries.count = search->input_count;
    uint32_t error_count = run->diagnostics->error_count;
    if (!driver_compile(run, name, compiled) || run->diagnostics->error_count > error_count)
        return NULL;
    const char *change =
        describe_change(&search->recipes.parts, recipes_swap_last_base(&search->recipes));
    driver_explain(run, "compiled '%s': %s", compiled->queries.items[0].file->path,
                   search->reason ? search->reason : change);
    Text queries = {.arena = run->arena};
    Map firsts = {0};
    answer_inputs(search, &firsts);
    for (uint32_t i = search->input_count; i < compiled->queries.count; i++) {
        const Query *query = &compiled->queries.items[i];
        image_put_number(&queries, query->kind);
        image_put_string(&queries, query->name);
        image_put_string(&queries, query->from);
        image_put_hash(&queries, answer_of(run, &firsts, query));
    }
    // The header holds a hash of the rest.
    Recipe recipe = {
        compiled->macro_names,
        driver_hash_macros(run, compiled->macro_names),
        text_bytes(&queries),
        exact_imports(compiled),
        recipes_key(hash_bytes_128(compiled->image.data, sizeof(ImageHeader)), KEY_OF_IMAGE),
        recipes_key(hash_bytes_128(compiled->trace.data, compiled->trace.size), KEY_OF_TRACE),
        compiled->warnings,
        compiled->points_into_imports};
    const Image *image = session_image(run, recipe.image.low);
    if (!image && (session->has_disk_store || session->is_lasting))
        store_put(session->store, recipe.image, compiled->image);
    if (!image)
        session_open_image(run, recipe.image.low, compiled->image, true, &image);
    store_put(session->store, recipe.trace, compiled->trace);
    recipes_file(&search->recipes, &recipe);
    return image;
}

// Runs that agree on the macros which the module always reads may well compile the same thing. If
// it turns on its imports, so that waiting is likely to be in vain, any macro that it has read
// counts.
static uint64_t claim_key(const Search *search)
{
    Hash128 key = search->recipes.base;
    for (uint32_t i = 0; i < search->recipes.run->options.frontend.macros.count; i++) {
        const MacroHash *macro = &search->recipes.run->workspace->macros[i];
        uint32_t count = 0;
        VEC_FOR_EACH (names, &search->recipes.name_lists)
            count += driver_has_name(*names, macro->name);
        if (count && (count == search->recipes.name_lists.count || search->differs_by_imports))
            hash_add_hash(&key, macro->definition);
    }
    return key.low | 1;
}

const Image *driver_obtain_image(Run *run, const char *name, Compiled *compiled)
{
    Session *session = run->session;
    Search search = {{run, compiled}, compiled->queries.count};
    RecipeBase *parts = &search.recipes.parts;
    *parts = (RecipeBase){session->build_id, run->options.module_key,
                          .source = answer_inputs(&search, &(Map){0})};
    hash_add_string(&parts->options, name);
    VEC_FOR_EACH (path, &run->options.search_paths)
        hash_add_string(&parts->search_paths, *path);
    search.recipes.base = hash_bytes_128(parts, sizeof *parts);

    uint64_t claim = 0;
    const Image *image;
    for (;;) {
        uint32_t released_count = session->released_claim_count;
        image = find_cached(&search);
        if (image || claim == claim_key(&search))
            break;
        if (claim)
            session_release(run, claim);
        claim = claim_key(&search);
        session_claim(run, claim);
        if (released_count == session->released_claim_count)
            break;
    }
    uint32_t offer_count = run->offers.total;
    image = image ? image : compile_and_file(&search, name);
    if (image && driver_has_name(compiled->macro_names, driver_macro_hash("__FILE__")))
        session->current.has_fixed_paths = true;
    session_withdraw_offers(run, offer_count);
    if (claim)
        session_release(run, claim);
    return image;
}
