// Mathematical functions.

#define SHAPED(Constraint, name, PARAMETERS) \
    __intrinsic(name) T name<T : Constraint>(PARAMETERS(T)); \
    __intrinsic(name) vector<T, N> name<T : Constraint, let N : int>(PARAMETERS(vector<T, N>)); \
    __intrinsic(name) matrix<T, R, C> name<T : Constraint, let R : int, let C : int>(PARAMETERS(matrix<T, R, C>));
#define ONE(...) __VA_ARGS__ x
#define TWO(...) __VA_ARGS__ x, __VA_ARGS__ y
#define REAL(name) SHAPED(__BuiltinFloatingPointType, name, ONE)

REAL(floor) REAL(ceil) REAL(trunc) REAL(round) REAL(sqrt) REAL(rsqrt)
REAL(exp) REAL(exp2) REAL(log) REAL(log2)
REAL(sin) REAL(cos) REAL(tan) REAL(asin) REAL(acos) REAL(atan) REAL(sinh) REAL(cosh) REAL(tanh)
SHAPED(__BuiltinFloatingPointType, pow, TWO)
SHAPED(__BuiltinFloatingPointType, atan2, TWO)
SHAPED(__BuiltinArithmeticType, abs, ONE)
SHAPED(__BuiltinArithmeticType, min, TWO)
SHAPED(__BuiltinArithmeticType, max, TWO)

__intrinsic(dot) T dot<T : __BuiltinFloatingPointType, let N : int>(vector<T, N> x, vector<T, N> y);
