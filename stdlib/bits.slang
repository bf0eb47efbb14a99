// Functions of the bits of integers and of floats.

#define S Of(T)
#define INTEGER <T : __BuiltinIntegerType SIZES>
#define REAL <T : __BuiltinFloatingPointType SIZES>

#include "shapes/scalar.slangh"
#include "bits.slangh"
#include "shapes/vector.slangh"
#include "bits.slangh"

[ForceInline] matrix<T, R, C> frexp<T : __BuiltinFloatingPointType, let R : int, let C : int>(matrix<T, R, C> x, out matrix<int, R, C> exponent)
{
    matrix<T, R, C> fraction;
    [ForceUnroll] for (int row = 0; row < R; row++)
        fraction[row] = frexp(x[row], exponent[row]);
    return fraction;
}
