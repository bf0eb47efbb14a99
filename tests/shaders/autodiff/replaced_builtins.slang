// EXPECT float: 6.5 6.5 6.5 6.5 3.25 3.25 9 77 55
#include "lib/output.slangh"

typealias Real = __BuiltinFloatingPointType;

// Straight-through estimators
[PrimalSubstituteOf(round)] [Differentiable] T unrounded<T : Real>(T x) { return x; }
[ForwardDerivativeOf(floor)] DifferentialPair<T> floorForward<T : Real>(DifferentialPair<T> x) { return {floor(x.p), x.d}; }
[BackwardDerivativeOf(floor)] void floorBackward<T : Real>(inout DifferentialPair<T> x, T.Differential d) { x = {x.p, d}; }

[Differentiable] float rounded(float x) { return round(x) * x; }
[Differentiable] float floored(float x) { return floor(x) * x; }

[Differentiable] float throughBits(float x) { return asfloat(asuint(x)) * x; }

Pair ninefold(Pair x);
[ForwardDerivative(ninefold)] float declared(float x);
float declared(float x) { return x; }
Pair ninefold(Pair x) { return {x.p, 9 * x.d}; }
[ForwardDifferentiable] float callsDeclared(float x) { return declared(x); }

[ForwardDerivative(first)] [Differentiable] float square(float x) { return x * x; }
[ForwardDerivative(secondForward)] [BackwardDerivative(secondBackward)]
Pair first(Pair x) { return {x.p * x.p, 2 * x.p * x.d}; }
DifferentialPair<Pair> secondForward(DifferentialPair<Pair> x) { return {first(x.p), Pair(1, 77)}; }
void secondBackward(inout DifferentialPair<Pair> x, Pair d) { x = {x.p, Pair(55 * d.d, 0)}; }
[Differentiable] float slope(float x) { return fwd_diff(square)(diffPair(x, 1.0)).d; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    SLOPES(rounded, 3.25)
    SLOPES(floored, 3.5)
    SLOPES(throughBits, 3.25)
    put(fwd_diff(callsDeclared)(Pair(2, 1)).d);
    SLOPES(slope, 3)
}
