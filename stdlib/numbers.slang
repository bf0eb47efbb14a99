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
    [Differentiable] static This dzero() { return This(0); } \
    [Differentiable] static This dadd(This left, This right) { return left + right; }

#define TO_INTEGERS(value) \
    int toInt() { return int(value); } \
    int64_t toInt64() { return int64_t(value); } \
    uint toUInt() { return uint(value); } \
    uint64_t toUInt64() { return uint64_t(value); }

#define RANGE(T, lowest, highest) \
    static const T minValue = T(lowest); \
    static const T maxValue = T(highest);

#define INTEGER(T, lowest, highest, ...) \
    extension T : IDefaultInitializable, IRangedValue, __VA_ARGS__ \
    { \
        COMPARABLE ARITHMETIC LOGICAL TO_INTEGERS(this) RANGE(T, lowest, highest) \
    }
#define SIGNED(T, highest) INTEGER(T, -highest - 1, highest, __BuiltinIntegerType, __BuiltinSignedArithmeticType)
#define UNSIGNED(T, highest) INTEGER(T, 0, highest, __BuiltinIntegerType)

#define SCALE(Element) [Differentiable] This scale<U : __BuiltinFloatingPointType>(U factor) { return this * __convert<Element>(factor); }

#define FLOAT(T, highest) \
    extension T : IDefaultInitializable, IRangedValue, __BuiltinFloatingPointType \
    { \
        COMPARABLE ARITHMETIC OWN_DIFFERENTIAL SCALE(T) RANGE(T, -highest, highest) \
        __intrinsic(convert) float toFloat(); \
        static T getPi() { return T(3.14159265358979323846l); } \
    }

extension bool : IDefaultInitializable, IRangedValue, __BuiltinLogicalType { COMPARABLE LOGICAL RANGE(bool, false, true) }

SIGNED(int8_t, 0x7F)
SIGNED(int16_t, 0x7FFF)
SIGNED(int, 0x7FFFFFFF)
SIGNED(int64_t, 0x7FFFFFFFFFFFFFFFll)
SIGNED(intptr_t, 0x7FFFFFFFFFFFFFFFll)
UNSIGNED(uint8_t, 0xFF)
UNSIGNED(uint16_t, 0xFFFF)
UNSIGNED(uint, 0xFFFFFFFFu)
UNSIGNED(uint64_t, 0xFFFFFFFFFFFFFFFFull)
UNSIGNED(uintptr_t, 0xFFFFFFFFFFFFFFFFull)
FLOAT(half, 65504)
FLOAT(float, 3.40282346638528859812e+38l)
FLOAT(double, 1.79769313486231570815e+308l)

// Vectors and matrices are ordered by their first components.
#define COMPARABLE_BY(first) \
    bool equals(This other) { return all(this == other); } \
    bool lessThan(This other) { return this first < other first; } \
    bool lessThanOrEquals(This other) { return this first <= other first; }

extension<T, let N : int> vector<T, N> : IRWArray<T>
{
    static const int elementCount = N;
    int getCount() { return N; }
}

extension<T : __BuiltinIntegerType, let N : int> vector<T, N> : IInteger, __Componentwise
{
    COMPARABLE_BY([0]) ARITHMETIC LOGICAL TO_INTEGERS(this[0])
}

extension<T : __BuiltinFloatingPointType, let N : int> vector<T, N> : IFloat, IDifferentiable, __Componentwise
{
    COMPARABLE_BY([0]) ARITHMETIC OWN_DIFFERENTIAL SCALE(T)
    [Differentiable] float toFloat() { return float(this[0]); }
}

extension<T, let R : int, let C : int> matrix<T, R, C> : IRWArray<vector<T, C>>
{
    int getCount() { return R; }
}

extension<T : __BuiltinFloatingPointType, let R : int, let C : int> matrix<T, R, C> : IFloat, IDifferentiable, __Componentwise
{
    COMPARABLE_BY([0][0]) ARITHMETIC OWN_DIFFERENTIAL SCALE(T)
    [Differentiable] float toFloat() { return float(this[0][0]); }
}

__intrinsic(buffer_length) uint __lengthOf<T>(T array);

extension<T, let N : int> Array<T, N> : IRWArray<T>
{
    [ForceInline] int getCount()
    {
        if (N >= 0)
            return N;
        else
            return int(__lengthOf(this));
    }
}

extension<T : IDifferentiable, let N : int> Array<T, N> : IDifferentiable
{
    typealias Differential = Array<T.Differential, N>;

    [Differentiable] static Differential dzero()
    {
        return makeArrayFromElement<T.Differential, N>(T.dzero());
    }

    [Differentiable] static Differential dadd(Differential left, Differential right)
    {
        Differential sum;
        [ForceUnroll] for (int i = 0; i < N; i++)
            sum[i] = T.dadd(left[i], right[i]);
        return sum;
    }
}

[Differentiable] Array<T, N> makeArrayFromElement<T, let N : int>(T element)
{
    Array<T, N> array;
    [ForceUnroll] for (int i = 0; i < N; i++)
        array[i] = element;
    return array;
}
