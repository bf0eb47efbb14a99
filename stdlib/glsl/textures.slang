// GLSL's functions of samplers, images and subpass inputs.

// A texel's first component is the place of an atomic operation.
enum __Component { First }
extension<T : ITexelElement, let shape : int, let isArray : int, let isMS : int, let format : int>
    _Texture<T, shape, isArray, isMS, 0, 1, 0, 0, format>
{
    __subscript<Place>(Place place, int sample, __Component component) -> T.Element { [nonmutating] __intrinsic(texel) ref; }
}

namespace __glsl
{
// `sampler2D(image, sampler)`
extension<T : ITexelElement, let shape : int, let isArray : int, let isMS : int, let isShadow : int>
    _Texture<T, shape, isArray, isMS, 0, 0, isShadow, 1, 0>
{
    [ForceInline] __init<U : ITexelElement, let isComparison : int>(_Texture<U, shape, isArray, isMS, 0, 0, 0, 0, 0> image,
                                                                    __Sampler<isComparison> s)
    {
        return spirv_asm { result:$$This = OpSampledImage $image $s };
    }
}

__intrinsic(non_uniform) T nonuniformEXT<T>(T value);

#define Texel vector<T, 4>
#define INLINE [ForceInline]

// Place, Offset and Size are the integer shapes; Direction is the location without its layer.
#define SAMPLED(shape, isArray, Location, Direction) \
    INLINE Texel texture GENERIC(SAMPLER(shape, isArray), Location location) { return s.Sample(location); } \
    INLINE Texel texture GENERIC(SAMPLER(shape, isArray), Location location, float bias) { return s.SampleBias(location, bias); } \
    INLINE Texel textureLod GENERIC(SAMPLER(shape, isArray), Location location, float level) { return s.SampleLevel(location, level); } \
    INLINE Texel textureGrad GENERIC(SAMPLER(shape, isArray), Location location, Direction dx, Direction dy) \
    { \
        return s.SampleGrad(location, dx, dy); \
    } \
    INLINE float2 textureQueryLod<T : ITexelElement, let isShadow : int>(_Texture<T, shape, isArray, 0, 0, 0, isShadow, 1, 0> s, Direction location) \
    { \
        return float2(s.CalculateLevelOfDetail(location), s.CalculateLevelOfDetailUnclamped(location)); \
    }
#define FLAT(shape, isArray, Location, Direction, Place, Offset) \
    SAMPLED(shape, isArray, Location, Direction) \
    INLINE Texel textureOffset GENERIC(SAMPLER(shape, isArray), Location location, Offset offset) { return s.Sample(location, offset); } \
    INLINE Texel textureOffset GENERIC(SAMPLER(shape, isArray), Location location, Offset offset, float bias) \
    { \
        return s.SampleBias(location, bias, offset); \
    } \
    INLINE Texel textureLodOffset GENERIC(SAMPLER(shape, isArray), Location location, float level, Offset offset) \
    { \
        return s.SampleLevel(location, level, offset); \
    } \
    INLINE Texel textureGradOffset GENERIC(SAMPLER(shape, isArray), Location location, Direction dx, Direction dy, Offset offset) \
    { \
        return s.SampleGrad(location, dx, dy, offset); \
    } \
    INLINE Texel texelFetch READABLE(shape, isArray, 0), Place place, int level) { return s.__read(place, level); } \
    INLINE Texel texelFetchOffset READABLE(shape, isArray, 0), Place place, int level, Offset offset) \
    { \
        return s.__read(place + Place(offset LAYER_##isArray), level); \
    }
#define LAYER_0
#define LAYER_1 , 0
#define GENERIC <T : __BuiltinType>
#define SAMPLER(shape, isArray) _Texture<Texel, shape, isArray, 0, 0, 0, 0, 1, 0> s
#define READABLE(shape, isArray, isMS) <T : __BuiltinType, let isCombined : int>(_Texture<Texel, shape, isArray, isMS, 0, 0, 0, isCombined, 0> s

FLAT(__Shape1D, 0, float, float, int, int)
FLAT(__Shape1D, 1, float2, float, int2, int)
FLAT(__Shape2D, 0, float2, float2, int2, int2)
FLAT(__Shape2D, 1, float3, float2, int3, int2)
FLAT(__Shape3D, 0, float3, float3, int3, int3)
SAMPLED(__ShapeCube, 0, float3, float3)
SAMPLED(__ShapeCube, 1, float4, float3)

INLINE Texel texelFetch READABLE(__Shape2D, 0, 1), int2 place, int sample) { return s.__read(place, sample); }
INLINE Texel texelFetch READABLE(__Shape2D, 1, 1), int3 place, int sample) { return s.__read(place, sample); }
INLINE Texel texelFetch READABLE(__ShapeBuffer, 0, 0), int place) { return s.__read(place, 0); }

#define PROJECTED(shape, Location, direction, divisor) \
    INLINE Texel textureProj GENERIC(SAMPLER(shape, 0), Location p) { return texture(s, p.direction / p.divisor); } \
    INLINE Texel textureProj GENERIC(SAMPLER(shape, 0), Location p, float bias) { return texture(s, p.direction / p.divisor, bias); } \
    INLINE Texel textureProjLod GENERIC(SAMPLER(shape, 0), Location p, float level) { return textureLod(s, p.direction / p.divisor, level); }
PROJECTED(__Shape1D, float2, x, y) PROJECTED(__Shape1D, float4, x, w)
PROJECTED(__Shape2D, float3, xy, z) PROJECTED(__Shape2D, float4, xy, w)
PROJECTED(__Shape3D, float4, xyz, w)

#define SHADOW(shape, isArray) _Texture<float, shape, isArray, 0, 0, 0, 1, 1, 0> s
#define COMPARED(shape, isArray, Location, place, depth) \
    INLINE float texture(SHADOW(shape, isArray), Location p) { return s.SampleCmp(p.place, p.depth); } \
    INLINE float texture(SHADOW(shape, isArray), Location p, float bias) { return s.SampleCmpBias(p.place, p.depth, bias); } \
    INLINE float textureLod(SHADOW(shape, isArray), Location p, float level) { return s.SampleCmpLevel(p.place, p.depth, level); }
COMPARED(__Shape1D, 0, float3, x, z) COMPARED(__Shape1D, 1, float3, xy, z)
COMPARED(__Shape2D, 0, float3, xy, z) COMPARED(__Shape2D, 1, float4, xyz, w)
COMPARED(__ShapeCube, 0, float4, xyz, w)
INLINE float texture(SHADOW(__ShapeCube, 1), float4 p, float depth) { return s.SampleCmp(p, depth); }
INLINE float textureOffset(SHADOW(__Shape2D, 0), float3 p, int2 offset) { return s.SampleCmp(p.xy, p.z, offset); }
INLINE float textureProj(SHADOW(__Shape2D, 0), float4 p) { return texture(s, p.xyz / p.w); }

#define BY_COMPONENT(...) \
    return component == 0 ? s.GatherRed(__VA_ARGS__) : component == 1 ? s.GatherGreen(__VA_ARGS__) \
         : component == 2 ? s.GatherBlue(__VA_ARGS__) : s.GatherAlpha(__VA_ARGS__);
#define GATHERED(shape, isArray, Location) \
    INLINE Texel textureGather GENERIC(SAMPLER(shape, isArray), Location p, int component = 0) { BY_COMPONENT(p) } \
    INLINE float4 textureGather(SHADOW(shape, isArray), Location p, float depth) { return s.GatherCmp(p, depth); }
#define GATHERED_FLAT(isArray, Location) \
    GATHERED(__Shape2D, isArray, Location) \
    INLINE Texel textureGatherOffset GENERIC(SAMPLER(__Shape2D, isArray), Location p, int2 offset, int component = 0) \
    { \
        BY_COMPONENT(p, offset) \
    } \
    INLINE float4 textureGatherOffset(SHADOW(__Shape2D, isArray), Location p, float depth, int2 offset) \
    { \
        return s.GatherCmp(p, depth, offset); \
    }
GATHERED_FLAT(0, float2) GATHERED_FLAT(1, float3) GATHERED(__ShapeCube, 0, float3) GATHERED(__ShapeCube, 1, float4)

#define ANY_TEXTURE(shape, isArray, isMS, ...) \
    <T : ITexelElement, let isShadow : int, let isCombined : int __VA_ARGS__>(_Texture<T, shape, isArray, isMS, 0, 0, isShadow, isCombined, 0> s
INLINE int textureQueryLevels ANY_TEXTURE(shape, isArray, 0, , let shape : int, let isArray : int)) { return s.__levelCount(); }
INLINE int textureSamples ANY_TEXTURE(__Shape2D, isArray, 1, , let isArray : int)) { return s.__sampleCount(); }

#define IMAGE(shape, isArray, isMS) <T : __BuiltinType, let format : int>(_Texture<Texel, shape, isArray, isMS, 0, 1, 0, 0, format> image
#define IMAGE_ATOMIC(name, shape, isArray, isMS, operation, ...) \
    INLINE T.Element imageAtomic##name<T : ITexelElement, let format : int>( \
        _Texture<T, shape, isArray, isMS, 0, 1, 0, 0, format> image, __VA_ARGS__) where T.Element : IArithmeticAtomicable \
    { \
        return operation; \
    }
#define IMAGE_UPDATE(name, shape, isArray, isMS, place, ...) \
    IMAGE_ATOMIC(name, shape, isArray, isMS, __atomic##name(place, value), __VA_ARGS__, T.Element value)
#define IMAGE_FUNCTIONS(shape, isArray, isMS, Size, place, ...) \
    INLINE Size imageSize IMAGE(shape, isArray, isMS)) { return Size(image.__size(0)); } \
    IMAGE_UPDATE(Add, shape, isArray, isMS, place(), __VA_ARGS__) \
    IMAGE_UPDATE(Min, shape, isArray, isMS, place(), __VA_ARGS__) \
    IMAGE_UPDATE(Max, shape, isArray, isMS, place(), __VA_ARGS__) \
    IMAGE_UPDATE(And, shape, isArray, isMS, place(), __VA_ARGS__) \
    IMAGE_UPDATE(Or, shape, isArray, isMS, place(), __VA_ARGS__) \
    IMAGE_UPDATE(Xor, shape, isArray, isMS, place(), __VA_ARGS__) \
    IMAGE_UPDATE(Exchange, shape, isArray, isMS, place(), __VA_ARGS__) \
    IMAGE_ATOMIC(CompSwap, shape, isArray, isMS, __atomicCompareExchange(place(), compare, value), __VA_ARGS__, T.Element compare, T.Element value)

#define SINGLE() image[p, 0, __Component.First]
#define OF_SAMPLE() image[p, sample, __Component.First]

#define SINGLE_SAMPLED(shape, isArray, Size, Place) \
    IMAGE_FUNCTIONS(shape, isArray, 0, Size, SINGLE, Place p) \
    INLINE Texel imageLoad IMAGE(shape, isArray, 0), Place p) { return spirv_asm { TEXEL_OF(Texel, Read, $image $p) }; } \
    INLINE void imageStore IMAGE(shape, isArray, 0), Place p, Texel value) { spirv_asm { OpImageWrite $image $p __convertTexel(value) }; }
#define LEVELED(shape, isArray, Size, Place) \
    SINGLE_SAMPLED(shape, isArray, Size, Place) \
    INLINE Size textureSize ANY_TEXTURE(shape, isArray, 0), int level) { return Size(s.__size(level)); }
#define MULTISAMPLED(isArray, Place) \
    IMAGE_FUNCTIONS(__Shape2D, isArray, 1, Place, OF_SAMPLE, Place p, int sample) \
    INLINE Texel imageLoad IMAGE(__Shape2D, isArray, 1), Place p, int sample) { return image.__read(p, sample); } \
    INLINE void imageStore IMAGE(__Shape2D, isArray, 1), Place p, int sample, Texel value) { image.__write(p, sample, value); } \
    INLINE int imageSamples IMAGE(__Shape2D, isArray, 1)) { return image.__sampleCount(); } \
    INLINE Place textureSize ANY_TEXTURE(__Shape2D, isArray, 1)) { return Place(s.__size(0)); }

#include "textures/textures.slangh"
LEVELED(__Shape1D, 0, int, int) LEVELED(__Shape1D, 1, int2, int2)
LEVELED(__Shape2D, 0, int2, int2) LEVELED(__Shape2D, 1, int3, int3)
LEVELED(__ShapeCube, 0, int2, int3) LEVELED(__ShapeCube, 1, int3, int3)
LEVELED(__Shape3D, 0, int3, int3)
SINGLE_SAMPLED(__ShapeBuffer, 0, int, int)
MULTISAMPLED(0, int2) MULTISAMPLED(1, int3)
INLINE int textureSize ANY_TEXTURE(__ShapeBuffer, 0, 0)) { return int(s.__size(0)); }

INLINE T subpassLoad<T : ITexelElement>(SubpassInput<T> input) { return input.SubpassLoad(); }
INLINE T subpassLoad<T : ITexelElement>(SubpassInputMS<T> input, int sample) { return input.SubpassLoad(sample); }
}
