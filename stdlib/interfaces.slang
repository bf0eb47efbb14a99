// The interfaces that generic code is written against, and the operators that they give it.

interface IDefaultInitializable { __init(); }

interface IComparable
{
    bool equals(This other);
    bool lessThan(This other);
    bool lessThanOrEquals(This other);
}

interface IArithmetic : IComparable
{
    This add(This other);
    This sub(This other);
    This mul(This other);
    This div(This other);
    This mod(This other);
    This neg();
    __init(int value);
    __init(This value);
}

interface ILogical : IComparable
{
    This shl(int amount);
    This shr(int amount);
    This bitAnd(This other);
    This bitOr(This other);
    This bitXor(This other);
    This bitNot();
    This and(This other);
    This or(This other);
    This not();
    __init(int value);
}

interface IInteger : IArithmetic, ILogical
{
    int toInt();
    int64_t toInt64();
    uint toUInt();
    uint64_t toUInt64();
    __init(int64_t value);
}

interface IDifferentiable
{
    associatedtype Differential : IDifferentiable;
    static Differential dzero();
    static Differential dadd(Differential left, Differential right);
}

interface IDifferentiableArithmetic : IArithmetic, IDifferentiable {}

interface IFloat : IArithmetic, IDifferentiable
{
    __init(float value);
    [Differentiable] float toFloat();
    [Differentiable] This scale<T : __BuiltinFloatingPointType>(T factor);
}

interface IRangedValue
{
    static const This minValue;
    static const This maxValue;
}

interface IArray<T>
{
    int getCount();
    __subscript(int index) -> T { get; }
}

interface IRWArray<T> : IArray<T>
{
    __subscript(int index) -> T { get; set; }
}

// Only the scalars conform to these. Operators on them go by the rules for builtin operands.
interface __BuiltinType {}
interface __BuiltinArithmeticType : __BuiltinType, IArithmetic {}
interface __BuiltinLogicalType : __BuiltinType, ILogical {}
interface __BuiltinSignedArithmeticType : __BuiltinArithmeticType {}
interface __BuiltinIntegerType : __BuiltinArithmeticType, __BuiltinLogicalType, IInteger {}
interface __BuiltinRealType : __BuiltinSignedArithmeticType {}
interface __BuiltinFloatingPointType : __BuiltinRealType, IFloat { static This getPi(); }

// The vectors and matrices of numbers.
interface __Componentwise {}

interface __EnumType { associatedtype __Tag; }

#define BINARY(Interface, Result, symbol, expression) \
    [ForceInline] Result operator symbol<T : Interface>(T left, T right) { return expression; }

BINARY(IComparable, bool, ==, left.equals(right))
BINARY(IComparable, bool, !=, !left.equals(right))
BINARY(IComparable, bool, <, left.lessThan(right))
BINARY(IComparable, bool, >, right.lessThan(left))
BINARY(IComparable, bool, <=, left.lessThanOrEquals(right))
BINARY(IComparable, bool, >=, right.lessThanOrEquals(left))
BINARY(IArithmetic, T, +, left.add(right))
BINARY(IArithmetic, T, -, left.sub(right))
BINARY(IArithmetic, T, *, left.mul(right))
BINARY(IArithmetic, T, /, left.div(right))
BINARY(IArithmetic, T, %, left.mod(right))
BINARY(ILogical, T, &, left.bitAnd(right))
BINARY(ILogical, T, |, left.bitOr(right))
BINARY(ILogical, T, ^, left.bitXor(right))
BINARY(ILogical, T, &&, left.and(right))
BINARY(ILogical, T, ||, left.or(right))

[ForceInline] T operator -<T : IArithmetic>(T value) { return value.neg(); }
[ForceInline] [Differentiable] T operator +<T : IArithmetic>(T value) { return value; }
[ForceInline] T operator ~<T : ILogical>(T value) { return value.bitNot(); }
[ForceInline] T operator !<T : ILogical>(T value) { return value.not(); }
[ForceInline] T operator << <T : ILogical>(T value, int amount) { return value.shl(amount); }
[ForceInline] T operator >> <T : ILogical>(T value, int amount) { return value.shr(amount); }
