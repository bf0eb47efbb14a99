// Makes the functions that an attribute defines: as an operator, as one SPIR-V instruction, as a
// few lines of SPIR-V, or as a target's text.
#include "ir/spirv/assembly.h"

#include "finallink/link.h"
#include "ir/spirv/grammar.h"
#include "ir/target_text.h"
#include "ir/typing.h"

#include <stdlib.h>
#include <string.h>

typedef struct Maker {
    Link *link;
    Pool *pool;
    const Decl *decl;
    Id result;
    AssemblyParts parts;
    WordVec operands; // one is left for the parts, one quotes the result's type; then parameters
    Map names;
} Maker;

enum { RESULT_OPERAND = 1, FIRST_PARAMETER = 2 };

static void add(Maker *maker, AssemblyKind kind, uint32_t value)
{
    VEC_PUSH(&maker->pool->arena, &maker->parts, {kind, value});
}

// Starts an instruction, after the capabilities that it needs.
static void add_opcode(Maker *maker, uint32_t opcode)
{
    const SpirvEntry *entry = spirv_instruction_numbered(opcode);
    if (entry && entry->needs) {
        add(maker, ASSEMBLY_INSTRUCTION, ASSEMBLY_NEEDS);
        for (const uint16_t *at = spirv_capability_lists + entry->needs; *at; at++)
            add(maker, ASSEMBLY_LITERAL, *at);
    }
    add(maker, ASSEMBLY_INSTRUCTION, opcode & SpvOpCodeMask);
}

static void add_result_type(Maker *maker)
{
    add(maker, ir_result_type(maker->pool, maker->result) ? ASSEMBLY_TYPE : ASSEMBLY_VOID,
        RESULT_OPERAND);
}

// `[vk::spirv_instruction(opcode, "set")]`
static void add_instruction(Maker *maker, Id attribute)
{
    Pool *pool = maker->pool;
    Id set = ir_attribute_string(pool, attribute, 1);
    uint32_t opcode = (uint32_t)ir_attribute_integer(pool, attribute, 0, 0);
    uint32_t end = maker->operands.count;
    bool is_extended = ir_length(pool, set);
    add_opcode(maker, is_extended ? SpvOpExtInst : opcode);
    if (is_extended || ir_result_type(pool, maker->result)) {
        add_result_type(maker);
        add(maker, ASSEMBLY_DEFINITION, 0);
    }
    if (is_extended) {
        VEC_PUSH(&pool->arena, &maker->operands, ir_text(pool, set));
        add(maker, ASSEMBLY_IMPORT, end);
        add(maker, ASSEMBLY_LITERAL, opcode);
    }
    for (uint32_t i = FIRST_PARAMETER; i < end; i++)
        add(maker, ASSEMBLY_VALUE, i);
}

// Returns false if the word means nothing there.
static bool add_word(Maker *maker, const char *word, bool is_first)
{
    Pool *pool = maker->pool;
    char *end;
    uint32_t number = (uint32_t)strtoul(word + (*word == '_'), &end, 0);
    bool is_number = !*end && end > word + (*word == '_');
    const SpirvEntry *entry =
        spirv_entry_named(is_first ? word : string_format(&pool->arena, "GLSLstd450%s", word));
    if (is_first) {
        add_opcode(maker, entry ? entry->value : number);
        return entry ? string_starts_with(word, "Op") : is_number;
    }
    if (*word == '%') {
        Id name = ir_c_string(pool, word);
        bool is_new = !map_get(&maker->names, name);
        if (is_new)
            map_put(&pool->arena, &maker->names, name, maker->names.count + 1);
        add(maker, is_new ? ASSEMBLY_DEFINITION : ASSEMBLY_NAME, map_get(&maker->names, name));
    } else if (strcmp(word, "resultType") == 0) {
        add_result_type(maker);
    } else if (strcmp(word, "resultId") == 0) {
        add(maker, ASSEMBLY_DEFINITION, 0);
    } else if (strcmp(word, "glsl450") == 0) {
        add(maker, ASSEMBLY_GLSL450, 0);
    } else if (is_number && *word == '_') {
        add(maker, ASSEMBLY_VALUE, FIRST_PARAMETER + number);
        return number < maker->operands.count - FIRST_PARAMETER;
    } else {
        add(maker, ASSEMBLY_LITERAL, entry ? entry->value : number);
        return entry || is_number;
    }
    return true;
}

// `__target_intrinsic(spirv, "%a = OpFAdd resultType resultId _0 _1; ...")`. The last result is
// the function's.
static void add_lines(Maker *maker, const char *at)
{
    Arena *arena = &maker->pool->arena;
    const char *label = NULL;
    bool is_first = true;
    while (*(at += strspn(at, " \t\r\n="))) {
        size_t length = *at == ';' ? 1 : strcspn(at, " \t\r\n=;");
        const char *word = arena_string(arena, at, length);
        at += length;
        if (*word == ';' || (is_first && *word == '%')) {
            is_first = true;
            label = *word == '%' ? word : NULL;
            continue;
        }
        bool is_labelled = label && strcmp(word, "resultId") == 0 && at[strcspn(at, ";")] &&
                           strpbrk(at + strcspn(at, ";"), "O0123456789");
        if (!add_word(maker, is_labelled ? label : word, is_first))
            ir_fatal(maker->pool, maker->decl->location, E_SYNTAX,
                     "'%s' does not fit in the SPIR-V of '__target_intrinsic'; 'spirv_asm' has the "
                     "full syntax",
                     word);
        is_first = false;
    }
}

static void add_parameters(Maker *maker, IrBuilder *builder, Id reference)
{
    Link *link = maker->link;
    Pool *pool = maker->pool;
    const Decl *decl = maker->decl;
    if (decl->kind == DECL_FUNCTION && ir_kind(pool, decl->parent) == NODE_DECL &&
        !(decl->modifiers & MODIFIER_STATIC)) {
        Id self = symbols_parent_reference(link->symbols, reference);
        self = link_concrete(link, ir_is_decl(pool, decl->parent, DECL_EXTENSION)
                                       ? symbols_type(link->symbols, self)
                                       : self);
        self = decl->modifiers & MODIFIER_MUTATING ? ir_address_type(pool, self) : self;
        VEC_PUSH(&pool->arena, &maker->operands, ir_emit_bare(builder, IR_PARAMETER, self));
    }
    IR_FOR_EACH (parameter, ir_items(pool, decl->parameters)) {
        const IrField *field = ir_field(pool, parameter);
        Id type = link_concrete(link, symbols_substitute(link->symbols, field->type, reference));
        type = field->modifiers & MODIFIERS_BY_ADDRESS ? ir_address_type(pool, type) : type;
        VEC_PUSH(&pool->arena, &maker->operands, ir_emit_bare(builder, IR_PARAMETER, type));
    }
}

// `__intrinsic_op` is how a library names an operator of slangc's. IR_NOP if there is none.
static IrOp operator_named(const Pool *pool, Id attribute)
{
    static const struct {
        char name[8];
        IrOp op;
    } operators[] = {{"add", IR_ADD},        {"sub", IR_SUBTRACT},
                     {"mul", IR_MULTIPLY},   {"div", IR_DIVIDE},
                     {"irem", IR_REMAINDER}, {"frem", IR_REMAINDER},
                     {"neg", IR_NEGATE},     {"not", IR_NOT},
                     {"bitnot", IR_NOT},     {"and", IR_AND},
                     {"or", IR_OR},          {"xor", IR_XOR},
                     {"shl", IR_SHIFT_LEFT}, {"shr", IR_SHIFT_RIGHT},
                     {"cmpEQ", IR_EQUAL},    {"cmpNE", IR_NOT_EQUAL},
                     {"cmpLT", IR_LESS},     {"cmpLE", IR_LESS_EQUAL},
                     {"cmpGT", IR_GREATER},  {"cmpGE", IR_GREATER_EQUAL},
                     {"select", IR_SELECT},  {"bitCast", IR_BIT_CAST}};
    Id name = ir_arguments(pool, attribute).count ? ir_operand(pool, attribute, 1) : 0;
    for (size_t i = 0; ir_kind(pool, name) == NODE_STRING && i < COUNT_OF(operators); i++) {
        if (strcmp(operators[i].name, ir_chars(pool, name)) == 0)
            return operators[i].op;
    }
    return IR_NOP;
}

static Value emit_operator(const Maker *maker, IrBuilder *builder, IrOp op, Id type)
{
    Ids operands = ids_from(IDS_OF(maker->operands), FIRST_PARAMETER);
    if (!ir_is_well_typed(maker->pool, &builder->body, op, type, operands))
        ir_fatal(maker->pool, maker->decl->location, E_TYPE_MISMATCH,
                 "the types of '%s' do not fit its '__intrinsic_op'",
                 ir_chars(maker->pool, maker->decl->name));
    return ir_emit(builder, op, type, operands);
}

Id link_instruction_function(Link *link, Id reference)
{
    Pool *pool = link->pool;
    bool takes_text = ir_target_is_c_family(link->options->target);
    const char *text = link_intrinsic_text(link, reference);
    Id attributes = link_attributes(link, reference);
    Id attribute = takes_text ? 0 : ir_find_attribute(pool, attributes, WORD_vk_spirv_instruction);
    Id operator_attribute = ir_find_attribute(pool, attributes, WORD___intrinsic_op);
    IrOp op = operator_attribute ? operator_named(pool, operator_attribute) : IR_NOP;
    if (!attribute && !text && !op)
        return 0;
    const Decl *decl = symbols_decl_of(link->symbols, reference, PART_SIGNATURE);
    Id result = link_concrete(link, symbols_type(link->symbols, reference));
    Id type = ir_result_type(pool, result);
    Maker maker = {link, pool, decl, result};
    IR_FOR_EACH (operand, IDS(0, type ? ir_undefined(pool, type) : ir_int(pool, 0)))
        VEC_PUSH(&pool->arena, &maker.operands, operand);
    IrBuilder builder;
    ir_builder_start(&builder, pool, &pool->arena, 8);
    builder.location = decl->location;
    add_parameters(&maker, &builder, reference);
    Value value;
    if (op) {
        value = emit_operator(&maker, &builder, op, type);
    } else if (takes_text) {
        TargetTextSource source = {text,
                                   result,
                                   ids_from(IDS_OF(maker.operands), FIRST_PARAMETER),
                                   link_concrete_arguments(link, reference),
                                   {0},
                                   decl->location};
        value = ir_emit(&builder, IR_TARGET_TEXT, type,
                        target_text_operands(pool, &pool->arena, &source));
    } else {
        if (attribute)
            add_instruction(&maker, attribute);
        else
            add_lines(&maker, text);
        maker.operands.items[0] = assembly_text(pool, maker.parts.items, maker.parts.count);
        value = ir_emit(&builder, IR_SPIRV, type, IDS_OF(maker.operands));
    }
    ir_emit(&builder, IR_RETURN, 0, (Ids){&value, type != 0});
    Id function = ir_new_function(pool, decl->name, result);
    ir_function(pool, function)->source = reference;
    ir_function(pool, function)->body = ir_store_body(pool, &builder.body);
    ir_function(pool, function)->must_inline = true;
    map_put(&pool->arena, &link->instances, reference, function);
    return function;
}
