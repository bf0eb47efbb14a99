// The options that change bindings, layouts and varyings.
#include "driver/options/table.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_BINDING_NUMBER = 1 << 27 };

static InterfaceOptions *interface_of(const OptionParser *parser)
{
    return &parser->options->link.interface;
}

static bool parse_number(const char *text, int32_t lowest, int32_t *number)
{
    char *end;
    long value = strtol(text, &end, 10);
    *number = (int32_t)value;
    return end != text && !*end && value >= lowest && value <= MAX_BINDING_NUMBER;
}

static bool use_column_major(OptionParser *parser)
{
    interface_of(parser)->is_row_major = false;
    return true;
}

static bool use_rules(OptionParser *parser, IrRule constant, IrRule storage)
{
    interface_of(parser)->constant_buffer_rule = constant;
    interface_of(parser)->storage_buffer_rule = storage;
    return true;
}

static bool use_scalar_layout(OptionParser *parser)
{
    return use_rules(parser, RULE_SCALAR, RULE_SCALAR);
}

static bool use_direct3d_layout(OptionParser *parser)
{
    return use_rules(parser, RULE_DIRECT3D, RULE_SCALAR);
}

static bool use_c_layout(OptionParser *parser)
{
    return use_rules(parser, RULE_C, RULE_C);
}

static bool add_shift(OptionParser *parser)
{
    const char *letter = strchr(IR_REGISTER_CLASSES, parser->name[strlen("-fvk-")]);
    BindingShift shift = {RESOURCE_B + (IrResource)strlen(IR_REGISTER_CLASSES) -
                              (IrResource)strlen(letter),
                          0, IR_UNSET};
    if (!parse_number(parser->value, -MAX_BINDING_NUMBER, &shift.amount))
        return false;
    parser->value = parser->values[1];
    if (strcmp(parser->value, "all") != 0 && !parse_number(parser->value, 0, &shift.space))
        return false;
    VEC_PUSH(parser->arena, &interface_of(parser)->shifts, shift);
    return true;
}

static bool place_globals(OptionParser *parser)
{
    interface_of(parser)->places_globals = true;
    if (!parse_number(parser->value, 0, &interface_of(parser)->globals_binding))
        return false;
    parser->value = parser->values[1];
    return parse_number(parser->value, 0, &interface_of(parser)->globals_set);
}

static bool set_bindless_set(OptionParser *parser)
{
    return parse_number(parser->value, 0, &interface_of(parser)->first_bindless_set);
}

static bool set_resource_stride(OptionParser *parser)
{
    return parse_number(parser->value, 0, &interface_of(parser)->heap_strides.resources);
}

static bool set_sampler_stride(OptionParser *parser)
{
    return parse_number(parser->value, 0, &interface_of(parser)->heap_strides.samplers);
}

const Option interface_options[] = {
    {"-matrix-layout-row-major", NULL, SETS(link.interface.is_row_major),
     "Store matrices row by row."},
    {"-matrix-layout-column-major", NULL, use_column_major, 0,
     "Store matrices column by column (the default)."},
    {"-force-glsl-scalar-layout", NULL, use_scalar_layout, 0,
     "Lay buffers out with scalar alignment."},
    {"-fvk-use-scalar-layout", NULL, use_scalar_layout, 0, "The same."},
    {"-fvk-use-dx-layout", NULL, use_direct3d_layout, 0, "Lay buffers out as Direct3D does."},
    {"-fvk-use-c-layout", NULL, use_c_layout, 0, "Lay buffers out as C does."},
    {"-fvk-use-gl-layout", NULL, SETS(link.interface.uses_std430_for_bytes),
     "Lay out what is loaded from or stored to a byte-address buffer by std430."},
    {"-fvk-b-shift", "N SPACE", add_shift, 0,
     "Add N to the bindings of constant buffers in that register space, or in all."},
    {"-fvk-s-shift", "N SPACE", add_shift, 0, "The same for samplers."},
    {"-fvk-t-shift", "N SPACE", add_shift, 0, "The same for read-only resources."},
    {"-fvk-u-shift", "N SPACE", add_shift, 0, "The same for writable resources."},
    {"-fvk-bind-globals", "N SET", place_globals, 0,
     "Bind the constant buffer of the global uniforms there."},
    {"-bindless-space-index", "SET", set_bindless_set, 0,
     "Put the bindless arrays in the first free descriptor set from this one."},
    {"-spirv-resource-heap-stride", "BYTES", set_resource_stride, 0,
     "With spvDescriptorHeapEXT, the distance between resource descriptors."},
    {"-spirv-sampler-heap-stride", "BYTES", set_sampler_stride, 0, "The same for samplers."},
    {"-spirv-unified-descriptor-heap-stride", NULL, SETS(link.interface.heap_strides.is_unified),
     "Give images and buffers one stride, the larger of their sizes."},
    {"-fvk-invert-y", NULL, SETS(link.interface.negates_position_y),
     "Negate the y of SV_Position where it is written."},
    {"-fvk-use-dx-position-w", NULL, SETS(link.interface.inverts_position_w),
     "Give fragment shaders the reciprocal of SV_Position's w."},
    {"-fvk-use-entrypoint-name", NULL, SETS(link.interface.keeps_entry_point_names),
     "Do not rename a sole entry point to main."},
    {"-preserve-params", NULL, SETS(link.interface.preserves_parameters),
     "Declare resources that the code does not use."},
    {"-default-image-format-unknown", NULL, SETS(link.interface.leaves_formats_unknown),
     "Do not infer the format of a storage image from its element type."},
    {0},
};
