// GLSL's names for types. The namespace is in scope in GLSL mode and after `import glsl`.
namespace __glsl
{
#define VECTORS(prefix, T) \
    typealias prefix##vec2 = vector<T, 2>; \
    typealias prefix##vec3 = vector<T, 3>; \
    typealias prefix##vec4 = vector<T, 4>;

// GLSL's columns are Slang's rows, so indexing means the same in both.
#define MATRICES_OF(prefix, T, N) \
    typealias prefix##mat##N = matrix<T, N, N>; \
    typealias prefix##mat##N##x2 = matrix<T, N, 2>; \
    typealias prefix##mat##N##x3 = matrix<T, N, 3>; \
    typealias prefix##mat##N##x4 = matrix<T, N, 4>;
#define FLOATS(prefix, T) VECTORS(prefix, T) MATRICES_OF(prefix, T, 2) MATRICES_OF(prefix, T, 3) MATRICES_OF(prefix, T, 4)

FLOATS(, float) FLOATS(d, double) FLOATS(f16, half) FLOATS(f32, float) FLOATS(f64, double)
VECTORS(b, bool)
VECTORS(i, int) VECTORS(i8, int8_t) VECTORS(i16, int16_t) VECTORS(i32, int) VECTORS(i64, int64_t)
VECTORS(u, uint) VECTORS(u8, uint8_t) VECTORS(u16, uint16_t) VECTORS(u32, uint) VECTORS(u64, uint64_t)

#define SHAPES(NAME, ...) \
    NAME(1D, __Shape1D, 0, 0, __VA_ARGS__) NAME(1DArray, __Shape1D, 1, 0, __VA_ARGS__) \
    NAME(2D, __Shape2D, 0, 0, __VA_ARGS__) NAME(2DArray, __Shape2D, 1, 0, __VA_ARGS__) \
    NAME(2DMS, __Shape2D, 0, 1, __VA_ARGS__) NAME(2DMSArray, __Shape2D, 1, 1, __VA_ARGS__) \
    NAME(2DRect, __Shape2D, 0, 0, __VA_ARGS__) NAME(3D, __Shape3D, 0, 0, __VA_ARGS__) \
    NAME(Cube, __ShapeCube, 0, 0, __VA_ARGS__) NAME(CubeArray, __ShapeCube, 1, 0, __VA_ARGS__)
#define TEXTURE(Shape, shape, isArray, isMS, name, T, access, isCombined) \
    typealias name##Shape = _Texture<vector<T, 4>, shape, isArray, isMS, 0, access, 0, isCombined, 0>;
// As in slangc, a `samplerBuffer` is bound as a storage texel buffer.
#define KIND(name, T, access, isCombined) \
    SHAPES(TEXTURE, name, T, access, isCombined) TEXTURE(Buffer, __ShapeBuffer, 0, 0, name, T, access + isCombined, 0)
#define TEXTURES(prefix, T) \
    KIND(prefix##sampler, T, 0, 1) KIND(prefix##texture, T, 0, 0) KIND(prefix##image, T, 1, 0) \
    typealias prefix##subpassInput = SubpassInput<vector<T, 4>>; \
    typealias prefix##subpassInputMS = SubpassInputMS<vector<T, 4>>;
#define SHADOW(Shape, shape, isArray, isMS, name) \
    typealias name##Shape##Shadow = _Texture<float, shape, isArray, isMS, 0, 0, 1, 1, 0>;

TEXTURES(, float) TEXTURES(i, int) TEXTURES(u, uint)
KIND(i64image, int64_t, 1, 0) KIND(u64image, uint64_t, 1, 0)
SHAPES(SHADOW, sampler)

typealias Sampler2DRect<T : ITexelElement = float4> = Sampler2D<T>;
typealias Sampler2DRectShadow = sampler2DShadow;
typealias SamplerBuffer<T : ITexelElement = float4> = RWBuffer<T>;
typealias sampler = SamplerState;
typealias samplerShadow = SamplerComparisonState;

extension<T, let N : int> Array<T, N> { [ForceInline] int length() { return getCount(); } }
extension<T, let N : int> vector<T, N> { [ForceInline] int length() { return N; } }
extension<T, let R : int, let C : int> matrix<T, R, C> { [ForceInline] int length() { return R; } }
}
