// GLSL's mathematical functions, where Slang lacks the name or the overload.
namespace __glsl
{
#define S Of(T)
#define REAL <T : __BuiltinFloatingPointType SIZES>
#include "smooth.slangh"

#include "shapes/scalar.slangh"
#include "glsl/math.slangh"
#include "shapes/vector.slangh"
#include "glsl/math.slangh"

#define RELATION(name, opcode) \
    __intrinsic(opcode) vector<bool, N> name<T : __BuiltinType, let N : int>(vector<T, N> x, vector<T, N> y);
RELATION(equal, equal) RELATION(notEqual, not_equal)
RELATION(lessThan, less) RELATION(lessThanEqual, less_equal)
RELATION(greaterThan, greater) RELATION(greaterThanEqual, greater_equal)
__intrinsic(not) vector<bool, N> not<let N : int>(vector<bool, N> x);

#include "shapes/matrix.slangh"
__intrinsic(multiply) S matrixCompMult REAL(S x, S y);

SMOOTH S outerProduct REAL(vector<T, C> column, vector<T, R> row)
{
    S product;
    [ForceUnroll] for (int i = 0; i < R; i++)
        product[i] = column * row[i];
    return product;
}

[ForceInline] matrix<T, N, N> inverse<T : __BuiltinFloatingPointType, let N : int>(matrix<T, N, N> m)
{
    return spirv_asm { result:$$matrix<T, N, N> = OpExtInst glsl450 MatrixInverse $m };
}

// `mat4(m)` and the like: what `m` lacks comes from the identity.
[ForceInline] matrix<T, R, C> __resizeMatrix<let R : int, let C : int, T : __BuiltinFloatingPointType, let M : int, let N : int>(matrix<T, M, N> m)
{
    matrix<T, R, C> resized;
    [ForceUnroll] for (int i = 0; i < R; i++)
        [ForceUnroll] for (int j = 0; j < C; j++)
            resized[i][j] = i < M && j < N ? m[min(i, M - 1)][min(j, N - 1)] : T(i == j ? 1 : 0);
    return resized;
}

#define UNPACK(Name, N) [ForceInline] float##N unpack##Name(uint word) { return unpack##Name##ToFloat(word); }
UNPACK(Half2x16, 2) UNPACK(Snorm2x16, 2) UNPACK(Unorm2x16, 2) UNPACK(Snorm4x8, 4) UNPACK(Unorm4x8, 4)

#define PAIR(pack, unpack, Whole, Parts) \
    __intrinsic(bit_cast) Whole pack(Parts parts); \
    __intrinsic(bit_cast) Parts unpack(Whole whole);
#define INTEGER_PAIRS(whole, part, N) \
    PAIR(pack##whole, unpack##part, int##whole##_t, int##part##_t##N) \
    PAIR(pack##whole, unpack##part, uint##whole##_t, uint##part##_t##N)
INTEGER_PAIRS(16, 8, 2) INTEGER_PAIRS(32, 8, 4) INTEGER_PAIRS(32, 16, 2) INTEGER_PAIRS(64, 16, 4) INTEGER_PAIRS(64, 32, 2)
PAIR(packDouble2x32, unpackDouble2x32, double, uint2)
PAIR(packFloat2x16, unpackFloat2x16, uint, half2)
PAIR(packInt2x16, unpackInt2x16, int, int16_t2)
PAIR(packUint2x16, unpackUint2x16, uint, uint16_t2)
PAIR(packInt4x16, unpackInt4x16, int64_t, int16_t4)
PAIR(packUint4x16, unpackUint4x16, uint64_t, uint16_t4)
PAIR(packInt2x32, unpackInt2x32, int64_t, int2)
PAIR(packUint2x32, unpackUint2x32, uint64_t, uint2)
}
