// Turns what a lookup found into an expression, and checks `.name` and `[index]`.
#include "frontend/autodiff/autodiff.h"
#include "frontend/dynamic/dynamic.h"
#include "frontend/rules/rules.h"

#include <string.h>

enum { MAX_SWIZZLE = 4 };

bool check_is_descriptor_handle(const Pool *pool, Id type)
{
    return ir_builtin_struct_name(pool, type) == WORD_DescriptorHandle;
}

Expr *check_dereference(Scope *scope, Expr *base)
{
    if (check_is_descriptor_handle(scope->pool, base->type)) {
        Id name = ir_name(scope->pool, WORD___descriptor);
        Candidates found = {0};
        lookup_member(scope, base->type, base, name, &found);
        return expr_of_candidates(scope, found, name, base->location);
    }
    NodeKind kind = expr_type_kind(scope, base);
    if (kind != TYPE_CONSTANT_BUFFER && kind != TYPE_PARAMETER_BLOCK && kind != TYPE_POINTER)
        return NULL;
    if (ir_kind(scope->pool, ir_pointee(scope->pool, base->type)) == TYPE_VOID)
        return check_error(scope, base->location, E_TYPE_MISMATCH,
                           "this points to 'void', so it must be cast first");
    Id address = ir_address_type(scope->pool, ir_pointee(scope->pool, base->type));
    Id access = kind == TYPE_POINTER ? ir_operand(scope->pool, base->type, 2) : 0;
    bool is_storage = kind == TYPE_CONSTANT_BUFFER &&
                      ir_arguments(scope->pool, base->type).count > 2 &&
                      ir_integer_argument(scope->pool, base->type, 2) == ACCESS_READ_WRITE;
    return expr_at(scope,
                   expr_op(scope, kind == TYPE_POINTER ? IR_DEREFERENCE : IR_BUFFER_CONTENTS,
                           address, base->location, EXPRS(base)),
                   is_storage ||
                       (kind == TYPE_POINTER && (!ir_is_integer(scope->pool, access) ||
                                                 !ir_integer_value(scope->pool, access))));
}

Expr *check_receiver(Scope *scope, Id member, Expr *base, Location location)
{
    Symbols *symbols = scope->symbols;
    if (!base)
        return check_error(scope, location, E_NEEDS_INSTANCE,
                           "'%s' is not static, so it needs an instance",
                           ir_describe(scope->pool, member));

    Id declared = check_this_type(symbols, ir_operand(scope->pool, member, 0));
    return check_convert(scope, base, symbols_substitute(symbols, declared, member));
}

Id check_accessor(Symbols *symbols, Id storage, Word name)
{
    Pool *pool = symbols->pool;
    IR_FOR_EACH (accessor,
                 ir_items(pool, symbols_decl_of(symbols, storage, PART_MEMBERS)->members)) {
        if (ir_decl(pool, accessor)->name == ir_name(pool, name))
            return symbols_member_reference(symbols, storage, accessor);
    }
    return 0;
}

Expr *expr_storage(Scope *scope, Id reference, Exprs operands, Location location)
{
    Id getter = check_accessor(scope->symbols, reference, WORD_get);
    if (getter && ir_decl_of(scope->pool, getter)->modifiers & MODIFIER_REF && operands.count &&
        !operands.items[0]->is_assignable)
        operands.items[0] = check_referenced(scope, operands.items[0]);
    Expr *storage =
        expr_new(scope, EXPR_STORAGE, symbols_type(scope->symbols, reference), location, operands);
    storage->id = reference;
    Id writer = check_accessor(scope->symbols, reference, WORD_set);
    writer = writer ? writer : check_accessor(scope->symbols, reference, WORD_ref);
    uint32_t modifiers = writer ? ir_decl_of(scope->pool, writer)->modifiers : MODIFIER_CONST;
    bool changes_base = modifiers & MODIFIER_MUTATING &&
                        check_has_this(scope->pool, ir_operand(scope->pool, reference, 0));
    storage->is_assignable =
        !(modifiers & MODIFIER_CONST) &&
        (!changes_base || (operands.count && operands.items[0]->is_assignable));
    return storage;
}

static Expr *expr_of_variable(Scope *scope, Id reference, Location location)
{
    Pool *pool = scope->pool;
    const Decl *decl = ir_decl_of(pool, reference);
    Id type = symbols_type(scope->symbols, reference);
    bool is_constant = decl->kind == DECL_ENUM_CASE ||
                       (decl->modifiers & MODIFIER_CONST && decl->modifiers & MODIFIER_STATIC);
    if (is_constant && (decl->parts_started & ~decl->parts_done) >> PART_VALUE & 1)
        return check_error(scope, location, E_CYCLIC_DECLARATION, "'%s' depends on itself",
                           ir_describe(pool, reference));
    Id value = is_constant ? symbols_constant(scope->symbols, reference) : 0;
    if (value)
        return expr_constant(scope, value, location);
    Expr *address = expr_new(scope, EXPR_OP, ir_address_type(pool, type), location,
                             EXPRS(expr_constant(scope, reference, location)));
    address->op = IR_GLOBAL;
    return expr_at(scope, address,
                   !(decl->modifiers & MODIFIER_CONST) &&
                       decl->modifiers & (MODIFIER_STATIC | MODIFIER_GROUPSHARED | MODIFIER_OUT));
}

static Expr *expr_of_field(Scope *scope, Id reference, Expr *base, Location location)
{
    Symbols *symbols = scope->symbols;
    const Decl *decl = ir_decl_of(scope->pool, reference);
    symbols_decl(symbols, decl->parent, PART_MEMBERS); // which numbers the fields
    Expr *field = expr_element(scope, check_receiver(scope, reference, base, location), decl->index,
                               symbols_type(symbols, reference));
    field->location = location;
    expr_set_order(field, decl->modifiers);
    bool is_of_optional =
        ir_is_builtin(scope->pool, decl->parent) &&
        ir_word(scope->pool, ir_decl(scope->pool, decl->parent)->name) == WORD_Optional;
    field->is_assignable &= !(decl->modifiers & MODIFIER_CONST) && !is_of_optional;
    field->is_assignable &=
        !scope->checker->unit.is_glsl ||
        !symbols_attribute(symbols, ir_operand(scope->pool, reference, 0), WORD_readonly);
    // The flag has no address where the `Optional` is only a pointer.
    return is_of_optional && decl->index
               ? expr_new(scope, EXPR_SEQUENCE, field->type, location, EXPRS(field))
               : field;
}

Expr *expr_of_reference(Scope *scope, Id reference, Expr *base, Location location)
{
    Pool *pool = scope->pool;
    Symbols *symbols = scope->symbols;
    Id id = ir_operand(pool, reference, 0);
    const Decl *decl = ir_decl(pool, id);
    if ((decl->parts_started & ~decl->parts_done) >> PART_SIGNATURE & 1 && decl->kind != DECL_ENUM)
        return check_error(scope, location, E_CYCLIC_DECLARATION, "'%s' depends on itself",
                           ir_chars(pool, decl->name));
    if (decl->modifiers & MODIFIER_DEPRECATED)
        rules_check_use(scope, id, location);
    switch (decl->kind) {
    case DECL_NAMESPACE:
        return expr_with_id(scope, EXPR_NAMESPACE, 0, symbols_decl(symbols, id, PART_VALUE)->value,
                            location);
    case DECL_ALIAS:
        symbols_decl(symbols, id, PART_SIGNATURE);
        if (decl->modifiers & MODIFIERS_OF_ORDER)
            scope->matrix_order = decl->modifiers & MODIFIERS_OF_ORDER;
        if (decl->modifiers & MODIFIER_NO_DIFF)
            scope->no_diff_type = symbols_type(symbols, reference);
        return expr_type(scope, symbols_type(symbols, reference), location);
    case DECL_TYPE_PARAMETER:
        return expr_type(scope, symbols_parameter(symbols, id), location);
    case DECL_VALUE_PARAMETER:
        if (decl->modifiers & MODIFIER_PACK)
            return expr_type(scope, symbols_parameter(symbols, id), location);
        return expr_constant(scope, symbols_parameter(symbols, id), location);
    case DECL_VARIABLE:
    case DECL_ENUM_CASE: {
        Expr *variable = expr_of_variable(scope, reference, location);
        expr_set_order(variable, decl->modifiers);
        return check_static_use(scope, base, variable);
    }
    case DECL_FIELD:
        return expr_of_field(scope, reference, base, location);
    case DECL_PROPERTY:
        return expr_storage(scope, reference,
                            check_has_this(pool, id)
                                ? EXPRS(check_receiver(scope, reference, base, location))
                                : (Exprs){0},
                            location);
    default:
        return check_static_use(scope, base,
                                expr_type(scope, symbols_resolve(symbols, reference), location));
    }
}

bool check_are_peers(Scope *scope, Id first, Id second)
{
    Pool *pool = scope->pool;
    Symbols *symbols = scope->symbols;
    Id parents[] = {ir_decl_of(pool, first)->parent, ir_decl_of(pool, second)->parent};
    if (parents[0] == parents[1] || ir_is_builtin(pool, parents[0]) ||
        ir_is_builtin(pool, parents[1]) || !pool->builtins)
        return false;
    if (ir_is_decl(pool, parents[0], DECL_EXTENSION) &&
        ir_is_decl(pool, parents[1], DECL_EXTENSION)) {
        const Decl *one = ir_decl(pool, parents[0]);
        const Decl *other = ir_decl(pool, parents[1]);
        return one->type == other->type && one->module == other->module && !one->bases &&
               !other->bases;
    }
    if (!ir_is_decl(pool, parents[0], DECL_INTERFACE) ||
        !ir_is_decl(pool, parents[1], DECL_INTERFACE))
        return false;
    for (int i = 0; i < 2; i++) {
        IR_FOR_EACH (facet,
                     symbols_facets(symbols, symbols_own_reference(symbols, parents[i]), 0)) {
            if (ir_operand(pool, ir_operand(pool, facet, 0), 0) == parents[!i])
                return false;
        }
    }
    // Both may stand for one member of the type.
    return symbols_resolve(symbols, first) != symbols_resolve(symbols, second);
}

// Two declarations that are equally near and mean different things.
static bool are_rivals(Scope *scope, const Candidate *first, const Candidate *second)
{
    const Decl *one = ir_decl_of(scope->pool, first->reference);
    const Decl *other = ir_decl_of(scope->pool, second->reference);
    if (first->reference == second->reference)
        return false;
    bool are_equally_near = first->distance == second->distance &&
                            (one->module != other->module || one->parent != other->parent);
    if (!(are_equally_near || check_are_peers(scope, first->reference, second->reference)) ||
        one->kind == DECL_NAMESPACE || (one->modifiers | other->modifiers) & MODIFIER_EXTERN)
        return false;
    return one->kind != DECL_ALIAS || symbols_type(scope->symbols, first->reference) !=
                                          symbols_type(scope->symbols, second->reference);
}

// In `Kind Kind = Kind.Far;`, the declaration does not hide what is further out. Null if
// nothing is.
static Expr *outer_namesake(Scope *scope, const Decl *decl, Location location)
{
    if (decl->kind != DECL_ALIAS && decl->kind < DECL_VARIABLE)
        return NULL;
    Candidates found = {0};
    Candidates others = {0};
    Scope outer = *scope;
    outer.owner = ir_parent(scope->pool, decl->parent);
    outer.owner = outer.owner ? outer.owner : decl->parent;
    outer.is_header = false;
    lookup_name(&outer, decl->name, location, &found);
    VEC_FOR_EACH (candidate, &found) {
        const Decl *other = ir_decl_of(scope->pool, candidate->reference);
        if (other != decl && (other->kind <= DECL_VARIABLE || other->kind == DECL_NAMESPACE))
            VEC_PUSH(scope->arena, &others, *candidate);
    }
    return others.count ? expr_of_candidates(scope, others, decl->name, location) : NULL;
}

Expr *expr_of_candidates(Scope *scope, Candidates candidates, Id name, Location location)
{
    Pool *pool = scope->pool;
    Candidates visible = candidates;
    check_keep_visible(scope, &visible);
    if (!visible.count)
        return check_error(scope, location, E_NOT_VISIBLE, "'%s' is not visible from here",
                           ir_chars(pool, name));
    const Candidate *nearest = visible.items;
    VEC_FOR_EACH (candidate, &visible)
        nearest = candidate->distance < nearest->distance ? candidate : nearest;
    const Decl *decl = ir_decl_of(pool, nearest->reference);
    bool is_unusable = ir_operand(pool, nearest->reference, 0) == scope->owner &&
                       (!(decl->parts_done >> PART_SIGNATURE & 1) || decl->kind == DECL_FIELD);
    Expr *outer = is_unusable ? outer_namesake(scope, decl, location) : NULL;
    if (outer)
        return outer;
    if (decl->kind == DECL_FUNCTION)
        return expr_overloads(scope, visible, location);
    VEC_FOR_EACH (candidate, &visible) {
        if (!are_rivals(scope, nearest, candidate))
            continue;
        check_error(scope, location, E_OVERLOAD, "'%s' is ambiguous", ir_chars(pool, name));
        IR_FOR_EACH (reference,
                     scope->is_quiet ? (Ids){0} : IDS(nearest->reference, candidate->reference))
            ir_note(pool, ir_decl_of(pool, reference)->location, "it may mean this");
        return expr_error(scope);
    }
    if (decl->generics)
        return expr_overloads(scope, (Candidates){(Candidate *)nearest, 1, 1}, location);
    Expr *expr = expr_of_reference(scope, nearest->reference, nearest->base, location);
    if (decl->kind != DECL_VARIABLE || !(decl->modifiers & MODIFIER_TRANSPARENT))
        return expr;
    ir_descend(pool, location);
    expr = check_member(scope, expr, name, location);
    ir_ascend(pool);
    return expr;
}

// `_m01` counts from 0 and `_12` from 1. Returns the number of components, or 0.
static uint32_t read_matrix_swizzle(const char *name, int64_t rows, int64_t columns,
                                    uint32_t *indices)
{
    uint32_t count = 0;
    char first = name[0] && name[1] == 'm' ? '0' : '1';
    for (; *name == '_' && count < MAX_SWIZZLE; name += 2) {
        if ((name[1] == 'm') != (first == '0'))
            return 0;
        name += first == '0' ? 2 : 1;
        if (name[0] < first || name[0] >= first + rows || name[1] < first ||
            name[1] >= first + columns)
            return 0;
        indices[count++] = (uint32_t)((name[0] - first) * MAX_SWIZZLE + name[1] - first);
    }
    return *name ? 0 : count;
}

static uint32_t read_vector_swizzle(const char *name, int64_t length, uint32_t *indices)
{
    static const char letters[] = "xyzwrgba";
    uint32_t count = 0;
    for (; *name && count < MAX_SWIZZLE; name++) {
        const char *letter = strchr(letters, *name);
        if (!letter || (letter - letters) % MAX_SWIZZLE >= length)
            return 0;
        indices[count++] = (uint32_t)(letter - letters) % MAX_SWIZZLE;
    }
    return *name ? 0 : count;
}

static int64_t dimension(const Pool *pool, Id type, uint32_t index)
{
    int64_t length = ir_integer_argument(pool, type, index);
    return length < 0 ? MAX_SWIZZLE : length;
}

// Null if the name is not a swizzle of the value.
static Expr *check_swizzle(Scope *scope, Expr *base, const char *name, Location location)
{
    Pool *pool = scope->pool;
    NodeKind kind = expr_type_kind(scope, base);
    uint32_t indices[MAX_SWIZZLE];
    uint32_t count = 0;
    if (kind == TYPE_MATRIX)
        count = read_matrix_swizzle(name, dimension(pool, base->type, 1),
                                    dimension(pool, base->type, 2), indices);
    else
        count = read_vector_swizzle(name, kind == TYPE_VECTOR ? dimension(pool, base->type, 1) : 1,
                                    indices);
    if (!count || (!ir_kind_is_shaped(kind) && !check_number_class(scope, base->type)))
        return NULL;
    Id scalar = ir_scalar_of(pool, base->type);
    Id type = count == 1 ? scalar : ir_vector_type(pool, scalar, count);
    if (!ir_kind_is_shaped(kind))
        return expr_op(scope, IR_SPLAT, type, location, EXPRS(base));
    if (kind == TYPE_VECTOR && count == 1)
        return expr_element(scope, base, indices[0], scalar);
    Id operands[1 + MAX_SWIZZLE] = {base->id};
    unsigned seen = 0;
    for (uint32_t i = 0; i < count; i++) {
        operands[i + 1] = ir_int(pool, indices[i]);
        seen |= 1 << indices[i];
    }
    Id folded = base->kind == EXPR_CONSTANT && kind == TYPE_VECTOR
                    ? ir_fold(pool, IR_SWIZZLE, type, (Ids){operands, count + 1})
                    : 0;
    if (folded)
        return expr_constant(scope, folded, location);
    Expr *swizzle = expr_new(scope, EXPR_SWIZZLE, type, location, EXPRS(base));
    swizzle->id = ir_list(pool, (Ids){operands + 1, count});
    swizzle->is_assignable = base->is_assignable && __builtin_popcount(seen) == (int)count;
    return swizzle;
}

Expr *check_member(Scope *scope, Expr *base, Id name, Location location)
{
    Expr *derivative = autodiff_check_member(scope, base, name, location);
    if (derivative)
        return derivative;
    Pool *pool = scope->pool;
    Candidates found = {0};
    if (base->kind == EXPR_OVERLOADS)
        base = expr_type(scope, expr_as_type(scope, base), base->location);
    if (base->kind == EXPR_NAMESPACE) {
        lookup_in_namespace(scope, base->id, name, &found);
    } else if (base->kind == EXPR_TYPE) {
        lookup_member(scope, base->id, scope_self_as(scope, base->id), name, &found);
    } else {
        base = check_open(scope, expr_as_value(scope, base));
        if (base->kind == EXPR_ERROR)
            return base;
        Expr *other = check_swizzle(scope, base, ir_chars(pool, name), location);
        if (other)
            return other;
        other = expr_type_kind(scope, base) == TYPE_TUPLE
                    ? check_tuple_member(scope, base, ir_chars(pool, name), location)
                    : NULL;
        if (other)
            return other;
        other = check_dereference(scope, base);
        if (other && ir_kind_is_opaque(expr_type_kind(scope, base)))
            return check_member(scope, other, name, location);
        lookup_member(scope, base->type, base, name, &found);
        if (other && !found.count)
            return check_member(scope, other, name, location);
    }
    if (!found.count)
        return check_error(scope, location, E_NO_MEMBER, "'%s' is not a member of '%s'%s",
                           ir_chars(pool, name),
                           ir_describe(pool, base->type ? base->type : base->id),
                           rules_suggest(scope, base->type ? base->type : base->id, name));
    return expr_of_candidates(scope, found, name, location);
}

static Expr *check_element_index(Scope *scope, Expr *index)
{
    index = expr_as_value(scope, index);
    NodeKind kind = expr_type_kind(scope, index);
    if (ir_kind_is_integer(kind))
        return index;
    Id type = scope_basic_type(scope, TYPE_INT32);
    return kind == TYPE_ENUM ? check_cast(scope, index, type) : check_convert(scope, index, type);
}

// A test of a constant may guard the index, so in a function it is an error only if a link reaches
// it.
static Expr *check_index_outside(Scope *scope, const Expr *index, Id array)
{
    Pool *pool = scope->pool;
    Location location = index->location;
    const char *message = string_format(scope->arena, "the index %s is outside '%s'",
                                        ir_describe(pool, index->id), ir_describe(pool, array));
    if (!scope->body)
        return check_error(scope, location, E_INDEX_OUT_OF_BOUNDS, "%s", message);
    Expr *refusal =
        expr_op(scope, IR_STATIC_ASSERT, scope_basic_type(scope, TYPE_VOID), location,
                EXPRS(expr_constant(scope, ir_bool(pool, false), location),
                      expr_constant(scope, ir_text(pool, ir_c_string(pool, message)), location)));
    Expr *first = expr_constant(scope, ir_int(pool, 0), location);
    return expr_new(scope, EXPR_SEQUENCE, first->type, location, EXPRS(refusal, first));
}

static Expr *check_element(Scope *scope, Expr *base, Expr *index)
{
    Pool *pool = scope->pool;
    index = check_element_index(scope, index);
    if (index->kind == EXPR_ERROR)
        return index;
    if (expr_type_kind(scope, base) == TYPE_POINTER)
        return check_dereference(
            scope, expr_op(scope, IR_OFFSET, base->type, index->location, EXPRS(base, index)));
    int64_t count = ir_element_count(pool, base->type);
    if (index->kind == EXPR_CONSTANT && ir_is_integer(pool, index->id) && count > 0 &&
        expr_type_kind(scope, base) == TYPE_ARRAY &&
        (uint64_t)ir_integer_value(pool, index->id) >= (uint64_t)count)
        index = check_index_outside(scope, index, base->type);
    return index->kind == EXPR_ERROR
               ? index
               : expr_member(scope, base, index, ir_element_type(pool, base->type, 0));
}

Expr *check_index(Scope *scope, Expr *base, Exprs indices, Location location)
{
    if (base->kind == EXPR_TYPE || base->kind == EXPR_OVERLOADS)
        return check_array_type(scope, expr_as_type(scope, base), indices, location);
    base = check_open(scope, expr_as_value(scope, base));
    if (base->kind == EXPR_ERROR || exprs_have_error(indices))
        return expr_error(scope);
    NodeKind kind = expr_type_kind(scope, base);
    if (indices.count == 1 && kind >= TYPE_VECTOR && kind <= TYPE_POINTER)
        return check_element(scope, base, indices.items[0]);
    Candidates found = {0};
    lookup_member(scope, base->type, base, ir_name(scope->pool, WORD___subscript), &found);
    check_keep_visible(scope, &found);
    if (found.count)
        return check_overloaded_call(scope, expr_overloads(scope, found, location), indices,
                                     location, false);
    if (kind == TYPE_CONSTANT_BUFFER || kind == TYPE_PARAMETER_BLOCK ||
        check_is_descriptor_handle(scope->pool, base->type))
        return check_index(scope, check_dereference(scope, base), indices, location);
    return check_error(scope, location, E_NOT_SUBSCRIPTABLE, "'%s' cannot be indexed like this",
                       ir_describe(scope->pool, base->type));
}
