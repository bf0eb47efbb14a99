// The options that decide bindings, layouts and varyings.
#pragma once

#include "ir/program.h"

typedef struct InterfaceOptions {
    bool is_row_major;
    IrRule constant_buffer_rule, storage_buffer_rule; // RULE_DEFAULT for Vulkan's usual ones
    bool keeps_entry_point_names;
} InterfaceOptions;
