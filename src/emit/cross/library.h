// Runs SPIRV-Cross on one module.
#pragma once

#include "emit/cross/cross.h"

#include <spirv_cross/spirv_cross_c.h>

typedef struct CrossSetting {
    spvc_compiler_option option;
    unsigned value;
} CrossSetting;

typedef struct CrossJob {
    spvc_backend backend;
    Bytes spirv;
    Strings extensions;
    VEC(CrossSetting) settings;
    VEC(spvc_hlsl_resource_binding) hlsl_bindings;
    VEC(spvc_hlsl_vertex_attribute_remap) semantics;
    VEC(spvc_msl_resource_binding) metal_bindings;
} CrossJob;

// Gives the text, or on failure the reason, in the pool. Abandons the link if there is no library.
bool cross_run(Pool *pool, const CrossJob *job, const char **text);
