// Makes the functions that are one SPIR-V instruction.
#include "ir/spirv/assembly.h"

#include "finallink/link.h"

#include <spirv/unified1/spirv.h>

Id link_instruction_function(Link *link, Id reference)
{
    Pool *pool = link->pool;
    Arena *arena = &pool->arena;
    Id attribute =
        ir_find_attribute(pool, link_attributes(link, reference), WORD_vk_spirv_instruction);
    if (!attribute)
        return 0;
    const Decl *decl = symbols_decl_of(link->symbols, reference, PART_SIGNATURE);
    Id result = link_concrete(link, symbols_type(link->symbols, reference));
    Id set = ir_attribute_string(pool, attribute, 1);
    uint32_t opcode = (uint32_t)ir_attribute_integer(pool, attribute, 0, 0);
    bool is_extended = ir_length(pool, set);
    bool has_value = ir_kind(pool, result) != TYPE_VOID;
    AssemblyParts parts = {0};
    WordVec operands = {0};
    IR_FOR_EACH (operand, IDS(0, has_value ? ir_undefined(pool, result) : ir_int(pool, 0),
                              ir_text(pool, set ? set : decl->name)))
        VEC_PUSH(arena, &operands, operand);
    VEC_PUSH(arena, &parts, {ASSEMBLY_INSTRUCTION, is_extended ? SpvOpExtInst : opcode & 0xFFFF});
    if (has_value || is_extended) {
        VEC_PUSH(arena, &parts, {has_value ? ASSEMBLY_TYPE : ASSEMBLY_VOID, 1});
        VEC_PUSH(arena, &parts, {ASSEMBLY_DEFINITION, 0});
    }
    if (is_extended) {
        VEC_PUSH(arena, &parts, {ASSEMBLY_IMPORT, 2});
        VEC_PUSH(arena, &parts, {ASSEMBLY_LITERAL, opcode});
    }
    IrBuilder builder;
    ir_builder_start(&builder, pool, arena, 8);
    builder.location = decl->location;
    IR_FOR_EACH (parameter, ir_items(pool, decl->parameters)) {
        const IrField *field = ir_field(pool, parameter);
        Id type = link_concrete(link, symbols_substitute(link->symbols, field->type, reference));
        VEC_PUSH(arena, &parts, {ASSEMBLY_VALUE, operands.count});
        VEC_PUSH(arena, &operands,
                 ir_emit_bare(&builder, IR_PARAMETER,
                              field->modifiers & MODIFIERS_BY_ADDRESS ? ir_address_type(pool, type)
                                                                      : type));
    }
    operands.items[0] = assembly_text(pool, parts.items, parts.count);
    Value value = ir_emit(&builder, IR_SPIRV, has_value ? result : 0, IDS_OF(operands));
    ir_emit(&builder, IR_RETURN, 0, (Ids){&value, has_value});
    Id function = ir_new_function(pool, decl->name, result);
    ir_function(pool, function)->source = reference;
    ir_function(pool, function)->body = ir_store_body(pool, &builder.body);
    ir_function(pool, function)->must_inline = true;
    map_put(arena, &link->instances, reference, function);
    return function;
}
