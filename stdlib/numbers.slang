// How scalars, vectors, matrices and arrays conform to the interfaces.

#define COMPARABLE \
    bool equals(This other) { return this == other; } \
    bool lessThan(This other) { return this < other; } \
    bool lessThanOrEquals(This other) { return this <= other; }

#define ARITHMETIC \
    __intrinsic(add) This add(This other); \
    __intrinsic(subtract) This sub(This other); \
    __intrinsic(multiply) This mul(This other); \
    __intrinsic(divide) This div(This other); \
    __intrinsic(remainder) This mod(This other); \
    __intrinsic(negate) This neg();

#define LOGICAL \
    This shl(int amount) { return This(this << amount); } \
    This shr(int amount) { return This(this >> amount); } \
    __intrinsic(and) This bitAnd(This other); \
    __intrinsic(or) This bitOr(This other); \
    __intrinsic(xor) This bitXor(This other); \
    __intrinsic(not) This bitNot(); \
    This and(This other) { return This(this && other); } \
    This or(This other) { return This(this || other); } \
    This not() { return This(!this); }

#define OWN_DIFFERENTIAL \
    typealias Differential = This; \
    static This dzero() { return This(0); } \
    static This dadd(This left, This right) { return left + right; }

#define INTEGER(T, ...) \
    extension T : IDefaultInitializable, __VA_ARGS__ \
    { \
        COMPARABLE ARITHMETIC LOGICAL \
        __intrinsic(convert) int toInt(); \
        __intrinsic(convert) int64_t toInt64(); \
        __intrinsic(convert) uint toUInt(); \
        __intrinsic(convert) uint64_t toUInt64(); \
    }

#define FLOAT(T) \
    extension T : IDefaultInitializable, __BuiltinFloatingPointType \
    { \
        COMPARABLE ARITHMETIC OWN_DIFFERENTIAL \
        __intrinsic(convert) float toFloat(); \
    }

extension bool : IDefaultInitializable, __BuiltinLogicalType { COMPARABLE LOGICAL }

INTEGER(int8_t, __BuiltinIntegerType, __BuiltinSignedArithmeticType)
INTEGER(int16_t, __BuiltinIntegerType, __BuiltinSignedArithmeticType)
INTEGER(int, __BuiltinIntegerType, __BuiltinSignedArithmeticType)
INTEGER(int64_t, __BuiltinIntegerType, __BuiltinSignedArithmeticType)
INTEGER(intptr_t, __BuiltinIntegerType, __BuiltinSignedArithmeticType)
INTEGER(uint8_t, __BuiltinIntegerType)
INTEGER(uint16_t, __BuiltinIntegerType)
INTEGER(uint, __BuiltinIntegerType)
INTEGER(uint64_t, __BuiltinIntegerType)
INTEGER(uintptr_t, __BuiltinIntegerType)
FLOAT(half)
FLOAT(float)
FLOAT(double)

extension<T, let N : int> vector<T, N> : IRWArray<T>
{
    int getCount() { return N; }
}

extension<T, let N : int> Array<T, N> : IRWArray<T>
{
    int getCount() { return N; }
}
