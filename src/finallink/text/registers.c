// As in slangc, each class of register is counted apart: stated registers first, then the first
// free range for each other descriptor, in the order of declaration.
#include "finallink/text/registers.h"

#include "finallink/interface/ranges.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NUMBER = 1 << 24 };

typedef struct Assigner {
    Pool *pool;
    IrTarget target;
    IrRegister *registers;
    Ranges ranges;
} Assigner;

static Id element_of(const Pool *pool, Id variable)
{
    return ir_innermost_element(pool, ir_pointee(pool, ir_variable(pool, variable)->type));
}

// The class that a `register` names it by; RESOURCE_SLOT for a combined texture, which has two.
static IrResource written_class(const Pool *pool, Id variable)
{
    Id type = element_of(pool, variable);
    return ir_kind(pool, type) == TYPE_PARAMETER_BLOCK ? RESOURCE_B : ir_register_class(pool, type);
}

// Metal has buffers, textures and samplers, which count here as `b`, `t` and `s`.
static IrResource class_of(const Assigner *assigner, Id variable)
{
    const Pool *pool = assigner->pool;
    IrResource class = written_class(pool, variable);
    if (assigner->target == IR_TARGET_METAL && class != RESOURCE_S)
        return ir_kind(pool, element_of(pool, variable)) == TYPE_TEXTURE ? RESOURCE_T : RESOURCE_B;
    return class == RESOURCE_SLOT ? RESOURCE_T : class;
}

// Negative for an unsized array.
static int32_t length_of(const Pool *pool, Id variable)
{
    Id type = ir_pointee(pool, ir_variable(pool, variable)->type);
    return ir_kind(pool, type) == TYPE_ARRAY ? (int32_t)ir_element_count(pool, type) : 1;
}

static uint32_t numbering(IrResource class, int32_t space)
{
    return RESOURCE_COUNT * (uint32_t)space + class;
}

static int32_t number_in(const char *digits)
{
    long number = strtol(digits, NULL, 10);
    return number < 0 || number > MAX_NUMBER ? MAX_NUMBER : (int32_t)number;
}

// `register(t1, space2)` places the parameter's descriptors of that class, one after the other.
static void state_registers(Assigner *assigner, const IrParameter *parameter, Id attribute)
{
    const Pool *pool = assigner->pool;
    const char *letter = NULL;
    int32_t next = 0;
    int32_t space = 0;
    for (uint32_t i = 0; ir_attribute_string(pool, attribute, i); i++) {
        const char *word = ir_chars(pool, ir_attribute_string(pool, attribute, i));
        if (string_starts_with(word, "space")) {
            space = assigner->target == IR_TARGET_HLSL ? number_in(word + 5) : 0;
        } else if (word[0] && isdigit((unsigned char)word[1])) {
            letter = strchr(IR_REGISTER_CLASSES, tolower(word[0]));
            next = number_in(word + 1);
        }
    }
    ranges_reserve(&assigner->ranges, RESOURCE_SET, space, 1);
    for (uint32_t i = parameter->first_descriptor; i < parameter->descriptor_end; i++) {
        IrRegister *place = &assigner->registers[i];
        IrResource written = written_class(pool, place->variable);
        IrResource stated =
            letter ? RESOURCE_B + (IrResource)(letter - IR_REGISTER_CLASSES) : RESOURCE_SET;
        int32_t length = abs(length_of(pool, place->variable));
        place->space = space;
        if (written == RESOURCE_SLOT && stated == RESOURCE_S) {
            place->sampler = next;
            ranges_reserve(&assigner->ranges, numbering(RESOURCE_S, space), next, length);
        } else if (stated == (written == RESOURCE_SLOT ? RESOURCE_T : written)) {
            place->index = next;
            ranges_reserve(&assigner->ranges, numbering(class_of(assigner, place->variable), space),
                           next, length);
        } else {
            continue;
        }
        next += length;
    }
}

static void take_registers(Assigner *assigner, IrRegister *place)
{
    int32_t length = length_of(assigner->pool, place->variable);
    if (place->space == IR_UNSET)
        place->space = length < 0 && assigner->target == IR_TARGET_HLSL
                           ? ranges_take(&assigner->ranges, RESOURCE_SET, 1, 1)
                           : 0;
    if (place->index == IR_UNSET)
        place->index = ranges_take(&assigner->ranges,
                                   numbering(class_of(assigner, place->variable), place->space), 0,
                                   abs(length));
    if (place->sampler == IR_UNSET &&
        written_class(assigner->pool, place->variable) == RESOURCE_SLOT)
        place->sampler =
            ranges_take(&assigner->ranges, numbering(RESOURCE_S, place->space), 0, abs(length));
}

static bool has_counter(const Pool *pool, const IrParameter *parameter)
{
    Id type = ir_innermost_element(pool, parameter->field.type);
    return ir_is_builtin_record(pool, type, "AppendStructuredBuffer") ||
           ir_is_builtin_record(pool, type, "ConsumeStructuredBuffer");
}

// Space 0 is kept for the parameters outside blocks, if there are any.
static void give_blocks_spaces(Assigner *assigner, const IrProgram *program)
{
    uint32_t in_blocks = 0;
    VEC_FOR_EACH (parameter, &program->parameters) {
        if (ir_kind(program->pool, parameter->field.type) == TYPE_PARAMETER_BLOCK)
            in_blocks += parameter->descriptor_end - parameter->first_descriptor;
    }
    VEC_FOR_EACH (parameter, &program->parameters) {
        if (ir_kind(program->pool, parameter->field.type) != TYPE_PARAMETER_BLOCK ||
            parameter->first_descriptor == parameter->descriptor_end ||
            assigner->registers[parameter->first_descriptor].space != IR_UNSET)
            continue;
        // Each block inside it has a descriptor set, and so gets a space too.
        Map spaces = {0};
        for (uint32_t i = parameter->first_descriptor; i < parameter->descriptor_end; i++) {
            uint64_t set =
                1 + (uint64_t)ir_variable(program->pool, program->descriptors.items[i])->set;
            if (!map_get(&spaces, set))
                map_put(&program->pool->arena, &spaces, set,
                        1 + (uint32_t)ranges_take(&assigner->ranges, RESOURCE_SET,
                                                  in_blocks < program->descriptors.count, 1));
            assigner->registers[i].space = (int32_t)map_get(&spaces, set) - 1;
        }
    }
}

IrRegisters link_assign_registers(const IrProgram *program, IrTarget target,
                                  bool blocks_take_spaces)
{
    Pool *pool = program->pool;
    IrRegisters registers = {0};
    VEC_FOR_EACH (variable, &program->descriptors)
        VEC_PUSH(&pool->arena, &registers, {*variable, IR_UNSET, IR_UNSET, IR_UNSET});
    if (!registers.items)
        return registers;
    Assigner assigner = {pool, target, registers.items, {&pool->arena}};
    // Direct3D keeps a counter with its buffer. Here it is a buffer, so it goes after all else.
    bool *is_late = ARENA_ARRAY(&pool->arena, bool, registers.count + 1);
    VEC_FOR_EACH (parameter, &program->parameters) {
        if (parameter->first_descriptor == parameter->descriptor_end)
            continue;
        IrParameter stated = *parameter;
        if (has_counter(pool, parameter))
            is_late[--stated.descriptor_end] = true;
        IR_FOR_EACH (attribute, ir_items(pool, parameter->field.attributes)) {
            if (ir_word(pool, ir_operand(pool, attribute, 0)) == WORD_register)
                state_registers(&assigner, &stated, attribute);
        }
    }
    if (blocks_take_spaces)
        give_blocks_spaces(&assigner, program);
    for (int turn = 0; turn < 2; turn++) {
        for (uint32_t i = 0; i < registers.count; i++) {
            if (is_late[i] == turn)
                take_registers(&assigner, &registers.items[i]);
        }
    }
    return registers;
}
