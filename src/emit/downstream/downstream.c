// Finds and calls the SPIRV-Tools plugin.
#include "emit/downstream/downstream.h"

#include "base/os.h"
#include "base/process.h"

#include <stdlib.h>
#include <string.h>

SpirvTools *downstream_load(Diagnostics *diagnostics)
{
    // From the program or the library, in a build folder or installed.
    static const char *const folders[] = {"", "shc/", SHC_PLUGINS_FROM_PROGRAM "/"};
    Arena *arena = diagnostics->output.arena;
    const char *directory = process_code_directory(arena);
    const char *chosen = os_environment("SHC_PLUGIN_DIR");
    const char *fault = string_format(arena, "it is not in '%s'", chosen ? chosen : directory);
    for (size_t i = 0; i < (chosen ? 1 : COUNT_OF(folders)); i++) {
        const char *path =
            string_format(arena, "%s/%s" SPIRV_TOOLS_FILE, chosen ? chosen : directory, folders[i]);
        SpirvTools *tools = os_file_status(path).kind
                                ? process_load_symbol(arena, path, SPIRV_TOOLS_SYMBOL, &fault)
                                : NULL;
        if (tools)
            return tools;
    }
    diagnostics_error(diagnostics, E_CANNOT_OPEN_FILE,
                      "-O2, -O3, -validate-spirv, SPIR-V as text and modules that embed SPIR-V "
                      "need the SPIRV-Tools plugin, " SPIRV_TOOLS_FILE ", but %s",
                      fault);
    return NULL;
}

PRINTF_LIKE(2) static void warn(Diagnostics *diagnostics, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diagnostics_report_list(diagnostics, SEVERITY_WARNING, W_NOT_OPTIMIZED, (SourcePlace){0},
                            format, arguments);
    va_end(arguments);
}

bool downstream_run(Diagnostics *diagnostics, SpirvToolsTask task, Bytes *code)
{
    static const char *const failures[] = {
        [SPIRV_TOOLS_OPTIMIZE] = "SPIRV-Tools cannot optimize this code",
        [SPIRV_TOOLS_VALIDATE] = "SPIRV-Tools finds the code invalid",
        [SPIRV_TOOLS_DISASSEMBLE] = "SPIRV-Tools cannot disassemble this code",
        [SPIRV_TOOLS_LINK] = "SPIRV-Tools cannot link the embedded code",
        [SPIRV_TOOLS_LINK_PARTLY] = "SPIRV-Tools cannot link the embedded code"};
    SpirvTools *tools = downstream_load(diagnostics);
    if (!tools)
        return false;
    Arena *arena = diagnostics->output.arena;
    char *result;
    size_t size;
    bool succeeded = tools(task, (const uint32_t *)code->data, code->size / 4, &result, &size);
    char *copy = arena_try_take(arena, size + 1);
    if (copy && size)
        memcpy(copy, result, size);
    free(result);
    if (!copy)
        longjmp(arena->escape->target, ESCAPE_OUT_OF_MEMORY);
    copy[size] = 0;
    // Its parser stops at a capability or a mode that it does not know.
    bool is_too_old =
        !succeeded && string_starts_with(copy, "Invalid ") && strstr(copy, " operand: ");
    if (is_too_old && task == SPIRV_TOOLS_OPTIMIZE) {
        warn(
            diagnostics,
            "SPIRV-Tools is older than an extension that this code uses, so only shc optimizes it");
        return true;
    }
    if (is_too_old)
        diagnostics_error(
            diagnostics, E_UNSUPPORTED,
            "the plugin's SPIRV-Tools is older than an extension that this code uses (%s); build "
            "shc with a newer one, or give the binary to a newer spirv-dis or spirv-val",
            copy);
    else if (!succeeded)
        diagnostics_error(diagnostics, E_UNSUPPORTED, "%s: %s", failures[task], copy);
    *code = (Bytes){copy, size};
    return succeeded;
}
