// How enums conform to the interfaces. After linking an enum is its tag, so opcodes apply to it.

extension<T : __EnumType> T : ILogical
{
    __intrinsic(convert) __init(int value);
    __intrinsic(equal) bool equals(This other);
    __intrinsic(less) bool lessThan(This other);
    __intrinsic(less_equal) bool lessThanOrEquals(This other);
    __intrinsic(shift_left) This shl(int amount);
    __intrinsic(shift_right) This shr(int amount);
    __intrinsic(and) This bitAnd(This other);
    __intrinsic(or) This bitOr(This other);
    __intrinsic(xor) This bitXor(This other);
    __intrinsic(not) This bitNot();
    This and(This other) { return __convert<This>(__convert<bool>(this) && __convert<bool>(other)); }
    This or(This other) { return __convert<This>(__convert<bool>(this) || __convert<bool>(other)); }
    This not() { return __convert<This>(!__convert<bool>(this)); }
}
