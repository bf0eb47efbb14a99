// The steps of the final link, in order.
#include "finallink/link.h"

static void stop_after_errors(const Link *link, uint32_t error_count)
{
    if (link->pool->diagnostics->error_count > error_count)
        ir_abandon(link->pool);
}

static void dump_function(const Link *link, Id function)
{
    Text *output = &link->pool->diagnostics->output;
    IrBody body = ir_body(link->pool, ir_function(link->pool, function)->body);
    text_format(output, "function %s\n", ir_describe(link->pool, function));
    ir_print_body(output, link->pool, &body);
}

static void resolve_parameters(Link *link)
{
    Map seen = {0};
    WordVec functions = {0};
    WordVec variables = {0};
    VEC_FOR_EACH (entry_point, &link->program->entry_points)
        ir_collect_reached(link->pool, entry_point->function, &seen, &functions, &variables);
    VEC_FOR_EACH (function, &functions) {
        link_resolve_parameters(link, *function);
        link_finish_library_ops(link, *function);
        if (!link->program->layouts.host_rule)
            link_loop_over_copies(link, *function);
        if (link->options->dumps_ir)
            dump_function(link, *function);
    }
    if (!link->program->layouts.host_rule)
        link_give_atomic_formats(link, IDS_OF(functions));
}

static void add_counts(const Link *link, LinkCounts *counts)
{
    const Symbols *symbols = link->symbols;
    counts->symbols_total += link->pool->builtins->symbol_count;
    VEC_FOR_EACH (module, &symbols->loader.modules)
        counts->symbols_total += (*module)->image.header.sections.symbol_count;
    counts->symbols_decoded += symbols->loader.decoded_decl_count + link->builtins_reached.count;
    counts->witness_entries_cloned += symbols->witness_count;
    counts->autodiff_symbols_decoded += symbols->autodiff_witness_count;
}

static void start_link(Link *link, Symbols *symbols, const LinkOptions *options, IrProgram *program)
{
    Pool *pool = symbols->pool;
    *link = (Link){.pool = pool, .symbols = symbols, .options = options, .program = program};
    *program = (IrProgram){
        .pool = pool,
        .layouts = {.pool = pool,
                    .is_row_major = options->interface.is_row_major,
                    .constant_buffer_rule = options->interface.constant_buffer_rule
                                                ? options->interface.constant_buffer_rule
                                                : RULE_STD140,
                    .storage_buffer_rule = options->interface.storage_buffer_rule
                                               ? options->interface.storage_buffer_rule
                                               : RULE_STD430}};
    if (options->target == IR_TARGET_HLSL) {
        program->layouts.constant_buffer_rule = RULE_DIRECT3D;
        program->layouts.storage_buffer_rule = RULE_SCALAR;
    }
    if (options->target == IR_TARGET_CUDA)
        program->layouts.host_rule = RULE_CUDA;
    else if (options->target == IR_TARGET_CPP || options->target == IR_TARGET_C)
        program->layouts.host_rule = RULE_CPU;
}

void finallink_run(Symbols *symbols, const LinkJob *job, IrProgram *program)
{
    uint64_t start = os_nanoseconds();
    Pool *pool = symbols->pool;
    const LinkOptions *options = job->options;
    uint32_t error_count = pool->diagnostics->error_count;
    symbols->is_final_codegen_link = true;
    for (uint32_t i = 0; i < job->module_count; i++)
        loader_add(&symbols->loader, job->modules[i]);

    Link link;
    StoredInterfaces stored = {0};
    do {
        start_link(&link, symbols, options, program);
        dynamic_begin_attempt(&link, &stored);
        link_apply_choices(&link);
        link_declare_parameters(&link);
        if (stored.attempt_count == 1)
            timers_add(job->timers, TIMER_LINK, start);
        link_add_entry_points(&link, job);
        if (program->layouts.host_rule)
            link_add_exports(&link);
    } while (dynamic_needs_another_attempt(&link));
    if (!program->layouts.host_rule)
        link_check_buffer_elements(&link);
    stop_after_errors(&link, error_count);
    link_optimize_program(&link);
    link_share_task_payload(&link);
    if (program->layouts.host_rule)
        link_bind_host_parameters(&link);
    else
        link_bind_parameters(&link);
    resolve_parameters(&link);
    stop_after_errors(&link, error_count);

    if (program->layouts.host_rule)
        link_set_exports_apart(&link);
    add_counts(&link, job->counts);
    timers_add(job->timers, TIMER_LINK_AND_OPTIMIZE, start);
}
