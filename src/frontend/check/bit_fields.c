// Packs bit fields into hidden unsigned fields, and writes their accessors.
//
// A bit field is a property. Its `value` lists the hidden field, its first bit and its width.
#include "frontend/check/declarations.h"

bool check_is_bit_field(const Checker *checker, Id decl)
{
    return ir_is_decl(checker->pool, decl, DECL_PROPERTY) &&
           syntax_attribute(checker->pool,
                            &unit_syntax(&checker->unit, decl)->declarator.attributes,
                            WORD___bit_width);
}

static Id integer_of_width(const Pool *pool, unsigned bits, bool is_signed)
{
    return ir_basic_type(pool, (is_signed ? TYPE_INT8 : TYPE_UINT8) + __builtin_ctz(bits / 8));
}

void check_place_bit_field(Checker *checker, Id id, BitStorage *storage, WordVec *members)
{
    Pool *pool = checker->pool;
    Decl *decl = ir_decl(pool, id);
    NodeKind kind = ir_kind(pool, symbols_decl(checker->symbols, id, PART_SIGNATURE)->type);
    int64_t width = ir_attribute_integer(
        pool, symbols_attribute(checker->symbols, id, WORD___bit_width), 0, -1);
    unsigned type_width = ir_kind_is_integer(kind) ? ir_scalar_bits(kind) : 0;
    if (!type_width || width < 0 || width > type_width) {
        if (kind != TYPE_ERROR)
            ir_error(pool, decl->location, E_BAD_BIT_FIELD,
                     type_width ? "'%s' does not have that many bits"
                                : "a bit field must be an integer, not '%s'",
                     ir_describe(pool, decl->type));
        return;
    }
    if (!width) {
        *storage = (BitStorage){.count = storage->count};
        return;
    }
    bool is_msvc = checker->unit.job->options->packs_bits_as_msvc;
    unsigned widened = storage->width > type_width ? storage->width : type_width;
    if (!storage->field || storage->used + width > widened ||
        (is_msvc && storage->width != type_width)) {
        const char *name = string_format(&pool->arena, "$bit_field_backing_%u", storage->count);
        Declarator hidden = {.name = ir_c_string(pool, name),
                             .location = decl->location,
                             .modifiers = MODIFIER_TRANSPARENT};
        *storage =
            (BitStorage){.field = check_new_variable(checker, DECL_FIELD, decl->parent, hidden, 0),
                         .count = storage->count + 1};
        ir_decl(pool, storage->field)->index = members->count;
        VEC_PUSH(&pool->arena, members, storage->field);
        widened = type_width;
    }
    Decl *field = ir_decl(pool, storage->field);
    storage->width = widened;
    field->type = integer_of_width(pool, widened, false);
    field->value = ir_zero(pool, field->type);
    int64_t first = is_msvc ? widened - storage->used - width : storage->used;
    decl->value = ir_list(pool, IDS(storage->field, ir_int(pool, first), ir_int(pool, width)));
    storage->used += (unsigned)width;
}

static Expr *convert(Scope *scope, Expr *value, Id type)
{
    return expr_op(scope, IR_CONVERT, type, value->location, EXPRS(value));
}

static Expr *apply(Scope *scope, IrOp op, Expr *value, uint64_t constant)
{
    Expr *right = expr_constant(scope, ir_integer(scope->pool, value->type, (int64_t)constant),
                                value->location);
    return expr_op(scope, op, value->type, value->location, EXPRS(value, right));
}

static void lower_access(Scope *scope, const Decl *accessor, const Decl *property)
{
    Pool *pool = scope->pool;
    const Decl *field = ir_decl_of(pool, property->value);
    uint64_t first = (uint64_t)ir_integer_value(pool, ir_operand(pool, property->value, 1));
    uint64_t width = (uint64_t)ir_integer_value(pool, ir_operand(pool, property->value, 2));
    unsigned total = ir_scalar_bits(ir_kind(pool, field->type));
    Expr *stored = expr_element(scope, scope->body->self, field->index, field->type);
    if (ir_word(pool, accessor->name) == WORD_get) {
        Id shifted =
            integer_of_width(pool, total, ir_kind_is_signed(ir_kind(pool, property->type)));
        Expr *top =
            apply(scope, IR_SHIFT_LEFT, convert(scope, stored, shifted), total - first - width);
        lower_return(
            scope, convert(scope, apply(scope, IR_SHIFT_RIGHT, top, total - width), property->type),
            accessor->location);
        return;
    }
    uint64_t mask = UINT64_MAX >> (64 - width) << first;
    Expr *bits = convert(scope, scope->body->parameters.items[0], field->type);
    bits = apply(scope, IR_AND, apply(scope, IR_SHIFT_LEFT, bits, first), mask);
    Expr *merged = expr_op(scope, IR_OR, field->type, accessor->location,
                           EXPRS(apply(scope, IR_AND, stored, ~mask), bits));
    lower_effects(scope, check_assignment(scope, stored, merged, accessor->location));
}

void check_bit_field_accessor(Checker *checker, Id id)
{
    Decl *accessor = ir_decl(checker->pool, id);
    const Decl *property = symbols_decl(checker->symbols, accessor->parent, PART_SIGNATURE);
    symbols_decl(checker->symbols, property->parent, PART_MEMBERS);
    Scope scope;
    Body body;
    scope_open(&scope, checker, id);
    lower_begin_function(&scope, &body, id);
    if (property->value)
        lower_access(&scope, accessor, property);
    else if (ir_word(checker->pool, accessor->name) == WORD_get)
        lower_return(&scope, expr_default(&scope, property->type, accessor->location),
                     accessor->location);
    accessor->body = lower_end_function(&scope);
    scope_close(&scope);
}
