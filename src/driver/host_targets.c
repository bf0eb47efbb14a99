// Prints a program as C or CUDA, and hands that to NVRTC or the C compiler if the target asks.
#include "driver/host_targets.h"

#include "emit/c/emit.h"
#include "emit/c/tools.h"

IrTarget driver_host_language(const Options *options, Target target)
{
    switch (target || !options->targets.count ? target : options->targets.items[0]) {
    case TARGET_C:
        return IR_TARGET_C;
    case TARGET_CPP:
    case TARGET_SHARED_LIBRARY:
        return IR_TARGET_CPP;
    case TARGET_CUDA:
    case TARGET_PTX:
        return IR_TARGET_CUDA;
    default:
        return IR_TARGET_SPIRV;
    }
}

// The `80` of the last `cuda_sm_8_0`; 0 if there is none.
static uint32_t cuda_architecture(const Options *options)
{
    uint32_t architecture = 0;
    VEC_FOR_EACH (capability, &options->link.capabilities) {
        const char *name = *capability + (**capability == '_');
        if (string_starts_with(name, "cuda_sm_"))
            architecture = (uint32_t)(name[8] - '0') * 10 + (uint32_t)(name[10] - '0');
    }
    return architecture;
}

static CTool tool_for(Run *run, Target target)
{
    const Options *options = &run->options;
    bool is_nvrtc = target == TARGET_PTX;
    return (CTool){.diagnostics = run->diagnostics,
                   .arena = run->arena,
                   .path = is_nvrtc ? options->nvrtc_path : NULL,
                   .arguments = is_nvrtc ? options->nvrtc_arguments : options->compiler_arguments,
                   .optimization_level = options->downstream_level
                                             ? options->downstream_level
                                             : options->link.optimization_level,
                   .architecture = cuda_architecture(options),
                   .is_precise = options->link.is_precise,
                   .has_debug_information = options->spirv.debug_level};
}

bool driver_add_tool_to_key(Run *run, Target target, Hash128 *key)
{
    hash_add_number(key, driver_host_language(&run->options, target));
    if (target != TARGET_PTX && target != TARGET_SHARED_LIBRARY)
        return true;
    CTool tool = tool_for(run, target);
    return (target == TARGET_PTX ? nvrtc_add_to_key : c_compiler_add_to_key)(&tool, key);
}

Bytes driver_generate_for_host(Run *run, IrProgram *program, Target target)
{
    LineDirectives lines = run->options.files.line_directives;
    COptions options = {.language = run->options.link.target,
                        .writes_lines = lines == LINES_ALWAYS || (lines == LINES_WITH_DEBUG_INFO &&
                                                                  run->options.spirv.debug_level)};
    // Only text of the user's own needs C++, which is slower to compile.
    bool has_text = c_has_target_text(program);
    if (target == TARGET_SHARED_LIBRARY && !has_text)
        options.language = IR_TARGET_C;
    Bytes code = emit_c(program, &options);
    if (target != TARGET_PTX && target != TARGET_SHARED_LIBRARY)
        return bytes_copy(run->arena, code);
    CTool tool = tool_for(run, target);
    // The user's text can include a header, and neither compiler says which files it looked for.
    run->counts.links_not_cached +=
        has_text ||
        (target == TARGET_PTX ? nvrtc_may_read_files : c_compiler_may_read_files)(&tool);
    if (target == TARGET_PTX ? !nvrtc_compile(&tool, &code)
                             : !c_compiler_build(&tool, options.language == IR_TARGET_CPP, &code))
        ir_abandon(program->pool);
    return code;
}
