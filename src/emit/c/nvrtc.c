// Compiles CUDA to PTX with NVRTC, which is loaded when it is first needed.
#include "base/os.h"
#include "base/process.h"
#include "emit/c/tools.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ARCHITECTURES = 256, MAX_SECONDS = 3600 };

// Each gives 0 on success.
typedef struct Nvrtc {
    int (*version)(int *major, int *minor);
    int (*count_architectures)(int *count);
    int (*list_architectures)(int *architectures);
    int (*create)(void **program, const char *source, const char *name, int header_count,
                  const char *const *headers, const char *const *header_names);
    int (*compile)(void *program, int count, const char *const *arguments);
    int (*measure_log)(void *program, size_t *size);
    int (*copy_log)(void *program, char *log);
    int (*measure_ptx)(void *program, size_t *size);
    int (*copy_ptx)(void *program, char *ptx);
} Nvrtc;

static const char symbols[][28] = {
    "nvrtcVersion",       "nvrtcGetNumSupportedArchs", "nvrtcGetSupportedArchs",
    "nvrtcCreateProgram", "nvrtcCompileProgram",       "nvrtcGetProgramLogSize",
    "nvrtcGetProgramLog", "nvrtcGetPTXSize",           "nvrtcGetPTX"};

static bool load_from(Arena *arena, const char *path, Nvrtc *nvrtc, const char **fault)
{
    void *functions[COUNT_OF(symbols)];
    _Static_assert(sizeof functions == sizeof *nvrtc, "one symbol for each function");
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        functions[i] = process_load_symbol(arena, path, symbols[i], fault);
        if (!functions[i])
            return false;
    }
    memcpy(nvrtc, functions, sizeof functions);
    return true;
}

static const char *toolkit_folder(void)
{
    return os_environment("CUDA_PATH") ? os_environment("CUDA_PATH") : "/usr/local/cuda";
}

// As in slangc, a path may leave out `lib` and `.so`.
static const char *library_path(Arena *arena, const char *path)
{
    const char *name = path_file_name(path);
    if (strstr(name, ".so"))
        return path;
    return string_format(arena, "%.*slib%s.so", (int)(name - path), path, name);
}

static bool load(const CTool *tool, Nvrtc *nvrtc)
{
    Arena *arena = tool->arena;
    const char *paths[] = {tool->path ? library_path(arena, tool->path) : "libnvrtc.so",
                           "libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2",
                           path_join(arena, toolkit_folder(), "lib64/libnvrtc.so")};
    const char *fault = NULL;
    const char *later_fault;
    for (size_t i = 0; i < (tool->path ? 1 : COUNT_OF(paths)); i++) {
        if (load_from(arena, paths[i], nvrtc, i ? &later_fault : &fault))
            return true;
    }
    diagnostics_error(tool->diagnostics, E_CANNOT_OPEN_FILE,
                      "PTX needs NVRTC 11.2 or later, which -nvrtc-path can name: %s", fault);
    return false;
}

// The oldest that NVRTC knows and the code allows, since a driver compiles PTX for any later one.
static int choose_architecture(const CTool *tool, const Nvrtc *nvrtc)
{
    enum { WITH_WAVE_MATCHING = 70 };
    int least =
        tool->architecture > WITH_WAVE_MATCHING ? (int)tool->architecture : WITH_WAVE_MATCHING;
    int known[MAX_ARCHITECTURES];
    int count = 0;
    if (nvrtc->count_architectures(&count) || count > MAX_ARCHITECTURES ||
        nvrtc->list_architectures(known))
        return least;
    for (int i = 0; i < count; i++) {
        if (known[i] >= least)
            return known[i];
    }
    return least;
}

static Strings arguments_for(const CTool *tool, const Nvrtc *nvrtc)
{
    Arena *arena = tool->arena;
    Strings arguments = {0};
    bool has_architecture = false;
    VEC_FOR_EACH (argument, &tool->arguments)
        has_architecture |= string_starts_with(*argument, "-arch") ||
                            string_starts_with(*argument, "--gpu-architecture");
    if (!has_architecture)
        VEC_PUSH(arena, &arguments,
                 string_format(arena, "-arch=compute_%d", choose_architecture(tool, nvrtc)));
    VEC_PUSH(arena, &arguments, "-std=c++17");
    VEC_PUSH(arena, &arguments, "-w");
    // For the headers that a `__requirePrelude` includes.
    VEC_PUSH(arena, &arguments, string_format(arena, "-I%s/include", toolkit_folder()));
    if (tool->is_precise)
        VEC_PUSH(arena, &arguments, "--fmad=false");
    if (tool->has_debug_information)
        VEC_PUSH(arena, &arguments, "-lineinfo");
    VEC_FOR_EACH (argument, &tool->arguments)
        VEC_PUSH(arena, &arguments, *argument);
    return arguments;
}

bool nvrtc_add_to_key(const CTool *tool, Hash128 *key)
{
    Nvrtc nvrtc;
    if (!load(tool, &nvrtc))
        return false;
    int version[2] = {0};
    nvrtc.version(&version[0], &version[1]);
    hash_add(key, version, sizeof version);
    Strings arguments = arguments_for(tool, &nvrtc);
    VEC_FOR_EACH (argument, &arguments)
        hash_add_string(key, *argument);
    return true;
}

// Such as `--pre-include` and `--use-pch`. A folder to search matters only to an `#include`.
bool nvrtc_may_read_files(const CTool *tool)
{
    bool may = false;
    VEC_FOR_EACH (argument, &tool->arguments)
        may |=
            strstr(*argument, "include") || strstr(*argument, "pch") || strstr(*argument, "file");
    return may;
}

typedef struct Call {
    Nvrtc nvrtc;
    Strings arguments;
    const char *source;
} Call;

static bool work(const void *context, const char **text)
{
    const Call *call = context;
    const Nvrtc *nvrtc = &call->nvrtc;
    void *program = NULL;
    *text = "it has no memory";
    if (nvrtc->create(&program, call->source, "shader.cu", 0, NULL, NULL))
        return false;
    bool succeeded = !nvrtc->compile(program, (int)call->arguments.count, call->arguments.items);
    size_t size = 0;
    (succeeded ? nvrtc->measure_ptx : nvrtc->measure_log)(program, &size);
    char *copy = calloc(size + 1, 1);
    if (!copy)
        return false;
    (succeeded ? nvrtc->copy_ptx : nvrtc->copy_log)(program, copy);
    *text = copy;
    return succeeded;
}

// NVRTC crashes on some valid code, so it runs where that does no harm.
bool nvrtc_compile(const CTool *tool, Bytes *code)
{
    Call call = {.source = code->data};
    if (!load(tool, &call.nvrtc))
        return false;
    call.arguments = arguments_for(tool, &call.nvrtc);
    const char *text;
    bool succeeded = process_isolate_text(tool->arena, work, &call, MAX_SECONDS, &text);
    if (!succeeded)
        diagnostics_error(tool->diagnostics, E_UNSUPPORTED, "NVRTC cannot compile this code:\n%s",
                          text);
    *code = (Bytes){text, strlen(text)};
    return succeeded;
}
