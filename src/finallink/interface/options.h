// The options that decide bindings, layouts and varyings.
#pragma once

#include "ir/program.h"

typedef struct BindingShift {
    IrResource class;
    int32_t amount;
    int32_t space; // IR_UNSET for all
} BindingShift;

struct Module;

// The functions whose code is already compiled, by their linkage names. `has` is null if none is.
typedef struct EmbeddedFunctions {
    bool (*has)(void *context, const struct Module *module, const char *name);
    void *context;
} EmbeddedFunctions;

typedef struct InterfaceOptions {
    bool is_row_major;
    IrRule constant_buffer_rule, storage_buffer_rule; // RULE_DEFAULT for Vulkan's usual ones
    bool uses_std430_for_bytes;
    bool keeps_entry_point_names;
    VEC(BindingShift) shifts;
    bool places_globals; // the implicit constant buffer is at the next two
    int32_t globals_binding, globals_set;
    int32_t first_bindless_set;
    IrHeapStrides heap_strides;
    bool negates_position_y, inverts_position_w;
    bool preserves_parameters;
    bool leaves_formats_unknown;
    bool allows_undefined_functions; // they are imported
    EmbeddedFunctions embedded;
    Id exported; // a declaration of the link's pool: the program is that function, with no stage
} InterfaceOptions;
