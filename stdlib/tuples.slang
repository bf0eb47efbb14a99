// Tuples, and the interfaces of things that can be called.

__magic(tuple) struct Tuple<each T>
{
    __intrinsic(bit_cast) __init(expand each T values);
}

__intrinsic(bit_cast) Tuple<T> makeTuple<each T>(expand each T values);

Tuple<T, U> concat<each T, each U>(Tuple<T> left, Tuple<U> right)
{
    return makeTuple(expand each left, expand each right);
}

// Sets `order` to -1 or 1 at the first pair that differs.
void __orderBy<T : IComparable>(inout int order, T left, T right)
{
    if (order == 0 && !left.equals(right))
        order = left.lessThan(right) ? -1 : 1;
}

extension<each T : IComparable> Tuple<T> : IComparable
{
    int __order(This other)
    {
        int order = 0;
        expand __orderBy(order, each this, each other);
        return order;
    }
    bool equals(This other) { return __order(other) == 0; }
    bool lessThan(This other) { return __order(other) < 0; }
    bool lessThanOrEquals(This other) { return __order(other) <= 0; }
}

interface IMutatingFunc<Result, each Parameters>
{
    [mutating] Result operator()(expand each Parameters arguments);
}

interface IFunc<Result, each Parameters> : IMutatingFunc<Result, Parameters>
{
    Result operator()(expand each Parameters arguments);
}
