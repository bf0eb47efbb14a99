// Functions that apply to each component of a scalar, a vector or a matrix.

#define S Of(T)
#define REAL <T : __BuiltinFloatingPointType SIZES>
#define NUMBER <T : __BuiltinArithmeticType SIZES>
#include "smooth.slangh"
#define PI 3.14159265358979323846l

#include "shapes/scalar.slangh"
#include "math.slangh"
#include "shapes/vector.slangh"
#include "math.slangh"
#include "shapes/matrix.slangh"
#include "math.slangh"

#define EXTREME(name, comparison) \
    __intrinsic(name) T __##name<T>(T x, T y); \
    [ForceInline] [OverloadRank(-1)] T name<T : IComparable>(T x, T y) \
    { \
        if (T is __Componentwise) \
            return __##name(x, y); \
        else \
            return x comparison y ? x : y; \
    }
EXTREME(min, <)
EXTREME(max, >)
