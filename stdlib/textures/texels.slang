// Reads and writes single texels.
#include "textures/textures.slangh"

// Drops components, or adds zeros.
[ForceInline] vector<int, M> __resize<let M : int, let N : int>(vector<int, N> value)
{
    vector<int, M> resized = vector<int, M>(0);
    resized[0] = value[0];
    if (M > 1 && N > 1) resized[1] = value[1];
    if (M > 2 && N > 2) resized[2] = value[2];
    if (M > 3 && N > 3) resized[3] = value[3];
    return resized;
}

#define EXTEND(isMS, access) \
    extension<T : ITexelElement, Shape, let isArray : int, let sampleCount : int, let isShadow : int, \
              let isCombined : int, let format : int> \
        _Texture<T, Shape, isArray, isMS, sampleCount, access, isShadow, isCombined, format>
#define PLACE(value) __resize<__dimensions + isArray>(value)
#define LAST(value) value[__dimensions + isArray]

extension<T : ITexelElement, Shape, let isArray : int, let isMS : int, let sampleCount : int, let access : int,
          let isShadow : int, let isCombined : int, let format : int>
    _Texture<T, Shape, isArray, isMS, sampleCount, access, isShadow, isCombined, format>
{
    // `detail` is the sample of a multisampled texture, or the level of one that has levels.
#define READ(TEXEL) \
    if (access != 0 && isMS != 0) \
        return spirv_asm { TEXEL(T, Read, __image(this) $place Sample $detail) }; \
    else if (access != 0) \
        return spirv_asm { TEXEL(T, Read, __image(this) $place) }; \
    else if (isMS != 0) \
        return spirv_asm { TEXEL(T, Fetch, __image(this) $place Sample $detail) }; \
    else if (__flavor == __ShapeBuffer.flavor) \
        return spirv_asm { TEXEL(T, Fetch, __image(this) $place) }; \
    else \
        return spirv_asm { TEXEL(T, Fetch, __image(this) $place Lod $detail) };

    T __read(__Place place, int detail)
    {
        static_assert(__flavor != __ShapeCube.flavor && __flavor != __ShapeSubpass.flavor, "this texture cannot be read by position");
        READ(TEXEL_OF)
    }

    T __read(__Place place, int detail, out uint status) { READ(SPARSE_TEXEL_OF) }

    void __write(__Index place, int sample, T value)
    {
        if (isMS != 0)
            spirv_asm { OpImageWrite __image(this) $place __convertTexel(value) Sample $sample };
        else
            spirv_asm { OpImageWrite __image(this) $place __convertTexel(value) };
    }
}

#define LEVELS(Shape) \
    extension<T : ITexelElement, let isArray : int, let sampleCount : int, let isShadow : int, let isCombined : int, \
              let format : int> _Texture<T, Shape, isArray, 0, sampleCount, 0, isShadow, isCombined, format> \
    { \
        T Load(__PlaceAndLevel location) { return __read(PLACE(location), LAST(location)); } \
        T Load(__PlaceAndLevel location, __Offset offset) { return __read(PLACE(location) + PLACE(offset), LAST(location)); } \
        T Load(__PlaceAndLevel location, __Offset offset, out uint status) \
        { \
            return __read(PLACE(location) + PLACE(offset), LAST(location), status); \
        } \
    }
LEVELS(__Shape1D) LEVELS(__Shape2D) LEVELS(__Shape3D)

extension<T : ITexelElement, let format : int> Buffer<T, format>
{
    T Load(int location) { return __read(location, 0); }
    T Load(int location, out uint status) { return __read(location, 0, status); }
}

#define SAMPLE_LOADS \
    T Load(__Place location, int sampleIndex) { return __read(location, sampleIndex); } \
    T Load(__Place location, int sampleIndex, __Offset offset) { return __read(location + PLACE(offset), sampleIndex); } \
    T Load(__Place location, int sampleIndex, __Offset offset, out uint status) \
    { \
        return __read(location + PLACE(offset), sampleIndex, status); \
    }

EXTEND(0, 0)
{
    __subscript(__Index location) -> T { get { return __read(__Place(location), 0); } }
}

EXTEND(1, 0)
{
    SAMPLE_LOADS
    T Load(__PlaceAndLevel location) { return __read(PLACE(location), LAST(location)); }
    __subscript(__Index location) -> T { get { return __read(__Place(location), 0); } }
    __subscript(__Index location, int sampleIndex) -> T { get { return __read(__Place(location), sampleIndex); } }
}

// For `texture.mips[level][place]` and `texture.sample[index][place]`.
#define PARAMETERS T : ITexelElement, Shape : __ITextureShape, let isArray : int, let isMS : int, let sampleCount : int, \
    let access : int, let isShadow : int, let isCombined : int, let format : int
#define ARGUMENTS T, Shape, isArray, isMS, sampleCount, access, isShadow, isCombined, format

struct __TextureDetail<PARAMETERS>
{
    _Texture<ARGUMENTS> texture;
    int detail;
    __subscript(_Texture<ARGUMENTS>.__Place place) -> T { get { return texture.__read(place, detail); } }
}

struct __TextureDetails<PARAMETERS>
{
    _Texture<ARGUMENTS> texture;
    __subscript(int detail) -> __TextureDetail<ARGUMENTS> { get { return { texture, detail }; } }
}

#define DETAILS(name, isMS) \
    EXTEND(isMS, 0) \
    { \
        property name : __Details { get { return { this }; } } \
    }
DETAILS(mips, 0) DETAILS(sample, 1)

#define ACCESSORS(sample) \
    get { return __read(__Place(location), sample); } \
    [nonmutating] set { __write(location, sample, newValue); } \
    [nonmutating] __intrinsic(texel) ref;

#define WRITABLE(access) \
    EXTEND(0, access) \
    { \
        T Load(__Place location) { return __read(location, 0); } \
        T Load(__Place location, out uint status) { return __read(location, 0, status); } \
        T Load(__Place location, __Place offset) { return __read(location + offset, 0); } \
        T Load(__Place location, __Place offset, out uint status) { return __read(location + offset, 0, status); } \
        void Store(__Index location, T newValue) { __write(location, 0, newValue); } \
        __subscript(__Index location) -> T { ACCESSORS(0) } \
    } \
    EXTEND(1, access) \
    { \
        SAMPLE_LOADS \
        __subscript(__Index location, int sampleIndex) -> T { ACCESSORS(sampleIndex) } \
    }
WRITABLE(1) WRITABLE(2)

EXTEND(0, 3)
{
    void Store(__Index location, T newValue) { __write(location, 0, newValue); }
}

float __addToTexel(__ref float texel, float value)
{
    return spirv_asm {
        OpCapability AtomicFloat32AddEXT;
        result:$$float = OpAtomicFAddEXT &texel Device None $value
    };
}

extension<Shape, let sampleCount : int, let format : int> _Texture<float, Shape, 0, 0, sampleCount, 1, 0, 0, format>
{
    float InterlockedAddF32(__Index location, float value) { return __addToTexel(this[location], value); }
    void InterlockedAddF32(__Index location, float value, out float originalValue)
    {
        originalValue = InterlockedAddF32(location, value);
    }
}

extension<T : ITexelElement> SubpassInput<T>
{
    T SubpassLoad() { return spirv_asm { TEXEL_OF(T, Read, $this $(int2(0))) }; }
}

extension<T : ITexelElement> SubpassInputMS<T>
{
    T SubpassLoad(int sample) { return spirv_asm { TEXEL_OF(T, Read, $this $(int2(0)) Sample $sample) }; }
}
