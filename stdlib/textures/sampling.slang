// Sampling and gathering, for textures with a separate sampler and with their own.
#include "textures/textures.slangh"

// In these, `mask` and `values` are the image operands, and the rest are the first parameters.
#define UNCLAMPED(name, Lod, mask, values, ...) \
    T name(WITH(SamplerState) __VA_ARGS__) \
    { \
        return spirv_asm { BIND TEXEL_OF(T, Sample##Lod, BOUND $location mask values) }; \
    } \
    T name(WITH(SamplerState) __VA_ARGS__, __Offset offset) \
    { \
        return spirv_asm { BIND TEXEL_OF(T, Sample##Lod, BOUND $location mask values __offset(__allowed(offset))) }; \
    }

#define AT_LEVEL(name, level, ...) \
    UNCLAMPED(name, ExplicitLod, Lod, level, __VA_ARGS__) \
    T name(WITH(SamplerState) __VA_ARGS__, __Offset offset, out uint status) \
    { \
        return spirv_asm { BIND SPARSE_TEXEL_OF(T, SampleExplicitLod, BOUND $location Lod level __offset(__allowed(offset))) }; \
    }

#define SAMPLE(name, Lod, mask, values, ...) \
    UNCLAMPED(name, Lod, mask, values, __VA_ARGS__) \
    T name(WITH(SamplerState) __VA_ARGS__, __Offset offset, float clamp) \
    { \
        return spirv_asm { BIND TEXEL_OF(T, Sample##Lod, BOUND $location mask|MinLod values __offset(__allowed(offset)) $clamp) }; \
    } \
    T name(WITH(SamplerState) __VA_ARGS__, __Offset offset, float clamp, out uint status) \
    { \
        return spirv_asm { \
            BIND SPARSE_TEXEL_OF(T, Sample##Lod, BOUND $location mask|MinLod values __offset(__allowed(offset)) $clamp) \
        }; \
    }

#define DEPTH_OF(Lod, ...) result:$$float = OpImageSampleDref##Lod BOUND $location $(__compared(compareValue)) __VA_ARGS__
#define SPARSE_DEPTH_OF(Lod, ...) \
    %Pair = OpTypeStruct $$uint $$float; \
    %pair : %Pair = OpImageSparseSampleDref##Lod BOUND $location $(__compared(compareValue)) __VA_ARGS__; \
    %code : $$uint = OpCompositeExtract %pair 0; \
    OpStore &status %code; \
    result : $$float = OpCompositeExtract %pair 1

#define COMPARE(name, Lod, mask, values, ...) \
    float name(WITH(SamplerComparisonState) __VA_ARGS__) \
    { \
        return spirv_asm { BIND DEPTH_OF(Lod, mask values) }; \
    } \
    float name(WITH(SamplerComparisonState) __VA_ARGS__, __Offset offset) \
    { \
        return spirv_asm { BIND DEPTH_OF(Lod, mask values __offset(__allowed(offset))) }; \
    } \
    float name(WITH(SamplerComparisonState) __VA_ARGS__, __Offset offset, out uint status) \
    { \
        return spirv_asm { BIND SPARSE_DEPTH_OF(Lod, mask values __offset(__allowed(offset))) }; \
    }

// With four offsets, each gives the texel at its own corner, which a gather puts last.
#define GATHERS(name, Sampler, Instruction, operand, ARGUMENTS, ...) \
    __Gathered name(WITH(Sampler) __VA_ARGS__) \
    { \
        return spirv_asm { BIND TEXEL_OF(__Gathered, Instruction, BOUND $(__gatherable(location)) operand) }; \
    } \
    __Gathered name(WITH(Sampler) __VA_ARGS__, out uint status) \
    { \
        return spirv_asm { BIND SPARSE_TEXEL_OF(__Gathered, Instruction, BOUND $(__gatherable(location)) operand) }; \
    } \
    __Gathered name(WITH(Sampler) __VA_ARGS__, __Offset offset) \
    { \
        return spirv_asm { BIND TEXEL_OF(__Gathered, Instruction, BOUND $(__gatherable(location)) operand None __offset(__allowed(offset))) }; \
    } \
    __Gathered name(WITH(Sampler) __VA_ARGS__, __Offset offset, out uint status) \
    { \
        return spirv_asm { BIND SPARSE_TEXEL_OF(__Gathered, Instruction, BOUND $(__gatherable(location)) operand None __offset(__allowed(offset))) }; \
    } \
    __Gathered name(WITH(Sampler) __VA_ARGS__, __Offset offset1, __Offset offset2, __Offset offset3, __Offset offset4) \
    { \
        return __Gathered(name(PASS ARGUMENTS(), offset1).w, name(PASS ARGUMENTS(), offset2).w, \
                          name(PASS ARGUMENTS(), offset3).w, name(PASS ARGUMENTS(), offset4).w); \
    } \
    __Gathered name(WITH(Sampler) __VA_ARGS__, __Offset offset1, __Offset offset2, __Offset offset3, __Offset offset4, \
                    out uint status) \
    { \
        uint4 codes; \
        let texels = __Gathered(name(PASS ARGUMENTS(), offset1, codes.x).w, name(PASS ARGUMENTS(), offset2, codes.y).w, \
                                name(PASS ARGUMENTS(), offset3, codes.z).w, name(PASS ARGUMENTS(), offset4, codes.w).w); \
        status = __firstUnmapped(codes); \
        return texels; \
    }
#define LOCATION() location
#define LOCATION_AND_VALUE() location, compareValue
#define GATHER(name, component) GATHERS(name, SamplerState, Gather, component, LOCATION, __Location location)
#define GATHER_COMPARE(name) \
    GATHERS(name, SamplerComparisonState, DrefGather, $compareValue, LOCATION_AND_VALUE, __Location location, float compareValue)

#define LEVEL_OF_DETAIL(name, Sampler, component) \
    float name(WITH(Sampler) __Direction location) \
    { \
        static_assert(__flavor <= __ShapeCube.flavor, "a buffer has no levels of detail"); \
        return spirv_asm { \
            BIND %levels : $$float2 = OpImageQueryLod BOUND $location; \
            result : $$float = OpCompositeExtract %levels component \
        }; \
    }

uint __firstUnmapped(uint4 codes)
{
    return !CheckAccessFullyMapped(codes.x) ? codes.x
         : !CheckAccessFullyMapped(codes.y) ? codes.y
         : !CheckAccessFullyMapped(codes.z) ? codes.z : codes.w;
}

#define EXTEND(isCombined) \
    extension<T : ITexelElement, Shape, let isArray : int, let sampleCount : int, let isShadow : int, \
              let format : int> _Texture<T, Shape, isArray, 0, sampleCount, 0, isShadow, isCombined, format>

EXTEND(0)
{
#define WITH(Sampler) Sampler s,
#define PASS s,
#define BIND %bound : __sampledImageType(this) = OpSampledImage $this $s;
#define BOUND %bound
#include "textures/sampling.slangh"
    LEVEL_OF_DETAIL(CalculateLevelOfDetail, SamplerComparisonState, 0)
    LEVEL_OF_DETAIL(CalculateLevelOfDetailUnclamped, SamplerComparisonState, 1)
#undef WITH
#undef PASS
#undef BIND
#undef BOUND
}

EXTEND(1)
{
#define WITH(Sampler)
#define PASS
#define BIND
#define BOUND $this
#include "textures/sampling.slangh"
}
