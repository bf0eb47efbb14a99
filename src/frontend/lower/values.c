// Lowers expressions. A place is evaluated once, and can then be read and written.
#include "frontend/autodiff/autodiff.h"
#include "frontend/lower/lower.h"

#include <assert.h>

typedef enum PlaceKind { PLACE_VALUE, PLACE_ADDRESS, PLACE_PART } PlaceKind;

// A PLACE_PART is what `expr` makes of `base`: a member, a swizzle, a conversion or an accessor.
struct Place {
    PlaceKind kind;
    Value value; // the value, the address or a member's index
    const Expr *expr;
    Place *base;
    Place **operands; // of a property or a subscript
};

static Place *lower_place(Scope *scope, Expr *expr);
static void write_place(Scope *scope, Place *place, Value value);
static Value read_place(Scope *scope, Place *place);

static IrBuilder *builder_at(Scope *scope, const Expr *expr)
{
    if (expr->location.file)
        scope->body->builder.location = expr->location;
    return &scope->body->builder;
}

static Place *new_place(Scope *scope, Place place)
{
    return arena_copy(scope->arena, &place, sizeof place);
}

static Place *value_place(Scope *scope, Value value)
{
    if (!value) // a void argument
        value = ir_undefined(scope->pool, scope_basic_type(scope, TYPE_VOID));
    return new_place(scope, (Place){.kind = PLACE_VALUE, .value = value});
}

static inline Value emit_member(Scope *scope, Value base, Value index, Id type)
{
    return IR_EMIT(&scope->body->builder, IR_MEMBER, ir_address_type(scope->pool, type), base,
                   index);
}

static Place *member_place(Scope *scope, Place *base, Value index, Id type)
{
    if (base->kind != PLACE_ADDRESS)
        return new_place(scope, (Place){PLACE_PART, index,
                                        expr_with_id(scope, EXPR_MEMBER, type, 0, (Location){0}),
                                        base, NULL});
    Value address = emit_member(scope, base->value, index, type);
    return new_place(scope, (Place){.kind = PLACE_ADDRESS, .value = address});
}

// How each operand of a call is passed.
typedef struct Passing {
    Ids parameters;
    bool has_this;
    uint32_t of_this;
} Passing;

static Passing passing_to(Scope *scope, Id callee)
{
    const Decl *decl = symbols_decl_of(scope->symbols, callee, PART_SIGNATURE);
    return (Passing){ir_items(scope->pool, decl->parameters),
                     check_has_this(scope->pool, ir_operand(scope->pool, callee, 0)),
                     decl->modifiers & MODIFIER_MUTATING
                         ? MODIFIER_IN | MODIFIER_OUT | (decl->modifiers & MODIFIER_REF)
                         : 0};
}

static uint32_t passing_of(const Scope *scope, const Passing *passing, uint32_t index)
{
    return passing->has_this && !index--
               ? passing->of_this
               : ir_field(scope->pool, passing->parameters.items[index])->modifiers;
}

static Value address_of(Scope *scope, Place *place, Id type, bool is_read);
static Value call_accessor(Scope *scope, const Place *place, Id accessor);

// A `__ref` parameter takes the true address, even of storage that also has `get`.
static Place *referenced_place(Scope *scope, Place *place)
{
    Id accessor = place->kind == PLACE_PART && place->expr->kind == EXPR_STORAGE
                      ? check_accessor(scope->symbols, place->expr->id, WORD_ref)
                      : 0;
    return accessor ? new_place(scope, (Place){.kind = PLACE_ADDRESS,
                                               .value = call_accessor(scope, place, accessor)})
                    : place;
}

static Value emit_call(Scope *scope, const Expr *site, Id callee, Place **operands, uint32_t count)
{
    Value *values = arena_take(scope->arena, (count + 1) * sizeof(Value));
    values[0] = callee;
    Passing all_passing = passing_to(scope, callee);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t passing = passing_of(scope, &all_passing, i);
        if (passing & MODIFIER_REF)
            operands[i] = referenced_place(scope, operands[i]);
        values[i + 1] =
            passing & MODIFIERS_BY_ADDRESS
                ? address_of(scope, operands[i], operands[i]->expr ? operands[i]->expr->type : 0,
                             (passing & (MODIFIER_IN | MODIFIER_OUT)) != MODIFIER_OUT)
                : read_place(scope, operands[i]);
    }
    IrBuilder *builder = builder_at(scope, site);
    IrOp intrinsic = ir_decl_of(scope->pool, callee)->intrinsic;
    Ids all = {values, count + 1};
    Value result = ir_emit(builder, intrinsic ? intrinsic : IR_CALL,
                           ir_result_type(scope->pool, symbols_type(scope->symbols, callee)),
                           ids_from(all, intrinsic != IR_NOP));
    for (uint32_t i = 0; i < count; i++) {
        if (operands[i]->kind == PLACE_PART &&
            passing_of(scope, &all_passing, i) & (MODIFIER_OUT | MODIFIER_REF))
            write_place(scope, operands[i], ir_emit_load(builder, values[i + 1]));
    }
    if (ir_decl_of(scope->pool, callee)->modifiers & MODIFIER_THROWS)
        lower_error_test(scope, site, callee);
    return result;
}

static Value call_accessor(Scope *scope, const Place *place, Id accessor)
{
    return emit_call(scope, place->expr, accessor, place->operands, place->expr->operands.count);
}

static Value address_of(Scope *scope, Place *place, Id type, bool is_read)
{
    IrBuilder *builder = &scope->body->builder;
    if (place->kind == PLACE_ADDRESS)
        return place->value;
    return is_read || !type ? ir_emit_temporary(builder, read_place(scope, place))
                            : ir_emit_variable(builder, type);
}

// The element of a vector, or the row and then the element of a matrix, as a place.
static Place *component_place(Scope *scope, Place *base, Id base_type, Id component)
{
    Pool *pool = scope->pool;
    int64_t index = ir_integer_value(pool, component);
    if (ir_kind(pool, base_type) == TYPE_MATRIX) {
        Id row = ir_element_type(pool, base_type, 0);
        base = member_place(scope, base, ir_int(pool, index / 4), row);
        index %= 4;
    }
    return member_place(scope, base, ir_int(pool, index), ir_scalar_of(pool, base_type));
}

static Value read_swizzle(Scope *scope, const Place *place)
{
    IrBuilder *builder = &scope->body->builder;
    Id base_type = place->expr->operands.items[0]->type;
    Ids components = ir_items(scope->pool, place->expr->id);
    bool is_matrix = ir_kind(scope->pool, base_type) == TYPE_MATRIX;
    Value values[5] = {read_place(scope, place->base)};
    Place whole = {.kind = PLACE_VALUE, .value = values[0]};
    for (uint32_t i = 0; i < components.count; i++)
        values[i + 1] =
            is_matrix
                ? read_place(scope, component_place(scope, &whole, base_type, components.items[i]))
                : components.items[i];
    if (is_matrix && components.count == 1)
        return values[1];
    return ir_emit(builder, is_matrix ? IR_CONSTRUCT : IR_SWIZZLE, place->expr->type,
                   ids_from((Ids){values, components.count + 1}, is_matrix));
}

static Value read_pack(Scope *scope, const Place *place)
{
    WordVec operands = {0};
    for (uint32_t i = 0; i < place->expr->operands.count; i++) {
        VEC_PUSH(scope->arena, &operands,
                 ir_bool(scope->pool,
                         symbols_is_pack(scope->pool, place->expr->operands.items[i]->type)));
        VEC_PUSH(scope->arena, &operands, read_place(scope, place->operands[i]));
    }
    return ir_emit(&scope->body->builder, IR_PACK, place->expr->type, IDS_OF(operands));
}

static Value convert_to(Scope *scope, Value value, Id type)
{
    IrBuilder *builder = &scope->body->builder;
    NodeKind from = ir_kind(scope->pool, ir_value_type(builder, value));
    NodeKind to = ir_kind(scope->pool, type);
    if (from == TYPE_OPENED || to == TYPE_OPENED)
        return IR_EMIT(builder, to == TYPE_OPENED ? IR_OPEN : IR_WRAP, type, value);
    bool is_number =
        check_number_class(scope, type) && !ir_has(scope->pool, type, NODE_HAS_PARAMETER);
    return IR_EMIT(builder, is_number ? IR_CONVERT : IR_BIT_CAST, type, value);
}

static Value read_place(Scope *scope, Place *place)
{
    IrBuilder *builder = &scope->body->builder;
    if (place->kind != PLACE_PART)
        return place->kind == PLACE_VALUE ? place->value : ir_emit_load(builder, place->value);
    const Expr *expr = place->expr;
    assert(expr);
    switch (expr->kind) {
    case EXPR_MEMBER:
        return IR_EMIT(builder, IR_EXTRACT, expr->type, read_place(scope, place->base),
                       place->value);
    case EXPR_SWIZZLE:
        return read_swizzle(scope, place);
    case EXPR_EACH:
        return IR_EMIT(builder, IR_EACH, expr->type, read_place(scope, place->base));
    case EXPR_PACK:
        return read_pack(scope, place);
    case EXPR_CONVERTED:
        return convert_to(scope, read_place(scope, place->base), expr->type);
    default: {
        Id getter = check_accessor(scope->symbols, expr->id, WORD_get);
        if (getter)
            return call_accessor(scope, place, getter);
        check_error(scope, expr->location, E_NO_MEMBER, "this cannot be read, as it has no 'get'");
        return ir_undefined(scope->pool, expr->type);
    }
    }
}

// Memory is written one component at a time, since other threads may own the others.
static void write_swizzle(Scope *scope, const Place *place, Value value)
{
    IrBuilder *builder = &scope->body->builder;
    Id base_type = place->expr->operands.items[0]->type;
    Ids components = ir_items(scope->pool, place->expr->id);
    Place base = {.kind = PLACE_ADDRESS, .value = address_of(scope, place->base, base_type, true)};
    for (uint32_t i = 0; i < components.count; i++)
        write_place(scope, component_place(scope, &base, base_type, components.items[i]),
                    components.count == 1 ? value : ir_emit_element(builder, value, i));
    if (place->base->kind != PLACE_ADDRESS)
        write_place(scope, place->base, ir_emit_load(builder, base.value));
}

static void write_storage(Scope *scope, const Place *place, Value value)
{
    Id setter = check_accessor(scope->symbols, place->expr->id, WORD_set);
    uint32_t count = place->expr->operands.count;
    if (!setter) {
        Id reference = check_accessor(scope->symbols, place->expr->id, WORD_ref);
        if (reference)
            ir_emit_store(&scope->body->builder, call_accessor(scope, place, reference), value);
        else
            check_error(scope, place->expr->location, E_NO_MEMBER,
                        "this cannot be written, as it has no 'set'");
        return;
    }
    place->operands[count] = value_place(scope, value);
    emit_call(scope, place->expr, setter, place->operands, count + 1);
}

static void write_place(Scope *scope, Place *place, Value value)
{
    IrBuilder *builder = &scope->body->builder;
    if (place->kind == PLACE_ADDRESS)
        ir_emit_store(builder, place->value, value);
    if (place->kind != PLACE_PART)
        return;
    if (place->expr->kind == EXPR_MEMBER) {
        Value whole = read_place(scope, place->base);
        write_place(
            scope, place->base,
            IR_EMIT(builder, IR_INSERT, ir_value_type(builder, whole), whole, place->value, value));
    } else if (place->expr->kind == EXPR_SWIZZLE) {
        write_swizzle(scope, place, value);
    } else if (place->expr->kind == EXPR_PACK) {
        for (uint32_t i = 0; i < place->expr->operands.count; i++)
            write_place(scope, place->operands[i],
                        IR_EMIT(builder, IR_EXTRACT, place->expr->operands.items[i]->type, value,
                                ir_int(scope->pool, i)));
    } else if (place->expr->kind == EXPR_EACH) {
        check_unsupported(scope, place->expr->location, "writing to an element of this pack");
    } else if (place->expr->kind == EXPR_CONVERTED) {
        write_place(scope, place->base,
                    convert_to(scope, value, place->expr->operands.items[0]->type));
    } else {
        write_storage(scope, place, value);
    }
}

// Evaluates the operands in order. There is room for one more, a setter's new value.
static Place **lower_operands(Scope *scope, const Expr *expr)
{
    Place **operands = arena_take(scope->arena, (expr->operands.count + 1) * sizeof(Place *));
    Passing passing = passing_to(scope, expr->id);
    bool has_base = expr->kind == EXPR_STORAGE && passing.has_this;
    for (uint32_t i = 0; i < expr->operands.count; i++) {
        Expr *operand = expr->operands.items[i];
        bool is_place = (has_base && !i) || passing_of(scope, &passing, i) & MODIFIERS_BY_ADDRESS;
        operands[i] = is_place ? lower_place(scope, operand)
                               : value_place(scope, lower_value(scope, operand));
    }
    return operands;
}

static Place *storage_place(Scope *scope, const Expr *expr)
{
    Place *place = new_place(
        scope, (Place){PLACE_PART, .expr = expr, .operands = lower_operands(scope, expr)});
    Id reference = check_accessor(scope->symbols, expr->id, WORD_ref);
    if (reference && !check_accessor(scope->symbols, expr->id, WORD_get))
        *place = (Place){.kind = PLACE_ADDRESS, .value = call_accessor(scope, place, reference)};
    return place;
}

static Place *lower_place(Scope *scope, Expr *expr)
{
    Expr **operands = expr->operands.items;
    switch (expr->kind) {
    case EXPR_AT:
        return new_place(scope,
                         (Place){.kind = PLACE_ADDRESS, .value = lower_value(scope, operands[0])});
    case EXPR_MEMBER: {
        Place *base = lower_place(scope, operands[0]);
        Value index = lower_value(scope, operands[1]);
        builder_at(scope, expr);
        return member_place(scope, base, index, expr->type);
    }
    case EXPR_SWIZZLE:
    case EXPR_CONVERTED:
        return new_place(
            scope, (Place){PLACE_PART, .expr = expr, .base = lower_place(scope, operands[0])});
    case EXPR_STORAGE:
        return storage_place(scope, expr);
    case EXPR_PACK: {
        Place **parts = arena_take(scope->arena, expr->operands.count * sizeof(Place *));
        for (uint32_t i = 0; i < expr->operands.count; i++)
            parts[i] = expr->is_assignable ? lower_place(scope, operands[i])
                                           : value_place(scope, lower_value(scope, operands[i]));
        return new_place(scope, (Place){PLACE_PART, .expr = expr, .operands = parts});
    }
    case EXPR_EACH: {
        Place *base = lower_place(scope, operands[0]);
        if (base->kind != PLACE_ADDRESS)
            return new_place(scope, (Place){PLACE_PART, .expr = expr, .base = base});
        Value address = IR_EMIT(&scope->body->builder, IR_EACH,
                                ir_address_type(scope->pool, expr->type), base->value);
        return new_place(scope, (Place){.kind = PLACE_ADDRESS, .value = address});
    }
    case EXPR_ONCE:
    case EXPR_PLACE_ONCE:
        if (!expr->place)
            expr->place = expr->kind == EXPR_ONCE
                              ? value_place(scope, lower_value(scope, operands[0]))
                              : lower_place(scope, operands[0]);
        return expr->place;
    default:
        return value_place(scope, lower_value(scope, expr));
    }
}

Value lower_address(Scope *scope, Expr *expr)
{
    return address_of(scope, lower_place(scope, expr), expr->type, true);
}

// The commonest places, members of what is at an address, need no Place.
static inline bool is_plainly_in_memory(const Expr *expr)
{
    while (expr->kind == EXPR_MEMBER)
        expr = expr->operands.items[0];
    return expr->kind == EXPR_AT;
}

static Value lower_plain_address(Scope *scope, const Expr *expr)
{
    if (expr->kind == EXPR_AT)
        return lower_value(scope, expr->operands.items[0]);
    Value base = lower_plain_address(scope, expr->operands.items[0]);
    Value index = lower_value(scope, expr->operands.items[1]);
    builder_at(scope, expr);
    return emit_member(scope, base, index, expr->type);
}

static Value lower_assignment(Scope *scope, const Expr *expr, bool reads_back)
{
    Expr *target = expr->operands.items[0];
    Place plain = {.kind = PLACE_ADDRESS};
    Place *place = &plain;
    if (is_plainly_in_memory(target))
        plain.value = lower_plain_address(scope, target);
    else
        place = lower_place(scope, target);
    Value value = lower_value(scope, expr->operands.items[1]);
    builder_at(scope, expr);
    write_place(scope, place, value);
    return reads_back ? read_place(scope, place) : value;
}

void lower_effects(Scope *scope, Expr *expr)
{
    ir_descend(scope->pool, expr->location);
    if (expr->kind == EXPR_ASSIGN) {
        lower_assignment(scope, expr, false);
    } else if (expr->kind == EXPR_SEQUENCE) {
        VEC_FOR_EACH (operand, &expr->operands)
            lower_effects(scope, *operand);
    } else if (expr->kind == EXPR_STORAGE && check_accessor(scope->symbols, expr->id, WORD_get)) {
        lower_value(scope, expr);
    } else {
        lower_place(scope, expr);
    }
    ir_ascend(scope->pool);
}

// `first` is the first operand if that has been lowered, or 0.
static Value emit_op(Scope *scope, const Expr *expr, Value first)
{
    Value few[4];
    Value *values = expr->operands.count <= COUNT_OF(few)
                        ? few
                        : arena_take(scope->arena, expr->operands.count * sizeof(Value));
    if (first)
        values[0] = first;
    for (uint32_t i = first != 0; i < expr->operands.count; i++)
        values[i] = expr->op == IR_ADDRESS_OF ? lower_address(scope, expr->operands.items[i])
                                              : lower_value(scope, expr->operands.items[i]);
    if (expr->op == IR_CONSTRUCT)
        autodiff_detach_fields(scope, expr->type, values, expr->operands.count);
    return ir_emit(builder_at(scope, expr), expr->op, ir_result_type(scope->pool, expr->type),
                   (Ids){values, expr->operands.count});
}

static Value lower_op(Scope *scope, const Expr *expr)
{
    const Expr *few[4];
    VEC(const Expr *) outer = {few, 0, COUNT_OF(few)};
    for (; ir_op_is(expr->op, OP_COMPONENTWISE) && expr->operands.items[0]->kind == EXPR_OP;
         expr = expr->operands.items[0])
        VEC_PUSH(scope->arena, &outer, expr);
    Value value = emit_op(scope, expr, 0);
    while (outer.count)
        value = emit_op(scope, outer.items[--outer.count], value);
    return value;
}

static Value lower_conditional(Scope *scope, const Expr *expr)
{
    Pool *pool = scope->pool;
    Id type = ir_result_type(scope->pool, expr->type);
    Value head[] = {lower_value(scope, expr->operands.items[0]), ir_undefined(pool, expr->type)};
    IrBuilder *builder = builder_at(scope, expr);
    Value construct = ir_emit(builder, IR_IF, 0, (Ids){head, type ? 2 : 1});
    for (uint32_t side = 1; side <= 2; side++) {
        Value exit[] = {construct, lower_value(scope, expr->operands.items[side])};
        ir_emit(builder, IR_BREAK, 0, (Ids){exit, type ? 2 : 1});
        ir_emit_bare(builder, side == 1 ? IR_ELSE : IR_END, 0);
    }
    return type ? IR_EMIT(builder, IR_RESULT, type, ir_int(pool, 0)) : 0;
}

// The block keeps the builder from reusing the pattern's values outside; it leaves no trace.
static Value lower_expansion(Scope *scope, const Expr *expr)
{
    IrBuilder *builder = builder_at(scope, expr);
    ir_emit_block(builder);
    IR_EMIT(builder, IR_EXPAND, 0, expr->id);
    Value element = lower_value(scope, expr->operands.items[0]);
    Value pack = ir_emit(builder, IR_EXPANDED, ir_result_type(scope->pool, expr->type),
                         (Ids){&element, ir_result_type(scope->pool, expr->type) != 0});
    ir_emit_bare(builder, IR_END, 0);
    return pack;
}

static inline Value lower_by_kind(Scope *scope, Expr *expr)
{
    Expr **operands = expr->operands.items;
    switch (expr->kind) {
    case EXPR_OP:
        return lower_op(scope, expr);
    case EXPR_CALL:
        return emit_call(scope, expr, expr->id, lower_operands(scope, expr), expr->operands.count);
    case EXPR_ADDRESS:
        return lower_address(scope, operands[0]);
    case EXPR_CONDITIONAL:
        return lower_conditional(scope, expr);
    case EXPR_EXPAND:
        return lower_expansion(scope, expr);
    case EXPR_SEQUENCE:
        for (uint32_t i = 0; i + 1 < expr->operands.count; i++)
            lower_effects(scope, operands[i]);
        return lower_value(scope, VEC_LAST(&expr->operands));
    case EXPR_ASSIGN:
        return lower_assignment(scope, expr, expr->reads_back);
    default:
        if (is_plainly_in_memory(expr)) {
            Value address = lower_plain_address(scope, expr);
            return ir_emit_load(builder_at(scope, expr), address);
        }
        if (expr->kind < EXPR_CONSTANT)
            return ir_undefined(scope->pool, scope->pool->known->error_type);
        Place *place = lower_place(scope, expr);
        builder_at(scope, expr);
        return read_place(scope, place);
    }
}

static __attribute__((noinline)) Value lower_compound(Scope *scope, Expr *expr)
{
    ir_descend(scope->pool, expr->location);
    Value value = lower_by_kind(scope, expr);
    ir_ascend(scope->pool);
    return expr->type == scope_basic_type(scope, TYPE_VOID) ? 0 : value;
}

Value lower_value(Scope *scope, Expr *expr)
{
    bool is_void = expr->type == scope_basic_type(scope, TYPE_VOID);
    if (expr->kind == EXPR_CONSTANT || expr->kind == EXPR_COMPUTED)
        return is_void ? 0 : expr->id;
    if (expr->kind == EXPR_AT && expr->operands.items[0]->kind == EXPR_COMPUTED && !is_void)
        return ir_emit_load(builder_at(scope, expr), expr->operands.items[0]->id);
    return lower_compound(scope, expr);
}
