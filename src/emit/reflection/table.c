// Makes the flat table. It is three counts, the entry points, their bindings, the members of those,
// and then all the names in the same order. An entry point's two blocks follow its bindings.
#include "emit/reflection/table.h"

#include "emit/reflection/members.h"
#include "emit/reflection/reflector.h"

#include <stdlib.h>
#include <string.h>

// VkDescriptorType
enum {
    SAMPLER,
    COMBINED_IMAGE_SAMPLER,
    SAMPLED_IMAGE,
    STORAGE_IMAGE,
    UNIFORM_TEXEL_BUFFER,
    STORAGE_TEXEL_BUFFER,
    UNIFORM_BUFFER,
    STORAGE_BUFFER,
    INPUT_ATTACHMENT = 10,
    ACCELERATION_STRUCTURE = 1000150000,
    MUTABLE = 1000351000,
};

// VkShaderStageFlagBits
static const uint32_t stage_bits[STAGE_COUNT] = {
    [STAGE_VERTEX] = 0x1,          [STAGE_HULL] = 0x2,          [STAGE_DOMAIN] = 0x4,
    [STAGE_GEOMETRY] = 0x8,        [STAGE_FRAGMENT] = 0x10,     [STAGE_COMPUTE] = 0x20,
    [STAGE_AMPLIFICATION] = 0x40,  [STAGE_MESH] = 0x80,         [STAGE_RAY_GENERATION] = 0x100,
    [STAGE_ANY_HIT] = 0x200,       [STAGE_CLOSEST_HIT] = 0x400, [STAGE_MISS] = 0x800,
    [STAGE_INTERSECTION] = 0x1000, [STAGE_CALLABLE] = 0x2000};

// The `set` of a row that is no descriptor. These sort last.
enum { PUSH_CONSTANTS = INT32_MAX - 1, SHADER_RECORD };

typedef struct Header {
    size_t entry_point_count, binding_count, member_count;
} Header;

typedef struct Row {
    ShcBinding binding;
    Id variable;
} Row;

typedef struct Table {
    Pool *pool;
    IrProgram *program;
    VEC(ShcEntryPoint) entry_points;
    VEC(ShcBinding) bindings;
    VEC(ShcMember) members;
    Text names;
} Table;

static uint32_t image_descriptor_type(IrTexture texture)
{
    bool is_storage = texture.access != ACCESS_READ;
    if (texture.shape == SHAPE_SUBPASS)
        return INPUT_ATTACHMENT;
    if (texture.shape == SHAPE_BUFFER)
        return is_storage ? STORAGE_TEXEL_BUFFER : UNIFORM_TEXEL_BUFFER;
    if (is_storage)
        return STORAGE_IMAGE;
    return texture.is_combined ? COMBINED_IMAGE_SAMPLER : SAMPLED_IMAGE;
}

static uint32_t descriptor_type(const Pool *pool, Id type)
{
    switch (ir_kind(pool, type)) {
    case TYPE_TEXTURE:
        return image_descriptor_type(ir_texture(pool, type));
    case TYPE_SAMPLER:
        return SAMPLER;
    case TYPE_HANDLE:
        return ir_integer_argument(pool, type, 0) == HANDLE_ACCELERATION_STRUCTURE
                   ? ACCELERATION_STRUCTURE
                   : MUTABLE;
    default:
        return ir_is_storage_buffer(pool, type) ? STORAGE_BUFFER : UNIFORM_BUFFER;
    }
}

static Row row_of(const Pool *pool, Id id, uint32_t stage_flags)
{
    const IrVariable *variable = ir_variable(pool, id);
    Id type = ir_pointee(pool, variable->type);
    int64_t count = ir_kind(pool, type) == TYPE_ARRAY ? ir_element_count(pool, type) : 1;
    Row row = {{.set = (uint32_t)variable->set,
                .binding = (uint32_t)variable->binding,
                .descriptor_type = descriptor_type(pool, ir_innermost_element(pool, type)),
                .descriptor_count = count < 0 ? 0 : (uint32_t)count,
                .stage_flags = stage_flags},
               id};
    if (variable->storage != STORAGE_DESCRIPTOR)
        row.binding = (ShcBinding){
            .set = variable->storage == STORAGE_PUSH_CONSTANT ? PUSH_CONSTANTS : SHADER_RECORD,
            .stage_flags = stage_flags};
    return row;
}

// Of the rows at one place, the first is the first declared one that the code uses.
static int compare_rows(const void *first, const void *second)
{
    const Row *one = first;
    const Row *other = second;
    uint64_t place = map_pair(one->binding.set, one->binding.binding);
    uint64_t other_place = map_pair(other->binding.set, other->binding.binding);
    if (place != other_place)
        return place < other_place ? -1 : 1;
    if (one->binding.stage_flags != other->binding.stage_flags)
        return one->binding.stage_flags ? -1 : 1;
    return one->variable < other->variable ? -1 : 1;
}

static void add_name(Table *table, const char *name)
{
    text_append(&table->names, name, strlen(name) + 1);
}

static void add_row(Table *table, MemberUses *uses, Row row)
{
    Pool *pool = table->pool;
    const Members *members = reflect_members(uses, row.variable);
    add_name(table, ir_chars(pool, ir_variable(pool, row.variable)->name));
    for (uint32_t i = 0; i < members->leaves.count; i++) {
        ShcMember member = members->leaves.items[i];
        add_name(table, member.name);
        member.name = NULL;
        VEC_PUSH(&pool->arena, &table->members, member);
    }
    row.binding.size = members->size;
    row.binding.member_count = members->leaves.count;
    VEC_PUSH(&pool->arena, &table->bindings, row.binding);
}

// Several variables at one place are views of a buffer, bindless arrays or blocks of which an
// entry point uses one.
static uint32_t add_rows(Table *table, MemberUses *uses, Row *rows, uint32_t count)
{
    uint32_t first = table->bindings.count;
    if (count)
        qsort(rows, count, sizeof *rows, compare_rows);
    for (const Row *row = rows; row < rows + count; row++) {
        ShcBinding *last = table->bindings.count > first ? &VEC_LAST(&table->bindings) : NULL;
        if (!last || last->set != row->binding.set || last->binding != row->binding.binding)
            add_row(table, uses, *row);
        else if (row->binding.stage_flags && last->descriptor_type != row->binding.descriptor_type)
            last->descriptor_type = MUTABLE;
    }
    return table->bindings.count - first;
}

static void add_entry_point(Table *table, uint32_t index)
{
    Pool *pool = table->pool;
    const IrProgram *program = table->program;
    const IrEntryPoint *entry_point = &program->entry_points.items[index];
    ShcEntryPoint made = {.stage = stage_bits[entry_point->stage]};
    Map reached = {0};
    WordVec functions = {0};
    WordVec variables = {0};
    ir_collect_reached(pool, entry_point->function, &reached, &functions, &variables);
    MemberUses uses = {table->program};
    VEC_FOR_EACH (function, &functions)
        reflect_find_member_uses(&uses, *function);
    VEC(Row) rows = {0};
    VEC_FOR_EACH (variable, &variables) {
        IrStorage storage = ir_variable(pool, *variable)->storage;
        if (storage >= STORAGE_DESCRIPTOR && storage <= STORAGE_SHADER_RECORD &&
            !ir_is_heap(ir_variable(pool, *variable)))
            VEC_PUSH(&pool->arena, &rows, row_of(pool, *variable, made.stage));
    }
    VEC_FOR_EACH (parameter, &program->parameters) {
        if (parameter->entry_point && parameter->entry_point != index + 1)
            continue;
        if (parameter->buffer && !parameter->position)
            VEC_PUSH(&pool->arena, &rows, row_of(pool, parameter->buffer, 0));
        for (uint32_t i = parameter->first_descriptor; i < parameter->descriptor_end; i++)
            VEC_PUSH(&pool->arena, &rows, row_of(pool, program->descriptors.items[i], 0));
    }
    for (uint32_t i = 0; i < COUNT_OF(made.group_size) && ir_stage_has_groups(entry_point->stage);
         i++)
        made.group_size[i] = reflect_group_size(pool, entry_point, i);
    add_name(table, ir_chars(pool, entry_point->name));
    made.binding_count = add_rows(table, &uses, rows.items, rows.count);
    VEC_PUSH(&pool->arena, &table->entry_points, made);
}

Bytes emit_binding_table(IrProgram *program, Arena *arena)
{
    Table table = {program->pool, program, .names.arena = &program->pool->arena};
    for (uint32_t i = 0; i < program->entry_points.count; i++)
        add_entry_point(&table, i);
    Header header = {table.entry_points.count, table.bindings.count, table.members.count};
    Text text = {.arena = arena};
    text_append(&text, &header, sizeof header);
    text_append(&text, table.entry_points.items, header.entry_point_count * sizeof(ShcEntryPoint));
    text_append(&text, table.bindings.items, header.binding_count * sizeof(ShcBinding));
    text_append(&text, table.members.items, header.member_count * sizeof(ShcMember));
    text_append(&text, table.names.items, table.names.count);
    return text_bytes(&text);
}

static const char *take_name(const char **names)
{
    const char *name = *names;
    *names += strlen(name) + 1;
    return name;
}

const ShcEntryPoint *binding_table_open(Bytes table, size_t *count)
{
    Header *header = (Header *)table.data;
    ShcEntryPoint *entry_points = (ShcEntryPoint *)(header + 1);
    ShcBinding *binding = (ShcBinding *)(entry_points + header->entry_point_count);
    ShcMember *member = (ShcMember *)(binding + header->binding_count);
    const char *names = (const char *)(member + header->member_count);
    *count = header->entry_point_count;
    for (ShcEntryPoint *entry_point = entry_points; entry_point < entry_points + *count;
         entry_point++) {
        entry_point->name = take_name(&names);
        entry_point->bindings = binding;
        for (const ShcBinding *end = binding + entry_point->binding_count; binding < end;
             binding++) {
            binding->name = take_name(&names);
            binding->members = member;
            for (size_t i = 0; i < binding->member_count; i++)
                member++->name = take_name(&names);
            if (binding->set < PUSH_CONSTANTS)
                continue;
            *(binding->set == PUSH_CONSTANTS ? &entry_point->push_constants
                                             : &entry_point->shader_record) = binding;
            binding->set = 0;
            entry_point->binding_count--;
        }
    }
    return entry_points;
}
