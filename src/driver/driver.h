// One run of the compiler, on one thread: its options, the modules that it loads, and its counts.
#pragma once

#include "driver/options.h"
#include "driver/session.h"

// X(key of -stats-json, member of Counts)
#define COUNTS(X) \
    X("modules_compiled", modules_compiled) \
    X("modules_from_cache", modules_from_cache) \
    X("links", links) \
    X("links_from_cache", links_from_cache) \
    X("links_not_cached", links_not_cached) \
    X("remote_hits", remote_hits) \
    X("files_lexed", files_lexed) \
    X("resolutions_from_cache", resolutions_from_cache) \
    X("symbols_total", link.symbols_total) \
    X("symbols_decoded", link.symbols_decoded) \
    X("witness_entries_cloned", link.witness_entries_cloned) \
    X("autodiff_symbols_decoded", link.autodiff_symbols_decoded) \
    X("downstream_loaded", downstream_loaded)

typedef struct Counts {
    uint32_t modules_compiled, modules_from_cache, links, links_from_cache, downstream_loaded;
    uint32_t remote_hits, files_lexed, resolutions_from_cache;
    uint32_t links_not_cached; // another compiler may have read files that no key covers
    LinkCounts link;
    Timers timers;
} Counts;

// What a compilation asked of its host: an IncludeKind, or one of these.
enum { QUERY_IMPORT = 16, QUERY_INPUT };

typedef struct Query {
    uint32_t kind;
    const char *name, *from;
    const File *file;                  // for an include or an input; null if there is none
    const struct LoadedModule *module; // for an import
} Query;

// A module's image, and all that went into it.
typedef struct Compiled {
    Bytes image;
    VEC(Query) queries; // the inputs come first
    Bytes macro_names;  // those asked about: see driver_has_name
    Bytes trace, warnings;
    bool points_into_imports; // its warnings or debug information have places in their files
} Compiled;

typedef struct LoadedModule {
    Module module;
    bool is_loading, has_failed;
    Hash128 own_sources;          // its image, and the bytes of its own files
                                  // These cover all that it imports too.
    Hash128 graph;                // paths and imports
    Hash128 variant;              // tells it from the same module under other macros
    Hash128 exact;                // every byte of source
    bool *reads_macros;           // for each -D
    const Compiled *compiled;     // if it is from source; without `image` and `trace`
    uint32_t pack_variant;        // if it is from a pack
    bool has_variants;            // in its pack
    bool needs_other_packs;       // it or an import is from a pack, and imports from another
    Hash128 macro_names;          // of the -D that `reads_macros` is for
                                  // If it is retained
    Hash128 macros;               // the definitions of those that it asked about
    struct LoadedModule *earlier; // the same file under an earlier setting
} LoadedModule;

typedef VEC(const LoadedModule *) ModuleList;

typedef struct MacroHash {
    uint32_t name;
    Hash128 definition;
} MacroHash;

typedef __typeof__((Diagnostics){0}.sources) QuotableSources;

typedef struct NamedPack {
    const char *name;
    const Pack *pack;
} NamedPack;

// The modules of one set of inputs and options. One run has it at a time.
struct Workspace {
    Hash128 key;
    Workspace *next;
    Arena arena;
    bool is_broken;
    size_t first_size;       // of the arena, after the first setting
    VEC(const File *) files; // those that were read
    Map file_set;
    QuotableSources sources;
    VEC(const File *) found_files;
    Map found_numbers; // an import's name and folder, to 1 + an index into `found_files`
    VEC(LoadedModule *) retained;
    Map retained_numbers; // a file, to 1 + an index into `retained`
    LoadedModule *spare;
    // The rest holds for one setting of the macros.
    Hash128 setting;
    bool is_reusable;
    MacroHash *macros; // for each -D
    Hash128 macro_names;
    VEC(NamedPack) packs;
    VEC(LoadedModule *) modules;
    Map module_numbers; // identity, or an import's name and folder, to 1 + an index into `modules`
    ModuleList inputs, added;
    Bytes warnings;
    ModuleList program; // of the last link
    Hash128 program_key;
};

typedef struct OfferedImport {
    const char *name, *from;
} OfferedImport;

// What other runs may compile for this one. See claims.c.
typedef struct Offers {
    uint32_t total; // taken or not
    // Under the session's mutex
    const Options *options;
    const Diagnostics *diagnostics; // only the rules for warnings
    VEC(OfferedImport) imports;
    uint32_t helper_count;
} Offers;

typedef struct Deferred {
    void (*release)(void *resource);
    void *resource;
    struct Deferred *earlier;
} Deferred;

struct Run {
    Escape escape;
    Arena own_arena, *arena;
    Diagnostics own_diagnostics, *diagnostics;
    Options options;
    Session *session;
    Workspace *workspace;
    ImageInflater inflater;
    Counts counts;
    Text explanations;
    uint32_t import_depth;
    uint64_t awaited_claim; // under the session's mutex
    Offers offers;
    Deferred *deferred;
    bool holds_lock, ran_out_of_memory, is_helping;
};

// --- runs.c

// The run must not move afterwards.
void driver_start(Run *run, Session *session);
// Calls the action, and gives back to the session whatever the run then holds. False if the action
// failed, reported an error or ran out of memory.
bool driver_perform(Run *run, bool (*action)(Run *run, void *context), void *context);
// When the action ends, however it does, `release` gets the resource that is by then in the result.
Deferred *driver_defer(Run *run, void (*release)(void *resource));
void driver_add_counts(Counts *total, const Counts *counts);
// Runs a step with a pool of its own, and frees that however the step ends. False if it failed.
bool driver_run_step(Run *run, void (*step)(Run *run, Symbols *symbols, void *context),
                     void *context);
// A null run is one that there was no memory for.
const char *driver_diagnostics(const Run *run);
// What has been reported since the text had that length.
Bytes driver_diagnostics_since(const Run *run, uint32_t start);
void driver_warn(Diagnostics *diagnostics, DiagnosticCode code, const char *format, ...)
    PRINTF_LIKE(3);
void driver_explain(Run *run, const char *format, ...) PRINTF_LIKE(2);

// Adds arguments that are taken from the working folder.
void driver_add_arguments(Run *run, Strings arguments);
#define DRIVER_ADD_ARGUMENTS(run, ...) \
    driver_add_arguments( \
        run, (Strings){(const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__}))})

// --- files.c

const File *driver_file(Run *run, const char *path);
// Whether it names a module file or a pack.
bool driver_is_binary(const char *path);
// Covers all of the file, or is 0 if that cannot be read. It is not a use of the file, and needs no
// workspace. No other run may be active.
Hash128 driver_hash_file(Run *run, const File *file);
// Reads source, a module file or a pack, by its extension. Reports why it cannot.
bool driver_read(Run *run, const File *file);
typedef VEC(const File *) Files;

// Those that the session has put to at least that use, sorted by path. No other run may be active.
Files driver_used_files(Run *run, FileUse use);
void driver_forget_uses(Run *run);
// Lets diagnostics quote the sources of the workspace.
void driver_show_sources(Run *run);
// These search beside `from` (unless it is null), then along the search paths. Null if there is
// none.
const File *driver_find_module_file(Run *run, const char *name, const char *from,
                                    const char *extension);
const File *driver_find_include(Run *run, uint32_t kind, const char *name, const char *from);

// --- modules.c: the functions that load return null after reporting errors

// Takes the workspace for the run's options, and opens the packs.
bool driver_enter(Run *run);
// Compiles source files as one module, or loads one module file.
const LoadedModule *driver_load(Run *run, const char *const *paths, uint32_t count,
                                const char *name);
// Sets `is_missing`, and reports nothing, if there is no such module. The result may be loading.
const LoadedModule *driver_import(Run *run, const char *name, const char *from, bool *is_missing);
LoadedModule *driver_loaded(const Run *run, uint64_t identity);
// Registers a module as loading. False, with an error, if imports are nested too deeply.
bool driver_begin_module(Run *run, uint64_t identity, const char *path, LoadedModule **module);
// Completes it from its image and direct imports. It has failed if there is no image.
const LoadedModule *driver_end_module(Run *run, LoadedModule *module, const Image *image,
                                      ModuleList imports);

// --- workspaces.c

// Keeps a module that is compiled from that file, for later settings of the macros.
void driver_retain(Run *run, const File *file, LoadedModule *module);
// One that compiling the file would give again, or null. Loads its imports.
LoadedModule *driver_find_retained(Run *run, const File *file);

// --- module_files.c

const LoadedModule *driver_load_module_file(Run *run, const File *file, LoadedModule *module);
// Fails the module, with an error, if its imports are not what it was compiled against.
const LoadedModule *driver_check_imports(Run *run, LoadedModule *module);
// Whether a module file was made from other text than `source` and what that includes now have, or
// without a -D that it reads.
bool driver_is_stale(Run *run, const File *binary, const File *source);
// Empty after reporting an error.
Bytes driver_module_file(Run *run, const LoadedModule *module, Bytes embedded);

// --- reuse.c

// Takes a module from the store, or compiles it. `compiled` has its inputs, and gains the rest.
const Image *driver_obtain_image(Run *run, const char *name, Compiled *compiled);
ModuleList driver_imports_of(Run *run, const Compiled *compiled);
// The first of the modules, or of their imports, for which a trace no longer holds; else null.
const Module *driver_find_change(Run *run, ModuleList modules, Bytes trace);

// --- macros.c

// A set of names is a hash table of the low halves of their hashes, in which 0 is an empty slot.
Bytes driver_name_set(Arena *arena, WordVec hashes);
bool driver_has_name(Bytes set, uint32_t hash);
uint32_t driver_macro_hash(const char *name);
// Covers the definition of each -D that is in the set.
Hash128 driver_hash_macros(const Run *run, Bytes names);
// Null if no -D defines it.
const char *driver_macro_value(const Run *run, const char *name);

// --- front_end.c, or no_front_end.c in the library that only links

bool driver_compile(Run *run, const char *name, Compiled *compiled);
bool driver_preprocess(Run *run, Compiled *compiled, Text *output);

// --- packs.c

// Null, with no error, if no pack has that module.
const LoadedModule *driver_import_from_packs(Run *run, const char *name, bool *is_missing);

typedef struct PackedModule {
    const NamedPack *pack;
    uint32_t module;
} PackedModule;

typedef VEC(PackedModule) PackedModules;

PackedModules driver_find_packed(Run *run, PackIndex index, const char *name);
// Loads the variant that the macros choose. It is an error if several modules were found.
const LoadedModule *driver_load_packed(Run *run, PackedModules found, const char *what,
                                       const char *name);
uint64_t driver_packed_identity(PackedModule packed);
// One spelling for all that name a module.
const char *driver_packed_name(Arena *arena, const char *name);

// --- selection.c

// The modules of a link: the inputs, those of the entry points, those of -with, then those of the
// choices, in the order of their names.
bool driver_choose_program(Run *run, ModuleList *program);

// --- symbols.c

typedef struct ModuleSymbol {
    const char *name; // qualified with dots
    DeclKind kind;
    uint32_t modifiers;
    bool is_entry_point;
} ModuleSymbol;

typedef VEC(ModuleSymbol) ModuleSymbols;

// Its types, and its global functions and variables.
ModuleSymbols driver_module_symbols(Run *run, const Module *module);
// Whether one of the modules declares that name. `is_deep` adds their imports and the builtins.
bool driver_declares(Run *run, ModuleList modules, const char *name, bool is_deep);

// --- program.c

// Loads the inputs and what -with names, into the workspace.
bool driver_load_inputs(Run *run);

typedef struct Product {
    Target target;
    bool splits_entry_points, has_reflection, has_bindings;
    VEC(Bytes) codes; // one, or one for each entry point
    Bytes reflection, bindings;
    // If set, the first code and the reflection get hashes, and are left empty where it says that
    // the caller has those bytes. The reflection has no target.
    bool (*is_at_hand)(Run *run, void *context, Hash128 hash, Target target);
    void *context;
    Hash128 code_hash, reflection_hash;
} Product;

// The first of the options that ask for files or name a store, or null.
const char *driver_find_file_option(const Options *options);
// For a request of the library or a permutation of a manifest, which has one target and no files
// to write: settles the options and loads the inputs.
bool driver_load_request(Run *run, Target *target);

// --- links.c

// Fills in the product, from the store or by linking the loaded inputs.
bool driver_link(Run *run, Product *product);

// --- results.c

// A link, and what the caches keep of it.
typedef struct Linking {
    Product *product;
    ModuleList program;
    Hash128 key, exact;
    Bytes warnings, trace;
    const char *reason; // why the store's result did not hold
} Linking;

// Fills in the product and the warnings, from the store or the shared cache.
bool driver_find_result(Run *run, Linking *linking);
// Gives a new result its hashes, and files it.
void driver_file_result(Run *run, Linking *linking);
// Code or reflection from the store, by the hash of its bytes.
bool driver_find_piece(Run *run, Hash128 hash, Bytes *bytes);
Hash128 driver_put_piece(Run *run, Bytes bytes);
// Adds the version and the arguments of the other compiler that a target needs, if there is one.
void driver_add_tool(Run *run, Target target, Hash128 *key);

// --- targets.c

// Checks that the tools which a target needs are there.
bool driver_prepare_target(Run *run, Target target);
// The result lives in the run's arena. Abandons the link on errors.
Bytes driver_generate(Run *run, IrProgram *program, Target target);

// --- reports.c

void driver_add_time_report(const Counts *counts, Text *text);
Bytes driver_stats_json(Arena *arena, const Counts *counts);
// Empty after reporting a name that make cannot express.
Bytes driver_depfile(Run *run, Strings targets, Strings files);
