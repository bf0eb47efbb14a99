// The types and functions through which code hands derivatives over.

// For a type that names a place. Its differential names the place where the derivatives are.
interface IDifferentiablePtrType
{
    associatedtype Differential : IDifferentiablePtrType;
}

interface IDifferentiableMutatingFunc<Result : IDifferentiable, each Parameters : IDifferentiable>
    : IMutatingFunc<Result, Parameters>
{
    [Differentiable] [mutating] Result operator()(expand each Parameters arguments);
}

interface IDifferentiableFunc<Result : IDifferentiable, each Parameters : IDifferentiable>
    : IFunc<Result, Parameters>, IDifferentiableMutatingFunc<Result, Parameters>
{
    [Differentiable] Result operator()(expand each Parameters arguments);
}

#define PAIR(Pair) \
    T p; \
    T.Differential d; \
    typealias Differential = Pair<T.Differential>; \
    typealias DifferentialElementType = T.Differential; \
    property T v { [Differentiable] get { return p; } }

struct DifferentialPair<T : IDifferentiable> : IDifferentiable
{
    PAIR(DifferentialPair)

    [Differentiable] T getPrimal() { return p; }
    [Differentiable] T.Differential getDifferential() { return d; }
    [Differentiable] static Differential dzero() { return {T.dzero(), T.Differential.dzero()}; }

    [Differentiable] static Differential dadd(Differential left, Differential right)
    {
        return {T.dadd(left.p, right.p), T.Differential.dadd(left.d, right.d)};
    }
}

struct DifferentialPtrPair<T : IDifferentiablePtrType> : IDifferentiablePtrType
{
    PAIR(DifferentialPtrPair)
}

extension<T : IDifferentiablePtrType, let N : int> Array<T, N> : IDifferentiablePtrType
{
    typealias Differential = Array<T.Differential, N>;
}

#define SMOOTH [ForceInline] [Differentiable]
#define Pair DifferentialPair<T>

SMOOTH Pair diffPair<T : IDifferentiable>(T primal, T.Differential diff) { return {primal, diff}; }
SMOOTH Pair diffPair<T : IDifferentiable>(T primal) { return {primal, T.dzero()}; }
SMOOTH void updatePrimal<T : IDifferentiable>(inout Pair pair, T primal) { pair.p = primal; }
SMOOTH void updateDiff<T : IDifferentiable>(inout Pair pair, T.Differential diff) { pair.d = diff; }

SMOOTH void updatePair<T : IDifferentiable>(inout Pair pair, T primal, T.Differential diff)
{
    pair = {primal, diff};
}

__intrinsic(detach) T detach<T>(T x);

// Generic code cannot see that a floating-point type is its own differential.
SMOOTH T.Differential __mul_p_d<T : __BuiltinFloatingPointType>(T primal, T.Differential diff)
{
    return bit_cast<T.Differential>(primal * bit_cast<T>(diff));
}

extension<each T : IDifferentiable> Tuple<T> : IDifferentiable
{
    typealias Differential = Tuple<expand (each T).Differential>;

    [Differentiable] static Differential dzero() { return makeTuple(expand (each T).dzero()); }

    [Differentiable] static Differential dadd(Differential left, Differential right)
    {
        return makeTuple(expand (each T).dadd(each left, each right));
    }
}

#include "shapes/scalar.slangh"
#include "autodiff_substitutes.slangh"
#include "shapes/vector.slangh"
#include "autodiff_substitutes.slangh"
#include "shapes/matrix.slangh"
#include "autodiff_substitutes.slangh"
