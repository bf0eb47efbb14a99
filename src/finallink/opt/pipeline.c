// The order of the passes: first on each instance as it is made, then on the whole program.
#include "finallink/opt/steps.h"

// Copying in a builtin function this small costs less than calling it.
enum { MAX_INLINED_BUILTIN_SIZE = 48 };

static IrBody validated(const Link *link, Id function, const char *pass, IrBody body)
{
    const char *fault = link->options->validates_ir ? ir_validate(link->pool, &body) : NULL;
    if (fault) {
        ir_print_body(&link->pool->diagnostics->output, link->pool, &body);
        ir_fatal(link->pool, body.locations[0], E_UNSUPPORTED,
                 "internal error in '%s' after %s: %s", ir_describe(link->pool, function), pass,
                 fault);
    }
    return body;
}

IrBody opt_end_stage(const Stages *stages, const char *pass, IrBody body)
{
    Pool *pool = stages->link->pool;
    body = validated(stages->link, stages->function, pass, body);
    Id *stored = &ir_function(pool, stages->function)->body;
    if (!stages->stores)
        return body;
    if (!*stored || ir_body(pool, *stored).instructions != body.instructions)
        *stored = ir_replace_body(pool, *stored, &body);
    arena_release(&pool->scratch, stages->mark);
    return ir_body(pool, *stored);
}

static IrBody promoted(const Stages *stages, IrBody body)
{
    Pool *pool = stages->link->pool;
    body = validated(stages->link, stages->function, "copying", body);
    body = validated(stages->link, stages->function, "legalizing exits",
                     opt_legalize_exits(pool, body));
    return opt_end_stage(stages, "promoting", opt_promote_variables(pool, body));
}

static IrBody run_passes(const Stages *stages, IrBody body, unsigned flags)
{
    return opt_end_stage(stages, "simplifying",
                         opt_simplify(stages->link->pool, promoted(stages, body), flags));
}

IrBody opt_run_passes(const Stages *stages, IrBody body)
{
    const Link *link = stages->link;
    if (!link->options->optimization_level)
        return run_passes(stages, body, 0);
    unsigned flags = OPT_FORWARDS_STORES | OPT_MAKES_SELECTS;
    if (!link->options->is_precise)
        flags |= OPT_IGNORES_SIGNED_ZERO;
    return opt_end_stage(stages, "narrowing",
                         opt_narrow_loads(link->pool, run_passes(stages, body, flags)));
}

void opt_store_function(Link *link, Id function, IrBody body)
{
    Pool *pool = link->pool;
    body = validated(link, function, "optimizing", body);
    ir_function(pool, function)->body =
        ir_replace_body(pool, ir_function(pool, function)->body, &body);
    ir_function(pool, function)->is_pure = opt_is_pure(pool, &body);
}

Id opt_new_variant(Pool *pool, Id function, Id result)
{
    const IrFunction *original = ir_function(pool, function);
    Id variant = ir_new_function(pool, original->name, result);
    ir_function(pool, variant)->source = original->source;
    ir_function(pool, variant)->attributes = original->attributes;
    return variant;
}

// Whether it holds an object with a state of its own, such as a ray query, which cannot be copied.
static bool holds_object(Link *link, Id type)
{
    Pool *pool = link->pool;
    if (!ir_has(pool, type, NODE_HAS_OPAQUE))
        return false;
    type = ir_innermost_element(pool, type);
    if (ir_kind(pool, type) == TYPE_HANDLE)
        return ir_integer_argument(pool, type, 0) != HANDLE_ACCELERATION_STRUCTURE;
    if (ir_kind(pool, type) != TYPE_RECORD || map_get(&link->records_without_objects, type))
        return false;
    for (uint32_t i = 0; i < ir_element_count(pool, type); i++) {
        if (holds_object(link, ir_element_type(pool, type, i)))
            return true;
    }
    map_put(&pool->arena, &link->records_without_objects, type, 1);
    return false;
}

// The library's resource functions need their other arguments too, such as constant offsets.
static bool cannot_cross_call(Link *link, Id type, bool is_builtin)
{
    Pool *pool = link->pool;
    Id stored = ir_kind(pool, type) == TYPE_ADDRESS ? ir_pointee(pool, type) : type;
    if (ir_has(pool, stored, NODE_HAS_OPAQUE))
        return is_builtin || ir_kind(pool, stored) == TYPE_POINTER || holds_object(link, stored);

    return ir_kind(pool, stored) == TYPE_STRING ||
           (ir_kind(pool, stored) == TYPE_ARRAY && ir_element_count(pool, stored) < 0);
}

// Whether an instruction must see the caller's variable itself, as an atomic operation must.
static bool needs_true_arguments(const Pool *pool, const IrBody *body)
{
    for (uint32_t i = 0; body->flags & OP_RARE && i < body->count; i++) {
        IrOp op = body->instructions[i].op;
        if (op == IR_ATTRIBUTE_AT_VERTEX || op == IR_INPUT_ADDRESS)
            return true;
        IR_FOR_EACH (operand, op == IR_SPIRV ? ir_operands(body, i) : (Ids){0}) {
            if (ir_op_of(body, ir_address_root(body, operand)) == IR_PARAMETER &&
                ir_kind(pool, ir_type_of(pool, body, operand)) == TYPE_ADDRESS)
                return true;
        }
    }
    return false;
}

static bool needs_inlining(Link *link, const IrFunction *function)
{
    Pool *pool = link->pool;
    const Decl *decl = function->source ? ir_decl_of(pool, function->source) : NULL;
    IrBody body = ir_body(pool, function->body);
    bool is_builtin = decl && decl->module == MODULE_BUILTIN;
    bool needs = (decl && decl->modifiers & MODIFIER_INLINE) ||
                 cannot_cross_call(link, function->result, is_builtin) ||
                 ir_kind(pool, function->result) == TYPE_ADDRESS ||
                 (is_builtin && body.count <= MAX_INLINED_BUILTIN_SIZE);
    for (uint32_t i = 0; body.instructions[i].op == IR_PARAMETER && !needs; i++)
        needs = cannot_cross_call(link, body.instructions[i].type, is_builtin);
    IR_FOR_EACH (parameter, ir_items(pool, decl ? decl->parameters : 0))
        needs |= ir_field(pool, parameter)->modifiers & (MODIFIER_REF | MODIFIER_CONSTREF);
    return needs || needs_true_arguments(pool, &body);
}

// Whether its dead code can stay until the whole program is optimized. It decides nothing before
// then in a function that is only called; nor in straight arithmetic, unless the result is
// constant.
static bool can_wait(const Link *link, Id function, const IrBody *body)
{
    Pool *pool = link->pool;
    if (!link->options->optimization_level || body->flags & OP_RARE)
        return false;
    Id source = ir_function(pool, function)->source;
    const Decl *decl = source ? ir_decl_of(pool, source) : NULL;
    if (decl && decl->module != MODULE_BUILTIN && !(decl->modifiers & MODIFIER_INLINE) &&
        !ir_function(pool, function)->must_inline)
        return !opt_has_forced_loop(pool, body);
    return !(body->flags & (OP_STRUCTURE | OP_CALLS)) &&
           ir_is_local(body->instructions[body->count - 1].operands[0]);
}

void link_finish_function(Link *link, Id function, IrBody body)
{
    Pool *pool = link->pool;
    Stages stages = opt_start_stages(link, function);
    body = promoted(&stages, body);
    if (!can_wait(link, function, &body))
        body = opt_end_stage(&stages, "simplifying", opt_remove_dead_code(pool, body));
    ir_function(pool, function)->must_inline |= link_fix_operands(pool, &body);
    body = opt_end_stage(&stages, "unrolling", opt_unroll_loops(pool, body));
    ir_function(pool, function)->is_pure = opt_is_pure(pool, &body);
    ir_function(pool, function)->must_inline |= needs_inlining(link, ir_function(pool, function));
}

static void report_forced_loops(Pool *pool, Id function)
{
    IrBody body = opt_body_of(pool, function);
    for (uint32_t i = 0; body.flags & OP_LOOPS && i < body.count; i++) {
        if (body.instructions[i].op == IR_LOOP && opt_is_forced_loop(pool, &body, i))
            ir_fatal(pool, body.locations[i], E_CANNOT_UNROLL,
                     "this '[ForceUnroll]' loop does not end within %d iterations that are known "
                     "when linking, or would grow by more than %d instructions",
                     OPT_MAX_ITERATIONS, OPT_MAX_GROWTH);
    }
}

void link_optimize_program(Link *link)
{
    Map seen = {0};
    WordVec functions = {0};
    WordVec variables = {0};
    VEC_FOR_EACH (entry_point, &link->program->entry_points)
        ir_collect_reached(link->pool, entry_point->function, &seen, &functions, &variables);
    VEC_FOR_EACH (function, &functions)
        report_forced_loops(link->pool, *function);
    opt_inline_calls(link, IDS_OF(functions));
    // In C, a resource is a value like any other.
    if (!link->program->layouts.host_rule)
        opt_specialize_calls(link);
}
