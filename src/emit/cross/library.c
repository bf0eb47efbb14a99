// Loads SPIRV-Cross, and calls it where it can do the process no harm.
#include "emit/cross/library.h"

#include "base/os.h"
#include "base/process.h"

#include <string.h>

#define LIBRARY_FILE "libspirv-cross-c-shared.so.0"

enum { MAX_SECONDS = 600 };

// clang-format off
#define FUNCTIONS(X) \
    X(get_version) X(get_commit_revision_and_timestamp) X(context_create) \
    X(context_get_last_error_string) X(context_parse_spirv) X(context_create_compiler) \
    X(compiler_create_compiler_options) X(compiler_options_set_uint) \
    X(compiler_install_compiler_options) X(compiler_hlsl_add_resource_binding) \
    X(compiler_hlsl_add_vertex_attribute_remap) X(compiler_msl_add_resource_binding) \
    X(compiler_require_extension) X(compiler_compile)
// clang-format on

typedef struct Library {
#define X(name) __typeof__(spvc_##name) *(name);
    FUNCTIONS(X)
#undef X
} Library;

typedef struct Call {
    const Library *library;
    const CrossJob *job;
} Call;

static bool load(Diagnostics *diagnostics, Library *library)
{
    Arena *arena = diagnostics->output.arena;
    const char *chosen = os_environment("SHC_SPIRV_CROSS");
    const char *path = chosen ? chosen : LIBRARY_FILE;
    const char *fault = NULL;
    bool is_whole = true;
#define X(name) \
    is_whole = \
        is_whole && (library->name = process_load_symbol(arena, path, "spvc_" #name, &fault));
    FUNCTIONS(X)
#undef X
    if (!is_whole)
        diagnostics_error(diagnostics, E_CANNOT_OPEN_FILE,
                          "GLSL, HLSL and Metal need SPIRV-Cross; install " LIBRARY_FILE
                          ", or give its path in SHC_SPIRV_CROSS (%s)",
                          fault);
    return is_whole;
}

bool cross_add_to_key(Diagnostics *diagnostics, Hash128 *key)
{
    Library library;
    if (!load(diagnostics, &library))
        return false;
    unsigned version[3];
    library.get_version(&version[0], &version[1], &version[2]);
    for (size_t i = 0; i < COUNT_OF(version); i++)
        hash_add_number(key, version[i]);
    hash_add_string(key, library.get_commit_revision_and_timestamp());
    return true;
}

// Null on failure.
static const char *compile(const Library *library, spvc_context context, const CrossJob *job)
{
    spvc_parsed_ir parsed;
    spvc_compiler compiler;
    spvc_compiler_options options;
    if (library->context_parse_spirv(context, (const SpvId *)job->spirv.data,
                                     job->spirv.size / sizeof(SpvId), &parsed) ||
        library->context_create_compiler(context, job->backend, parsed,
                                         SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler) ||
        library->compiler_create_compiler_options(compiler, &options))
        return NULL;
    bool has_failed = false;
    VEC_FOR_EACH (extension, &job->extensions)
        has_failed |= library->compiler_require_extension(compiler, *extension);
    VEC_FOR_EACH (setting, &job->settings)
        has_failed |= library->compiler_options_set_uint(options, setting->option, setting->value);
    VEC_FOR_EACH (binding, &job->hlsl_bindings)
        has_failed |= library->compiler_hlsl_add_resource_binding(compiler, binding);
    VEC_FOR_EACH (semantic, &job->semantics)
        has_failed |= library->compiler_hlsl_add_vertex_attribute_remap(compiler, semantic, 1);
    VEC_FOR_EACH (binding, &job->metal_bindings)
        has_failed |= library->compiler_msl_add_resource_binding(compiler, binding);
    const char *text;
    return has_failed || library->compiler_install_compiler_options(compiler, options) ||
                   library->compiler_compile(compiler, &text)
               ? NULL
               : text;
}

static bool work(const void *context, const char **text)
{
    const Call *call = context;
    spvc_context session;
    *text = "it has no memory";
    if (call->library->context_create(&session) != SPVC_SUCCESS)
        return false;
    const char *code = compile(call->library, session, call->job);
    *text = code ? code : call->library->context_get_last_error_string(session);
    return code;
}

bool cross_run(Pool *pool, const CrossJob *job, const char **text)
{
    Library library;
    if (!load(pool->diagnostics, &library))
        ir_abandon(pool);
    return process_isolate_text(&pool->arena, work, &(Call){&library, job}, MAX_SECONDS, text);
}
