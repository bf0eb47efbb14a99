// Lays out the inputs and outputs of stages as slangc does: the fields of a struct count their
// locations from its first, and each parameter that states none takes the first free range.
#include "finallink/interface/ranges.h"
#include "finallink/link.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Devices have a few dozen locations.
enum { MAX_LOCATIONS = 4096, MAX_PARTS = 1 << 16 };

// What a field passes on to the fields inside it.
typedef struct Inherited {
    const char *semantic;
    int32_t semantic_index;
    Id attributes;
    Location location;
} Inherited;

typedef struct Layer {
    Link *link;
    const VaryingRoot *root;
    uint32_t part_count;
} Layer;

static int64_t stated_location(const Pool *pool, Id attributes)
{
    return ir_attribute_integer(pool, ir_find_attribute(pool, attributes, WORD_vk_location), 0,
                                IR_UNSET);
}

static Inherited enter_field(Pool *pool, const IrField *field, Inherited inherited)
{
    IR_FOR_EACH (attribute, ir_items(pool, field->attributes))
        inherited.attributes = ir_list_append(pool, inherited.attributes, attribute);
    Id semantic =
        ir_attribute_string(pool, ir_find_attribute(pool, field->attributes, WORD___semantic), 0);
    const char *name = ir_chars(pool, semantic);
    if (!semantic || inherited.semantic)
        return inherited;
    size_t length = strlen(name);
    while (length && name[length - 1] >= '0' && name[length - 1] <= '9')
        length--;
    inherited.semantic = arena_string(&pool->arena, name, length);
    inherited.semantic_index = (int32_t)strtol(name + length, NULL, 10) & INT16_MAX;
    return inherited;
}

// Where a field of a struct is declared.
static Location location_of_field(Link *link, Id record, uint32_t index, Location otherwise)
{
    Pool *pool = link->pool;
    Id source = ir_record(pool, record)->source;
    if (ir_kind(pool, source) != TYPE_STRUCT || ir_decl_of(pool, source)->module == MODULE_BUILTIN)
        return otherwise;
    IR_FOR_EACH (member,
                 ir_items(pool, symbols_decl_of(link->symbols, source, PART_MEMBERS)->members)) {
        if (ir_decl(pool, member)->name == ir_record_field(pool, record, index)->name)
            return ir_decl(pool, member)->location;
    }
    return otherwise;
}

// A bool travels as an integer, and a matrix in the order in which it is stored.
static Id stored_type(Pool *pool, const IrVarying *leaf)
{
    Id type = leaf->field.type;
    if (leaf->is_transposed)
        return link_transposed_type(pool, type);
    if (ir_scalar_kind(pool, type) == TYPE_BOOL)
        return ir_with_scalar(pool, type, ir_basic_type(pool, TYPE_UINT32));
    return type;
}

static int64_t location_count(Pool *pool, Id type)
{
    NodeKind kind = ir_kind(pool, type);
    int64_t count = ir_element_count(pool, type);
    if (kind == TYPE_ARRAY || kind == TYPE_MATRIX)
        return count * location_count(pool, ir_element_type(pool, type, 0));
    return 1 +
           (kind == TYPE_VECTOR && count > 2 && ir_scalar_bits(ir_scalar_kind(pool, type)) == 64);
}

static void check_type(Layer *layer, const IrField *field)
{
    Pool *pool = layer->link->pool;
    Id type = field->type;
    NodeKind kind = ir_kind(pool, type);
    bool is_valid = ir_kind_is_scalar(kind) || kind == TYPE_VECTOR || kind == TYPE_POINTER;
    if (kind == TYPE_MATRIX)
        is_valid = ir_kind_is_float(ir_scalar_kind(pool, type)) &&
                   ir_integer_argument(pool, type, 1) > 1 && ir_integer_argument(pool, type, 2) > 1;
    else if (kind == TYPE_ARRAY)
        is_valid =
            ir_element_count(pool, type) >= 0 && ir_element_count(pool, type) < MAX_LOCATIONS;
    else if (kind == TYPE_RECORD)
        is_valid = !ir_is_builtin_record(pool, type, "DifferentialPair") &&
                   ir_kind(pool, ir_record(pool, type)->source) != TYPE_INTERFACE;
    if (!is_valid)
        ir_fatal(pool, layer->root->function_location, E_BAD_VARYING,
                 "'%s' cannot be an input or output of a stage, since it has the type '%s'",
                 ir_chars(pool, field->name), ir_describe(pool, type));
}

static bool is_leaf(const Pool *pool, Id type)
{
    uint32_t depth = 0;
    for (; ir_kind(pool, type) == TYPE_ARRAY; type = ir_operand(pool, type, 1)) {
        if (++depth == MAX_LEAF_DEPTH || ir_element_count(pool, type) <= 0 ||
            ir_element_count(pool, type) >= MAX_LOCATIONS)
            return false;
    }
    NodeKind scalar = ir_scalar_kind(pool, type);
    if (!depth)
        return scalar != TYPE_RECORD;
    return ir_kind(pool, type) != TYPE_MATRIX && scalar != TYPE_BOOL &&
           (ir_kind_is_scalar(scalar) || scalar == TYPE_POINTER);
}

static void lay_out(Layer *layer, IrVarying *varying, const IrField *field, Inherited *outer);

static void lay_out_parts(Layer *layer, IrVarying *varying, Inherited *inherited)
{
    Pool *pool = layer->link->pool;
    Id type = varying->field.type;
    uint32_t count = (uint32_t)ir_element_count(pool, type);
    Location location = inherited->location;
    bool has_stated = false;
    bool has_implied = false;
    // Reflection describes the element of an array that has none, too.
    uint32_t described = !count && ir_kind(pool, type) == TYPE_ARRAY ? 1 : count;
    varying->parts = ARENA_ARRAY(&pool->arena, IrVarying, described);
    for (uint32_t i = 0; i < described; i++) {
        IrField field = {.modifiers = varying->field.modifiers,
                         .name = varying->field.name,
                         .type = ir_element_type(pool, type, i)};
        if (ir_kind(pool, type) == TYPE_RECORD) {
            field = *ir_record_field(pool, type, i);
            inherited->location = location_of_field(layer->link, type, i, location);
        }
        IrVarying *part = &varying->parts[i];
        lay_out(layer, part, &field, inherited);
        if (!part->location_count || !count)
            continue;
        int64_t stated = stated_location(pool, field.attributes);
        has_stated |= stated != IR_UNSET;
        has_implied |= stated == IR_UNSET;
        if (has_stated && has_implied)
            ir_fatal(pool, inherited->location, E_MIXED_LOCATIONS,
                     "either all the fields of '%s' must state a location, or none",
                     ir_describe(pool, type));
        int64_t first = has_stated ? stated : varying->location_count;
        if (first < 0 || first + part->location_count > MAX_LOCATIONS)
            ir_fatal(pool, inherited->location, E_LIMIT, "locations must be from 0 to %d",
                     MAX_LOCATIONS - 1);
        part->location = (int32_t)first;
        if (part->location + part->location_count > varying->location_count)
            varying->location_count = part->location + part->location_count;
    }
}

static void lay_out(Layer *layer, IrVarying *varying, const IrField *field, Inherited *outer)
{
    Link *link = layer->link;
    Pool *pool = link->pool;
    if (++layer->part_count > MAX_PARTS)
        ir_fatal(pool, layer->root->location, E_LIMIT, "varying data has more than %d parts",
                 MAX_PARTS);
    check_type(layer, field);
    Inherited inherited = enter_field(pool, field, *outer);
    *varying = (IrVarying){*field, inherited.semantic, inherited.semantic_index};
    if (is_leaf(pool, field->type)) {
        varying->field.attributes = inherited.attributes;
        varying->is_transposed =
            ir_kind(pool, field->type) == TYPE_MATRIX &&
            !ir_field_packing(&link->program->layouts, field, RULE_DEFAULT).is_row_major;
        if (!link_check_system_value(link, layer->root, varying, inherited.location))
            varying->location_count = (int32_t)location_count(pool, stored_type(pool, varying));
        inherited.semantic_index += varying->location_count ? varying->location_count : 1;
    } else {
        lay_out_parts(layer, varying, &inherited);
    }
    if (inherited.semantic == outer->semantic)
        outer->semantic_index = inherited.semantic_index;
}

VaryingRoot *link_declare_varying(Link *link, Id variable, const IrField *field, VaryingRoot given)
{
    Arena *arena = &link->pool->arena;
    VaryingRoot *root = arena_copy(arena, &given, sizeof given);
    lay_out(&(Layer){link, root, 0}, &root->tree, field, &(Inherited){.location = root->location});
    VEC_PUSH(arena, &link->interface.roots, root);
    map_put(arena, &link->interface.root_numbers, variable, link->interface.roots.count);
    return root;
}

// A global belongs to the first entry point whose code uses it.
static const VaryingRoot *declare_global(Link *link, Id variable, uint32_t entry_point,
                                         Location location)
{
    Pool *pool = link->pool;
    IrField field = link_field_of(pool, variable);
    IrStage stage = link->program->entry_points.items[entry_point].stage;
    VaryingRoot root = {.storage = ir_variable(pool, variable)->storage,
                        .location = location,
                        .function_location = location,
                        .entry_point = entry_point,
                        .is_global = true};
    bool is_input = root.storage == STORAGE_INPUT;
    bool is_per_vertex = stage == STAGE_HULL || (stage == STAGE_MESH && !is_input) ||
                         (is_input && (stage == STAGE_DOMAIN || stage == STAGE_GEOMETRY));
    bool is_whole = ir_find_attribute(pool, field.attributes, WORD_patch) ||
                    ir_find_attribute(pool, field.attributes, WORD___semantic) ||
                    ir_find_attribute(pool, field.attributes, WORD___built_in);
    if (is_per_vertex && !is_whole && ir_kind(pool, field.type) == TYPE_ARRAY) {
        root.vertex_count = ir_element_count(pool, field.type);
        field.type = ir_element_type(pool, field.type, 0);
        if (root.vertex_count <= 0)
            ir_fatal(pool, location, E_UNSUPPORTED, "'%s' must state its number of vertices",
                     ir_chars(pool, field.name));
        if (stage == STAGE_GEOMETRY)
            link_add_input_primitive(pool, &link->program->entry_points.items[entry_point], &field,
                                     root.vertex_count, location);
    }
    return link_declare_varying(link, variable, &field, root);
}

Id link_new_varying_variable(Link *link, const VaryingRoot *root, const IrVarying *leaf, Id type)
{
    Pool *pool = link->pool;
    if (root->vertex_count && !leaf->is_for_all_vertices)
        type = ir_array_type(pool, type, root->vertex_count);
    Id id = ir_new_variable(pool, root->storage, type, leaf->field.name);
    IrVariable *variable = ir_variable(pool, id);
    variable->attributes = leaf->field.attributes;
    if (root->rate)
        variable->attributes =
            ir_list_append(pool, variable->attributes,
                           ir_intern(pool, NODE_ATTRIBUTE, 0, IDS(ir_name(pool, root->rate))));
    return id;
}

void link_keep_per_vertex(Pool *pool, IrVarying *leaf)
{
    IrVariable *variable = ir_variable(pool, leaf->variable);
    if (leaf->is_per_vertex)
        return;
    leaf->is_per_vertex = true;
    variable->type =
        ir_address_type(pool, ir_array_type(pool, ir_pointee(pool, variable->type), 3));
    variable->attributes =
        ir_list_append(pool, variable->attributes,
                       ir_intern(pool, NODE_ATTRIBUTE, 0, IDS(ir_name(pool, WORD_pervertex))));
}

static void place_leaves(Link *link, const VaryingRoot *root, IrVarying *varying, int32_t location)
{
    Pool *pool = link->pool;
    location += varying->location;
    if (varying->parts) {
        for (uint32_t i = 0; i < ir_element_count(pool, varying->field.type); i++)
            place_leaves(link, root, &varying->parts[i], location);
        return;
    }
    if (!varying->location_count) {
        link_place_system_value(link, root, varying);
        return;
    }
    varying->variable = link_new_varying_variable(link, root, varying, stored_type(pool, varying));
    IrVariable *variable = ir_variable(pool, varying->variable);
    variable->location = location;
    variable->location_count = varying->location_count;
    if (root->storage == STORAGE_OUTPUT &&
        link->program->entry_points.items[root->entry_point].stage == STAGE_FRAGMENT)
        variable->index = (int32_t)ir_attribute_integer(
            pool, ir_find_attribute(pool, variable->attributes, WORD_vk_index), 0, IR_UNSET);
    if (ir_find_attribute(pool, variable->attributes, WORD_pervertex) &&
        root->storage == STORAGE_INPUT &&
        link->program->entry_points.items[root->entry_point].stage == STAGE_FRAGMENT)
        link_keep_per_vertex(pool, varying);
    if (varying->semantic && strcasecmp(varying->semantic, "SV_Target") == 0 &&
        varying->semantic_index > 0 && varying->semantic_index != location &&
        stated_location(pool, variable->attributes) == IR_UNSET)
        ir_warning(pool, root->location, W_TARGET_INDEX,
                   "'SV_Target%d' is at location %d, by its order; use [vk::location] to move it",
                   varying->semantic_index, location);
}

static uint32_t space_of(const VaryingRoot *root)
{
    return root->entry_point << 1 | (root->storage == STORAGE_OUTPUT);
}

static int32_t reserved_count(const Link *link, const VaryingRoot *root)
{
    // slangc leaves room for every vertex after the input of a geometry shader.
    bool is_repeated = root->vertex_count && root->vertex_count <= 6 &&
                       link->program->entry_points.items[root->entry_point].stage == STAGE_GEOMETRY;
    return root->tree.location_count * (is_repeated ? (int32_t)root->vertex_count : 1);
}

// Stated locations go first. What is for a whole patch goes last, so that a hull shader and a
// domain shader agree whatever the order of their parameters.
typedef enum Turn { TURN_STATED, TURN_PLAIN, TURN_PATCH, TURN_COUNT } Turn;

static void place_root(Link *link, Ranges *ranges, VaryingRoot *root, Turn turn)
{
    int64_t stated = stated_location(link->pool, root->tree.field.attributes);
    Turn own_turn = root->rate == WORD_patch ? TURN_PATCH : TURN_PLAIN;
    if (turn != (stated == IR_UNSET ? own_turn : TURN_STATED))
        return;
    if (turn == TURN_STATED) {
        if (stated < 0 || stated >= MAX_LOCATIONS)
            ir_fatal(link->pool, root->location, E_LIMIT, "locations must be from 0 to %d",
                     MAX_LOCATIONS - 1);
        root->tree.location = (int32_t)stated;
        ranges_reserve(ranges, space_of(root), root->tree.location, root->tree.location_count);
    } else {
        root->tree.location = ranges_take(ranges, space_of(root), 0, reserved_count(link, root));
    }
}

// Only a sole entry point can be said to have the globals that it does not use.
static bool takes_location_unused(const Link *link, const IrField *field)
{
    const Pool *pool = link->pool;
    IrStage stage = link->program->entry_points.items[0].stage;
    return link->program->entry_points.count == 1 &&
           (stage == STAGE_VERTEX || stage == STAGE_FRAGMENT) && is_leaf(pool, field->type) &&
           !link_has_system_value(pool, field) &&
           !ir_find_attribute(pool, field->attributes, WORD___built_in);
}

// Declares the `in` and `out` globals that each entry point reaches, in the order of the source.
static void declare_global_varyings(Link *link, uint32_t entry_point)
{
    Pool *pool = link->pool;
    LinkInterface *interface = &link->interface;
    Map reached = {0};
    WordVec functions = {0};
    WordVec variables = {0};
    Id function = link->program->entry_points.items[entry_point].function;
    ir_collect_reached(pool, function, &reached, &functions, &variables);
    VEC_FOR_EACH (global, &interface->global_varyings) {
        IrParameter *parameter = &link->program->parameters.items[global->parameter];
        if (map_get(&interface->root_numbers, global->variable) ||
            !(map_get(&reached, global->variable) ||
              takes_location_unused(link, &parameter->field)))
            continue;
        const VaryingRoot *root =
            declare_global(link, global->variable, entry_point, parameter->location);
        *(root->storage == STORAGE_INPUT ? &parameter->input : &parameter->output) = &root->tree;
    }
    // The builtin library's are in no list.
    VEC_FOR_EACH (id, &variables) {
        const IrVariable *variable = ir_variable(pool, *id);
        if (variable->modifiers & (MODIFIER_IN | MODIFIER_OUT) &&
            (variable->storage == STORAGE_INPUT || variable->storage == STORAGE_OUTPUT) &&
            !map_get(&interface->root_numbers, *id))
            declare_global(link, *id, entry_point,
                           ir_body(pool, ir_function(pool, function)->body).locations[0]);
    }
}

void link_place_varyings(Link *link)
{
    Ranges ranges = {.arena = &link->pool->arena};
    for (uint32_t i = 0;
         link->interface.has_global_varyings && i < link->program->entry_points.count; i++)
        declare_global_varyings(link, i);
    for (Turn turn = 0; turn < TURN_COUNT; turn++) {
        VEC_FOR_EACH (root, &link->interface.roots)
            place_root(link, &ranges, *root, turn);
    }
    VEC_FOR_EACH (root, &link->interface.roots)
        place_leaves(link, *root, &(*root)->tree, 0);
}
