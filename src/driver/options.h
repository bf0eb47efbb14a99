// The options of one run, and the table that parses and describes them.
#pragma once

#include "driver/remote/remote.h"
#include "driver/spirv/options.h"
#include "emit/emit.h"
#include "finallink/finallink.h"
#include "frontend/frontend.h"

// X(TARGET, names, file extension)
#define TARGETS(X) \
    X(SPIRV, "spirv", ".spv") \
    X(SPIRV_ASSEMBLY, "spirv-asm spirv-assembly", ".spv-asm") \
    X(C, "c", ".c") \
    X(CPP, "cpp c++ cxx", ".cpp") \
    X(SHARED_LIBRARY, "shader-sharedlib shader-sharedlibrary shader-dll", ".so") \
    X(CUDA, "cuda cu", ".cu") \
    X(PTX, "ptx", ".ptx") \
    X(GLSL, "glsl", ".glsl") \
    X(HLSL, "hlsl", ".hlsl") \
    X(METAL, "metal", ".metal") \
    X(MODULE, "", ".slang-module") \
    X(PACK, "", ".shcpack")

typedef enum Target {
    TARGET_NONE,
#define X(target, names, extension) TARGET_##target,
    TARGETS(X)
#undef X
        TARGET_COUNT
} Target;

typedef struct Output {
    const char *path; // null or "-" for the standard output
    Target target;
    uint32_t entry_point; // 1 + its index, or 0 for all of them
} Output;

typedef struct Options {
    Strings inputs, search_paths, added_modules;
    const char *module_name;
    VEC(Target) targets;
    VEC(Output) outputs;
    const char *reflection_path, *stats_path, *depfile_path;
    IrStage pending_stage; // given before any `-entry`
    FrontendOptions frontend;
    LinkOptions link;
    SpirvOptions spirv;
    const char *nvrtc_path; // or null
    Strings nvrtc_arguments, compiler_arguments;
    FileOptions files;
    uint32_t downstream_level; // of SPIRV-Tools' optimizer, or 0
    bool validates_spirv, only_preprocesses, skips_code;
    bool shows_help, shows_version, reports_times, explains, watches;
    bool has_json_diagnostics;
    enum { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER } color;
    const char *cache_directory;
    RemoteOptions remote;
    uint64_t cache_capacity;
    bool has_no_cache;
    const char *shard;     // as given: I/N
    uint32_t thread_count; // 0 for one on each core
    // Hashes of the options that can change a module, and of those that can change a link. Inputs,
    // search paths and macros are not in them: results record which of those they used.
    Hash128 module_key, link_key;
} Options;

// These report what is wrong. Options about warnings are applied to `diagnostics`.
void options_start(Options *options);
// Relative inputs and search paths are taken from `directory`.
void options_add(Options *options, Diagnostics *diagnostics, Strings arguments,
                 const char *directory);
// Gives each entry point its stage, and each output its target and entry point.
void options_settle(Options *options, Diagnostics *diagnostics);

void options_add_help(Text *text);
const char *target_extension(Target target);
// By the extension. TARGET_NONE for source.
Target target_of_path(const char *path);
// The same, but source such as `.hlsl` can be an output too.
Target target_of_output(const char *path);

// Whether it is translated from SPIR-V.
static inline bool target_is_translated(Target target)
{
    return target >= TARGET_GLSL && target <= TARGET_METAL;
}

// A number of bytes, perhaps with K, M, G or T after it.
bool options_parse_size(const char *text, uint64_t *size);
