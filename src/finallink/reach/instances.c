// Makes one instance of each function and global that is reached, for each list of arguments.
#include "finallink/link.h"
#include "ir/typing.h"

// Generic calls can double their number at each level.
enum { MAX_INSTANCES = 1 << 19 };

static Id instantiate(Link *link, Id reference, Id generic_body, Id result, Location use)
{
    Pool *pool = link->pool;
    const Decl *decl = ir_decl_of(pool, reference);
    if (link->instances.count > MAX_INSTANCES)
        ir_fatal(pool, link->location, E_LIMIT,
                 "the program has more than %d instances of functions and globals", MAX_INSTANCES);
    Id id = ir_new_function(pool, decl->name, result);
    ir_function(pool, id)->source = reference;
    if (decl->kind != DECL_VARIABLE)
        map_put(&pool->arena, &link->instances, reference, id);
    if (decl->module == MODULE_BUILTIN)
        map_put(&pool->arena, &link->builtins_reached, ir_operand(pool, reference, 0), 1);
    Location outer = link->location;
    ArenaMark mark = arena_mark(&pool->scratch);
    // A nested instance keeps several large frames on the stack.
    for (int i = 0; i < 4; i++)
        ir_descend(pool, use);
    InstanceFrame frame = {pool->instances, reference, use};
    pool->instances = arena_copy(&pool->scratch, &frame, sizeof frame);
    IrBody body = link_specialize(link, generic_body, reference);
    if (pool->suspect)
        ir_require_sound(pool, ir_returns(pool, &body, ir_function(pool, id)->result));
    link_finish_function(link, id, body);
    pool->instances = frame.outer;
    pool->depth -= 4;
    arena_release(&pool->scratch, mark);
    link->location = outer;
    return id;
}

Id link_function(Link *link, Id reference, Location use)
{
    Pool *pool = link->pool;
    Symbols *symbols = link->symbols;
    reference = symbols_choose(symbols, reference);
    Id id = map_get(&link->instances, reference);
    if (id && !ir_function(pool, id)->body)
        ir_fatal(pool, use, E_RECURSION, "'%s' is recursive, which the target does not allow",
                 ir_describe(pool, reference));
    if (id)
        return id;
    const Decl *decl = symbols_decl_of(symbols, reference, PART_BODY);
    if (!decl->body || decl->modifiers & MODIFIER_TARGET_DEFINED)
        id = link_instruction_function(link, reference);
    id = decl->body || id ? id : link_derivative_function(link, reference, use);
    if (id)
        return id;
    if (!decl->body) {
        Id definition = symbols_decl_of(symbols, reference, PART_VALUE)->value;
        id = definition ? 0 : link_import_from_host(link, reference);
        if (id)
            return id;
        if (!definition) {
            InstanceFrame frame = {pool->instances, reference, use};
            pool->instances = arena_copy(&pool->scratch, &frame, sizeof frame);
            ir_fatal(pool, decl->location.file ? decl->location : use, E_UNRESOLVED_SYMBOL,
                     "'%s' has no definition", ir_describe(pool, reference));
        }
        ir_descend(pool, use);
        id =
            link_function(link, ir_reference(pool, definition, ir_arguments(pool, reference)), use);
        ir_ascend(pool);
        return id;
    }
    return instantiate(link, reference, decl->body,
                       link_concrete(link, symbols_type(symbols, reference)), use);
}

static void link_initial_value(Link *link, Id reference, Id id)
{
    Pool *pool = link->pool;
    IrVariable *variable = ir_variable(pool, id);
    const Decl *decl = symbols_decl_of(link->symbols, reference, PART_BODY);
    Id value = symbols_constant(link->symbols, reference);
    value = value ? link_concrete(link, value) : 0;
    ir_require_sound(pool,
                     !value || ir_operand(pool, value, 0) == ir_pointee(pool, variable->type));
    if (!value && decl->body) {
        Id function = instantiate(link, reference, decl->body, ir_pointee(pool, variable->type),
                                  link->location);
        ir_function(pool, function)->must_inline = true;
        IrBody body = ir_body(pool, ir_function(pool, function)->body);
        if (body.count == 1 && body.instructions[0].op == IR_RETURN)
            value = ir_operands(&body, 0).items[0];
        else
            map_put(&pool->arena, &link->initializers, id, function);
    }
    if (value && !ir_is_literal(pool, value))
        ir_fatal(pool, decl->location, E_NOT_CONSTANT, "the value of '%s' is undefined",
                 ir_describe(pool, reference));
    variable->initial = value && ir_kind(pool, value) != NODE_UNDEFINED ? value : 0;
    if (!value && !decl->body && decl->modifiers & MODIFIER_EXTERN)
        symbols_report_unchosen(link->symbols, reference);
}

Id link_global(Link *link, Id reference, Location use)
{
    Pool *pool = link->pool;
    link->location = use;
    reference = symbols_resolve(link->symbols, reference);
    if (ir_decl_of(pool, reference)->modifiers & MODIFIER_STATIC)
        reference = symbols_choose(link->symbols, reference);
    Id id = map_get(&link->instances, reference);
    if (id)
        return id;
    const Decl *decl = ir_decl_of(pool, reference);
    Id attributes = link_attributes(link, reference);
    id = ir_new_variable(pool, link_storage_of(link, decl, attributes),
                         link_concrete(link, symbols_type(link->symbols, reference)), decl->name);
    map_put(&pool->arena, &link->instances, reference, id);
    if (decl->module == MODULE_BUILTIN && ir_word(pool, decl->name) == WORD___workgroupSize)
        link->interface.group_size = id;
    IrVariable *variable = ir_variable(pool, id);
    variable->attributes = attributes;
    variable->modifiers = decl->modifiers;
    if (variable->storage == STORAGE_PRIVATE || variable->storage == STORAGE_SPECIALIZATION)
        link_initial_value(link, reference, id);
    return id;
}
