// The steps between checking a module and storing it.
#include "prelink/prelink.h"

#include "ir/print.h"

static void check_divisions(Pool *pool, const Decl *decl)
{
    IrBody body = ir_body(pool, decl->body);
    for (uint32_t i = 0; i < body.count; i++) {
        const Instruction *instruction = &body.instructions[i];
        if ((instruction->op == IR_DIVIDE || instruction->op == IR_REMAINDER) &&
            ir_is_integer(pool, instruction->operands[1]) &&
            !ir_integer_value(pool, instruction->operands[1]))
            ir_error(pool, body.locations[i], E_DIVISION_BY_ZERO,
                     "this divides an integer by zero");
    }
}

void prelink_check(Symbols *symbols, PrelinkOptions options)
{
    Pool *pool = symbols->pool;
    for (uint32_t i = 0; options.validates_ir && i < pool->decls.count; i++) {
        const Decl *decl = ir_decl(pool, pool->decls.items[i]);
        if (!decl->body)
            continue;
        IrBody body = ir_body(pool, decl->body);
        const char *fault = ir_validate(pool, &body);
        if (fault) {
            ir_print_body(&pool->diagnostics->output, pool, &body);
            ir_fatal(pool, decl->location, E_UNSUPPORTED, "internal error after lowering: %s",
                     fault);
        }
    }
    uint32_t error_count = pool->diagnostics->error_count;
    for (uint32_t i = 0; pool->builtins && i < pool->decls.count; i++) {
        const Decl *decl = ir_decl(pool, pool->decls.items[i]);
        if (!decl->body || decl->modifiers & MODIFIER_SYNTHESIZED)
            continue;
        prelink_check_initialization(pool, decl);
        check_divisions(pool, decl);
    }
    if (pool->diagnostics->error_count > error_count)
        ir_abandon(pool);
    VEC_FOR_EACH (decl, &pool->decls) {
        if (ir_decl(pool, *decl)->body)
            prelink_remove_locals(pool, ir_decl(pool, *decl)->body);
    }
}

Bytes prelink_module(Symbols *symbols, const ModuleSummary *summary, PrelinkOptions options,
                     Arena *arena)
{
    prelink_check(symbols, options);
    return serialize_module(&symbols->loader, summary, arena);
}
