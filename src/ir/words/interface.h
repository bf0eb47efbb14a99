// The spellings that only bindings, varyings and stages need.
#pragma once

// clang-format off
#define IR_INTERFACE_NAMES(X) \
    X(maxvertexcount) X(instance) X(domain) X(partitioning) X(outputtopology) \
    X(outputcontrolpoints) X(patchconstantfunc) X(patch) X(perprimitiveEXT) X(WaveSize) \
    X(DerivativeGroupQuad) X(DerivativeGroupLinear) X(MaximallyReconverges) X(QuadDerivatives) \
    X(RequireFullQuads) X(Shader64BitIndexing) \
    X(__vulkanRayPayload) X(__vulkanCallablePayload) X(__vulkanHitAttributes) \
    X(__vulkanHitObjectAttributes) X(__task_payload) X(__heap) X(__built_in) \
    X(__write_only) X(__workgroupSize) X(__synchronize_patch)
// clang-format on
