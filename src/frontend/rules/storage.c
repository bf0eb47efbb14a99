// Which types can be stored where, and what a constant can be made from.
#include "frontend/check/declarations.h"
#include "frontend/rules/rules.h"

// What a type holds, at any depth of arrays and fields.
typedef enum Contents {
    CONTENTS_ARE_KNOWN = 1,
    HOLDS_PARAMETER_BLOCK = 2,
    HOLDS_RESOURCE = 4,
    HOLDS_UNSIZED_DATA = 8,
    HOLDS_ARRAY_OF_BLOCKS = 16,
    CONTENTS_ARE_PENDING = 32,
    ONE_FIELD = 64, // the bits from here on count them
} Contents;

// A generic struct can hold ever larger instances of itself.
enum { MAX_STRUCT_DEPTH = 1000 };

static unsigned contents_of(Scope *scope, Id type, uint32_t depth);

static unsigned contents_of_array(Scope *scope, Id type, uint32_t depth)
{
    Pool *pool = scope->pool;
    // An array that may be empty can end a recursion.
    if (depth && (!ir_is_literal(pool, ir_operand(pool, type, 2)) || !ir_element_count(pool, type)))
        return 0;
    unsigned contents = contents_of(scope, ir_operand(pool, type, 1), depth);
    if (ir_is_literal(pool, ir_operand(pool, type, 2)) &&
        ir_element_count(pool, type) == IR_UNSIZED && !(contents & HOLDS_RESOURCE))
        contents |= HOLDS_UNSIZED_DATA;
    return contents | (contents & HOLDS_PARAMETER_BLOCK ? HOLDS_ARRAY_OF_BLOCKS : 0);
}

static unsigned contents_of(Scope *scope, Id type, uint32_t depth)
{
    Pool *pool = scope->pool;
    NodeKind kind = ir_kind(pool, type);
    if (kind == TYPE_ARRAY)
        return contents_of_array(scope, type, depth);
    if (kind != TYPE_STRUCT)
        return (ir_kind_is_opaque(kind) ? HOLDS_RESOURCE : 0) |
               (kind == TYPE_PARAMETER_BLOCK ? HOLDS_PARAMETER_BLOCK : 0);
    Map *memo = &scope->checker->unit.contents;
    unsigned contents = map_get(memo, type);
    // A builtin struct is in a cycle only by way of its argument, which is the one to report.
    if (contents == CONTENTS_ARE_PENDING && ir_decl_of(pool, type)->module != MODULE_BUILTIN)
        ir_fatal(pool, ir_decl_of(pool, type)->location, E_CYCLIC_DECLARATION,
                 "'%s' contains itself", ir_describe(pool, type));
    if (contents & CONTENTS_ARE_KNOWN)
        return contents;
    map_put(&pool->arena, memo, type, CONTENTS_ARE_PENDING);
    contents = CONTENTS_ARE_KNOWN;
    IR_FOR_EACH (field,
                 ir_items(pool, symbols_decl_of(scope->symbols, type, PART_MEMBERS)->members)) {
        if (depth > MAX_STRUCT_DEPTH)
            ir_fatal(pool, ir_decl(pool, field)->location, E_LIMIT,
                     "structs hold one another more than %d deep", MAX_STRUCT_DEPTH);
        Id reference = symbols_member_reference(scope->symbols, type, field);
        unsigned inner = contents_of(scope, symbols_type(scope->symbols, reference), depth + 1);
        contents = (contents | inner % ONE_FIELD) + (inner / ONE_FIELD + 1) * ONE_FIELD;
        ir_check_field_total(pool, ir_decl(pool, field)->location, contents / ONE_FIELD);
    }
    map_put(&pool->arena, memo, type, contents);
    return contents;
}

bool rules_holds_resource(Scope *scope, Id type)
{
    return contents_of(scope, type, 0) & HOLDS_RESOURCE;
}

bool rules_is_noncopyable(Scope *scope, Id type)
{
    return ir_kind(scope->pool, type) == TYPE_STRUCT &&
           symbols_attribute(scope->symbols, ir_operand(scope->pool, type, 0),
                             WORD___NonCopyableType);
}

bool rules_is_plain_data(Scope *scope, Id type)
{
    return !(contents_of(scope, type, 0) & (HOLDS_RESOURCE | HOLDS_UNSIZED_DATA)) &&
           !rules_is_noncopyable(scope, type);
}

static void check_buffer(Scope *scope, Id type, Location location)
{
    Pool *pool = scope->pool;
    Id element = ir_operand(pool, type, 1);
    unsigned contents = contents_of(scope, element, 0);
    if (ir_kind(pool, element) == TYPE_VOID)
        check_error(scope, location, E_BAD_TYPE, "a structured buffer cannot hold 'void'");
    else if (contents & HOLDS_UNSIZED_DATA)
        check_error(scope, location, E_BAD_TYPE,
                    "a structured buffer cannot hold the unsized type '%s'",
                    ir_describe(pool, element));
}

// Only the last fields are followed, so a type that contains itself is left to its declaration.
static bool ends_unsized(Scope *scope, Id type)
{
    for (uint32_t depth = 0; depth < MAX_STRUCT_DEPTH; depth++) {
        Ids fields = check_fields_of(scope, type);
        if (!fields.count)
            break;
        type = symbols_type(scope->symbols,
                            symbols_member_reference(scope->symbols, type, VEC_LAST(&fields)));
    }
    return ir_kind(scope->pool, type) == TYPE_ARRAY &&
           contents_of(scope, type, 0) & HOLDS_UNSIZED_DATA;
}

void rules_check_storage(Scope *scope, Id type, Site site, Location location)
{
    Pool *pool = scope->pool;
    NodeKind kind = ir_kind(pool, type);
    // Storage blocks are of the same kind as constant buffers, but have other declarations.
    bool is_uniform = (kind == TYPE_CONSTANT_BUFFER || kind == TYPE_PARAMETER_BLOCK) &&
                      ir_operand(pool, type, 0) == pool->known->decls[kind];
    if (is_uniform && site == SITE_GLOBAL && ends_unsized(scope, ir_pointee(pool, type)))
        check_error(scope, location, E_BAD_TYPE,
                    "a constant buffer cannot hold the unsized type '%s'",
                    ir_describe(pool, ir_pointee(pool, type)));
    if (kind != TYPE_ARRAY && kind != TYPE_STRUCT && kind != TYPE_BUFFER)
        return;
    unsigned contents = contents_of(scope, type, 0);
    Id element = ir_innermost_element(pool, type);
    if (ir_kind(pool, element) == TYPE_BUFFER)
        check_buffer(scope, element, location);
    else if (kind == TYPE_ARRAY && contents & HOLDS_ARRAY_OF_BLOCKS)
        check_error(scope, location, E_BAD_TYPE,
                    "there are no arrays of '%s', which is or has a parameter block",
                    ir_describe(pool, element));
    else if (kind == TYPE_ARRAY && ir_kind(pool, element) == TYPE_STRUCT &&
             contents_of(scope, element, 0) & HOLDS_UNSIZED_DATA)
        check_error(scope, location, E_BAD_TYPE, "there are no arrays of the unsized type '%s'",
                    ir_describe(pool, element));
    else if ((site == SITE_LOCAL || (site == SITE_PARAMETER && kind == TYPE_STRUCT)) &&
             contents & HOLDS_UNSIZED_DATA)
        check_error(scope, location, E_BAD_TYPE, "this variable cannot have the unsized type '%s'",
                    ir_describe(pool, type));
}

void rules_check_fields(Scope *scope, Id structure)
{
    Pool *pool = scope->pool;
    const Decl *decl = symbols_decl(scope->symbols, structure, PART_MEMBERS);
    const AttributeVec *attributes =
        &unit_syntax(&scope->checker->unit, structure)->declarator.attributes;
    bool is_uniform_block = syntax_attribute(pool, attributes, WORD_cbuffer);
    Ids fields = ir_items(pool, decl->members);
    for (uint32_t i = 0; i < fields.count; i++) {
        const Decl *field = symbols_decl(scope->symbols, fields.items[i], PART_SIGNATURE);
        if (!(contents_of(scope, field->type, 0) & HOLDS_UNSIZED_DATA))
            continue;
        if (is_uniform_block)
            check_error(scope, field->location, E_BAD_TYPE,
                        "a constant buffer cannot hold the unsized type '%s'",
                        ir_describe(pool, field->type));
        else if (i + 1 < fields.count)
            check_error(scope, field->location, E_BAD_TYPE, "only the last field can be unsized");
    }
}

// The first variable that a body reads, itself or through the module's functions, or 0.
static Id find_variable_read(Checker *checker, Id id, Map *answers)
{
    Pool *pool = checker->pool;
    const Decl *decl = ir_decl(pool, id);
    if (decl->module != MODULE_OWN || !decl->body || map_get(answers, id))
        return map_get(answers, id) == id ? 0 : map_get(answers, id);
    map_put(&pool->scratch, answers, id, id);
    ir_descend(pool, decl->location);
    IrBody body = ir_body(pool, decl->body);
    Id found = 0;
    for (uint32_t i = 0; i < body.count && !found; i++) {
        IrOp op = body.instructions[i].op;
        Value target = op == IR_GLOBAL || op == IR_CALL ? ir_operands(&body, i).items[0] : IR_LOCAL;
        if (ir_is_local(target) || ir_kind(pool, target) != NODE_REFERENCE)
            continue;
        Id used = ir_operand(pool, target, 0);
        if (op == IR_CALL)
            found = find_variable_read(checker, used, answers);
        else if (!(ir_decl(pool, used)->modifiers & MODIFIER_CONST) &&
                 !check_is_specialization_constant(checker, used))
            found = used;
    }
    ir_ascend(pool);
    map_put(&pool->scratch, answers, id, found ? found : id);
    return found;
}

void rules_check_constants(Checker *checker)
{
    Pool *pool = checker->pool;
    const uint32_t constant = MODIFIER_STATIC | MODIFIER_CONST;
    ArenaMark mark = arena_mark(&pool->scratch);
    Map answers = {0};
    for (uint32_t i = 0; i < pool->decls.count; i++) {
        Id id = pool->decls.items[i];
        const Decl *decl = ir_decl(pool, id);
        if (checker->calls_with_constexpr && decl->body && decl->kind >= DECL_FUNCTION &&
            !(decl->modifiers & MODIFIER_SYNTHESIZED))
            rules_check_constant_arguments(checker, id);
        if (decl->kind != DECL_VARIABLE ||
            (unit_syntax(&checker->unit, id)->declarator.modifiers & constant) != constant ||
            ir_kind(pool, decl->parent) == NODE_DECL)
            continue;
        Id variable = find_variable_read(checker, id, &answers);
        if (variable)
            ir_error(pool, decl->location, E_NOT_CONSTANT,
                     "'%s' is 'static const', but its value depends on the variable '%s'",
                     ir_chars(pool, decl->name), ir_chars(pool, ir_decl(pool, variable)->name));
    }
    arena_release(&pool->scratch, mark);
}
