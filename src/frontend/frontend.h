// Turns the source files of one module into checked declarations and generic IR, in a pool.
#pragma once

#include "serialize/writer.h"
#include "symbols/symbols.h"

// The text is UTF-8, is followed by a zero byte, and outlives the compilation.
typedef struct SourceFile {
    const char *path;
    const char *identity; // equal for all paths to one file
    Bytes text;
    Bytes tokens; // what frontend_record_tokens gave for the text, or nothing
} SourceFile;

typedef enum IncludeKind {
    INCLUDE_QUOTED,      // #include "name"
    INCLUDE_ANGLED,      // #include <name>
    INCLUDE_MODULE_PART, // __include name;
} IncludeKind;

// How the front end reaches other files. `from` is the path of the file that asks.
typedef struct FrontendHost {
    void *context;
    // False if there is no such file.
    bool (*open_include)(void *context, const char *name, IncludeKind kind, const char *from,
                         SourceFile *file);
    // Null after reporting why, through the pool.
    const Module *(*import)(void *context, const char *name, const char *from, Pool *pool,
                            Location location);
} FrontendHost;

typedef struct MacroDefinition {
    const char *name, *value;
} MacroDefinition;

typedef enum SourceLanguage {
    LANGUAGE_BY_EXTENSION,
    LANGUAGE_SLANG,
    LANGUAGE_HLSL,
    LANGUAGE_GLSL
} SourceLanguage;

// The rules that one module is read by.
typedef struct Dialect {
    uint32_t version;
    bool is_glsl;
} Dialect;

typedef struct FrontendOptions {
    VEC(MacroDefinition) macros;
    uint32_t language_version; // a year, or 0 for the legacy rules
    SourceLanguage language;
    bool disables_short_circuit;
    bool has_unscoped_enums;
    bool allows_glsl;
    bool packs_bits_as_msvc;
    bool zeroes_variables;
    bool names_variables; // for debug information
    bool ignores_capabilities;
} FrontendOptions;

struct Token;

typedef struct FrontendJob {
    const SourceFile *files;
    uint32_t file_count;
    const FrontendOptions *options;
    FrontendHost host;
    // If set, gains the hash of each name that a macro of the command line would change.
    WordVec *looked_up;
    const struct Token **last_tokens; // if set, gets those of each file when it is preprocessed
} FrontendJob;

// Reads the name of a version, as in `#language` and `-std`. False if it names none.
bool frontend_language_version(const char *name, uint32_t *version);

SourceLanguage frontend_source_language(const FrontendOptions *options, const char *path);

// Fills the pool's declarations and index, and the summary's imports. Abandons it on errors.
// Returns how many overload resolutions it took from earlier modules of the process.
uint32_t frontend_compile(Symbols *symbols, const FrontendJob *job, ModuleSummary *summary);
// The names of the modules that the tokens seem to import.
Strings frontend_list_imports(const Pool *pool, const struct Token *tokens, Arena *arena);
// The result is in the pool's arena, and serves any pool that has the same builtins. Aligned to 8.
Bytes frontend_record_tokens(Pool *pool, Bytes text);
// Appends the files as they are after preprocessing.
void frontend_preprocess(Symbols *symbols, const FrontendJob *job, Text *output);
