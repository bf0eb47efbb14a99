// Turns a linked program into the bytes of a target.
#include "driver/driver.h"
#include "driver/host_targets.h"
#include "driver/spirv/spirv.h"
#include "driver/text_targets.h"

#include "emit/downstream/downstream.h"

#include <spirv/unified1/spirv.h>
#include <string.h>

static bool needs_spirv_tools(const Options *options, Target target)
{
    return target == TARGET_SPIRV_ASSEMBLY ||
           (target == TARGET_SPIRV && (options->downstream_level || options->validates_spirv));
}

bool driver_prepare_target(Run *run, Target target)
{
    IrTarget translated = driver_text_language(&run->options, target);
    run->options.link.target =
        translated ? translated : driver_host_language(&run->options, target);
    if (!needs_spirv_tools(&run->options, target))
        return true;
    run->counts.downstream_loaded = downstream_load(run->diagnostics) != NULL;
    return run->counts.downstream_loaded;
}

static Bytes pass_downstream(Run *run, Pool *pool, SpirvToolsTask task, Bytes code)
{
    if (!downstream_run(run->diagnostics, task, &code))
        ir_abandon(pool);
    return code;
}

// Only what the modules were compiled from, which is what the link's key covers.
static Bytes read_source(void *context, const char *path)
{
    Run *run = context;
    const File *wanted = driver_file(run, path);
    VEC_FOR_EACH (module, &run->workspace->modules) {
        const Compiled *compiled = (*module)->compiled;
        for (uint32_t i = 0; compiled && i < compiled->queries.count; i++) {
            const File *file = compiled->queries.items[i].file;
            if (file && strcmp(file->identity, wanted->identity) == 0)
                return file->contents;
        }
    }
    return (Bytes){0};
}

// SPIRV-Tools 2023.1 folds casts of 8- and 16-bit constants wrongly, and merges blocks so that
// other lanes take part in a wave operation. The capabilities come first in a module.
static bool is_safe_to_optimize(Bytes code)
{
    enum { HEADER_WORDS = 5, CAPABILITY = 2 << 16 | SpvOpCapability };
    const uint32_t *words = (const uint32_t *)code.data;
    for (size_t at = HEADER_WORDS; at + 1 < code.size / 4 && words[at] == CAPABILITY; at += 2) {
        uint32_t capability = words[at + 1];
        if (capability == SpvCapabilityInt8 || capability == SpvCapabilityInt16 ||
            capability == SpvCapabilityFloat16 ||
            capability == SpvCapabilityGroupNonUniformPartitionedNV ||
            capability == SpvCapabilityGroupNonUniformRotateKHR ||
            (capability >= SpvCapabilityGroupNonUniform &&
             capability <= SpvCapabilityGroupNonUniformQuad))
            return false;
    }
    return true;
}

Bytes driver_generate(Run *run, IrProgram *program, Target target)
{
    if (target_is_translated(target))
        return driver_generate_text(run, program);
    if (program->layouts.host_rule)
        return driver_generate_for_host(run, program, target);
    const Options *options = &run->options;
    SpirvOptions spirv = options->spirv;
    spirv.read_source = read_source;
    spirv.source_context = run;
    Bytes code = emit_spirv(program, &spirv, run->arena);
    if (!driver_join_embedded_code(run, &code))
        ir_abandon(program->pool);
    if (options->downstream_level && is_safe_to_optimize(code))
        code = pass_downstream(run, program->pool, SPIRV_TOOLS_OPTIMIZE, code);
    if (options->validates_spirv)
        pass_downstream(run, program->pool, SPIRV_TOOLS_VALIDATE, code);
    if (target == TARGET_SPIRV_ASSEMBLY)
        code = pass_downstream(run, program->pool, SPIRV_TOOLS_DISASSEMBLE, code);
    return code;
}
