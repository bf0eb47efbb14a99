// The steps between checking a module and storing it.
#include "prelink/prelink.h"

#include "ir/print.h"
#include "serialize/checks.h"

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

static void validate(Pool *pool, const Decl *decl)
{
    IrBody body = ir_body(pool, decl->body);
    const char *fault = ir_validate(pool, &body);
    if (fault) {
        ir_print_body(&pool->diagnostics->output, pool, &body);
        ir_fatal(pool, decl->location, E_UNSUPPORTED, "internal error after lowering: %s", fault);
    }
}

// A link checks only what it decodes, and so would miss most of what a file is wrongly refused for.
static void validate_declarations(Pool *pool)
{
    VEC_FOR_EACH (entry, &pool->index_order) {
        if (!checks_entry(pool, entry->owner, entry->key,
                          ir_index_items(pool, entry->owner, entry->key)))
            ir_fatal(pool, (Location){0}, E_UNSUPPORTED,
                     "internal error: '%s' has an ill-formed entry '%s'",
                     ir_describe(pool, entry->owner), ir_describe(pool, entry->key));
    }
    VEC_FOR_EACH (id, &pool->decls) {
        const Decl *decl = ir_decl(pool, *id);
        bool is_sound = decl->kind != DECL_ACCESSOR || checks_accessor(pool, decl);
        for (DeclPart part = 0; part < PART_COUNT; part++)
            is_sound = is_sound && checks_decl_part(pool, *id, part);
        if (!is_sound)
            ir_fatal(pool, decl->location, E_UNSUPPORTED,
                     "internal error: this declaration is ill-formed");
    }
}

void prelink_check(Symbols *symbols, PrelinkOptions options)
{
    Pool *pool = symbols->pool;
    uint32_t error_count = pool->diagnostics->error_count;
    VEC_FOR_EACH (id, &pool->decls) {
        const Decl *decl = ir_decl(pool, *id);
        if (!decl->body)
            continue;
        if (options.validates_ir)
            validate(pool, decl);
        if (pool->builtins && !(decl->modifiers & MODIFIER_SYNTHESIZED)) {
            prelink_check_initialization(pool, decl);
            check_divisions(pool, decl);
        }
        ir_decl(pool, *id)->body = prelink_remove_locals(pool, decl->body);
    }
    if (pool->diagnostics->error_count > error_count)
        ir_abandon(pool);
    if (options.validates_ir && pool->builtins && !pool->diagnostics->error_count)
        validate_declarations(pool);
}

Bytes prelink_module(Symbols *symbols, const ModuleSummary *summary, PrelinkOptions options,
                     Arena *arena)
{
    enum { KEPT_SIZE = 64 << 10 };
    prelink_check(symbols, options);
    // What the largest function took is of more use to the writer.
    arena_trim(&symbols->pool->scratch, KEPT_SIZE);
    arena_trim(&symbols->pool->code, KEPT_SIZE);
    return serialize_module(&symbols->loader, summary, arena);
}
