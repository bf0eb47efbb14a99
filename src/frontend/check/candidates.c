// Explains why no overload fits a call, or why several do.
#include "frontend/check/overloads.h"

enum { MAX_NOTED_CANDIDATES = 8 };

static const char *passing_word(uint32_t modifiers)
{
    if (modifiers & MODIFIER_OUT)
        return modifiers & MODIFIER_IN ? "inout " : "out ";
    return modifiers & MODIFIER_REF ? "__ref " : "";
}

static const char *describe_signature(Scope *scope, Id reference)
{
    Pool *pool = scope->pool;
    const Decl *decl = ir_decl_of(pool, reference);
    Text text = {.arena = scope->arena};
    Word word = ir_word(pool, decl->name);
    text_format(&text, "%s%s",
                word && word <= WORD_CALL && ir_kind(pool, decl->parent) != NODE_DECL ? "operator"
                                                                                      : "",
                ir_describe(pool, reference));
    if (decl->generics && ir_arguments(pool, reference).count < decl->generic_count)
        text_format(&text, "<%s>", ir_describe(pool, decl->generics));
    const char *separator = "";
    text_add_char(&text, '(');
    IR_FOR_EACH (parameter, ir_items(pool, decl->parameters)) {
        const IrField *field = ir_field(pool, parameter);
        text_format(&text, "%s%s%s", separator, passing_word(field->modifiers),
                    ir_describe(pool, symbols_substitute(scope->symbols, field->type, reference)));
        separator = ", ";
    }
    text_add_char(&text, ')');
    return text_string(&text);
}

// Users do not have the files of the builtin library.
static Location place_of(const Decl *decl)
{
    return decl->module == MODULE_BUILTIN ? (Location){0} : decl->location;
}

static const char *describe_fault(Scope *scope, const Match *match)
{
    Pool *pool = scope->pool;
    if (match->broken_constraint)
        return check_describe_broken(scope, match->broken_constraint);
    if (match->has_wrong_count)
        return "it takes another number of arguments";
    if (!match->reference)
        return "its generic arguments cannot be inferred";
    if (!match->last_argument->type)
        return string_format(scope->arena, "argument %u does not fit", match->tried_count);
    return string_format(scope->arena, "argument %u is '%s'", match->tried_count,
                         ir_describe(pool, match->last_argument->type));
}

void overloads_note_candidate(Scope *scope, const Match *match)
{
    Id reference = match->reference ? match->reference : match->candidate->reference;
    const Decl *decl = ir_decl_of(scope->pool, reference);
    if (scope->is_quiet || decl->kind < DECL_FUNCTION)
        return;
    const char *signature = describe_signature(scope, reference);
    if (match->cost < COST_IMPOSSIBLE)
        ir_note(scope->pool, place_of(decl), "the candidate '%s' fits", signature);
    else
        ir_note(scope->pool, place_of(decl), "the candidate '%s' does not fit: %s", signature,
                describe_fault(scope, match));
}

// Those that take this many arguments come first.
void check_note_candidates(Scope *scope, const Expr *overloads, Exprs arguments)
{
    if (scope->is_quiet || scope->pool->diagnostics->drops_notes)
        return;
    uint32_t count = 0;
    for (int has_wrong_count = 0; has_wrong_count <= 1; has_wrong_count++) {
        VEC_FOR_EACH (candidate, &overloads->candidates) {
            if (count == MAX_NOTED_CANDIDATES)
                break;
            Match match =
                overloads_try(scope, candidate, ir_items(scope->pool, overloads->id), arguments);
            if (match.has_wrong_count != has_wrong_count)
                continue;
            overloads_note_candidate(scope, &match);
            count++;
        }
    }
    if (overloads->candidates.count > count)
        ir_note(scope->pool, (Location){0}, "and %u more", overloads->candidates.count - count);
}

Expr *overloads_report_no_match(Scope *scope, const Expr *overloads, Match last, Exprs arguments,
                                Location location)
{
    Pool *pool = scope->pool;
    bool is_alone = overloads->candidates.count == 1;
    uint32_t error_count = scope->error_count;
    if (is_alone && last.broken_constraint)
        check_report_constraint(scope, location, last.broken_constraint);
    else if (is_alone && last.reference)
        expr_call(scope, last.reference, last.candidate->base, arguments, location);
    if (scope->error_count > error_count) {
        Id reference = last.candidate->reference;
        if (!scope->is_quiet)
            ir_note(pool, place_of(ir_decl_of(pool, reference)), "in the call of '%s'",
                    describe_signature(scope, reference));
        return expr_error(scope);
    }
    WordVec types = {0};
    VEC_FOR_EACH (argument, &arguments)
        VEC_PUSH(scope->arena, &types,
                 (*argument)->type ? (*argument)->type : ir_c_string(pool, "{...}"));
    check_error(scope, location, E_OVERLOAD, "no overload of '%s' takes (%s)",
                ir_describe(pool, overloads->candidates.items[0].reference),
                ir_describe(pool, ir_list(pool, IDS_OF(types))));
    check_note_candidates(scope, overloads, arguments);
    return expr_error(scope);
}
