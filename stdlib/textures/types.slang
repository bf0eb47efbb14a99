// Textures, typed buffers, subpass inputs and samplers: the types and their usual names.

interface ITexelElement
{
    associatedtype Element : __BuiltinType;
    static const int elementCount;
    __init(Element value);
}

#define TEXEL(T) extension T : ITexelElement { typealias Element = T; static const int elementCount = 1; }
TEXEL(half) TEXEL(float) TEXEL(double)
TEXEL(int8_t) TEXEL(int16_t) TEXEL(int) TEXEL(int64_t)
TEXEL(uint8_t) TEXEL(uint16_t) TEXEL(uint) TEXEL(uint64_t)

extension<T : __BuiltinType, let N : int> vector<T, N> : ITexelElement
{
    static const int elementCount = N;
}

interface __ITextureShape
{
    static const int flavor;
    // Of a direction or a place within one layer, and of an offset or a size.
    static const int dimensions;
    static const int planeDimensions;
}

interface __ITextureShape1D2D3D : __ITextureShape {}

// The final link replaces these by an IrShape: see ir/resource_names.c.
#define SHAPE(Name, Interface, number, count, planeCount) \
    struct __Shape##Name : Interface \
    { \
        static const int flavor = number; \
        static const int dimensions = count; \
        static const int planeDimensions = planeCount; \
    }
SHAPE(1D, __ITextureShape1D2D3D, 1, 1, 1)
SHAPE(2D, __ITextureShape1D2D3D, 2, 2, 2)
SHAPE(3D, __ITextureShape1D2D3D, 3, 3, 3)
SHAPE(Cube, __ITextureShape, 4, 3, 2)
SHAPE(Buffer, __ITextureShape, 5, 1, 1)
SHAPE(Subpass, __ITextureShape, 10, 2, 2)

// `access` is an IrAccess, and `format` a SPIR-V image format.
__magic(texture) struct _Texture<T : ITexelElement, Shape : __ITextureShape, let isArray : int, let isMS : int,
    let sampleCount : int, let access : int, let isShadow : int, let isCombined : int, let format : int>
{
    // Extensions use these and leave `Shape` unconstrained, which saves a check for each in every compile.
    static const int __flavor = Shape.flavor;
    static const int __dimensions = Shape.dimensions;
    static const int __planeDimensions = Shape.planeDimensions;
    typealias __Location = vector<float, Shape.dimensions + isArray>;
    typealias __Direction = vector<float, Shape.dimensions>;
    typealias __Offset = vector<int, Shape.planeDimensions>;
    typealias __Index = vector<uint, Shape.dimensions + isArray>;
    typealias __Place = vector<int, Shape.dimensions + isArray>;
    typealias __PlaceAndLevel = vector<int, Shape.dimensions + isArray + 1>;
    typealias __Size = vector<uint, Shape.planeDimensions + isArray>;
    typealias TextureCoord = __Direction;
    typealias __WithoutSampler = _Texture<T, Shape, isArray, isMS, sampleCount, access, isShadow, 0, format>;
    typealias __Details = __TextureDetails<T, Shape, isArray, isMS, sampleCount, access, isShadow, isCombined, format>;
    typealias __Gathered = vector<T.Element, 4>;

    [ForceInline] static __Offset __allowed(__Offset offset)
    {
        static_assert(Shape.flavor != __ShapeCube.flavor, "a cube texture cannot be sampled with an offset");
        return offset;
    }

    [ForceInline] static __Location __gatherable(__Location location)
    {
        static_assert(Shape.flavor == __Shape2D.flavor || Shape.flavor == __ShapeCube.flavor, "only a 2D or a cube texture can be gathered");
        return location;
    }

    [ForceInline] static float __compared(float value)
    {
        static_assert(Shape.flavor != __Shape3D.flavor, "a 3D texture cannot be sampled with a comparison");
        return value;
    }
}

__magic(sampler) struct __Sampler<let isComparison : int> {}
typealias SamplerState = __Sampler<0>;
typealias SamplerComparisonState = __Sampler<1>;

#define NAME(Name, shape, isArray, isMS, access, isCombined) \
    typealias Name<T : ITexelElement = float4, let sampleCount : int = 0, let format : int = 0> = \
        _Texture<T, shape, isArray, isMS, sampleCount, access, 0, isCombined, format>;
#define FLAT_NAMES(Prefix, access, isCombined) \
    NAME(Prefix##1D, __Shape1D, 0, 0, access, isCombined) \
    NAME(Prefix##1DArray, __Shape1D, 1, 0, access, isCombined) \
    NAME(Prefix##2D, __Shape2D, 0, 0, access, isCombined) \
    NAME(Prefix##2DArray, __Shape2D, 1, 0, access, isCombined) \
    NAME(Prefix##2DMS, __Shape2D, 0, 1, access, isCombined) \
    NAME(Prefix##2DMSArray, __Shape2D, 1, 1, access, isCombined) \
    NAME(Prefix##3D, __Shape3D, 0, 0, access, isCombined)
#define NAMES(Kind, isCombined) \
    FLAT_NAMES(Kind, 0, isCombined) \
    NAME(Kind##Cube, __ShapeCube, 0, 0, 0, isCombined) \
    NAME(Kind##CubeArray, __ShapeCube, 1, 0, 0, isCombined) \
    FLAT_NAMES(RW##Kind, 1, isCombined) \
    FLAT_NAMES(RasterizerOrdered##Kind, 2, isCombined) \
    FLAT_NAMES(W##Kind, 3, isCombined)
NAMES(Texture, 0)
NAMES(Sampler, 1)

#define DEPTH(Shape, shape, isArray, isMS) \
    typealias DepthTexture##Shape<let format : int = 0> = _Texture<float, shape, isArray, isMS, 0, 0, 1, 0, format>; \
    typealias Sampler##Shape##Shadow<let format : int = 0> = _Texture<float, shape, isArray, isMS, 0, 0, 1, 1, format>;
DEPTH(1D, __Shape1D, 0, 0) DEPTH(1DArray, __Shape1D, 1, 0)
DEPTH(2D, __Shape2D, 0, 0) DEPTH(2DArray, __Shape2D, 1, 0)
DEPTH(2DMS, __Shape2D, 0, 1) DEPTH(2DMSArray, __Shape2D, 1, 1)
DEPTH(3D, __Shape3D, 0, 0) DEPTH(Cube, __ShapeCube, 0, 0) DEPTH(CubeArray, __ShapeCube, 1, 0)

#define BUFFER(Name, access) \
    typealias Name<T : ITexelElement, let format : int = 0> = _Texture<T, __ShapeBuffer, 0, 0, 0, access, 0, 0, format>;
BUFFER(Buffer, 0) BUFFER(RWBuffer, 1) BUFFER(RasterizerOrderedBuffer, 2)

typealias SubpassInput<T : ITexelElement = float4> = _Texture<T, __ShapeSubpass, 0, 0, 0, 0, 0, 0, 0>;
typealias SubpassInputMS<T : ITexelElement = float4> = _Texture<T, __ShapeSubpass, 0, 1, 0, 0, 0, 0, 0>;

__intrinsic(non_uniform) T NonUniformResourceIndex<T>(T index);

bool CheckAccessFullyMapped(uint status)
{
    return spirv_asm { result:$$bool = OpImageSparseTexelsResident $status };
}
