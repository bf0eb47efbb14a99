// The plugin that holds SPIRV-Tools, whose optimizer has no C interface.
#include "emit/downstream/plugin.h"

#include <cstdlib>
#include <cstring>
#include <spirv-tools/linker.hpp>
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

void keep_code(const std::vector<uint32_t> &code, std::string &result)
{
    result.assign(reinterpret_cast<const char *>(code.data()), code.size() * 4);
}

bool link(const uint32_t *words, size_t count, bool is_partial,
          const spvtools::MessageConsumer &collect, std::string &result)
{
    std::vector<std::vector<uint32_t>> modules;
    for (size_t at = 0; at < count; at += words[at] + 1)
        modules.emplace_back(words + at + 1, words + at + 1 + words[at]);
    spvtools::Context context(environment_of(words + 1));
    context.SetMessageConsumer(collect);
    spvtools::LinkerOptions options;
    options.SetAllowPartialLinkage(is_partial);
    std::vector<uint32_t> linked;
    if (spvtools::Link(context, modules, &linked, options) != SPV_SUCCESS)
        return false;
    keep_code(linked, result);
    return true;
}

bool perform(SpirvToolsTask task, const uint32_t *words, size_t count, std::string &result)
{
    auto collect = [&](spv_message_level_t, const char *, const spv_position_t &,
                       const char *text) {
        result.append(result.empty() ? "" : "\n").append(text);
    };
    if (task >= SPIRV_TOOLS_LINK)
        return link(words, count, task == SPIRV_TOOLS_LINK_PARTLY, collect, result);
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
        keep_code(optimized, result);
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
shc_spirv_tools_2(SpirvToolsTask task, const uint32_t *words, size_t count, char **result,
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
