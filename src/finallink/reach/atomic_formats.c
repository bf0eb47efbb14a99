// An atomic operation on a texel needs the image's format. This gives it to each texture that has
// none and is used so, and to the instructions that lead from its variable.
#include "finallink/link.h"

#include <spirv/unified1/spirv.h>

// The variable that a texture is loaded from, or 0.
static Id variable_behind(const Pool *pool, const IrBody *body, Value value)
{
    for (IrOp op = ir_op_of(body, value); op == IR_LOAD || op == IR_MEMBER || op == IR_NON_UNIFORM;
         op = ir_op_of(body, value))
        value = ir_operands(body, ir_index(value)).items[0];
    return !ir_is_local(value) && ir_kind(pool, value) == NODE_VARIABLE ? value : 0;
}

static Id with_atomic_format(Pool *pool, Id type)
{
    if (ir_kind(pool, type) == TYPE_ADDRESS)
        return ir_address_type(pool, with_atomic_format(pool, ir_pointee(pool, type)));
    if (ir_kind(pool, type) == TYPE_ARRAY)
        return ir_array_type(pool, with_atomic_format(pool, ir_element_type(pool, type, 0)),
                             ir_element_count(pool, type));
    static const SpvImageFormat formats[NODE_KIND_COUNT] = {
        [TYPE_FLOAT] = SpvImageFormatR32f,   [TYPE_INT32] = SpvImageFormatR32i,
        [TYPE_UINT32] = SpvImageFormatR32ui, [TYPE_INT64] = SpvImageFormatR64i,
        [TYPE_UINT64] = SpvImageFormatR64ui,
    };
    Ids given = ir_arguments(pool, type);
    Id *arguments = arena_copy(&pool->arena, given.items, given.count * sizeof(Id));
    arguments[given.count - 1] = ir_int(pool, formats[ir_kind(pool, given.items[0])]);
    return ir_magic_type(pool, TYPE_TEXTURE, (Ids){arguments, given.count});
}

static void find_textures(Pool *pool, const IrBody *body, Map *changed)
{
    for (uint32_t i = 0; i < body->count; i++) {
        if (body->instructions[i].op != IR_TEXEL)
            continue;
        Value texture = ir_operands(body, i).items[0];
        Id variable = variable_behind(pool, body, texture);
        if (!variable || ir_texture(pool, ir_type_of(pool, body, texture)).format)
            continue;
        ir_variable(pool, variable)->type =
            with_atomic_format(pool, ir_variable(pool, variable)->type);
        map_put(&pool->arena, changed, variable, 1);
    }
}

void link_give_atomic_formats(Link *link, Ids functions)
{
    Pool *pool = link->pool;
    Map changed = {0};
    IR_FOR_EACH (function, functions) {
        IrBody body = ir_body(pool, ir_function(pool, function)->body);
        if (body.flags & OP_RARE)
            find_textures(pool, &body, &changed);
    }
    IR_FOR_EACH (function, functions) {
        IrBody body = ir_body(pool, ir_function(pool, function)->body);
        for (uint32_t i = 0; changed.count && i < body.count; i++) {
            Instruction *instruction = (Instruction *)&body.instructions[i];
            if (ir_has(pool, instruction->type, NODE_HAS_OPAQUE) &&
                map_get(&changed, variable_behind(pool, &body, IR_LOCAL | i)))
                instruction->type = with_atomic_format(pool, instruction->type);
        }
    }
}
