// Prints the functions that the host calls, with the signatures that slangc gives them.
#include "emit/c/printer.h"

static bool has_attribute(const Printer *printer, Word name)
{
    const Pool *pool = printer->pool;
    return ir_find_attribute(pool, ir_function(pool, printer->function)->attributes, name);
}

static bool is_kernel(const Printer *printer)
{
    return printer->entry_point->stage || has_attribute(printer, WORD_CudaKernel) ||
           has_attribute(printer, WORD_CUDAKernel);
}

static bool is_passed_as_pointer(const Printer *printer, const IrParameter *parameter)
{
    NodeKind kind = ir_kind(printer->pool, parameter->field.type);
    if (printer->entry_point->stage)
        return false;
    return parameter->field.modifiers & MODIFIERS_BY_ADDRESS ||
           ((kind == TYPE_RECORD || kind == TYPE_ARRAY) && !is_kernel(printer) &&
            has_attribute(printer, WORD___extern_cpp));
}

static const char *parameter_name(Printer *printer, const IrParameter *parameter)
{
    const char *name = c_find_name(printer, parameter->variable);
    return name ? name
                : c_remember_name(printer, parameter->variable,
                                  c_user_name(printer, 0, parameter->field.name));
}

// A kernel's matrices lie as reflection says, and those of any other function row after row.
static bool is_transposed(Printer *printer, const IrParameter *parameter)
{
    return is_kernel(printer) && c_is_field_transposed(printer, &parameter->field);
}

CValue c_parameter_place(Printer *printer, const IrParameter *parameter)
{
    Id type = parameter->field.type;
    if (!c_has_data(printer, type))
        return c_place_of(printer, c_declare(printer, type));
    CValue name = c_name_value(type, parameter_name(printer, parameter));
    CValue place = is_passed_as_pointer(printer, parameter) ? c_dereference(printer, type, name)
                                                            : c_place_of(printer, name);
    place.is_transposed = is_transposed(printer, parameter);
    place.format = c_field_format(printer, &parameter->field);
    return place;
}

static const char *parameter_list(Printer *printer)
{
    Text list = {.arena = printer->arena};
    VEC_FOR_EACH (parameter, &printer->program->parameters) {
        if (parameter->entry_point != printer->entry_point->scope || !parameter->variable ||
            !c_has_data(printer, parameter->field.type))
            continue;
        c_add(printer, &list, "%s%t%s %s", list.count ? ", " : "",
              c_stored_type(printer, parameter->field.type, is_transposed(printer, parameter)),
              is_passed_as_pointer(printer, parameter) ? "*" : "",
              parameter_name(printer, parameter));
    }
    return list.count || printer->is_cpp ? text_string(&list) : "void";
}

static const char *export_prefix(const Printer *printer)
{
    return printer->is_cpp ? "extern \"C\" " : "";
}

// 0 where a specialization constant gives it.
static uint32_t group_size(const Printer *printer, uint32_t axis)
{
    const Pool *pool = printer->pool;
    Id size =
        ir_find_attribute(pool, ir_function(pool, printer->function)->attributes, WORD_numthreads);
    return (uint32_t)ir_attribute_integer(pool, size, axis,
                                          !size || axis >= ir_arguments(pool, size).count);
}

static void print_for_cuda(Printer *printer, const char *name)
{
    uint32_t needs = map_get(&printer->needs, printer->function);
    if (printer->entry_point->stage)
        c_line(printer, "// [numthreads(%u, %u, %u)]", group_size(printer, 0),
               group_size(printer, 1), group_size(printer, 2));
    c_line(printer, "%s %t %s(%s) {", is_kernel(printer) ? "extern \"C\" __global__" : "__device__",
           ir_function(printer->pool, printer->function)->result, name, parameter_list(printer));
    if (needs & C_NEEDS_CONTEXT)
        c_start_context(printer);
    if (needs & C_NEEDS_LANES)
        c_line(printer, "unsigned lanes = %s;",
               is_kernel(printer) ? "__ballot_sync(0xFFFFFFFFu, true)" : "__activemask()");
    c_finish_function(printer);
}

// It is no part of a dispatch, so it has neither global parameters nor a place in a group.
static void print_cpu_export(Printer *printer, const char *name)
{
    Pool *pool = printer->pool;
    WordVec variables = {0};
    ir_collect_reached(pool, printer->function, &(Map){0}, &(WordVec){0}, &variables);
    VEC_FOR_EACH (variable, &variables) {
        if (ir_variable(pool, *variable)->storage != STORAGE_PRIVATE &&
            c_is_in_context(printer, *variable))
            c_unsupported(printer, "a shader parameter or a system value in an exported function");
    }
    c_line(printer, "%s%t %s(%s) {", export_prefix(printer),
           ir_function(pool, printer->function)->result, name, parameter_list(printer));
    if (map_get(&printer->needs, printer->function) & C_NEEDS_CONTEXT)
        c_start_context(printer);
    c_finish_function(printer);
}

static const char *print_cpu_thread(Printer *printer)
{
    Pool *pool = printer->pool;
    Id record = c_parameter_record(printer, printer->entry_point->scope);
    Id globals = c_parameter_record(printer, 0);
    const char *name = c_user_name(printer, 0, ir_function(pool, printer->function)->name);
    c_line(printer, "static void %s(const Thread* thread) {", name);
    if (record)
        c_line(printer, "%t* params = (%t*)thread->params;", record, record);
    if (map_get(&printer->needs, printer->function) & C_NEEDS_CONTEXT) {
        c_start_context(printer);
        c_line(printer, "context->thread = *thread;");
        if (globals)
            c_line(printer, "context->globals = (%t*)thread->globals;", globals);
    }
    c_finish_function(printer);
    return name;
}

static void print_cpu_dispatch(Printer *printer, const char *name, const char *body)
{
    const char *size = c_text(printer, "{%u, %u, %u}", group_size(printer, 0),
                              group_size(printer, 1), group_size(printer, 2));
    bool waits = map_get(&printer->needs, printer->function) & C_NEEDS_FIBERS &&
                 group_size(printer, 0) * group_size(printer, 1) * group_size(printer, 2) > 1;
    const char *prefix = export_prefix(printer);
    const char *rest = "void* params, void* globals";
    if (!group_size(printer, 0) || !group_size(printer, 1) || !group_size(printer, 2))
        c_unsupported(printer, "a group size that is a specialization constant");
    const char *run = c_group_runner(printer, waits);
    Id vector = ir_vector_type(printer->pool, c_basic_type(printer, TYPE_UINT32), 3);
    // A barrier needs the whole group.
    if (!waits) {
        c_line(printer, "%svoid %s_Thread(const ComputeThreadVaryingInput* input, %s) {", prefix,
               name, rest);
        c_line(printer, "%t id = input->groupID, count = {id.x + 1, id.y + 1, id.z + 1};", vector);
        c_line(printer, "Thread thread = {input->groupThreadID, id, %s, count, params, globals};",
               size);
        c_line(printer, "%s(&thread);", body);
        c_line(printer, "}\n");
    }
    c_line(printer, "%svoid %s_Group(const ComputeVaryingInput* input, %s) {", prefix, name, rest);
    c_line(
        printer,
        "Thread thread = {{0, 0, 0}, input->startGroupID, %s, input->endGroupID, params, globals};",
        size);
    c_line(printer, "%s(%s, thread);", run, body);
    c_line(printer, "}\n");
    c_line(printer, "%svoid %s(const ComputeVaryingInput* input, %s) {", prefix, name, rest);
    c_line(printer, "ComputeVaryingInput group = *input;");
    for (const char *axis = "z\0y\0x\0"; *axis; axis += 2)
        c_line(printer,
               "for (group.startGroupID.%s = input->startGroupID.%s; group.startGroupID.%s < "
               "input->endGroupID.%s; group.startGroupID.%s++)",
               axis, axis, axis, axis, axis);
    c_line(printer, "    %s_Group(&group, params, globals);", name);
    c_line(printer, "}\n");
}

void c_print_entry_point(Printer *printer, const IrEntryPoint *entry_point, const char *name)
{
    printer->entry_point = entry_point;
    c_begin_function(printer, printer->entry_point->function);
    if (printer->is_cuda)
        print_for_cuda(printer, name);
    else if (!printer->entry_point->stage)
        print_cpu_export(printer, name);
    else
        print_cpu_dispatch(printer, name, print_cpu_thread(printer));
}
