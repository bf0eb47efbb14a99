// What the SPIRV-Tools plugin exports.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SPIRV_TOOLS_FILE "shc-spirv-tools.so"
#define SPIRV_TOOLS_SYMBOL "shc_spirv_tools_2"

typedef enum SpirvToolsTask {
    SPIRV_TOOLS_OPTIMIZE,
    SPIRV_TOOLS_VALIDATE,
    SPIRV_TOOLS_DISASSEMBLE,
    // These take several modules, each after its number of words.
    SPIRV_TOOLS_LINK,
    SPIRV_TOOLS_LINK_PARTLY, // imports may be left
} SpirvToolsTask;

// `result` is for the caller to free. It is code or text after a success, and messages otherwise.
typedef bool SpirvTools(SpirvToolsTask task, const uint32_t *words, size_t count, char **result,
                        size_t *size);
