// The plugin that holds SPIRV-Tools, whose optimizer has no C interface.
#include "emit/downstream/plugin.h"

#include <cstdlib>
#include <cstring>
#include <spirv-tools/optimizer.hpp>

namespace
{

spv_target_env environment_of(const uint32_t *words)
{
    switch (words[1] >> 8 & 0xFF) {
    case 4:
        return SPV_ENV_VULKAN_1_1_SPIRV_1_4;
    case 5:
        return SPV_ENV_VULKAN_1_2;
    case 6:
        return SPV_ENV_VULKAN_1_3;
    default:
        return SPV_ENV_VULKAN_1_1;
    }
}

bool perform(SpirvToolsTask task, const uint32_t *words, size_t count, std::string &result)
{
    auto collect = [&](spv_message_level_t, const char *, const spv_position_t &,
                       const char *text) {
        result.append(result.empty() ? "" : "\n").append(text);
    };
    if (task == SPIRV_TOOLS_OPTIMIZE) {
        spvtools::Optimizer optimizer(environment_of(words));
        optimizer.SetMessageConsumer(collect);
        optimizer.RegisterPerformancePasses();
        spvtools::OptimizerOptions options;
        options.set_run_validator(false);
        options.set_preserve_spec_constants(true);
        std::vector<uint32_t> optimized;
        if (!optimizer.Run(words, count, &optimized, options))
            return false;
        result.assign(reinterpret_cast<const char *>(optimized.data()), optimized.size() * 4);
        return true;
    }
    spvtools::SpirvTools tools(environment_of(words));
    tools.SetMessageConsumer(collect);
    if (task == SPIRV_TOOLS_DISASSEMBLE)
        return tools.Disassemble(words, count, &result,
                                 SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES |
                                     SPV_BINARY_TO_TEXT_OPTION_INDENT);
    spvtools::ValidatorOptions options;
    options.SetScalarBlockLayout(true);
    return tools.Validate(words, count, options);
}

} // namespace

extern "C" __attribute__((visibility("default"))) bool
shc_spirv_tools_1(SpirvToolsTask task, const uint32_t *words, size_t count, char **result,
                  size_t *size)
{
    *result = nullptr;
    *size = 0;
    try {
        std::string text;
        bool succeeded = perform(task, words, count, text);
        *result = static_cast<char *>(std::malloc(text.size() + 1));
        if (!*result)
            return false;
        std::memcpy(*result, text.data(), text.size());
        *size = text.size();
        return succeeded;
    } catch (...) {
        return false;
    }
}
