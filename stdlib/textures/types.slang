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

// IrShape
static const int __Shape1D = 0;
static const int __Shape2D = 1;
static const int __Shape3D = 2;
static const int __ShapeCube = 3;
static const int __ShapeBuffer = 5;
static const int __ShapeSubpass = 6;

// `access` is an IrAccess, and `format` a SPIR-V image format.
__magic(texture) struct _Texture<T : ITexelElement, let shape : int, let isArray : int, let isMS : int,
    let sampleCount : int, let access : int, let isShadow : int, let isCombined : int, let format : int>
{
    // Of a direction or a place within one layer, of an offset, and of a size.
    static const int __dimensions = shape > __ShapeCube ? shape - 4 : (shape == __ShapeCube ? 3 : shape + 1);
    static const int __planeDimensions = shape == __ShapeCube ? 2 : __dimensions;
    typealias __Location = vector<float, __dimensions + isArray>;
    typealias __Direction = vector<float, __dimensions>;
    typealias __Offset = vector<int, __planeDimensions>;
    typealias __Index = vector<uint, __dimensions + isArray>;
    typealias __Place = vector<int, __dimensions + isArray>;
    typealias __PlaceAndLevel = vector<int, __dimensions + isArray + 1>;
    typealias __Size = vector<uint, __planeDimensions + isArray>;
    typealias __Gathered = vector<T.Element, 4>;

    [ForceInline] static __Offset __allowed(__Offset offset)
    {
        static_assert(shape != __ShapeCube, "a cube texture cannot be sampled with an offset");
        return offset;
    }

    [ForceInline] static __Location __gatherable(__Location location)
    {
        static_assert(shape == __Shape2D || shape == __ShapeCube, "only a 2D or a cube texture can be gathered");
        return location;
    }

    [ForceInline] static float __compared(float value)
    {
        static_assert(shape != __Shape3D, "a 3D texture cannot be sampled with a comparison");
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
