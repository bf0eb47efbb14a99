// Keeps the accesses to rasterizer-ordered resources in the order of the primitives, by making the
// whole of a fragment shader that has any a critical section.
#include "emit/spirv/spirv.h"

static bool uses_ordered_resource(Spirv *spirv, Id function)
{
    Pool *pool = spirv->pool;
    WordVec variables = {0};
    ir_collect_reached(pool, function, &(Map){0}, &(WordVec){0}, &variables);
    bool uses = false;
    VEC_FOR_EACH (variable, &variables)
        uses |= ir_is_ordered_resource(pool, ir_pointee(pool, ir_variable(pool, *variable)->type));
    return uses;
}

// A function's variables must come first in its first block.
static bool precedes_code(SpvOp op)
{
    return op == SpvOpFunction || op == SpvOpLabel || op == SpvOpVariable;
}

void spirv_order_fragments(Spirv *spirv, const IrEntryPoint *entry_point)
{
    if (entry_point->stage != STAGE_FRAGMENT || !spirv->program->has_ordered_resources ||
        !uses_ordered_resource(spirv, entry_point->function))
        return;
    SpvId function = spirv_function_id(spirv, entry_point->function);
    // Code that has a critical section of its own cannot have another.
    if (spirv_has_mode(spirv, function, SpvExecutionModePixelInterlockOrderedEXT))
        return;
    spirv_require(spirv, SpvCapabilityFragmentShaderPixelInterlockEXT);
    SPIRV_PUT(spirv, SECTION_MODES, SpvOpExecutionMode, function,
              SpvExecutionModePixelInterlockOrderedEXT);
    WordVec code = spirv->sections[SECTION_FUNCTIONS];
    spirv->sections[SECTION_FUNCTIONS] = (WordVec){0};
    bool is_inside = false;
    bool has_begun = false;
    for (uint32_t at = 0; at < code.count; at += code.items[at] >> SpvWordCountShift) {
        SpvOp op = (SpvOp)(code.items[at] & SpvOpCodeMask);
        is_inside = op == SpvOpFunction ? code.items[at + 2] == function : is_inside;
        if (is_inside && !has_begun && !precedes_code(op)) {
            spirv_put(spirv, SECTION_FUNCTIONS, SpvOpBeginInvocationInterlockEXT, (Ids){0});
            has_begun = true;
        }
        if (is_inside && (op == SpvOpReturn || op == SpvOpKill))
            spirv_put(spirv, SECTION_FUNCTIONS, SpvOpEndInvocationInterlockEXT, (Ids){0});
        spirv_put(spirv, SECTION_FUNCTIONS, op,
                  (Ids){code.items + at + 1, (code.items[at] >> SpvWordCountShift) - 1});
    }
}
