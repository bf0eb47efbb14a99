// Prints functions, and hands each instruction to the file for its group.
#include "base/hash.h"
#include "emit/c/flow.h"
#include "ir/target_text.h"

#include <string.h>

// A longer expression gets a variable.
enum { MAX_NESTED_LENGTH = 72 };

CValue c_value(Printer *printer, Value value)
{
    if (ir_is_local(value))
        return printer->values[ir_index(value)];
    return ir_kind(printer->pool, value) == NODE_VARIABLE ? c_variable(printer, value)
                                                          : c_constant(printer, value);
}

const char *c_target_text(Printer *printer, Ids operands)
{
    Text *buffer = &printer->buffer;
    uint32_t start = buffer->count;
    text_add(buffer, "");
    for (TargetText text = target_text_start(printer->pool, &printer->body, operands);
         target_text_next(&text);) {
        if (text.kind == PIECE_CHARS)
            text_append(buffer, text.chars, text.length);
        else if (text.kind == PIECE_TYPE)
            c_add(printer, buffer, "%t", text.item);
        else
            c_add(printer, buffer, "%p", c_as_operand(printer, c_value(printer, text.item)));
    }
    return c_take(printer, start);
}

static bool is_assembly(IrOp op)
{
    return op == IR_SPIRV || op == IR_SPIRV_VALUE;
}

static uint32_t needs_of(const Printer *printer, uint32_t index)
{
    IrOp op = printer->body.instructions[index].op;
    if (op != IR_CALL && !is_assembly(op))
        return 0;
    Id first = ir_operands(&printer->body, index).items[0];
    return op == IR_CALL ? map_get(&printer->needs, first) : c_assembly_needs(printer, first);
}

bool c_uses_lanes(const Printer *printer, uint32_t index)
{
    return needs_of(printer, index) & C_NEEDS_LANES;
}

void c_find_needs(Printer *printer, Id function)
{
    Pool *pool = printer->pool;
    printer->body = ir_body(pool, ir_function(pool, function)->body);
    uint32_t needs = 0;
    for (uint32_t i = 0; i < printer->body.count; i++) {
        needs |= needs_of(printer, i);
        IR_FOR_EACH (operand, ir_operands(&printer->body, i)) {
            if (!ir_is_local(operand) && ir_kind(pool, operand) == NODE_VARIABLE &&
                c_is_in_context(printer, operand))
                needs |= C_NEEDS_CONTEXT;
        }
    }
    map_put(printer->arena, &printer->needs, function, needs);
}

// The list, followed by what the function needs.
static const char *with_needs(Printer *printer, Id function, const char *list, bool has_types)
{
    uint32_t needs = map_get(&printer->needs, function);
    if (needs & C_NEEDS_CONTEXT)
        list = c_text(printer, "%s%s%scontext", list, list[0] ? ", " : "",
                      has_types ? "Context* " : "");
    if (needs & C_NEEDS_LANES)
        list =
            c_text(printer, "%s%s%slanes", list, list[0] ? ", " : "", has_types ? "unsigned " : "");
    return list;
}

static CValues values_of(Printer *printer, Ids operands)
{
    CValue *values = arena_take(&printer->pool->scratch, operands.count * sizeof(CValue));
    for (uint32_t i = 0; i < operands.count; i++)
        values[i] = c_value(printer, operands.items[i]);
    return (CValues){values, operands.count};
}

static CValue call(Printer *printer, Id type, Ids operands)
{
    Id function = operands.items[0];
    const char *list = c_list(printer, values_of(printer, ids_from(operands, 1)));
    return c_postfix(printer, type, "%s(%s)", c_find_name(printer, function),
                     with_needs(printer, function, list, false));
}

// It is declared under a name of the printer's, so that no header's declaration can disagree.
static CValue call_imported(Printer *printer, Id type, Ids operands)
{
    Pool *pool = printer->pool;
    Id symbol = ir_operand(pool, operands.items[0], 1);
    CValues arguments = values_of(printer, ids_from(operands, 1));
    const char *types = arguments.count ? "" : "void";
    for (uint32_t i = 0; i < arguments.count; i++)
        types = c_text(printer, i ? "%s, %t" : "%s%t", types, arguments.items[i].type);
    uint64_t key = hash_combine(hash_of_string(types), map_pair(symbol, type));
    const char *name = c_find_name(printer, key);
    if (!name && printer->is_cuda) {
        name = c_exported_name(printer, symbol, false, printer->location);
        c_add(printer, &printer->globals, "extern \"C\" __device__ %t %s(%s);\n", type, name,
              types);
    } else if (!name) {
        name = c_user_name(printer, 0, symbol);
        c_add(printer, &printer->globals, "extern %t %s(%s) __asm__(%s);\n", type, name, types,
              c_string_literal(printer, ir_chars(pool, symbol), ir_length(pool, symbol)));
    }
    return c_call(printer, c_remember_name(printer, key, name), type, arguments);
}

// The text may use an operand twice, or not at all.
static CValue intrinsic(Printer *printer, Id type, Ids operands)
{
    IR_FOR_EACH (operand, operands) {
        if (ir_is_local(operand))
            printer->values[ir_index(operand)] = c_stable(printer, c_value(printer, operand));
    }
    return c_expression(printer, type, "%s", c_target_text(printer, operands));
}

static void add_prelude(Printer *printer, Id text)
{
    if (!map_get(&printer->seen, text))
        c_add(printer, &printer->preludes, "%s\n",
              ir_chars(printer->pool, ir_operand(printer->pool, text, 1)));
    map_put(printer->arena, &printer->seen, text, 1);
}

static CValue expression_of(Printer *printer, IrOp op, Id type, Ids operands)
{
    if (op == IR_CALL)
        return call(printer, type, operands);
    if (op == IR_CALL_IMPORTED)
        return call_imported(printer, type, operands);
    if (op == IR_TARGET_TEXT)
        return intrinsic(printer, type, operands);
    if (is_assembly(op))
        return c_assembly(printer, type, operands);
    CValues values = values_of(printer, operands);
    if (op == IR_CONVERT)
        return c_convert(printer, type, values.items[0]);
    if (op == IR_BIT_CAST)
        return c_bit_cast(printer, type, values.items[0]);
    if (op == IR_NON_UNIFORM)
        return values.items[0];
    if ((op >= IR_VARIABLE && op <= IR_OFFSET) || op == IR_BUFFER_VIEW)
        return c_memory(printer, op, type, values);
    if (op >= IR_CONSTRUCT && op <= IR_SELECT)
        return c_aggregate(printer, op, type, values);
    if (op >= IR_ADD && op <= IR_ALL)
        return (ir_op_is(op, OP_COMPONENTWISE) ? c_arithmetic : c_algebra)(printer, op, type,
                                                                           values);
    c_unsupported(printer, op == IR_TEXEL ? "an atomic operation on a texel"
                                          : c_text(printer, "'%s'", ir_op_name(op)));
}

static bool can_nest(const CFlow *flow, uint32_t index, CValue value)
{
    const CFacts *facts = &flow->facts[index];
    IrOp user = flow->printer->body.instructions[facts->last_user].op;
    return facts->use_count == 1 && flow->facts[facts->last_user].epoch == facts->epoch &&
           user != IR_SWITCH && strlen(value.text) <= MAX_NESTED_LENGTH;
}

static void print_instruction(CFlow *flow, uint32_t index)
{
    Printer *printer = flow->printer;
    const Instruction *instruction = &printer->body.instructions[index];
    Ids operands = ir_operands(&printer->body, index);
    IrOp op = instruction->op;
    if (ir_op_is(op, OP_STRUCTURE | OP_EXIT)) {
        c_print_flow(flow, index);
        return;
    }
    if (op == IR_PRELUDE) {
        add_prelude(printer, operands.items[0]);
        return;
    }
    CValue value = expression_of(printer, op, instruction->type, operands);
    if (!value.text || value.is_stable || can_nest(flow, index, value))
        printer->values[index] = value;
    else if (flow->facts[index].use_count)
        printer->values[index] = c_copy(printer, value);
    else if (ir_op_is(op, OP_EFFECT))
        c_line(printer, "%v;", value);
}

static void print_line_number(Printer *printer)
{
    Pool *pool = printer->pool;
    Location location = printer->location;
    Text *text = &printer->code.text;
    // One that no statement followed is taken back.
    if (printer->line_end == text->count)
        text->count = printer->line_start;
    printer->line_start = text->count;
    if (location.file && location.line)
        c_add(printer, text, "#line %u %s\n", (uint32_t)location.line,
              c_string_literal(printer, ir_chars(pool, location.file),
                               ir_length(pool, location.file)));
    printer->line_end = text->count;
}

void c_begin_function(Printer *printer, Id function)
{
    Pool *pool = printer->pool;
    printer->function = function;
    printer->body = ir_body(pool, ir_function(pool, function)->body);
    printer->location = printer->body.locations[0];
    printer->values = ARENA_ARRAY(&pool->scratch, CValue, printer->body.count);
    printer->code.variable_count = 0;
}

void c_finish_function(Printer *printer)
{
    CFlow flow;
    c_start_flow(&flow, printer);

    for (uint32_t i = 0; i < printer->body.count; i++) {
        IrOp op = printer->body.instructions[i].op;
        if (op == IR_NOP || op == IR_PARAMETER || op == IR_RESULT || op == IR_DEBUG_VALUE ||
            op == IR_STATIC_ASSERT)
            continue;
        printer->location = printer->body.locations[i];
        if (printer->options->writes_lines && !ir_op_is(op, OP_STRUCTURE))
            print_line_number(printer);
        print_instruction(&flow, i);
    }
    c_line(printer, "}\n");
}

void c_print_function(Printer *printer, Id function)
{
    Pool *pool = printer->pool;
    c_begin_function(printer, function);
    Text list = {.arena = printer->arena};
    for (uint32_t i = 0; printer->body.instructions[i].op == IR_PARAMETER; i++) {
        Id type = printer->body.instructions[i].type;
        printer->values[i] = c_new_variable(printer, type);
        c_add(printer, &list, i ? ", %t %v" : "%t %v", type,
              c_as_operand(printer, printer->values[i]));
    }
    const char *parameters = with_needs(printer, function, text_string(&list), true);
    const char *name = c_user_name(printer, 0, ir_function(pool, function)->name);
    c_line(printer, "static %s%t %s(%s) {", printer->is_cuda ? "__device__ " : "",
           ir_function(pool, function)->result, c_remember_name(printer, function, name),
           parameters[0] || printer->is_cpp ? parameters : "void");
    c_finish_function(printer);
}
