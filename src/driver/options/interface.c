// The options that change bindings, layouts and varyings.
#include "driver/options/table.h"

static bool use_column_major(OptionParser *parser)
{
    parser->options->link.interface.is_row_major = false;
    return true;
}

static bool use_scalar_layout(OptionParser *parser)
{
    parser->options->link.interface.constant_buffer_rule =
        parser->options->link.interface.storage_buffer_rule = RULE_SCALAR;
    return true;
}

const Option interface_options[] = {
    {"-matrix-layout-row-major", NULL, SETS(link.interface.is_row_major),
     "Store matrices row by row."},
    {"-matrix-layout-column-major", NULL, use_column_major, 0,
     "Store matrices column by column (the default)."},
    {"-force-glsl-scalar-layout", NULL, use_scalar_layout, 0,
     "Lay buffers out with scalar alignment."},
    {"-fvk-use-scalar-layout", NULL, use_scalar_layout, 0, "The same."},
    {"-fvk-use-entrypoint-name", NULL, SETS(link.interface.keeps_entry_point_names),
     "Do not rename a sole entry point to main."},
    {0},
};
