// How enums conform to the interfaces. After linking an enum is its tag, so opcodes apply to it.

// Only the link knows the tag's bits, so the methods that depend on them are no opcodes, which fold at once.
__intrinsic(shift_left) T __shiftTagLeft<T>(T value, int amount);
__intrinsic(shift_right) T __shiftTagRight<T>(T value, int amount);
__intrinsic(not) T __invertTag<T>(T value);

extension<T : __EnumType> T : ILogical
{
    __intrinsic(convert) __init(int value);
    __intrinsic(equal) bool equals(This other);
    __intrinsic(less) bool lessThan(This other);
    __intrinsic(less_equal) bool lessThanOrEquals(This other);
    [ForceInline] This shl(int amount) { return __shiftTagLeft(this, amount); }
    [ForceInline] This shr(int amount) { return __shiftTagRight(this, amount); }
    __intrinsic(and) This bitAnd(This other);
    __intrinsic(or) This bitOr(This other);
    __intrinsic(xor) This bitXor(This other);
    [ForceInline] This bitNot() { return __invertTag(this); }
    This and(This other) { return __convert<This>(__convert<bool>(this) && __convert<bool>(other)); }
    This or(This other) { return __convert<This>(__convert<bool>(this) || __convert<bool>(other)); }
    This not() { return __convert<This>(!__convert<bool>(this)); }
}
