// Finds the places of global variables.
//
// Each thread has its own static variables, so those are fields of a `Context` that is passed to
// the functions which use them. On the CPU it also says which thread this is, and where the global
// parameters are.
#include "emit/c/printer.h"

#include <spirv/unified1/spirv.h>

static bool has_attribute(const Printer *printer, const IrVariable *variable, Word name)
{
    return ir_find_attribute(printer->pool, variable->attributes, name);
}

static bool is_constant(const IrVariable *variable)
{
    return variable->storage == STORAGE_PRIVATE && variable->modifiers & MODIFIER_CONST &&
           variable->initial;
}

// Null for a variable that is not one.
static const IrParameter *parameter_of(const Printer *printer, Id id)
{
    const IrProgram *program = printer->program;
    uint32_t index = (uint32_t)ir_variable(printer->pool, id)->binding;
    return index < program->parameters.count && program->parameters.items[index].variable == id
               ? &program->parameters.items[index]
               : NULL;
}

bool c_is_in_context(const Printer *printer, Id id)
{
    const IrVariable *variable = ir_variable(printer->pool, id);
    if (variable->storage == STORAGE_PRIVATE)
        return !is_constant(variable) && !has_attribute(printer, variable, WORD___global);
    const IrParameter *parameter = parameter_of(printer, id);
    return !printer->is_cuda &&
           (variable->storage == STORAGE_INPUT || (parameter && !parameter->entry_point));
}

static Id record_around(const Pool *pool, const IrParameter *parameter)
{
    return ir_pointee(pool, ir_pointee(pool, ir_variable(pool, parameter->buffer)->type));
}

Id c_parameter_record(const Printer *printer, uint32_t scope)
{
    VEC_FOR_EACH (parameter, &printer->program->parameters) {
        if (parameter->entry_point == scope && parameter->buffer)
            return record_around(printer->pool, parameter);
    }
    return 0;
}

static CValue parameter_place(Printer *printer, const IrParameter *parameter, Id type)
{
    Pool *pool = printer->pool;
    Id record = record_around(pool, parameter);
    CValue place;
    if (parameter->entry_point && (printer->is_cuda || !printer->entry_point->stage)) {
        place = c_parameter_place(printer, parameter);
    } else {
        const char *pointer = parameter->entry_point ? "params" : "context->globals";
        CValue block = printer->is_cuda
                           ? c_place_of(printer, c_name_value(record, "SLANG_globalParams"))
                           : c_dereference(printer, record, c_name_value(0, pointer));
        place = c_member(printer, block, c_integer(printer, TYPE_INT32, parameter->position));
    }
    // A push constant is passed as a constant buffer.
    if (ir_kind(pool, parameter->field.type) != ir_kind(pool, ir_pointee(pool, type)))
        place = c_stable(
            printer, c_memory(printer, IR_BUFFER_CONTENTS, type, CVALUES(c_load(printer, place))));
    return place;
}

static const char *declare_global(Printer *printer, const IrVariable *variable)
{
    Pool *pool = printer->pool;
    Id type = ir_pointee(pool, variable->type);
    bool is_exported = has_attribute(printer, variable, WORD___global) &&
                       has_attribute(printer, variable, WORD___extern_cpp);
    const char *name = is_exported
                           ? c_exported_name(printer, variable->name, true, printer->location)
                           : c_user_name(printer, 0, variable->name);
    if (variable->storage == STORAGE_GROUP_SHARED) {
        const char *local = printer->is_cpp ? "thread_local" : "_Thread_local";
        c_add(printer, &printer->globals, "static %s %t %s;\n",
              printer->is_cuda ? "__shared__" : local, type, name);
    } else if (has_attribute(printer, variable, WORD___global)) {
        const char *value = c_initializer(
            printer, variable->initial ? variable->initial : ir_zero(pool, type), false);
        c_add(printer, &printer->globals, "%s%s%t %s = %s;\n", is_exported ? "" : "static ",
              printer->is_cuda ? "__device__ " : "", type, name, value);
    } else {
        c_add(printer, &printer->context_fields, "    %t %s;\n", type, name);
        name = c_text(printer, "context->%s", name);
    }
    return name;
}

CValue c_variable(Printer *printer, Id id)
{
    Pool *pool = printer->pool;
    const IrVariable *variable = ir_variable(pool, id);
    const IrParameter *parameter = parameter_of(printer, id);
    if (parameter)
        return parameter_place(printer, parameter, variable->type);
    if (variable->storage == STORAGE_INPUT)
        return c_name_value(variable->type, c_find_name(printer, map_pair(printer->function, id)));
    if (is_constant(variable)) {
        CValue value = c_constant(printer, variable->initial);
        bool is_table = ir_kind(pool, variable->initial) == NODE_COMPOSITE &&
                        ir_kind(pool, value.type) == TYPE_ARRAY;
        return c_place_of(printer, is_table ? value : c_copy(printer, value));
    }
    if (variable->storage != STORAGE_PRIVATE && variable->storage != STORAGE_GROUP_SHARED)
        c_unsupported(printer,
                      has_attribute(printer, variable, WORD___heap)
                          ? "a descriptor heap"
                          : c_text(printer, "the variable '%s'", ir_chars(pool, variable->name)));
    const char *name = c_find_name(printer, id);
    return c_name_value(variable->type,
                        name ? name
                             : c_remember_name(printer, id, declare_global(printer, variable)));
}

typedef enum Coordinate { THREAD_ID, GROUP_ID, GROUP_SIZE, GROUP_COUNT } Coordinate;

static CValue coordinate(Printer *printer, Coordinate which)
{
    static const char names[][2][28] = {{"context->thread.id", "threadIdx"},
                                        {"context->thread.group_id", "blockIdx"},
                                        {"context->thread.group_size", "blockDim"},
                                        {"context->thread.group_count", "gridDim"}};
    return c_name_value(ir_vector_type(printer->pool, c_basic_type(printer, TYPE_UINT32), 3),
                        names[which][printer->is_cuda]);
}

static CValue thread_index(Printer *printer)
{
    CValue id = coordinate(printer, THREAD_ID);
    CValue size = coordinate(printer, GROUP_SIZE);
    return c_expression(printer, c_basic_type(printer, TYPE_UINT32),
                        "(%v.z * %v.y + %v.y) * %v.x + %v.x", id, size, id, size, id);
}

// On the CPU, each thread is a wave of its own.
static CValue wave_built_in(Printer *printer, int32_t built_in)
{
    Id word = c_basic_type(printer, TYPE_UINT32);
    uint32_t width = printer->is_cuda ? 32 : 1;
    CValue size = coordinate(printer, GROUP_SIZE);
    switch (built_in) {
    case SpvBuiltInSubgroupSize:
        return c_integer(printer, TYPE_UINT32, width);
    case SpvBuiltInSubgroupLocalInvocationId:
        return c_lane_index(printer);
    case SpvBuiltInSubgroupId:
        return c_expression(printer, word, "%p / %u", thread_index(printer), width);
    case SpvBuiltInNumSubgroups:
        return c_expression(printer, word, "(%v.x * %v.y * %v.z + %u) / %u", size, size, size,
                            width - 1, width);
    default:
        break;
    }
    // Equal, then greater or equal, greater, less or equal, and less.
    static const char masks[][16] = {"1u << %v", "~0u << %v", "~1u << %v", "~(~1u << %v)",
                                     "~(~0u << %v)"};
    if (built_in < SpvBuiltInSubgroupEqMask || built_in > SpvBuiltInSubgroupLtMask)
        c_unsupported(printer, "this system value");
    CValue mask = c_expression(printer, word, masks[built_in - SpvBuiltInSubgroupEqMask],
                               c_lane_index(printer));
    return c_resize(printer, ir_vector_type(printer->pool, word, 4),
                    printer->is_cuda ? mask : c_expression(printer, word, "%p & 1u", mask));
}

static CValue built_in_value(Printer *printer, int32_t built_in)
{
    CValue id = coordinate(printer, THREAD_ID);
    CValue parts[3];
    switch (built_in) {
    case SpvBuiltInLocalInvocationId:
        return id;
    case SpvBuiltInWorkgroupId:
        return coordinate(printer, GROUP_ID);
    case SpvBuiltInWorkgroupSize:
        return coordinate(printer, GROUP_SIZE);
    case SpvBuiltInNumWorkgroups:
        return coordinate(printer, GROUP_COUNT);
    case SpvBuiltInLocalInvocationIndex:
        return thread_index(printer);
    case SpvBuiltInGlobalInvocationId:
        for (uint32_t i = 0; i < 3; i++)
            parts[i] = c_expression(printer, c_basic_type(printer, TYPE_UINT32), "%v * %v + %v",
                                    c_element(printer, coordinate(printer, GROUP_ID), i),
                                    c_element(printer, coordinate(printer, GROUP_SIZE), i),
                                    c_element(printer, id, i));
        return c_construct(printer, id.type, (CValues){parts, 3});
    default:
        return wave_built_in(printer, built_in);
    }
}

void c_declare_built_in(Printer *printer, Id id)
{
    const IrVariable *variable = ir_variable(printer->pool, id);
    uint64_t key = map_pair(printer->function, id);
    if (c_find_name(printer, key))
        return;
    CValue value = c_resize(printer, ir_pointee(printer->pool, variable->type),
                            built_in_value(printer, variable->built_in));
    c_remember_name(printer, key, c_copy(printer, value).text);
}

void c_start_context(Printer *printer)
{
    Pool *pool = printer->pool;
    WordVec variables = {0};
    ir_collect_reached(pool, printer->function, &(Map){0}, &(WordVec){0}, &variables);
    printer->has_context = true;
    c_line(printer, "Context own_context, *context = &own_context;");
    VEC_FOR_EACH (id, &variables) {
        const IrVariable *variable = ir_variable(pool, *id);
        if (variable->storage != STORAGE_PRIVATE || !c_is_in_context(printer, *id))
            continue;
        Id initial =
            variable->initial ? variable->initial : ir_zero(pool, ir_pointee(pool, variable->type));
        c_store(printer, c_variable(printer, *id), c_constant(printer, initial));
    }
}
