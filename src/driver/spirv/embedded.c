// SPIR-V that is embedded in module files: one small SPIR-V module for each function, so that a
// program gets the code and the capabilities of only those that it calls.
//
// The section holds a hash of the options, a trace of what was read, then pairs of a linkage name
// and code. A file always has the IR too, which a link takes where the hash or the trace fails.
#include "driver/spirv/spirv.h"

#include "emit/downstream/downstream.h"
#include "emit/spirv/binary.h"
#include "serialize/trace.h"

#include <spirv/unified1/spirv.h>

typedef struct Embedded {
    Run *run;
    Map numbers; // the hash of a linkage name, to 1 + an index into `functions`
    VEC(struct {
        const Module *module;
        Bytes code;
    })
    functions;
} Embedded;

// Of the options that change the code of a function which names no variable.
static Hash128 hash_options(const Options *options)
{
    const InterfaceOptions *interface = &options->link.interface;
    Hash128 hash = {0};
    hash_add_string(&hash, SHC_VERSION);
    IR_FOR_EACH (number, IDS(options->spirv.minor_version, options->spirv.debug_level,
                             options->spirv.is_precise, interface->is_row_major,
                             interface->storage_buffer_rule))
        hash_add_number(&hash, number);
    VEC_FOR_EACH (capability, &options->link.capabilities)
        hash_add_string(&hash, *capability);
    return hash;
}

static void add_function(Embedded *embedded, const Module *module, const char *name, Bytes code)
{
    Arena *arena = embedded->run->arena;
    VEC_PUSH(arena, &embedded->functions, {module, code});
    map_put(arena, &embedded->numbers, hash_of_string(name), embedded->functions.count);
}

static bool has_function(void *context, const Module *module, const char *name)
{
    const Embedded *embedded = context;
    uint32_t number = map_get(&embedded->numbers, hash_of_string(name));
    return number && embedded->functions.items[number - 1].module == module;
}

typedef struct Embedder {
    Embedded made;
    const Module *module;
    LinkOptions options;
    Text functions;
    Bytes trace;
} Embedder;

static void compile_function(Embedder *embedder, Symbols *symbols)
{
    Run *run = embedder->made.run;
    IrProgram program;
    finallink_run(
        symbols,
        &(LinkJob){&embedder->module, 1, &embedder->options, &(Timers){0}, &(LinkCounts){0}},
        &program);
    Bytes code = emit_spirv(&program, &run->options.spirv, &program.pool->arena);
    const char *name = ir_chars(program.pool, program.entry_points.items[0].name);
    image_put_string(&embedder->functions, name);
    image_put_bytes(&embedder->functions, code);
    add_function(&embedder->made, embedder->module, name, (Bytes){0});
}

// A function that cannot be compiled by itself is left to the links that call it. Only what is
// `extern` and undefined is reported, unless the library may be incomplete.
static void try_function(Embedder *embedder, Symbols *symbols)
{
    Run *run = embedder->made.run;
    Pool *pool = symbols->pool;
    const Diagnostics before = *run->diagnostics;
    const Escape outer = *pool->arena.escape;
    const ArenaMark mark = arena_mark(&pool->scratch);
    const uint32_t depth = pool->depth;
    symbols_forget(symbols);
    symbols->chosen = (Map){0};
    int reason = setjmp(pool->arena.escape->target);
    if (!reason)
        compile_function(embedder, symbols);
    *pool->arena.escape = outer;
    if (reason == ESCAPE_OUT_OF_MEMORY ||
        (run->diagnostics->error_count > before.error_count && symbols->chosen.count &&
         !run->options.link.interface.allows_undefined_functions))
        longjmp(pool->arena.escape->target, reason);
    arena_release(&pool->scratch, mark);
    pool->depth = depth;
    run->diagnostics->error_count = before.error_count;
    run->diagnostics->warning_count = before.warning_count;
    run->diagnostics->output.count = before.output.count;
    text_add(&run->diagnostics->output, "");
}

static void compile_functions(Run *run, Symbols *symbols, void *context)
{
    Embedder *embedder = context;
    Pool *pool = symbols->pool;
    uint32_t module = loader_add(&symbols->loader, embedder->module);
    IR_FOR_EACH (id, ir_items(pool, loader_outer_decls(&symbols->loader, module))) {
        const Decl *decl = ir_decl(pool, id);
        if (decl->kind != DECL_FUNCTION || decl->generic_count ||
            !(decl->modifiers & MODIFIER_HAS_BODY) ||
            decl->modifiers & (MODIFIER_SYNTHESIZED | MODIFIER_EXTERN) ||
            !(decl->modifiers & (MODIFIER_PUBLIC | MODIFIER_EXPORT)) ||
            symbols_attribute(symbols, id, WORD_shader))
            continue;
        embedder->options.interface.exported = id;
        try_function(embedder, symbols);
    }
    embedder->trace = trace_write(&symbols->loader, run->arena);
}

static bool targets_spirv(const Options *options)
{
    bool does = options->targets.count;
    VEC_FOR_EACH (target, &options->targets)
        does &= *target == TARGET_SPIRV || *target == TARGET_SPIRV_ASSEMBLY;
    return does;
}

Bytes driver_embed_code(Run *run, const LoadedModule *module)
{
    if (!run->options.files.embeds_code)
        return (Bytes){0};
    if (!targets_spirv(&run->options)) {
        diagnostics_error(run->diagnostics, E_BAD_OPTION,
                          "-embed-downstream-ir needs '-target spirv', and no other target");
        return (Bytes){0};
    }
    Embedder embedder = {{run}, &module->module, run->options.link, {.arena = run->arena}};
    embedder.options.choices = (Choices){0};
    embedder.options.interface.allows_undefined_functions = false;
    embedder.options.interface.embedded = (EmbeddedFunctions){has_function, &embedder.made};
    // A program with debug information takes the IR.
    if (run->options.spirv.debug_level || !driver_run_step(run, compile_functions, &embedder))
        return (Bytes){0};
    Text section = {.arena = run->arena};
    image_put_hash(&section, hash_options(&run->options));
    image_put_bytes(&section, embedder.trace);
    text_append(&section, embedder.functions.items, embedder.functions.count);
    return text_bytes(&section);
}

static void offer_module(Embedded *embedded, const LoadedModule *module, Bytes section)
{
    Run *run = embedded->run;
    ImageCursor cursor = image_cursor(section);
    bool suits = hash_equals(image_get_hash(&cursor), hash_options(&run->options));
    Bytes trace = image_get_bytes(&cursor);
    if (!suits || (module->module.image.imports.count &&
                   driver_find_change(run, (ModuleList){&module, 1, 1}, trace))) {
        driver_explain(run, "the SPIR-V in '%s' is not used: %s", module->module.path,
                       suits ? "one of its imports has changed" : "it was made with other options");
        return;
    }
    while (cursor.at < cursor.end) {
        const char *name = image_get_string(&cursor);
        Bytes code = image_get_bytes(&cursor);
        if (cursor.has_failed)
            return;
        // Two modules may have one name.
        if (!map_get(&embedded->numbers, hash_of_string(name)))
            add_function(embedded, &module->module, name, code);
    }
    // A link does not read the bodies of these functions, so its trace cannot cover them.
    hash_add_hash(&run->options.link_key, module->exact);
    hash_add(&run->options.link_key, section.data, section.size);
}

void driver_offer_embedded_code(Run *run)
{
    Embedded embedded = {run};

    VEC_FOR_EACH (module, &run->workspace->modules) {
        if (!(*module)->module.image.trailer.size)
            continue;
        ImageCursor cursor = image_cursor((*module)->module.image.trailer);
        Bytes section = image_get_bytes(&cursor);
        if (section.size && !(*module)->has_failed)
            offer_module(&embedded, *module, section);
    }
    if (embedded.functions.count)
        run->options.link.interface.embedded =
            (EmbeddedFunctions){has_function, arena_copy(run->arena, &embedded, sizeof embedded)};
}

bool driver_join_embedded_code(Run *run, Bytes *code)
{
    const Embedded *embedded = run->options.link.interface.embedded.context;
    if (!embedded)
        return true;
    VEC(Bytes) parts = {0};
    Map taken = {0};
    uint32_t addressing = SpvAddressingModelLogical;
    VEC_PUSH(run->arena, &parts, *code);
    for (uint32_t i = 0; i < parts.count; i++) {
        const uint32_t *model = spirv_addressing_model(parts.items[i]);
        addressing = model && *model ? *model : addressing;
        Strings names = {0};
        spirv_list_imports(run->arena, parts.items[i], &names);
        VEC_FOR_EACH (name, &names) {
            uint32_t number = map_get(&embedded->numbers, hash_of_string(*name));
            if (!number || map_get(&taken, number))
                continue;
            map_put(run->arena, &taken, number, 1);
            VEC_PUSH(run->arena, &parts,
                     bytes_copy(run->arena, embedded->functions.items[number - 1].code));
        }
    }
    if (parts.count == 1)
        return true;
    Text joined = {.arena = run->arena};
    VEC_FOR_EACH (part, &parts) {
        uint32_t *model = spirv_addressing_model(*part);
        uint32_t count = (uint32_t)(part->size / sizeof count);
        if (model)
            *model = addressing;
        text_append(&joined, &count, sizeof count);
        text_append(&joined, part->data, count * sizeof count);
    }
    *code = text_bytes(&joined);
    run->counts.downstream_loaded = true;
    return downstream_run(run->diagnostics,
                          run->options.link.interface.allows_undefined_functions
                              ? SPIRV_TOOLS_LINK_PARTLY
                              : SPIRV_TOOLS_LINK,
                          code);
}
