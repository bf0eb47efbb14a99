// Applies operations to values, and defines the helpers for those that are used.
#include "base/hash.h"
#include "emit/c/printer.h"

#include <string.h>

CValue c_derived(CValue value, CValues operands)
{
    for (uint32_t i = 0; i < operands.count; i++)
        value.reads_carried |= operands.items[i].reads_carried;
    return value;
}

CValue c_call(Printer *printer, const char *name, Id result, CValues operands)
{
    return c_derived(c_postfix(printer, result, "%s(%s)", name, c_list(printer, operands)),
                     operands);
}

static CValue value_in_variable(Printer *printer, Id type, const char *name)
{
    CValue variable = c_name_value(type, name);
    return ir_kind(printer->pool, type) == TYPE_ADDRESS
               ? c_dereference(printer, ir_pointee(printer->pool, type), variable)
               : variable;
}

CValue c_new_variable(Printer *printer, Id type)
{
    return value_in_variable(printer, type, c_text(printer, "v%u", printer->code.variable_count++));
}

CValue c_declare(Printer *printer, Id type)
{
    CValue variable = c_new_variable(printer, type);
    c_line(printer, "%t %v;", type, c_as_operand(printer, variable));
    return variable;
}

CValue c_copy(Printer *printer, CValue value)
{
    Pool *pool = printer->pool;
    CValue copy = c_new_variable(printer, value.type);
    CValue name = c_as_operand(printer, copy);
    copy.format = value.format;
    copy.is_transposed = value.is_transposed;
    copy.may_alias = value.may_alias;
    copy.is_read_only = value.is_read_only;
    if (value.is_transposed) {
        value.type =
            ir_address_type(pool, c_stored_type(printer, ir_pointee(pool, value.type), true));
        value.is_transposed = false;
    }
    c_line(printer, "%t %v = %v;", value.type, name, c_as_operand(printer, value));
    return copy;
}

CValue c_stable(Printer *printer, CValue value)
{
    return value.is_stable ? value : c_copy(printer, value);
}

bool c_begin_helper(Printer *printer, CHelper *helper, const char *name, uint64_t variant,
                    Id result, CValues operands)
{
    if (operands.count > C_MAX_HELPER_OPERANDS)
        c_unsupported(printer, c_text(printer, "'%s' with that many operands", name));
    uint64_t key = hash_combine(hash_combine(hash_of_string(name), variant), result);
    for (uint32_t i = 0; i < operands.count; i++)
        key = hash_combine(key, operands.items[i].type);
    helper->name = c_find_name(printer, key);
    if (helper->name)
        return false;
    if (operands.count)
        name = c_text(printer, "%s_%s", name, c_type_label(printer, operands.items[0].type));
    helper->name = c_remember_name(printer, key, c_unique_name(printer, name));
    helper->outer = printer->code;
    printer->code = (CCode){.text.arena = printer->arena};
    const char *parameters = operands.count || printer->is_cpp ? "" : "void";
    for (uint32_t i = 0; i < operands.count; i++) {
        const char *letter = c_text(printer, "%s", (char[]){(char)('a' + i), 0});
        helper->parameters[i] = value_in_variable(printer, operands.items[i].type, letter);
        parameters = c_text(printer, i ? "%s, %t %s" : "%s%t %s", parameters,
                            operands.items[i].type, letter);
    }
    c_line(printer, "static %s %t %s(%s) {",
           printer->is_cuda ? "__device__ __forceinline__" : "inline", result, helper->name,
           parameters);
    return true;
}

void c_end_helper(Printer *printer, CHelper *helper, CValue value)
{
    if (value.text)
        c_line(printer, value.type ? "return %v;" : "%v;", value);
    c_line(printer, "}\n");
    text_append(&printer->helpers, printer->code.text.items, printer->code.text.count);
    printer->code = helper->outer;
}

static Id subject_of(const Pool *pool, CValues operands)
{
    Id type = operands.count ? operands.items[0].type : 0;
    type = ir_kind(pool, type) == TYPE_ADDRESS ? ir_pointee(pool, type) : type;
    return ir_kind(pool, type) == TYPE_ATOMIC ? ir_operand(pool, type, 1) : type;
}

static const char *placeholder(Printer *printer, const COperation *operation, char letter,
                               Id result, Id subject)
{
    NodeKind kind = ir_kind(printer->pool, subject);
    bool is_wide = ir_kind_is_scalar(kind) && ir_scalar_bits(kind) == 64;
    switch (letter) {
    case 'T':
        return c_type(printer, subject);
    case 'R':
        return c_type(printer, result);
    case 'U':
        return c_type(printer, c_unsigned_type(printer, is_wide ? 64 : 32));
    case 'B':
        return is_wide ? "64" : "32";
    case 'N':
        return operation->name;
    default:
        return kind == TYPE_DOUBLE ? "" : "f";
    }
}

static const char *expand(Printer *printer, const COperation *operation, const char *code,
                          size_t length, Id result, CValues operands)
{
    Text *buffer = &printer->buffer;
    uint32_t start = buffer->count;
    for (const char *at = code; at < code + length;) {
        size_t plain = strcspn(at, "$@\n");
        text_append(buffer, at, plain);
        at += plain;
        if (at == code + length)
            break;
        if (at[0] == '@') {
            text_add(buffer, operation->uses[at[1] - '0']);
        } else if (at[1] > '9') {
            text_add(buffer, placeholder(printer, operation, at[1], result,
                                         subject_of(printer->pool, operands)));
        } else if ((uint32_t)(at[1] - '0') >= operands.count) {
            c_unsupported(printer, c_text(printer, "'%s' with so few operands", operation->name));
        } else {
            bool is_argument = (at[2] == ',' || at[2] == ')') && at > code &&
                               (at[-1] == '(' || (at[-1] == ' ' && at[-2] == ','));
            c_add(printer, buffer, is_argument ? "%v" : "%p",
                  c_as_operand(printer, operands.items[at[1] - '0']));
        }
        at += 2;
    }
    return c_take(printer, start);
}

static bool is_call(const char *code)
{
    size_t name = strspn(code, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789$@");
    return name && code[name] == '(' && strchr(code, ')')[1] == 0;
}

static void print_statements(Printer *printer, const COperation *operation, Id result,
                             CValues operands)
{
    for (const char *line = operation->code + 1; *line;) {
        size_t length = strcspn(line, "\n");
        const char *text = expand(printer, operation, line, length, result, operands);
        // The braces must be in the format, for the lines between them to be indented.
        if (text[0] == '}')
            c_line(printer, "}%s", text + 1);
        else if (string_ends_with(text, "{"))
            c_line(printer, "%s{", arena_string(printer->arena, text, strlen(text) - 1));
        else
            c_line(printer, "%s", text);
        line += length + (line[length] == '\n');
    }
}

static bool is_shaped(const Printer *printer, Id type)
{
    return ir_kind_is_shaped(ir_kind(printer->pool, type));
}

static CValue apply_to_elements(Printer *printer, COperation operation, Id result, CValues operands)
{
    CValue elements[4];
    uint32_t count = (uint32_t)ir_element_count(printer->pool, result);
    for (uint32_t i = 0; i < count; i++) {
        CValue parts[C_MAX_HELPER_OPERANDS];
        for (uint32_t j = 0; j < operands.count; j++)
            parts[j] = is_shaped(printer, operands.items[j].type)
                           ? c_element(printer, operands.items[j], i)
                           : operands.items[j];
        elements[i] = c_apply(printer, operation, ir_element_type(printer->pool, result, i),
                              (CValues){parts, operands.count});
    }
    return c_construct(printer, result, (CValues){elements, count});
}

static CValue apply_in_floats(Printer *printer, COperation operation, Id result, CValues operands)
{
    Id half = c_basic_type(printer, TYPE_HALF);
    Id single = c_basic_type(printer, TYPE_FLOAT);
    CValue parts[C_MAX_HELPER_OPERANDS];
    for (uint32_t i = 0; i < operands.count; i++)
        parts[i] = operands.items[i].type == half ? c_convert(printer, single, operands.items[i])
                                                  : operands.items[i];
    return c_convert(printer, result,
                     c_apply(printer, operation, result == half ? single : result,
                             (CValues){parts, operands.count}));
}

static bool needs_floats(const Printer *printer, const COperation *operation, CValues operands)
{
    return !operation->takes_halves && !operation->is_whole && operands.count &&
           ir_kind(printer->pool, operands.items[0].type) == TYPE_HALF;
}

static const char *helper_for(Printer *printer, COperation operation, Id result, CValues operands)
{
    uint64_t variant = hash_of_string(operation.code);
    for (size_t i = 0; i < COUNT_OF(operation.uses) && operation.uses[i]; i++)
        variant = hash_combine(variant, hash_of_string(operation.uses[i]));
    CHelper helper;
    if (!c_begin_helper(printer, &helper, operation.name, variant, result, operands))
        return helper.name;
    CValues parameters = {helper.parameters, operands.count};
    CValue value = {0};
    if (!operation.is_whole && is_shaped(printer, result))
        value = apply_to_elements(printer, operation, result, parameters);
    else if (needs_floats(printer, &operation, operands))
        value = apply_in_floats(printer, operation, result, parameters);
    else if (operation.code[0] == '\n')
        print_statements(printer, &operation, result, parameters);
    else
        value = c_apply(printer, operation, result, parameters);
    c_end_helper(printer, &helper, value);
    return helper.name;
}

CValue c_apply(Printer *printer, COperation operation, Id result, CValues operands)
{
    const char *code = operation.code;
    if (code[0] == '\n' || (!operation.is_whole && is_shaped(printer, result)) ||
        needs_floats(printer, &operation, operands))
        return c_call(printer, helper_for(printer, operation, result, operands), result, operands);
    return c_derived(
        (CValue){.text = expand(printer, &operation, code, strlen(code), result, operands),
                 .type = result,
                 .is_postfix = is_call(code)},
        operands);
}

const char *c_helper(Printer *printer, COperation operation, Id result, Ids types)
{
    CValue operands[C_MAX_HELPER_OPERANDS];
    for (uint32_t i = 0; i < types.count; i++)
        operands[i] = (CValue){.type = types.items[i]};
    return helper_for(printer, operation, result, (CValues){operands, types.count});
}
