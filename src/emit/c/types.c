// Names and defines types. Each lies in memory as ir/layout.h says for the target's rule.
#include "emit/c/printer.h"

#include <string.h>

static const struct {
    char spelling[20], label[8], in_cuda_vector[12];
} scalars[] = {
    {"bool", "bool"},
    {"signed char", "int8", "char"},
    {"short", "int16", "short"},
    {"int", "int", "int"},
    {"long long", "int64", "longlong"},
    {"long long", "int64", "longlong"},
    {"unsigned char", "uint8", "uchar"},
    {"unsigned short", "uint16", "ushort"},
    {"unsigned", "uint", "uint"},
    {"unsigned long long", "uint64", "ulonglong"},
    {"unsigned long long", "uint64", "ulonglong"},
    {"float16", "float16"},
    {"float", "float", "float"},
    {"double", "double", "double"},
};

Id c_unsigned_type(const Printer *printer, uint32_t bits)
{
    return c_basic_type(printer, TYPE_UINT8 + __builtin_ctz(bits / 8));
}

IrExtent c_extent(Printer *printer, Id type)
{
    IrLayouts *layouts = &printer->program->layouts;
    return ir_extent(layouts, type, (IrPacking){layouts->host_rule, true});
}

static bool has_target_text(const Pool *pool, Id type)
{
    return ir_kind(pool, type) == TYPE_RECORD && ir_record(pool, type)->target_text;
}

bool c_has_data(Printer *printer, Id type)
{
    NodeKind kind = ir_kind(printer->pool, type);
    return (kind != TYPE_RECORD && kind != TYPE_ARRAY) || has_target_text(printer->pool, type) ||
           ir_has_data(&printer->program->layouts, type);
}

static bool holds_matrices(const Pool *pool, Id type)
{
    return ir_kind(pool, ir_innermost_element(pool, type)) == TYPE_MATRIX;
}

bool c_is_field_transposed(Printer *printer, const IrField *field)
{
    return holds_matrices(printer->pool, field->type) &&
           !ir_field_packing(&printer->program->layouts, field, RULE_DEFAULT).is_row_major;
}

bool c_is_pointee_transposed(Printer *printer, Id type)
{
    return holds_matrices(printer->pool, ir_pointee(printer->pool, type)) &&
           !ir_buffer_packing(&printer->program->layouts, type, false).is_row_major;
}

Id c_stored_type(Printer *printer, Id type, bool is_transposed)
{
    Pool *pool = printer->pool;
    if (!is_transposed)
        return type;
    Id element = ir_operand(pool, type, 1);
    if (ir_kind(pool, type) == TYPE_ARRAY)
        return ir_array_type(pool, c_stored_type(printer, element, true),
                             ir_element_count(pool, type));
    return ir_magic_type(pool, TYPE_MATRIX,
                         IDS(element, ir_operand(pool, type, 3), ir_operand(pool, type, 2)));
}

static Id stored_pointee(Printer *printer, Id type)
{
    return c_stored_type(printer, ir_pointee(printer->pool, type),
                         c_is_pointee_transposed(printer, type));
}

static bool is_defined_here(Printer *printer, Id type)
{
    Pool *pool = printer->pool;
    NodeKind kind = ir_kind(pool, type);
    if (kind == TYPE_VECTOR)
        return !printer->is_cuda ||
               !scalars[ir_scalar_kind(pool, type) - TYPE_BOOL].in_cuda_vector[0];
    if (kind == TYPE_TEXTURE)
        return c_extent(printer, type).size > sizeof(uint64_t);
    return kind == TYPE_HALF || kind == TYPE_MATRIX || kind == TYPE_ARRAY || kind == TYPE_BUFFER ||
           (kind == TYPE_RECORD && !has_target_text(pool, type));
}

static const char *name_shape(Printer *printer, Id type)
{
    Pool *pool = printer->pool;
    NodeKind scalar = ir_scalar_kind(pool, type);
    if (!ir_kind_is_scalar(scalar))
        c_unsupported(printer, c_text(printer, "'%s'", ir_describe(pool, type)));
    uint32_t count = (uint32_t)ir_element_count(pool, type);
    const char *label = scalars[scalar - TYPE_BOOL].label;
    const char *native = scalars[scalar - TYPE_BOOL].in_cuda_vector;
    const char *name =
        c_text(printer, label[strlen(label) - 1] <= '9' ? "%s_%u" : "%s%u", label, count);
    if (ir_kind(pool, type) == TYPE_MATRIX)
        name = c_text(printer, "%sx%u", name, (uint32_t)ir_integer_argument(pool, type, 2));
    else if (!is_defined_here(printer, type))
        return c_text(printer, "%s%u", native, count);
    return c_unique_name(printer, name);
}

static const char *name_array(Printer *printer, Id type)
{
    Pool *pool = printer->pool;
    if (!ir_is_integer(pool, ir_operand(pool, type, 2)))
        c_unsupported(printer, "an array whose size is a specialization constant");
    int64_t count = ir_element_count(pool, type);
    const char *element = c_type_label(printer, ir_element_type(pool, type, 0));
    return c_unique_name(printer, count < 0
                                      ? c_text(printer, "Span_%s", element)
                                      : c_text(printer, "Array%u_%s", (uint32_t)count, element));
}

static const char *name_buffer(Printer *printer, Id type)
{
    Pool *pool = printer->pool;
    const char *access = ir_integer_argument(pool, type, 2) == ACCESS_READ ? "" : "RW";
    return c_unique_name(printer, c_is_raw_buffer(pool, type)
                                      ? c_text(printer, "%sByteBuffer", access)
                                      : c_text(printer, "%sBuffer_%s", access,
                                               c_type_label(printer, ir_pointee(pool, type))));
}

static const char *name_type(Printer *printer, Id type)
{
    Pool *pool = printer->pool;
    switch (ir_kind(pool, type)) {
    case TYPE_HALF:
        return c_unique_name(printer, "float16");
    case TYPE_VECTOR:
    case TYPE_MATRIX:
        return name_shape(printer, type);
    case TYPE_ARRAY:
        return name_array(printer, type);
    case TYPE_BUFFER:
        return name_buffer(printer, type);
    case TYPE_RECORD:
        if (has_target_text(pool, type))
            return c_target_text(printer, ir_items(pool, ir_record(pool, type)->target_text));
        return c_user_name(printer, 0, ir_record(pool, type)->name);
    case TYPE_ATOMIC:
        return c_type(printer, ir_operand(pool, type, 1));
    case TYPE_ADDRESS:
        return c_text(printer, "%t*", ir_pointee(pool, type));
    case TYPE_POINTER:
    case TYPE_CONSTANT_BUFFER:
    case TYPE_PARAMETER_BLOCK:
        return c_text(printer, "%t*", stored_pointee(printer, type));
    case TYPE_STRING:
        return "const char*";
    case TYPE_TEXTURE:
        if (is_defined_here(printer, type))
            return c_unique_name(printer, "CombinedTexture");
        if (printer->is_cuda)
            return ir_texture(pool, type).access == ACCESS_READ ? "cudaTextureObject_t"
                                                                : "cudaSurfaceObject_t";
        return "void*";
    case TYPE_SAMPLER:
    case TYPE_HANDLE:
        return "void*";
    default:
        c_unsupported(printer, c_text(printer, "the type '%s'", ir_describe(pool, type)));
    }
}

const char *c_type(Printer *printer, Id type)
{
    NodeKind kind = ir_kind(printer->pool, type);
    if (!type || kind == TYPE_VOID)
        return "void";
    if (ir_kind_is_scalar(kind) && kind != TYPE_HALF)
        return scalars[kind - TYPE_BOOL].spelling;
    const char *name = c_find_name(printer, type);
    if (name)
        return name;
    ir_descend(printer->pool, printer->location);
    name = c_remember_name(printer, type, name_type(printer, type));
    ir_ascend(printer->pool);
    if (is_defined_here(printer, type))
        VEC_PUSH(printer->arena, &printer->types, type);
    return name;
}

const char *c_type_label(Printer *printer, Id type)
{
    Pool *pool = printer->pool;
    NodeKind kind = ir_kind(pool, type);
    if (ir_kind_is_scalar(kind))
        return scalars[kind - TYPE_BOOL].label;
    if (kind == TYPE_ATOMIC || kind == TYPE_ADDRESS)
        return c_type_label(printer, ir_operand(pool, type, kind == TYPE_ATOMIC));
    return kind == TYPE_VECTOR || is_defined_here(printer, type) ? c_type(printer, type)
                                                                 : ir_kind_name(kind);
}

static void define(Printer *printer, Text *text, Map *defined, Id type);

// A member's own type is defined first.
static void add_member(Printer *printer, Text *text, Map *defined, Id type, const char *declarator)
{
    define(printer, text, defined, type);
    c_add(printer, &printer->buffer, "    %t %s\n", type, declarator);
}

static void add_fields(Printer *printer, Text *text, Map *defined, Id record)
{
    Pool *pool = printer->pool;
    for (uint32_t i = 0; i < ir_element_count(pool, record); i++) {
        const IrField *field = ir_record_field(pool, record, i);
        bool is_transposed = c_is_field_transposed(printer, field);
        if (c_has_data(printer, field->type))
            add_member(printer, text, defined, c_stored_type(printer, field->type, is_transposed),
                       c_text(printer, is_transposed ? "%s; // transposed" : "%s;",
                              c_field_name(printer, record, i)));
    }
}

static void add_members(Printer *printer, Text *text, Map *defined, Id type)
{
    static const char components[][12] = {"", "x;", "x, y;", "x, y, z;", "x, y, z, w;"};
    Pool *pool = printer->pool;
    Text *members = &printer->buffer;
    NodeKind kind = ir_kind(pool, type);
    int64_t count = ir_element_count(pool, type);
    if (kind == TYPE_HALF)
        text_add(members, "    unsigned short bits;\n");
    else if (kind == TYPE_TEXTURE)
        text_add(members, "    void *texture, *sampler;\n");
    else if (kind == TYPE_BUFFER)
        c_add(printer, members, "    %t* data;\n    size_t %s;\n", stored_pointee(printer, type),
              c_is_raw_buffer(pool, type) ? "size" : "count");
    else if (kind == TYPE_RECORD)
        add_fields(printer, text, defined, type);
    else if (kind == TYPE_VECTOR)
        add_member(printer, text, defined, ir_scalar_of(pool, type), components[count]);
    else if (count < 0)
        c_add(printer, members, "    %t* items;\n    size_t count;\n",
              ir_element_type(pool, type, 0));
    else
        add_member(printer, text, defined, ir_element_type(pool, type, 0),
                   c_text(printer, kind == TYPE_MATRIX ? "rows[%u];" : "items[%u];",
                          count && c_has_data(printer, type) ? (uint32_t)count : 1));
}

static void define(Printer *printer, Text *text, Map *defined, Id type)
{
    Pool *pool = printer->pool;
    type = ir_kind(pool, type) == TYPE_ATOMIC ? ir_operand(pool, type, 1) : type;
    if (map_get(defined, type) || !is_defined_here(printer, type))
        return;
    map_put(printer->arena, defined, type, 1);
    uint32_t start = printer->buffer.count;
    ir_descend(pool, printer->location);
    add_members(printer, text, defined, type);
    ir_ascend(pool);
    if (printer->buffer.count == start)
        text_add(&printer->buffer, "    char unused;\n");
    const char *members = c_take(printer, start);
    text_add(text, "struct ");
    if (printer->is_cuda && ir_kind(pool, type) == TYPE_VECTOR)
        c_add(printer, text, "__align__(%u) ", c_extent(printer, type).alignment);
    c_add(printer, text, "%t {\n%s};\n\n", type, members);
}

void c_define_types(Printer *printer, Text *text)
{
    Text definitions = {.arena = printer->arena};
    Map defined = {0};
    for (uint32_t i = 0; i < printer->types.count; i++)
        define(printer, &definitions, &defined, printer->types.items[i]);
    VEC_FOR_EACH (type, &printer->types) {
        if (printer->is_cpp)
            c_add(printer, text, "struct %t;\n", *type);
        else
            c_add(printer, text, "typedef struct %t %t;\n", *type, *type);
    }
    c_add(printer, text, "\n%s", text_string(&definitions));
}
