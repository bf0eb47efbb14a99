// Conversions that generic code asks for by name, and small helpers for any type.

__intrinsic(bit_cast) T bit_cast<T, U>(U value);
__intrinsic(reinterpret) T reinterpret<T, U>(U value);
__intrinsic(bit_cast) T __slang_noop_cast<T, U>(U value);
__intrinsic(string_hash) int getStringHash(String string);

#define CAST(name, Constraint) \
    __intrinsic(convert) T name<T : Constraint, U : Constraint>(U value); \
    __intrinsic(convert) vector<T, N> name<T : Constraint, U : Constraint, let N : int>(vector<U, N> value);
CAST(__realCast, __BuiltinArithmeticType)
CAST(__intCast, __BuiltinType)
CAST(__arithmetic_cast, __BuiltinArithmeticType)
CAST(__int_cast, __BuiltinIntegerType)
CAST(__real_cast, __BuiltinRealType)
CAST(floatCast, __BuiltinFloatingPointType)

__intrinsic(bit_cast) int16_t __floatAsInt(constexpr half value);
__intrinsic(bit_cast) int __floatAsInt(constexpr float value);
__intrinsic(bit_cast) int64_t __floatAsInt(constexpr double value);

[ForceInline] double asdouble(uint low, uint high) { return bit_cast<double>(uint2(low, high)); }

[ForceInline] double2 asdouble(uint2 low, uint2 high)
{
    return double2(asdouble(low.x, high.x), asdouble(low.y, high.y));
}

[ForceInline] void asuint(double value, out uint low, out uint high)
{
    uint2 words = bit_cast<uint2>(value);
    low = words.x;
    high = words.y;
}

// `&&` and `||` for each component, with both sides evaluated.
#define LOGICAL(name) \
    __intrinsic(name) bool name(bool left, bool right); \
    [ForceInline] [OverloadRank(-1)] bool name<T : __BuiltinType>(T left, T right) { return name(bool(left), bool(right)); } \
    __intrinsic(name) vector<bool, N> name<let N : int>(vector<bool, N> left, vector<bool, N> right); \
    [ForceInline] [OverloadRank(-1)] vector<bool, N> name<T : __BuiltinType, let N : int>(vector<T, N> left, vector<T, N> right) \
    { \
        return name(vector<bool, N>(left), vector<bool, N>(right)); \
    }
LOGICAL(and)
LOGICAL(or)
#undef LOGICAL

[ForceInline] vector<T, N> __vectorReshape<let N : int, T, let M : int>(vector<T, M> value)
{
    vector<T, N> result = {};
    [ForceUnroll] for (int i = 0; i < N && i < M; i++)
        result[i] = value[i];
    return result;
}

[ForceInline] void unused<T>(inout T value) {}
[ForceInline] void unmodified<T>(out T value) {}

#define TEST(name, condition) [ForceInline] bool name<T>() { return condition; }
[ForceInline] bool __type_equals<T, U>() { return T is U && U is T; }
[ForceInline] bool __type_equals<T, U>(T first, U second) { return __type_equals<T, U>(); }

// Whether T is an S, or a vector or a matrix of them.
#define OF_WIDTH(N) (T is vector<S, N> || T is matrix<S, 1, N> || T is matrix<S, 2, N> || T is matrix<S, 3, N> || T is matrix<S, 4, N>)
[ForceInline] bool __isMadeOf<T, S>() { return T is S || OF_WIDTH(1) || OF_WIDTH(2) || OF_WIDTH(3) || OF_WIDTH(4); }
#undef OF_WIDTH
#define OF(S) __isMadeOf<T, S>()
TEST(__isBool, OF(bool))
TEST(__isHalf, OF(half))
TEST(__isFloat, OF(float) || OF(half) || OF(double))
TEST(__isSignedInt, OF(int) || OF(int8_t) || OF(int16_t) || OF(int64_t) || OF(intptr_t))
TEST(__isUnsignedInt, OF(uint) || OF(uint8_t) || OF(uint16_t) || OF(uint64_t) || OF(uintptr_t))
TEST(__isInt, __isSignedInt<T>() || __isUnsignedInt<T>())
#undef OF

[ForceInline] int __naturalStrideOf<T>() { return (sizeof(T) + alignof(T) - 1) / alignof(T) * alignof(T); }

[ForceInline] T __default<T>() { T value = {}; return value; }
[ForceInline] T asDynamicUniform<T>(T value) { return value; }
