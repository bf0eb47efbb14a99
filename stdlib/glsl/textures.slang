// GLSL's functions of samplers, images and subpass inputs.

// A texel's first component is the place of an atomic operation.
enum __Component { First }
extension<T : ITexelElement, Shape, let isArray : int, let isMS : int, let format : int>
    _Texture<T, Shape, isArray, isMS, 0, 1, 0, 0, format>
{
    __subscript<Place>(Place place, int sample, __Component component) -> T.Element { [nonmutating] __intrinsic(texel) ref; }
}

namespace __glsl
{
// `sampler2D(image, sampler)`
extension<T : ITexelElement, Shape, let isArray : int, let isMS : int, let isShadow : int>
    _Texture<T, Shape, isArray, isMS, 0, 0, isShadow, 1, 0>
{
    [ForceInline] __init<U : ITexelElement, let isComparison : int>(_Texture<U, Shape, isArray, isMS, 0, 0, 0, 0, 0> image,
                                                                    __Sampler<isComparison> s)
    {
        return spirv_asm { result:$$This = OpSampledImage $image $s };
    }
}

__intrinsic(non_uniform) T nonuniformEXT<T>(T value);

#include "textures/textures.slangh"
#define Texel vector<T.Element, 4>
#define INLINE [ForceInline]
#define GENERIC <T : ITexelElement>
#define SAMPLER(Shape, isArray) _Texture<T, Shape, isArray, 0, 0, 0, 0, 1, 0> s
#define SHADOW(Shape, isArray) _Texture<float, Shape, isArray, 0, 0, 0, 1, 1, 0> s
#define READABLE(Shape, isArray, isMS) <T : ITexelElement, let isCombined : int>(_Texture<T, Shape, isArray, isMS, 0, 0, 0, isCombined, 0> s

// A stage without derivatives samples the base level.
#define BY_STAGE(implicit, explicit) \
    __stage_switch \
    { \
    case fragment: case compute: return implicit; \
    default: return explicit; \
    }
#define COLOR(Lod, ...) spirv_asm { TEXEL_OF(Texel, Sample##Lod, $s $p __VA_ARGS__) }
#define DEPTH(Lod, ...) spirv_asm { result:$$float = OpImageSampleDref##Lod $s $place $depth __VA_ARGS__ }

// The ways to choose a level. `HEAD` declares a function up to its location, and `SETUP` starts it.
#define LEVELS(HEAD, SETUP, SAMPLE, Proj, Offset, PARAMETER, OPERAND, Direction) \
    HEAD(texture##Proj##Offset) PARAMETER()) \
    { \
        SETUP() BY_STAGE(SAMPLE(ImplicitLod, None OPERAND()), SAMPLE(ExplicitLod, Lod 0.0 OPERAND())) \
    } \
    HEAD(texture##Proj##Offset) PARAMETER(), float bias) { SETUP() return SAMPLE(ImplicitLod, Bias $bias OPERAND()); } \
    HEAD(texture##Proj##Lod##Offset), float level PARAMETER()) { SETUP() return SAMPLE(ExplicitLod, Lod $level OPERAND()); } \
    HEAD(texture##Proj##Grad##Offset), Direction dx, Direction dy PARAMETER()) \
    { \
        SETUP() return SAMPLE(ExplicitLod, Grad $dx $dy OPERAND()); \
    }
#define NOTHING()
#define OFFSET_PARAMETER() , Step offset
#define OFFSET_OPERAND() __offset(offset)
#define PLAIN(HEAD, SETUP, SAMPLE, Proj) LEVELS(HEAD, SETUP, SAMPLE, Proj, , NOTHING, NOTHING, Direction)
#define MOVABLE(HEAD, SETUP, SAMPLE, Proj) \
    PLAIN(HEAD, SETUP, SAMPLE, Proj) LEVELS(HEAD, SETUP, SAMPLE, Proj, Offset, OFFSET_PARAMETER, OFFSET_OPERAND, Direction)

#define FLAT_SHAPE __Shape1D
#define Direction float
#define Step int
#define DIRECTION x
#define Layered float2
#define DIVISOR y
#include "glsl/textures.slangh"

#define FLAT_SHAPE __Shape2D
#define Direction float2
#define Step int2
#define DIRECTION xy
#define Layered float3
#define DIVISOR z
#define IS_2D
#include "glsl/textures.slangh"

#define Direction float3
#define Step int3
#define VOLUME(name) INLINE Texel name GENERIC(SAMPLER(__Shape3D, 0), float3 p
#define PROJECTED_VOLUME(name) INLINE Texel name GENERIC(SAMPLER(__Shape3D, 0), float4 q
#define PROJECT_VOLUME() let p = q.xyz / q.w;
#define CUBE(name) INLINE Texel name GENERIC(SAMPLER(__ShapeCube, 0), float3 p
#define CUBES(name) INLINE Texel name GENERIC(SAMPLER(__ShapeCube, 1), float4 p
#define SHADOW_CUBE(name) INLINE float name(SHADOW(__ShapeCube, 0), float4 q
#define SPLIT_CUBE() let place = q.xyz; let depth = q.w;
#define SHADOW_CUBES(name) INLINE float name(SHADOW(__ShapeCube, 1), float4 place, float depth
MOVABLE(VOLUME, NOTHING, COLOR, ) MOVABLE(PROJECTED_VOLUME, PROJECT_VOLUME, COLOR, Proj)
PLAIN(CUBE, NOTHING, COLOR, ) PLAIN(CUBES, NOTHING, COLOR, )
PLAIN(SHADOW_CUBE, SPLIT_CUBE, DEPTH, ) PLAIN(SHADOW_CUBES, NOTHING, DEPTH, )
#undef Direction
#undef Step

#define QUERY_LOD(Shape, Direction) \
    INLINE float2 textureQueryLod<T : ITexelElement, let isArray : int, let isShadow : int>( \
        _Texture<T, Shape, isArray, 0, 0, 0, isShadow, 1, 0> s, Direction p) \
    { \
        return float2(s.CalculateLevelOfDetail(p), s.CalculateLevelOfDetailUnclamped(p)); \
    }
QUERY_LOD(__Shape1D, float) QUERY_LOD(__Shape2D, float2) QUERY_LOD(__Shape3D, float3) QUERY_LOD(__ShapeCube, float3)

#define FETCH(...) spirv_asm { TEXEL_OF(Texel, Fetch, __image(s) $place __VA_ARGS__) }
#define FETCHED(Shape, isArray, Place, Offset, ...) \
    INLINE Texel texelFetch READABLE(Shape, isArray, 0), Place place, int level) { return FETCH(Lod $level); } \
    INLINE Texel texelFetchOffset READABLE(Shape, isArray, 0), Place place, int level, Offset offset) \
    { \
        return texelFetch(s, place + Place(offset __VA_ARGS__), level); \
    }
FETCHED(__Shape1D, 0, int, int, ) FETCHED(__Shape1D, 1, int2, int, , 0)
FETCHED(__Shape2D, 0, int2, int2, ) FETCHED(__Shape2D, 1, int3, int2, , 0) FETCHED(__Shape3D, 0, int3, int3, )
INLINE Texel texelFetch READABLE(__Shape2D, 0, 1), int2 place, int sample) { return FETCH(Sample $sample); }
INLINE Texel texelFetch READABLE(__Shape2D, 1, 1), int3 place, int sample) { return FETCH(Sample $sample); }
INLINE Texel texelFetch READABLE(__ShapeBuffer, 0, 0), int place) { return FETCH(); }
#define STORAGE_BUFFER <T : ITexelElement, let format : int>(_Texture<T, __ShapeBuffer, 0, 0, 0, 1, 0, 0, format> s
INLINE Texel texelFetch STORAGE_BUFFER, int place) { return spirv_asm { TEXEL_OF(Texel, Read, $s $place) }; }
INLINE int textureSize STORAGE_BUFFER) { return int(s.__size(0)); }
// A rectangle is a 2D texture with one level.
INLINE Texel texelFetch READABLE(__Shape2D, 0, 0), int2 place) { return texelFetch(s, place, 0); }
INLINE Texel texelFetchOffset READABLE(__Shape2D, 0, 0), int2 place, int2 offset) { return texelFetch(s, place + offset, 0); }

#define BY_COMPONENT(...) \
    return component == 0 ? s.GatherRed(__VA_ARGS__) : component == 1 ? s.GatherGreen(__VA_ARGS__) \
         : component == 2 ? s.GatherBlue(__VA_ARGS__) : s.GatherAlpha(__VA_ARGS__);
#define GATHERED(Shape, isArray, Location) \
    INLINE Texel textureGather GENERIC(SAMPLER(Shape, isArray), Location p, int component = 0) { BY_COMPONENT(p) } \
    INLINE float4 textureGather(SHADOW(Shape, isArray), Location p, float depth) { return s.GatherCmp(p, depth); }
#define GATHERED_AT(isArray, Location, name, declared, ...) \
    INLINE Texel name GENERIC(SAMPLER(__Shape2D, isArray), Location p, declared, int component = 0) { BY_COMPONENT(p, __VA_ARGS__) } \
    INLINE float4 name(SHADOW(__Shape2D, isArray), Location p, float depth, declared) { return s.GatherCmp(p, depth, __VA_ARGS__); }
#define GATHERED_FLAT(isArray, Location) \
    GATHERED(__Shape2D, isArray, Location) \
    GATHERED_AT(isArray, Location, textureGatherOffset, int2 offset, offset) \
    GATHERED_AT(isArray, Location, textureGatherOffsets, int2 offsets[4], offsets[0], offsets[1], offsets[2], offsets[3])
GATHERED_FLAT(0, float2) GATHERED_FLAT(1, float3) GATHERED(__ShapeCube, 0, float3) GATHERED(__ShapeCube, 1, float4)

// The names from before GLSL 1.30. Four of them are also types, so the checker calls `texture` for those.
#define OLD(name, Proj, Sampler, Location) \
    INLINE float4 name##Proj##Lod(Sampler s, Location p, float level) { return texture##Proj##Lod(s, p, level); }
#define OLD_BIASED(name, Proj, Sampler, Location) \
    OLD(name, Proj, Sampler, Location) \
    INLINE float4 name##Proj(Sampler s, Location p) { return texture##Proj(s, p); } \
    INLINE float4 name##Proj(Sampler s, Location p, float bias) { return texture##Proj(s, p, bias); }
OLD(texture1D, , sampler1D, float) OLD(texture2D, , sampler2D, float2)
OLD(texture3D, , sampler3D, float3) OLD(textureCube, , samplerCube, float3)
OLD_BIASED(texture1D, Proj, sampler1D, float2) OLD_BIASED(texture1D, Proj, sampler1D, float4)
OLD_BIASED(texture2D, Proj, sampler2D, float3) OLD_BIASED(texture2D, Proj, sampler2D, float4)
OLD_BIASED(texture3D, Proj, sampler3D, float4)
OLD_BIASED(shadow1D, , sampler1DShadow, float3) OLD_BIASED(shadow1D, Proj, sampler1DShadow, float4)
OLD_BIASED(shadow2D, , sampler2DShadow, float3) OLD_BIASED(shadow2D, Proj, sampler2DShadow, float4)

#undef Texel
#define Texel vector<T, 4>
#define ANY_TEXTURE(Shape, isArray, isMS, ...) \
    <T : ITexelElement, let isShadow : int, let isCombined : int __VA_ARGS__>(_Texture<T, Shape, isArray, isMS, 0, 0, isShadow, isCombined, 0> s
INLINE int textureQueryLevels ANY_TEXTURE(Shape, isArray, 0, , Shape : __ITextureShape, let isArray : int)) { return s.__levelCount(); }
INLINE int textureSamples ANY_TEXTURE(__Shape2D, isArray, 1, , let isArray : int)) { return s.__sampleCount(); }

#define IMAGE(Shape, isArray, isMS) <T : __BuiltinType, let format : int>(_Texture<Texel, Shape, isArray, isMS, 0, 1, 0, 0, format> image
#define IMAGE_ATOMIC(name, Shape, isArray, isMS, operation, ...) \
    INLINE T.Element imageAtomic##name<T : ITexelElement, let format : int>( \
        _Texture<T, Shape, isArray, isMS, 0, 1, 0, 0, format> image, __VA_ARGS__) where T.Element : IArithmeticAtomicable \
    { \
        return operation; \
    }
#define IMAGE_UPDATE(name, Shape, isArray, isMS, place, ...) \
    IMAGE_ATOMIC(name, Shape, isArray, isMS, __atomic##name(place, value), __VA_ARGS__, T.Element value)
#define IMAGE_FUNCTIONS(Shape, isArray, isMS, Size, place, ...) \
    INLINE Size imageSize IMAGE(Shape, isArray, isMS)) { return Size(image.__size(0)); } \
    IMAGE_UPDATE(Add, Shape, isArray, isMS, place(), __VA_ARGS__) \
    IMAGE_UPDATE(Min, Shape, isArray, isMS, place(), __VA_ARGS__) \
    IMAGE_UPDATE(Max, Shape, isArray, isMS, place(), __VA_ARGS__) \
    IMAGE_UPDATE(And, Shape, isArray, isMS, place(), __VA_ARGS__) \
    IMAGE_UPDATE(Or, Shape, isArray, isMS, place(), __VA_ARGS__) \
    IMAGE_UPDATE(Xor, Shape, isArray, isMS, place(), __VA_ARGS__) \
    IMAGE_UPDATE(Exchange, Shape, isArray, isMS, place(), __VA_ARGS__) \
    IMAGE_ATOMIC(CompSwap, Shape, isArray, isMS, __atomicCompareExchange(place(), compare, value), __VA_ARGS__, T.Element compare, T.Element value)

#define SINGLE() image[p, 0, __Component.First]
#define OF_SAMPLE() image[p, sample, __Component.First]

#define SINGLE_SAMPLED(Shape, isArray, Size, Place) \
    IMAGE_FUNCTIONS(Shape, isArray, 0, Size, SINGLE, Place p) \
    INLINE Texel imageLoad IMAGE(Shape, isArray, 0), Place p) { return spirv_asm { TEXEL_OF(Texel, Read, $image $p) }; } \
    INLINE void imageStore IMAGE(Shape, isArray, 0), Place p, Texel value) { spirv_asm { OpImageWrite $image $p __convertTexel(value) }; }
#define LEVELED(Shape, isArray, Size, Place) \
    SINGLE_SAMPLED(Shape, isArray, Size, Place) \
    INLINE Size textureSize ANY_TEXTURE(Shape, isArray, 0), int level) { return Size(s.__size(level)); }
#define MULTISAMPLED(isArray, Place) \
    IMAGE_FUNCTIONS(__Shape2D, isArray, 1, Place, OF_SAMPLE, Place p, int sample) \
    INLINE Texel imageLoad IMAGE(__Shape2D, isArray, 1), Place p, int sample) { return image.__read(p, sample); } \
    INLINE void imageStore IMAGE(__Shape2D, isArray, 1), Place p, int sample, Texel value) { image.__write(p, sample, value); } \
    INLINE int imageSamples IMAGE(__Shape2D, isArray, 1)) { return image.__sampleCount(); } \
    INLINE Place textureSize ANY_TEXTURE(__Shape2D, isArray, 1)) { return Place(s.__size(0)); }

LEVELED(__Shape1D, 0, int, int) LEVELED(__Shape1D, 1, int2, int2)
LEVELED(__Shape2D, 0, int2, int2) LEVELED(__Shape2D, 1, int3, int3)
LEVELED(__ShapeCube, 0, int2, int3) LEVELED(__ShapeCube, 1, int3, int3)
LEVELED(__Shape3D, 0, int3, int3)
SINGLE_SAMPLED(__ShapeBuffer, 0, int, int)
MULTISAMPLED(0, int2) MULTISAMPLED(1, int3)
INLINE int2 textureSize ANY_TEXTURE(__Shape2D, 0, 0)) { return int2(s.__size(0)); }
INLINE int textureSize ANY_TEXTURE(__ShapeBuffer, 0, 0)) { return int(s.__size(0)); }

INLINE T subpassLoad<T : ITexelElement>(SubpassInput<T> input) { return input.SubpassLoad(); }
INLINE T subpassLoad<T : ITexelElement>(SubpassInputMS<T> input, int sample) { return input.SubpassLoad(sample); }
}
