// Functions that are compiled apart from their callers: makes a program of one, and calls them.
#include "finallink/link.h"

#include <inttypes.h>

// A key is unique only within its module.
static Id linkage_name(Link *link, const Decl *decl)
{
    const Module *module = loader_module(&link->symbols->loader, decl->module);
    return ir_c_string(link->pool,
                       string_format(&link->pool->arena, "%s.%s.%016" PRIx64, module->image.name,
                                     ir_chars(link->pool, decl->name),
                                     map_pair(decl->key[1], decl->key[0])));
}

static bool can_cross(Link *link, Id type)
{
    const Pool *pool = link->pool;
    return ir_kind(pool, type) == TYPE_VOID ||
           link_is_plain_data(link,
                              ir_kind(pool, type) == TYPE_ADDRESS ? ir_pointee(pool, type) : type);
}

// Whether the rest of a program could change what the function does.
static bool depends_on_program(Link *link, Id function)
{
    WordVec variables = {0};
    ir_collect_reached(link->pool, function, &(Map){0}, &(WordVec){0}, &variables);
    return variables.count || link->symbols->chosen.count || link->dynamic.boxes.count ||
           link->interface.has_asked_stage || link->program->hashed_strings.count;
}

void link_add_exported_function(Link *link, Id id)
{
    Pool *pool = link->pool;
    const Decl *decl = ir_decl(pool, id);
    Id function = link_function(link, ir_reference(pool, id, (Ids){0}), decl->location);
    const IrFunction *linked = ir_function(pool, function);
    IrBody body = ir_body(pool, linked->body);
    bool is_separable = !linked->must_inline && can_cross(link, linked->result);
    for (uint32_t i = 0; body.instructions[i].op == IR_PARAMETER; i++)
        is_separable &= can_cross(link, body.instructions[i].type);
    if (!is_separable || depends_on_program(link, function))
        ir_abandon(pool);
    VEC_PUSH(&pool->arena, &link->program->entry_points,
             {.function = function, .name = linkage_name(link, decl)});
}

// Such a call may give the offset of a sample, so it must fold.
static bool may_be_needed_constant(const Pool *pool, Id result, Ids arguments)
{
    bool is_constant = !ir_kind_is_float(ir_scalar_kind(pool, result));
    IR_FOR_EACH (argument, arguments)
        is_constant &= !ir_is_local(argument) && ir_kind(pool, argument) != NODE_VARIABLE;
    return is_constant;
}

// The name that the function is imported by, or 0 if it is linked as usual.
static Id imported_name(Link *link, Id reference, Id result, Ids arguments)
{
    Pool *pool = link->pool;
    const InterfaceOptions *options = &link->options->interface;
    const Decl *decl = ir_decl_of(pool, symbols_choose(link->symbols, reference));
    if (decl->module == MODULE_BUILTIN || decl->generic_count ||
        link->options->target != IR_TARGET_SPIRV)
        return 0;
    if (!(decl->modifiers & MODIFIER_HAS_BODY)) {
        bool is_imported = options->allows_undefined_functions && can_cross(link, result) &&
                           decl->modifiers & MODIFIER_EXTERN;
        return is_imported ? linkage_name(link, decl) : 0;
    }
    if (!options->embedded.has || may_be_needed_constant(pool, result, arguments))
        return 0;
    Id name = linkage_name(link, decl);
    const Module *module = loader_module(&link->symbols->loader, decl->module);
    return options->embedded.has(options->embedded.context, module, ir_chars(pool, name)) ? name
                                                                                          : 0;
}

bool link_call_imported(Link *link, IrBuilder *builder, Id reference, Ids arguments, Value *value)
{
    Pool *pool = link->pool;
    IR_FOR_EACH (argument, arguments) {
        if (!can_cross(link, ir_value_type(builder, argument)))
            return false;
    }
    Id result = link_concrete(link, symbols_type(link->symbols, reference));
    Id name = imported_name(link, reference, result, arguments);
    if (!name)
        return false;
    // SPIR-V passes only whole variables by address.
    Value *operands = arena_take(builder->arena, (arguments.count + 1) * sizeof(Value));
    operands[0] = ir_text(pool, name);
    for (uint32_t i = 0; i < arguments.count; i++) {
        Value argument = arguments.items[i];
        operands[i + 1] = ir_kind(pool, ir_value_type(builder, argument)) == TYPE_ADDRESS
                              ? ir_emit_temporary(builder, ir_emit_load(builder, argument))
                              : argument;
    }
    *value = ir_emit(builder, IR_CALL_IMPORTED, ir_result_type(pool, result),
                     (Ids){operands, arguments.count + 1});
    for (uint32_t i = 0; i < arguments.count; i++) {
        if (operands[i + 1] != arguments.items[i])
            ir_emit_store(builder, arguments.items[i], ir_emit_load(builder, operands[i + 1]));
    }
    return true;
}
