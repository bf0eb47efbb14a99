// Links the loaded modules, unless a cache has the result.
#include "driver/driver.h"

#include "driver/text_targets.h"
#include "emit/reflection/reflection.h"
#include "emit/reflection/table.h"
#include "serialize/trace.h"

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
        product->reflection =
            emit_reflection_in(&program, (AttributeSource){attributes_of, symbols}, run->arena);
    if (product->has_bindings)
        product->bindings = emit_binding_table(&program, run->arena);
    if (run->session->has_disk_store)
        linking->trace = trace_write(&symbols->loader, run->arena);
    run->counts.links++;
    timers_add(&run->counts.timers, TIMER_OUTPUT, start);
}

bool driver_link(Run *run, Product *product)
{
    Linking linking = {product, .reason = "there is no store"};
    if (!driver_choose_program(run, &linking.program))
        return false;
    if (driver_find_result(run, &linking)) {
        text_append(&run->diagnostics->output, linking.warnings.data, linking.warnings.size);
        run->counts.links_from_cache++;
        return true;
    }
    // A link says the same whether its modules were compiled just now or not.
    run->diagnostics->regions.count = 0;
    uint32_t quiet_until = run->diagnostics->output.count;
    if (!driver_prepare_target(run, product->target) ||
        (product->has_reflection && !driver_can_reflect(run)) ||
        !driver_run_step(run, link_and_emit, &linking) || run->diagnostics->error_count)
        return false;
    driver_explain(run, "linked: %s", linking.reason);
    linking.warnings = driver_diagnostics_since(run, quiet_until);
    driver_file_result(run, &linking);
    return true;
}
