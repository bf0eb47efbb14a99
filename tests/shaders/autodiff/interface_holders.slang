// EXPECT float: 27 27 9 9  27 27 9 9  36 36 12 12  9 9 3 3  9 9 3 3  27 27 9 9  36 36 12 12
// Derivatives of interface values inside arrays, tuples and optional values, through calls.
#include "lib/curves.slangh"

// With custom derivatives, and without.
#define READ(name, T, value) \
    [Differentiable] float name(T v) { return value; } \
    Pair name##Forward(DifferentialPair<T> v) { return fwd_diff(name)(v); } \
    void name##Backward(inout DifferentialPair<T> v, float seed) { bwd_diff(name)(v, seed); } \
    [ForwardDerivative(name##Forward)] [BackwardDerivative(name##Backward)] \
    float name##Custom(T v) { return value; }

typealias Curves = ICurve[2];
typealias Weighted = Tuple<ICurve, float>;
READ(sum, Curves, v[0].at(3) + 2 * v[1].at(3))
READ(weigh, Weighted, v._0.at(3) * v._1)
READ(maybe, Optional<ICurve>, v.hasValue ? v.value.at(3) : 0)

[Differentiable] Curves two(float k) { return {make(kind, k), make(kind, k)}; }
[Differentiable] Weighted weighted(float k) { return makeTuple<ICurve, float>(make(kind, k), k); }
[PrimalSubstitute(make)] ICurve replaced(int kind, float k) { return make(kind, 0); }

[Differentiable] float array(float k) { return sum(two(k)); }
[Differentiable] float arrayCustom(float k) { return sumCustom(two(k)); }
[Differentiable] float tuple(float k) { return weigh(weighted(k)); }
[Differentiable] float tupleCustom(float k) { return weighCustom(weighted(k)); }
[Differentiable] float optional(float k) { return maybe(make(kind, k)); }
[Differentiable] float optionalCustom(float k) { return maybeCustom(make(kind, k)); }
[Differentiable] float substituted(float k) { return 3 * replaced(kind, k).at(3); }

[shader("compute")] [numthreads(1, 1, 1)]
void main(int first : SV_GroupIndex)
{
    BOTH_KINDS(array)
    BOTH_KINDS(arrayCustom)
    BOTH_KINDS(tuple)
    BOTH_KINDS(optional)
    BOTH_KINDS(optionalCustom)
    BOTH_KINDS(substituted)
    BOTH_KINDS(tupleCustom)
}
