// The steps between checking a module and storing it.
#include "prelink/prelink.h"

#include "ir/print.h"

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
        if (decl->body && !(decl->modifiers & MODIFIER_SYNTHESIZED))
            prelink_check_initialization(pool, decl);
    }
    if (pool->diagnostics->error_count > error_count)
        ir_abandon(pool);
}

Bytes prelink_module(Symbols *symbols, const ModuleSummary *summary, PrelinkOptions options,
                     Arena *arena)
{
    prelink_check(symbols, options);
    return serialize_module(&symbols->loader, summary, arena);
}
