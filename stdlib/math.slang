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

[ForceInline] [OverloadRank(-1)] T min<T : IComparable>(T x, T y) { return x < y ? x : y; }
[ForceInline] [OverloadRank(-1)] T max<T : IComparable>(T x, T y) { return x > y ? x : y; }
