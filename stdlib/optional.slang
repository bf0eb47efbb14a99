// Values that may be absent, and interface values made from bytes.

// The type of `none`.
struct __none_t {}

struct Optional<T> : IDefaultInitializable
{
    T value;
    bool hasValue;

    [ForceInline] __init() { hasValue = false; }
    [Differentiable] [ForceInline] __init(T val) { value = val; hasValue = true; }
}

[ForceInline] bool operator==<T>(Optional<T> optional, __none_t absent) { return !optional.hasValue; }
[ForceInline] bool operator!=<T>(Optional<T> optional, __none_t absent) { return optional.hasValue; }
[ForceInline] bool operator==<T>(__none_t absent, Optional<T> optional) { return !optional.hasValue; }
[ForceInline] bool operator!=<T>(__none_t absent, Optional<T> optional) { return optional.hasValue; }

[ForceInline] Optional<T> select<T>(bool condition, T ifTrue, __none_t ifFalse) { if (condition) return ifTrue; return none; }
[ForceInline] Optional<T> select<T>(bool condition, __none_t ifTrue, T ifFalse) { if (condition) return none; return ifFalse; }

extension<T : IDifferentiable> Optional<T> : IDifferentiable
{
    typealias Differential = Optional<T.Differential>;

    [Differentiable] static Differential dzero() { return none; }

    [Differentiable] static Differential dadd(Differential left, Differential right)
    {
        if (!left.hasValue)
            return right;
        if (!right.hasValue)
            return left;
        return Differential(T.dadd(left.value, right.value));
    }
}

// The final link makes it a `T` if the condition holds. Otherwise it takes no space, binding or location.
struct Conditional<T, let hasValue : bool>
{
    [ForceInline] __init() {}
    [ForceInline] __init(T val) { set(val); }
    [ForceInline] __init(Optional<T> val) { if (val.hasValue) set(val.value); }

    [ForceInline] Optional<T> get()
    {
        if (hasValue)
            return Optional<T>(bit_cast<T>(this));
        else
            return none;
    }

    [ForceInline] [mutating] void set(T value)
    {
        if (hasValue)
            this = bit_cast<This>(value);
    }
}

__intrinsic(assemble) T createDynamicObject<T, U>(uint typeId, U value);
__intrinsic(assemble) T createDynamicObject<T>(uint typeId);
