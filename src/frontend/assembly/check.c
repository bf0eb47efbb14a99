// Checks a `spirv_asm` block against SPIR-V's grammar, and turns it into one IR instruction.
#include "frontend/assembly/assembly.h"

#include "ir/spirv/assembly.h"
#include "ir/spirv/grammar.h"

#include <spirv/unified1/spirv.h>
#include <string.h>

typedef struct LocalName {
    const Syntax *first_use;
    bool is_defined;
} LocalName;

typedef struct Assembler {
    Scope *scope;
    Pool *pool;
    AssemblyParts parts, needs;
    Exprs operands; // the first is left for the parts
    Map numbers;    // of names, plus 1
    VEC(LocalName) names;
    Id result_type;
    bool has_effect;
    // The current instruction
    const char *kinds;    // of the operands that are still to come
    const char *previous; // the last enumerant, which may name the kind of the next
    Id quoted_type;       // its result type
} Assembler;

static void add(Assembler *assembler, AssemblyKind kind, uint32_t value)
{
    VEC_PUSH(assembler->scope->arena, &assembler->parts, {kind, value});
}

static void quote(Assembler *assembler, AssemblyKind kind, Expr *value)
{
    add(assembler, kind, assembler->operands.count);
    VEC_PUSH(assembler->scope->arena, &assembler->operands, value);
}

static void quote_type(Assembler *assembler, AssemblyKind kind, Id type, Location location)
{
    if (kind == ASSEMBLY_TYPE && ir_kind(assembler->pool, type) == TYPE_VOID)
        add(assembler, ASSEMBLY_VOID, 0);
    else
        quote(assembler, kind,
              expr_constant(assembler->scope, ir_undefined(assembler->pool, type), location));
}

static void note_needs(Assembler *assembler, const SpirvEntry *entry)
{
    Arena *arena = assembler->scope->arena;
    if (entry->needs)
        VEC_PUSH(arena, &assembler->needs, {ASSEMBLY_INSTRUCTION, ASSEMBLY_NEEDS});
    for (const uint16_t *at = spirv_capability_lists + entry->needs; *at; at++)
        VEC_PUSH(arena, &assembler->needs, {ASSEMBLY_LITERAL, *at});
}

// The kind of the next operand, or null if there can be none.
static const char *next_kind(Assembler *assembler)
{
    const char *start = assembler->kinds;
    size_t length = strcspn(start, " ?*");
    const char *kind = length ? arena_string(assembler->scope->arena, start, length) : NULL;
    if (start[length] != '*')
        assembler->kinds += length + strspn(start + length, " ?");
    // An enumerant may bring operands of its own.
    if (kind && kind[0] != '%' && strncmp(kind, "Literal", 7) != 0 && !*assembler->kinds)
        assembler->kinds = strcmp(kind, "ImageOperands") == 0 ? "%*" : "Parameter*";
    return kind;
}

static uint32_t enumerant(Assembler *assembler, const char *kind, const Syntax *word)
{
    const char *name = ir_chars(assembler->pool, word->id);
    const char *prefixes[] = {kind + (kind[0] == '%'), assembler->previous, ""};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        const SpirvEntry *entry =
            spirv_entry_named(string_format(assembler->scope->arena, "%s%s", prefixes[i], name));
        if (entry) {
            note_needs(assembler, entry);
            assembler->previous = name;
            return entry->value;
        }
    }
    check_error(assembler->scope, word->location, E_UNDEFINED_NAME,
                "'%s' is not a SPIR-V enumerant that fits here", name);
    return 0;
}

static bool is_spelled(const Assembler *assembler, const Syntax *operand, const char *spelling)
{
    return strcmp(ir_chars(assembler->pool, operand->id), spelling) == 0;
}

static bool is_word(const Assembler *assembler, const Syntax *operand, const char *spelling)
{
    return operand->word == OPERAND_WORD && is_spelled(assembler, operand, spelling);
}

static void add_name(Assembler *assembler, const Syntax *operand, bool is_definition)
{
    Arena *arena = assembler->scope->arena;
    uint32_t number = 0;
    if (operand->word == OPERAND_NAME && !map_get(&assembler->numbers, operand->id)) {
        map_put(arena, &assembler->numbers, operand->id, assembler->names.count);
        VEC_PUSH(arena, &assembler->names, {0});
    }
    if (operand->word == OPERAND_NAME)
        number = map_get(&assembler->numbers, operand->id);
    LocalName *name = &assembler->names.items[number];
    if (is_definition && name->is_defined)
        check_error(assembler->scope, operand->location, E_REDECLARATION,
                    "the SPIR-V ID '%s' is defined twice", ir_chars(assembler->pool, operand->id));
    if (is_definition && !number) {
        assembler->result_type = assembler->quoted_type;
        if (!assembler->quoted_type)
            check_error(assembler->scope, operand->location, E_EXPECTED_TYPE,
                        "the type of 'result' must be written as '$$type'");
    }
    name->first_use = name->first_use ? name->first_use : operand;
    name->is_defined |= is_definition;
    add(assembler, is_definition ? ASSEMBLY_DEFINITION : ASSEMBLY_NAME, number);
}

static void add_literal(Assembler *assembler, Id constant, bool is_id, Location location)
{
    Pool *pool = assembler->pool;
    if (is_id && ir_kind(pool, constant) == NODE_INTEGER) {
        add(assembler, ASSEMBLY_UINT, (uint32_t)ir_integer_value(pool, constant));
    } else if (is_id) {
        quote(assembler, ASSEMBLY_VALUE, expr_constant(assembler->scope, constant, location));
    } else if (ir_kind(pool, constant) == NODE_TEXT) {
        const char *text = ir_chars(pool, ir_operand(pool, constant, 1));
        for (size_t at = 0, length = strlen(text); at <= length; at += 4) {
            uint32_t word = 0;
            memcpy(&word, text + at, length - at < 4 ? length - at : 4);
            add(assembler, ASSEMBLY_LITERAL, word);
        }
    } else {
        uint64_t bits = ir_constant_bits(pool, constant);
        add(assembler, ASSEMBLY_LITERAL, (uint32_t)bits);
        if (ir_scalar_bits(ir_kind(pool, ir_operand(pool, constant, 0))) == 64)
            add(assembler, ASSEMBLY_LITERAL, (uint32_t)(bits >> 32));
    }
}

static void add_mask(Assembler *assembler, const char *kind, const SyntaxVec *terms)
{
    uint32_t bits = 0;
    VEC_FOR_EACH (term, terms) {
        if ((*term)->word == OPERAND_WORD)
            bits |= enumerant(assembler, kind, *term);
        else if ((*term)->word == OPERAND_LITERAL &&
                 ir_kind(assembler->pool, (*term)->id) == NODE_INTEGER)
            bits |= (uint32_t)ir_integer_value(assembler->pool, (*term)->id);
        else if ((*term)->word != OPERAND_IMMEDIATE || kind[0] == '%')
            check_error(assembler->scope, (*term)->location, E_SYNTAX,
                        "this cannot be part of a mask");
    }
    add(assembler, kind[0] == '%' ? ASSEMBLY_UINT : ASSEMBLY_LITERAL, bits);
    VEC_FOR_EACH (term, terms) {
        if ((*term)->word == OPERAND_IMMEDIATE)
            quote(assembler, ASSEMBLY_MASK, check_value(assembler->scope, (*term)->left));
    }
}

static void add_word(Assembler *assembler, const char *kind, const Syntax *word)
{
    if (is_spelled(assembler, word, "result")) {
        add_name(assembler, word, false);
    } else if (is_spelled(assembler, word, "glsl450")) {
        add(assembler, ASSEMBLY_GLSL450, 0);
        assembler->previous = "GLSLstd450";
    } else if (is_spelled(assembler, word, "debugPrintf")) {
        add(assembler, ASSEMBLY_DEBUG_PRINTF, 0);
    } else if (is_spelled(assembler, word, "__entryPoint")) {
        add(assembler, ASSEMBLY_ENTRY_POINT, 0);
    } else {
        add(assembler, kind[0] == '%' ? ASSEMBLY_UINT : ASSEMBLY_LITERAL,
            enumerant(assembler, kind, word));
    }
}

static void add_built_in(Assembler *assembler, SpvBuiltIn built_in, const Syntax *type)
{
    Scope *scope = assembler->scope;
    Pool *pool = assembler->pool;
    Expr *variable =
        expr_new(scope, EXPR_OP, ir_address_type(pool, check_type(scope, type)), type->location,
                 EXPRS(expr_constant(scope, ir_int(pool, built_in), type->location)));
    variable->op = IR_IMPLICIT_VARIABLE;
    quote(assembler, ASSEMBLY_VALUE, variable);
}

static void add_function(Assembler *assembler, const Syntax *operand)
{
    static const struct {
        char name[20];
        AssemblyKind kind;
    } functions[] = {
        {"__sampledType", ASSEMBLY_SAMPLED_TYPE},
        {"__convertTexel", ASSEMBLY_TEXEL},
        {"__imageType", ASSEMBLY_IMAGE_TYPE},
        {"__sampledImageType", ASSEMBLY_SAMPLED_IMAGE_TYPE},
        {"__image", ASSEMBLY_IMAGE},
        {"__import", ASSEMBLY_IMPORT},
        {"__offset", ASSEMBLY_OFFSET},
        {"__spread", ASSEMBLY_SPREAD},
    };
    Scope *scope = assembler->scope;
    if (operand->right) {
        add_built_in(assembler, enumerant(assembler, "BuiltIn", operand->right), operand->left);
        return;
    }
    size_t i = 0;
    while (i < COUNT_OF(functions) && !is_spelled(assembler, operand, functions[i].name))
        i++;
    if (i == COUNT_OF(functions))
        check_error(scope, operand->location, E_UNDEFINED_NAME, "'%s' is not a SPIR-V operand",
                    ir_chars(assembler->pool, operand->id));
    else if (functions[i].kind == ASSEMBLY_SAMPLED_TYPE)
        quote_type(assembler, functions[i].kind, check_type(scope, operand->left),
                   operand->location);
    else
        quote(assembler, functions[i].kind, check_value(scope, operand->left));
}

// To SPIR-V, a `RayQuery` or a `HitObject` is the handle inside it.
static Expr *check_quoted(Scope *scope, const Syntax *operand)
{
    Expr *value = check_value(scope, operand->left);
    Ids fields = check_fields_of(scope, value->type);
    if (fields.count != 1 || ir_decl_of(scope->pool, value->type)->module != MODULE_BUILTIN)
        return value;
    Id type = symbols_decl(scope->symbols, fields.items[0], PART_SIGNATURE)->type;
    return ir_kind(scope->pool, type) == TYPE_HANDLE ? expr_element(scope, value, 0, type) : value;
}

static void add_address(Assembler *assembler, const Syntax *operand)
{
    Scope *scope = assembler->scope;
    Expr *place = check_quoted(scope, operand);
    assembler->has_effect |= place->is_assignable;
    quote(assembler, ASSEMBLY_VALUE,
          expr_new(scope, EXPR_ADDRESS, ir_address_type(assembler->pool, place->type),
                   operand->location, EXPRS(place)));
}

static void add_operand(Assembler *assembler, const char *kind, const Syntax *operand)
{
    Scope *scope = assembler->scope;
    if (strcmp(kind, "%result") == 0) {
        if (operand->word == OPERAND_NAME || is_word(assembler, operand, "result"))
            add_name(assembler, operand, true);
        else
            check_error(scope, operand->location, E_SYNTAX, "expected '%%name' or 'result'");
        return;
    }
    switch ((OperandForm)operand->word) {
    case OPERAND_WORD:
        add_word(assembler, kind, operand);
        break;
    case OPERAND_NAME:
        add_name(assembler, operand, false);
        break;
    case OPERAND_LITERAL:
        add_literal(assembler, operand->id, kind[0] == '%', operand->location);
        break;
    case OPERAND_VALUE:
    case OPERAND_IMMEDIATE:
        quote(assembler, operand->word == OPERAND_VALUE ? ASSEMBLY_VALUE : ASSEMBLY_IMMEDIATE,
              check_quoted(scope, operand));
        break;
    case OPERAND_TYPE: {
        Id type = check_type(scope, operand->left);
        assembler->quoted_type = strcmp(kind, "%type") == 0 ? type : assembler->quoted_type;
        quote_type(assembler, ASSEMBLY_TYPE, type, operand->location);
        break;
    }
    case OPERAND_ADDRESS:
        add_address(assembler, operand);
        break;
    case OPERAND_FUNCTION:
        add_function(assembler, operand);
        break;
    case OPERAND_MASK:
        add_mask(assembler, kind, &operand->items);
        break;
    }
}

static bool start_instruction(Assembler *assembler, const Syntax *instruction)
{
    assembler->previous = "";
    assembler->quoted_type = 0;
    if (is_spelled(assembler, instruction, "__truncate")) {
        assembler->kinds = "%type %result % %";
        add(assembler, ASSEMBLY_INSTRUCTION, ASSEMBLY_TRUNCATE);
        return true;
    }
    if (is_spelled(assembler, instruction, "__interpolate")) {
        assembler->kinds = "%type %result % Literal %?";
        add(assembler, ASSEMBLY_INSTRUCTION, ASSEMBLY_INTERPOLATE);
        return true;
    }
    const char *name = ir_chars(assembler->pool, instruction->id);
    const SpirvEntry *entry = strncmp(name, "Op", 2) == 0 ? spirv_entry_named(name) : NULL;
    if (!entry) {
        check_error(assembler->scope, instruction->location, E_UNDEFINED_NAME,
                    "'%s' is not a SPIR-V opcode", name);
        return false;
    }
    assembler->kinds = spirv_text + entry->operands;
    bool is_mathematics =
        entry->value == SpvOpExtInst && instruction->items.count > 2 &&
        is_word(assembler, instruction->items.items[!instruction->left + !instruction->right],
                "glsl450");
    assembler->has_effect |= entry->flags & SPIRV_HAS_EFFECT && !is_mathematics;
    note_needs(assembler, entry);
    add(assembler, entry->flags & SPIRV_DECLARES ? ASSEMBLY_DECLARATION : ASSEMBLY_INSTRUCTION,
        entry->value);
    return true;
}

static void add_instruction(Assembler *assembler, const Syntax *instruction)
{
    Scope *scope = assembler->scope;
    const char *name = ir_chars(assembler->pool, instruction->id);
    if (!start_instruction(assembler, instruction))
        return;
    // As a disassembler writes it, the type is the first operand after the opcode.
    const Syntax *type = instruction->right;
    SyntaxVec operands = instruction->items;
    if (instruction->left && !type && operands.count &&
        string_starts_with(assembler->kinds, "%type")) {
        type = *operands.items++;
        operands.count--;
    }
    const char *expected = type ? "%type %result" : "%result";
    if (instruction->left && strncmp(assembler->kinds, expected, strlen(expected)) != 0) {
        check_error(scope, instruction->location, E_SYNTAX,
                    "the result and type before '=' are not those that '%s' has", name);
        return;
    }
    if (type)
        add_operand(assembler, next_kind(assembler), type);
    if (instruction->left)
        add_operand(assembler, next_kind(assembler), instruction->left);
    VEC_FOR_EACH (operand, &operands) {
        const char *kind = next_kind(assembler);
        // A wide constant, and an operation on specialization constants, go on.
        if (!kind && !strstr(name, "Constant")) {
            check_error(scope, (*operand)->location, E_SYNTAX, "'%s' has too many operands", name);
            return;
        }
        add_operand(assembler, kind ? kind : "Parameter", *operand);
    }
    char quantifier = assembler->kinds[strcspn(assembler->kinds, " ?*")];
    if (*assembler->kinds && quantifier != '?' && quantifier != '*')
        check_error(scope, instruction->location, E_SYNTAX, "'%s' needs more operands", name);
}

Expr *check_assembly(Scope *scope, const Syntax *block)
{
    Pool *pool = scope->pool;
    uint32_t error_count = scope->error_count;
    Assembler assembler = {.scope = scope, .pool = pool};
    VEC_PUSH(scope->arena, &assembler.operands, NULL);
    VEC_PUSH(scope->arena, &assembler.names, {0});
    VEC_FOR_EACH (instruction, &block->items) {
        // The builtin library may go on, to decorate the result or to store a second one.
        if (assembler.result_type && pool->builtins)
            return check_error(scope, instruction[-1]->location, E_SYNTAX,
                               "'result' must be defined by the last instruction");
        add_instruction(&assembler, *instruction);
    }
    VEC_FOR_EACH (name, &assembler.names) {
        if (name->first_use && !name->is_defined && scope->error_count == error_count)
            check_error(scope, name->first_use->location, E_UNDEFINED_NAME,
                        "the SPIR-V ID '%s' is not defined", ir_chars(pool, name->first_use->id));
    }
    if (scope->error_count > error_count)
        return expr_error(scope);
    VEC_FOR_EACH (part, &assembler.needs)
        add(&assembler, part->kind, part->value);
    if (!assembler.parts.count)
        add(&assembler, ASSEMBLY_INSTRUCTION, SpvOpNop);
    assembler.operands.items[0] = expr_constant(
        scope, assembly_text(pool, assembler.parts.items, assembler.parts.count), block->location);
    Id type = assembler.result_type ? assembler.result_type : scope_basic_type(scope, TYPE_VOID);
    bool is_kept = assembler.has_effect || ir_kind(pool, type) == TYPE_VOID;
    return expr_op(scope, is_kept ? IR_SPIRV : IR_SPIRV_VALUE, type, block->location,
                   assembler.operands);
}
