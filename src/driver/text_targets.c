// Generates SPIR-V, and has SPIRV-Cross translate it.
#include "driver/text_targets.h"

#include "emit/cross/cross.h"
#include "finallink/text/registers.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

IrTarget driver_text_language(const Options *options, Target target)
{
    target = target || !options->targets.count ? target : options->targets.items[0];
    return target_is_translated(target) ? IR_TARGET_GLSL + (IrTarget)(target - TARGET_GLSL)
                                        : IR_TARGET_SPIRV;
}

// The last version of the language that the options name, as SPIRV-Cross numbers it; or 0.
static uint32_t stated_version(const Options *options, IrTarget language)
{
    static const char *const prefixes[] = {
        [IR_TARGET_GLSL] = "glsl_", [IR_TARGET_HLSL] = "sm_", [IR_TARGET_METAL] = "metallib_"};
    size_t length = strlen(prefixes[language]);
    uint32_t version = 0;
    VEC_FOR_EACH (capability, &options->link.capabilities) {
        const char *name = *capability + (**capability == '_');
        char *end = NULL;
        uint32_t major = strncasecmp(name, prefixes[language], length) == 0
                             ? (uint32_t)strtoul(name + length, &end, 10)
                             : 0;
        uint32_t minor = major && *end ? (uint32_t)strtoul(end + 1, NULL, 10) : 0;
        if (major && language == IR_TARGET_HLSL)
            version = major * 10 + (minor < 9 ? minor : 9);
        else if (major)
            version = language == IR_TARGET_GLSL ? major : major * 10000 + minor * 100;
    }
    return version;
}

bool driver_can_reflect(Run *run)
{
    IrTarget language = run->options.link.target;
    if (language != IR_TARGET_HLSL && language != IR_TARGET_METAL)
        return true;
    diagnostics_error(run->diagnostics, E_UNSUPPORTED, "reflection for '%s' is not implemented",
                      ir_target_name(language));
    return false;
}

Bytes driver_generate_text(Run *run, IrProgram *program)
{
    static const struct {
        uint32_t least, usual;
    } versions[] = {[IR_TARGET_GLSL] = {450, 450},
                    [IR_TARGET_HLSL] = {51, 60},
                    [IR_TARGET_METAL] = {20100, 20300}};
    if (run->options.files.line_directives == LINES_ALWAYS)
        ir_fatal(
            program->pool, (Location){0}, E_UNSUPPORTED,
            "line directives are not implemented for this target; use '-line-directive-mode none'");
    IrTarget language = run->options.link.target;
    uint32_t stated = stated_version(&run->options, language);
    bool is_enough = stated >= versions[language].least;
    CrossOptions options = {language, stated ? versions[language].least : versions[language].usual,
                            .spirv = run->options.spirv};
    options.version = is_enough ? stated : options.version;
    options.spirv.debug_level = 0;
    // SPIRV-Cross gets the offsets wrong when it copies an array to or from a byte-address buffer,
    // and may assign a `{ list }`, which HLSL takes only in a declaration.
    options.spirv.splits_aggregates = language == IR_TARGET_HLSL;
    // It returns an array through a variable, which it may declare in the wrong scope.
    options.spirv.wraps_returned_arrays = language == IR_TARGET_HLSL;
    // Register spaces came with shader model 5.1.
    if (language != IR_TARGET_GLSL)
        options.registers =
            link_assign_registers(program, language, language == IR_TARGET_HLSL && is_enough);
    return bytes_copy(run->arena, cross_emit(program, &options));
}
