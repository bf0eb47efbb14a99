// Lays out the parameters of a program for CUDA or the CPU.
#include "finallink/host/host.h"
#include "finallink/link.h"

static void bind_scope(Link *link, uint32_t first, uint32_t end)
{
    Pool *pool = link->pool;
    IrParameter *parameters = link->program->parameters.items;
    Id name =
        ir_c_string(pool, parameters[first].entry_point ? "EntryPointParams" : "GlobalParams");
    Id record = ir_new_record(pool, 0, name);
    Id type = ir_magic_type(pool, TYPE_CONSTANT_BUFFER, IDS(record, ir_int(pool, RULE_DEFAULT)));
    Id buffer = ir_new_variable(pool, STORAGE_DESCRIPTOR, type, name);
    WordVec fields = {0};
    for (uint32_t i = first; i < end; i++) {
        IrParameter *parameter = &parameters[i];
        if (!parameter->variable)
            continue;
        IrVariable *variable = ir_variable(pool, parameter->variable);
        if (variable->storage != STORAGE_OUTPUT)
            variable->storage = STORAGE_DESCRIPTOR;
        variable->binding = (int32_t)i;
        parameter->usage = (IrUsage){0};
        parameter->counting = (IrCounting){0};
        parameter->buffer = buffer;
        parameter->position = fields.count;
        VEC_PUSH(&pool->arena, &fields, ir_make_field(pool, parameter->field));
    }
    ir_set_record_fields(pool, record, IDS_OF(fields));
}

void link_bind_host_parameters(Link *link)
{
    IrProgram *program = link->program;
    const IrParameter *parameters = program->parameters.items;
    for (uint32_t first = 0, end = 0; first < program->parameters.count; first = end) {
        while (end < program->parameters.count &&
               parameters[end].entry_point == parameters[first].entry_point)
            end++;
        bind_scope(link, first, end);
    }
    for (uint32_t i = 0; i < program->entry_points.count; i++)
        program->entry_points.items[i].scope = i + 1;
    // No set is used, but slangc counts the first as the globals'.
    program->bindless_set = program->parameters.count && !parameters[0].entry_point;
}
