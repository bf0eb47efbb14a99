// The order of the passes.
#include "finallink/link.h"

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

// Opaque values and true addresses cannot cross a call.
static bool needs_inlining(Link *link, const Decl *decl, const IrFunction *function)
{
    Pool *pool = link->pool;
    IrBody body = ir_body(pool, function->body);
    bool needs = decl->modifiers & MODIFIER_INLINE ||
                 ir_has(pool, function->result, NODE_HAS_OPAQUE) ||
                 ir_kind(pool, function->result) == TYPE_ADDRESS ||
                 (decl->module == MODULE_BUILTIN && body.count <= MAX_INLINED_BUILTIN_SIZE);
    for (uint32_t i = 0; body.instructions[i].op == IR_PARAMETER; i++) {
        Id type = body.instructions[i].type;
        Id stored = ir_kind(pool, type) == TYPE_ADDRESS ? ir_pointee(pool, type) : type;
        needs |= ir_has(pool, type, NODE_HAS_OPAQUE) || ir_kind(pool, stored) == TYPE_STRING ||
                 (ir_kind(pool, stored) == TYPE_ARRAY && ir_element_count(pool, stored) < 0);
    }
    IR_FOR_EACH (parameter, ir_items(pool, decl->parameters))
        needs |= ir_field(pool, parameter)->modifiers & (MODIFIER_REF | MODIFIER_CONSTREF);
    return needs;
}

void link_finish_function(Link *link, Id function, IrBody body)
{
    Pool *pool = link->pool;
    body = validated(link, function, "specializing", body);
    body = validated(link, function, "legalizing exits", opt_legalize_exits(pool, body));
    body = validated(link, function, "splitting", opt_split_opaque_variables(pool, body));
    body = validated(link, function, "promoting", opt_promote_variables(pool, body));
    body = validated(link, function, "removing dead code", opt_remove_dead_code(pool, body));
    ir_function(pool, function)->body = ir_store_body(pool, &body);
    IrFunction *finished = ir_function(pool, function);
    if (finished->source)
        finished->must_inline |= needs_inlining(link, ir_decl_of(pool, finished->source), finished);
}

void link_optimize_program(Link *link)
{
    (void)link;
}
