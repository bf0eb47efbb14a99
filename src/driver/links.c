// Links, and the cache of their results.
//
// A result's key covers the compiler, the options, and which modules form the program. The result
// holds a trace of what the link read from them, and stays valid while that does.
#include "driver/driver.h"

#include "emit/reflection/reflection.h"
#include "serialize/trace.h"

typedef struct Linking {
    Product *product;
    ModuleList program;
    Hash128 key, exact;
    Bytes warnings, trace;
    const char *reason; // why the store's result did not hold
} Linking;

static void generate_each(Run *run, const IrProgram *program, Product *product)
{
    VEC_FOR_EACH (entry_point, &program->entry_points) {
        IrEntryPoint sole = *entry_point;
        if (!run->options.link.interface.keeps_entry_point_names)
            sole.name = ir_c_string(program->pool, "main");
        IrProgram part = *program;
        part.entry_points = (__typeof__(part.entry_points)){&sole, 1, 1};
        VEC_PUSH(run->arena, &product->codes, driver_generate(run, &part, product->target));
    }
}

static Id attributes_of(void *symbols, Id decl)
{
    return symbols_decl(symbols, decl, PART_ATTRIBUTES)->attributes;
}

static void link_and_emit(Run *run, Symbols *symbols, void *context)
{
    uint64_t start = os_nanoseconds();
    Linking *linking = context;
    Product *product = linking->product;
    VEC(const Module *) modules = {0};
    VEC_FOR_EACH (module, &linking->program)
        VEC_PUSH(run->arena, &modules, &(*module)->module);
    LinkJob job = {modules.items, modules.count, &run->options.link, &run->counts.timers,
                   &run->counts.link};
    IrProgram program;
    finallink_run(symbols, &job, &program);
    if (product->target && product->splits_entry_points)
        generate_each(run, &program, product);
    else if (product->target)
        VEC_PUSH(run->arena, &product->codes, driver_generate(run, &program, product->target));
    if (product->has_reflection)
        product->reflection = bytes_copy(
            run->arena, emit_reflection(&program, (AttributeSource){attributes_of, symbols}));
    if (run->session->has_disk_store)
        linking->trace = trace_write(&symbols->loader, run->arena);
    run->counts.links++;
    timers_add(&run->counts.timers, TIMER_OUTPUT, start);
}

static void file_result(Run *run, const Linking *linking)
{
    const Product *product = linking->product;
    Text result = {.arena = run->arena};
    image_put_hash(&result, linking->exact);
    image_put_bytes(&result, linking->warnings);
    image_put_bytes(&result, linking->trace);
    image_put_bytes(&result, product->reflection);
    VEC_FOR_EACH (code, &product->codes)
        image_put_bytes(&result, *code);
    store_put(run->session->store, linking->key, text_bytes(&result));
}

static bool find_result(Run *run, Linking *linking)
{
    Bytes result;
    if (!store_get(run->session->store, linking->key, false, run->arena, &result))
        return false;
    ImageCursor cursor = image_cursor(result);
    bool is_exact = hash_equals(image_get_hash(&cursor), linking->exact);
    linking->warnings = image_get_bytes(&cursor);
    linking->trace = image_get_bytes(&cursor);
    const Module *changed =
        is_exact ? NULL : driver_find_change(run, linking->program, linking->trace);
    if (changed || (!is_exact && (linking->warnings.size || run->options.spirv.debug_level))) {
        linking->reason =
            changed
                ? string_format(run->arena, "it uses something that changed in '%s'", changed->path)
                : "the lines of its warnings or debug information may have moved";
        return false;
    }
    Product *product = linking->product;
    product->reflection = bytes_copy(run->arena, image_get_bytes(&cursor));
    while (cursor.at < cursor.end && !cursor.has_failed)
        VEC_PUSH(run->arena, &product->codes, bytes_copy(run->arena, image_get_bytes(&cursor)));
    text_append(&run->diagnostics->output, linking->warnings.data, linking->warnings.size);
    if (!is_exact)
        file_result(run, linking);
    run->counts.links_from_cache++;
    return true;
}

static void compute_keys(const Run *run, Linking *linking)
{
    const Product *product = linking->product;
    linking->key = run->session->build_id;
    hash_add_hash(&linking->key, run->options.link_key);
    hash_add_number(&linking->key, product->target << 2 | product->splits_entry_points << 1 |
                                       product->has_reflection);
    VEC_FOR_EACH (module, &linking->program) {
        hash_add_hash(&linking->key, (*module)->graph);
        hash_add_hash(&linking->key, (*module)->variant);
        hash_add_hash(&linking->exact, (*module)->exact);
    }
}

// A link says the same whether its modules were compiled just now or not.
static void prepare_diagnostics(Run *run)
{
    run->diagnostics->regions.count = 0;
    run->diagnostics->sources.count = 0;
    VEC_FOR_EACH (file, &run->workspace->files) {
        if (!hash_equals((*file)->hash, (Hash128){0}))
            diagnostics_add_source(run->diagnostics, (*file)->path, (*file)->contents);
    }
}

bool driver_link(Run *run, Product *product)
{
    Linking linking = {product, .reason = "its options, choices or modules are new"};
    if (!driver_choose_program(run, &linking.program))
        return false;
    bool uses_store = run->session->has_disk_store;
    compute_keys(run, &linking);
    if (uses_store && find_result(run, &linking))
        return true;
    prepare_diagnostics(run);
    uint32_t quiet_until = run->diagnostics->output.count;
    if (!driver_prepare_target(run, product->target) ||
        !driver_run_step(run, link_and_emit, &linking) || run->diagnostics->error_count)
        return false;
    driver_explain(run, "linked: %s", uses_store ? linking.reason : "there is no store");
    linking.warnings = driver_diagnostics_since(run, quiet_until);
    if (uses_store)
        file_result(run, &linking);
    return true;
}
