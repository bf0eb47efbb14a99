// Builds calls, once the callee is known.
#include "frontend/autodiff/autodiff.h"
#include "frontend/dynamic/dynamic.h"
#include "frontend/glsl/glsl.h"
#include "frontend/rules/rules.h"

Expr *expr_of_initial(Scope *scope, Id initial, Location location)
{
    if (ir_kind(scope->pool, initial) != NODE_REFERENCE)
        return expr_constant(scope, initial, location);
    return expr_with_id(scope, EXPR_CALL, symbols_type(scope->symbols, initial), initial, location);
}

static bool lacks_address(Scope *scope, const Expr *place)
{
    if (place->kind == EXPR_SWIZZLE)
        return ir_items(scope->pool, place->id).count > 1;
    return place->kind == EXPR_STORAGE &&
           ir_decl_of(scope->pool, place->id)->module != MODULE_BUILTIN &&
           !check_accessor(scope->symbols, place->id, WORD_ref);
}

bool check_has_address(Scope *scope, const Expr *place)
{
    while (place->kind == EXPR_MEMBER)
        place = place->operands.items[0];
    if (!lacks_address(scope, place))
        return true;
    check_error(scope, place->location, E_NOT_ASSIGNABLE,
                "a swizzle, a bit field or a property without 'ref' has no address");
    return false;
}

static Expr *convert_argument(Scope *scope, const IrField *parameter, Id type, Expr *argument)
{
    if (!(parameter->modifiers & (MODIFIER_OUT | MODIFIER_REF)))
        return rules_convert(scope, argument, type);
    if (argument->is_gathered)
        argument = check_convert(scope, argument, type);
    if (!argument->is_assignable && argument->kind != EXPR_ERROR)
        return check_error(scope, argument->location, E_NOT_ASSIGNABLE,
                           "the argument for '%s' is written to, so it must be a variable",
                           ir_chars(scope->pool, parameter->name));
    if (parameter->modifiers & MODIFIER_REF && lacks_address(scope, argument))
        return check_error(scope, argument->location, E_NOT_ASSIGNABLE,
                           "'%s' takes an address, which this does not have",
                           ir_chars(scope->pool, parameter->name));
    Expr *converted = check_convert(scope, argument, type);
    if (converted->is_assignable || converted->kind == EXPR_ERROR)
        return converted;
    Expr *place = expr_new(scope, EXPR_CONVERTED, type, argument->location, EXPRS(argument));
    place->is_assignable = true;
    return place;
}

Expr *check_referenced(Scope *scope, Expr *value)
{
    const Expr *place = value;
    while (place->kind == EXPR_MEMBER)
        place = place->operands.items[0];
    bool is_in_memory =
        place->kind == EXPR_AT ||
        (place->kind == EXPR_STORAGE && !check_accessor(scope->symbols, place->id, WORD_get));
    return is_in_memory ? value : expr_once(scope, value);
}

Expr *expr_call(Scope *scope, Id reference, Expr *base, Exprs arguments, Location location)
{
    Pool *pool = scope->pool;
    Symbols *symbols = scope->symbols;
    const Decl *decl = symbols_decl_of(symbols, reference, PART_SIGNATURE);
    Ids parameters = ir_items(pool, decl->parameters);
    arguments = check_gather_packs(scope, reference, arguments, location);
    Exprs operands = {arena_take(scope->arena, (parameters.count + 1) * sizeof(Expr *)), 0, 0};
    if (decl->modifiers & MODIFIER_DEPRECATED)
        rules_check_use(scope, ir_operand(pool, reference, 0), location);
    bool takes_addresses = decl->modifiers & MODIFIER_MUTATING;
    if (check_has_this(pool, ir_operand(pool, reference, 0))) {
        base = check_receiver(scope, reference, base, location);
        bool is_reference = decl->modifiers & MODIFIER_REF;
        if (is_reference && (!base->is_assignable || decl->modifiers & MODIFIER_CONSTREF))
            base = check_referenced(scope, base);
        if (takes_addresses && !is_reference && !base->is_assignable && base->kind != EXPR_ERROR)
            return check_error(scope, location, E_NOT_ASSIGNABLE,
                               "'%s' is mutating, but this value cannot be changed",
                               ir_describe(pool, reference));
        if (takes_addresses && !is_reference)
            rules_check_mutation(scope, base, location);
        operands.items[operands.count++] = base;
    }
    for (uint32_t i = 0; i < parameters.count; i++) {
        const IrField *parameter =
            ir_field(pool, symbols_substitute(symbols, parameters.items[i], reference));
        takes_addresses |= parameter->modifiers & MODIFIERS_BY_ADDRESS;
        if (decl->intrinsic && ir_kind(pool, parameter->type) == TYPE_VOID)
            return check_error(scope, location, E_TYPE_MISMATCH, "'%s' needs a value, not 'void'",
                               ir_chars(pool, decl->name));
        if (parameter->attributes && i < arguments.count)
            rules_check_argument(scope, decl, parameter, arguments.items[i]);
        operands.items[operands.count++] =
            i < arguments.count
                ? convert_argument(scope, parameter, parameter->type, arguments.items[i])
                : expr_of_initial(scope, parameter->initial, location);
    }
    if (decl->kind == DECL_SUBSCRIPT)
        return expr_storage(scope, reference, operands, location);
    Id result = symbols_type(symbols, reference);
    Expr *replaced =
        decl->intrinsic ? autodiff_call_replaced(scope, reference, operands, location) : NULL;
    if (replaced)
        return replaced;
    if (decl->intrinsic && !takes_addresses && ir_op_is(decl->intrinsic, OP_PURE))
        return expr_op(scope, decl->intrinsic, result, location, operands);
    IrOp shortcut = check_shortcut(scope, ir_operand(pool, reference, 0), operands);
    if (shortcut)
        return expr_op(scope, shortcut, result, location, operands);
    Expr *call = expr_new(scope, EXPR_CALL, result, location, operands);
    call->id = reference;
    if (decl->intrinsic == IR_ADDRESS_OF)
        return check_has_address(scope, arguments.items[0]) ? rules_check_address(scope, call)
                                                            : expr_error(scope);
    if (decl->module == MODULE_BUILTIN && expr_type_kind(scope, call) == TYPE_POINTER &&
        symbols_attribute(symbols, ir_operand(pool, reference, 0), WORD_ref))
        return check_dereference(scope, call);
    return decl->modifiers & MODIFIER_STATIC ? check_static_use(scope, base, call) : call;
}

// An extension or a base may have methods with the name of a field or a property.
static Candidates methods_named_like(Scope *scope, const Expr *member)
{
    Pool *pool = scope->pool;
    Candidates found = {0};
    Candidates methods = {0};
    if ((member->kind != EXPR_MEMBER && member->kind != EXPR_STORAGE) || !member->operands.count)
        return methods;
    Expr *base = member->operands.items[0];
    Ids fields = check_fields_of(scope, base->type);
    if (member->kind == EXPR_STORAGE)
        lookup_member(scope, base->type, base, ir_decl_of(pool, member->id)->name, &found);
    else if (fields.count)
        lookup_member(
            scope, base->type, base,
            ir_decl(pool, fields.items[ir_integer_value(pool, member->operands.items[1]->id)])
                ->name,
            &found);
    VEC_FOR_EACH (candidate, &found) {
        if (ir_decl_of(pool, candidate->reference)->kind == DECL_FUNCTION)
            VEC_PUSH(scope->arena, &methods, *candidate);
    }
    check_keep_visible(scope, &methods);
    return methods;
}

Expr *check_call(Scope *scope, Expr *callee, Exprs arguments, Location location)
{
    Expr *glsl =
        scope->checker->unit.is_glsl ? glsl_call(scope, callee, arguments, location) : NULL;
    if (glsl)
        return glsl;
    if (callee->kind == EXPR_ERROR || exprs_have_error(arguments))
        return expr_error(scope);
    bool is_function = false;
    if (callee->kind == EXPR_OVERLOADS) {
        VEC_FOR_EACH (candidate, &callee->candidates)
            is_function |= ir_decl_of(scope->pool, candidate->reference)->kind >= DECL_FUNCTION;
    }
    if (is_function)
        return check_order_of_bytes(
            scope, check_overloaded_call(scope, callee, arguments, location, false),
            callee->order * MODIFIER_ROW_MAJOR);
    if (callee->kind == EXPR_TYPE || callee->kind == EXPR_OVERLOADS)
        return check_construction(scope, expr_as_type(scope, callee), arguments, location);
    Candidates operators = {0};
    callee = check_open(scope, callee);
    if (callee->type)
        lookup_member(scope, callee->type, callee, ir_name(scope->pool, WORD_CALL), &operators);
    check_keep_visible(scope, &operators);
    if (!operators.count)
        operators = methods_named_like(scope, callee);
    if (!operators.count)
        return check_error(scope, location, E_NOT_CALLABLE, "this cannot be called");
    return check_overloaded_call(scope, expr_overloads(scope, operators, location), arguments,
                                 location, false);
}
