// Implements include/shc.h.
#include "driver/commands/commands.h"

#include "emit/reflection/table.h"

#include <stdlib.h>
#include <string.h>

// Made at build time from stdlib.
extern const uint64_t shc_builtin_image[];

struct ShcResult {
    Run run;
    Bytes output, reflection;
    const ShcEntryPoint *entry_points;
    size_t entry_point_count;
    bool succeeded;
};

// The context of an action: its result, and what the caller gave.
typedef struct Call {
    ShcResult *result;
    const void *given;
    bool (*action)(Run *run, void *call);
} Call;

static void perform_call(void *context)
{
    Call *call = context;
    call->result->succeeded = driver_perform(&call->result->run, call->action, call);
}

static ShcResult *call(Session *session, bool (*action)(Run *run, void *call), const void *given)
{
    ShcResult *result = calloc(1, sizeof *result);
    if (!result)
        return NULL;
    driver_start(&result->run, session);
    if (!stacks_call(session ? &session->stacks : NULL, perform_call,
                     &(Call){result, given, action}))
        result->run.ran_out_of_memory = true;
    return result;
}

bool shc_result_succeeded(const ShcResult *result)
{
    return result && result->succeeded;
}

const char *shc_result_diagnostics(const ShcResult *result)
{
    return driver_diagnostics(result ? &result->run : NULL);
}

const void *shc_result_output(const ShcResult *result, size_t *size)
{
    if (size)
        *size = result ? result->output.size : 0;
    return result ? result->output.data : NULL;
}

const char *shc_result_reflection(const ShcResult *result)
{
    return result && result->reflection.size ? result->reflection.data : "";
}

const ShcEntryPoint *shc_result_entry_points(const ShcResult *result, size_t *count)
{
    *count = result ? result->entry_point_count : 0;
    return result ? result->entry_points : NULL;
}

size_t shc_result_count(const ShcResult *result, const char *key)
{
#define X(name, member) \
    if (result && strcmp(key, name) == 0) \
        return result->run.counts.member;
    COUNTS(X)
#undef X
    return 0;
}

void shc_result_free(ShcResult *result)
{
    if (result)
        arena_free(&result->run.own_arena);
    free(result);
}

static bool open_session(Run *run, bool uses_store)
{
    const Options *options = &run->options;
    StoreOptions store = {options->cache_directory, options->cache_capacity, false};
    const char *size = os_environment("SHC_CACHE_SIZE");
    if (!store.capacity && !(size && options_parse_size(size, &store.capacity)))
        store.capacity = STORE_DEFAULT_CAPACITY;
    if (!store.directory || !store.directory[0])
        store.directory = os_environment("SHC_CACHE_DIR");
    const char *caches = os_environment("XDG_CACHE_HOME");
    const char *home = os_environment("HOME");
    store.is_private = !store.directory;
    if (!store.directory && caches && caches[0] == '/')
        store.directory = path_join(run->arena, caches, "shc");
    else if (!store.directory && home)
        store.directory = path_join(run->arena, home, ".cache/shc");
    if (!uses_store)
        store.directory = NULL;
    run->session = session_open(shc_builtin_image, store);
    run->ran_out_of_memory = !run->session;
    return run->session;
}

static bool create_session(Run *run, void *context)
{
    const ShcSessionOptions *options = ((Call *)context)->given;
    run->options.cache_directory = options->store_directory;
    if (!open_session(run, options->uses_store))
        return false;
    run->session->host_files = options->files;
    run->session->is_lasting = true;
    return true;
}

ShcSession *shc_session_create(const ShcSessionOptions *options)
{
    ShcResult *result = call(NULL, create_session, options ? options : &(ShcSessionOptions){0});
    Session *session = result ? result->run.session : NULL;
    shc_result_free(result);
    return session;
}

void shc_session_free(ShcSession *session)
{
    session_close(session);
}

typedef struct PackSource {
    const char *path;
    Bytes bytes;
} PackSource;

static bool add_pack(Run *run, void *context)
{
    const PackSource *source = ((Call *)context)->given;
    Session *session = run->session;
    Arena *arena = &session->lasting_arena;
    session_lock_and_reload(run);
    SessionPack *pack = ARENA_NEW(arena, SessionPack);
    pack->name = string_copy(arena, source->path ? source->path : "in memory");
    VEC_RESERVE(arena, &session->packs, 1);
    const char *fault = source->path ? os_map_file(source->path, &pack->mapping) : NULL;
    if (!fault)
        fault = pack_open(&pack->pack, arena, source->path ? pack->mapping : source->bytes,
                          &run->inflater);
    if (fault) {
        os_unmap_file(pack->mapping);
        diagnostics_error(run->diagnostics, E_BAD_MODULE_FILE, "cannot use the pack '%s': %s",
                          pack->name, fault);
        return false;
    }
    VEC_PUSH(arena, &session->packs, pack);
    return true;
}

ShcResult *shc_session_add_pack_file(ShcSession *session, const char *path)
{
    return session ? call(session, add_pack, &(PackSource){.path = path}) : NULL;
}

ShcResult *shc_session_add_pack(ShcSession *session, const void *data, size_t size)
{
    return session ? call(session, add_pack, &(PackSource){.bytes = {data, size}}) : NULL;
}

void shc_session_reload(ShcSession *session)
{
    if (!session)
        return;
    Run run;
    driver_start(&run, session);
    session_lock_and_reload(&run);
    session_unlock(&run);
    store_flush(session->store);
}

static void add_settings(Run *run, const char *option, const ShcSetting *settings)
{
    for (; settings && settings->name; settings++)
        DRIVER_ADD_ARGUMENTS(run, option,
                             string_format(run->arena, "%s=%s", settings->name,
                                           settings->value ? settings->value : ""));
}

static bool link_request(Run *run, void *context)
{
    const Call *link = context;
    const ShcLinkRequest *request = link->given;
    if (request->file)
        DRIVER_ADD_ARGUMENTS(run, "--", request->file);
    if (request->entry)
        DRIVER_ADD_ARGUMENTS(run, "-entry", request->entry);
    Strings flags = {(const char **)request->flags};
    while (flags.items && flags.items[flags.count])
        flags.count++;
    driver_add_arguments(run, flags);
    add_settings(run, "-D", request->defines);
    add_settings(run, "-const", request->constants);
    add_settings(run, "-type", request->types);
    Product product = {.has_reflection = request->wants_reflection,
                       .has_bindings = request->wants_bindings};
    bool succeeded = driver_load_request(run, &product.target) && driver_link(run, &product);
    command_add_reports(run);
    if (succeeded) {
        // Text ends in a zero, whether it comes from the store or not.
        link->result->output = product.target == TARGET_SPIRV
                                   ? product.codes.items[0]
                                   : bytes_copy(run->arena, product.codes.items[0]);
        link->result->reflection = bytes_copy(run->arena, product.reflection);
        if (product.has_bindings)
            link->result->entry_points =
                binding_table_open(product.bindings, &link->result->entry_point_count);
    }
    return succeeded;
}

ShcResult *shc_link(ShcSession *session, const ShcLinkRequest *request)
{
    ShcResult *result = session ? call(session, link_request, request) : NULL;
    if (result)
        driver_perform(&result->run, command_style_diagnostics, NULL);
    return result;
}

// Without a build ID, results of another compiler could be taken for this one's.
static bool open_remote(Run *run)
{
    return hash_equals(run->session->build_id, (Hash128){0}) ||
           remote_open(&run->session->remote, run->options.remote, run->diagnostics);
}

static bool obey(Run *run, void *context)
{
    const Call *invocation = context;
    Command command = *(const Command *)invocation->given;
    command.start = os_nanoseconds();
    command.output.arena = run->arena;
    CommandFunction *perform = command_choose(&command.arguments);
    driver_add_arguments(run, command.arguments);
    if (perform != command_build && (run->options.watches || run->options.shard))
        diagnostics_error(run->diagnostics, E_BAD_OPTION,
                          "--watch and --shard are for `shc build`");
    if (run->diagnostics->error_count)
        return false;
    bool succeeded = true;
    if (run->options.shows_help)
        options_add_help(&command.output);
    else if (run->options.shows_version)
        text_add(&command.output, "shc " SHC_VERSION "\n");
    else
        succeeded = open_session(run, !run->options.has_no_cache) && open_remote(run) &&
                    perform(run, &command);
    if (run->session)
        remote_report(run->session->remote, run->diagnostics);
    invocation->result->output = text_bytes(&command.output);
    return succeeded;
}

ShcResult *shc_run(int argument_count, const char *const *arguments, const ShcObserver *observer)
{
    Command command = {
        .arguments = {(const char **)arguments, argument_count > 0 ? (uint32_t)argument_count : 0}};
    if (observer)
        command.observer = *observer;
    ShcResult *result = call(NULL, obey, &command);
    if (result) {
        driver_perform(&result->run, command_style_diagnostics, &command.observer);
        session_close(result->run.session);
    }
    return result;
}
