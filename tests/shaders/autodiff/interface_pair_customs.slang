// EXPECT float: 90 90 30 30  900 900 300 300  27 27 9 9  120 120 180 180  18 18 6 6  9 9 3 3
// Custom derivatives and substitutes that take and give pairs of interface values. Each scales the
// true derivative, to show that it ran.
#include "lib/curves.slangh"

[ForwardDerivative(readForward)] [BackwardDerivative(readBackward)]
float read(ICurve curve, float x) { return curve.at(x); }
Pair readForward(CurvePair curve, Pair x)
{
    let result = fwd_diff(height)(curve, x);
    return Pair(result.p, 10 * result.d);
}
void readBackward(inout CurvePair curve, inout Pair x, float seed) { bwd_diff(height)(curve, x, 10 * seed); }

[ForwardDerivative(buildForward)] [BackwardDerivative(buildBackward)]
ICurve build(int kind, float k) { return make(kind, k); }
CurvePair buildForward(int kind, Pair k) { return fwd_diff(make)(kind, Pair(k.p, 100 * k.d)); }
void buildBackward(int kind, inout Pair k, IDifferentiable seed)
{
    if (let bowl = seed as Bowl)
        k = Pair(k.p, 100 * bowl.k);
    if (let line = seed as Line.Differential)
        k = Pair(k.p, 100 * line.k);
}

[ForwardDerivative(fillForward)] [BackwardDerivative(fillBackward)]
void fill(int kind, out Scaled result, float k) { result = Scaled(make(kind, k), 1); }
void fillForward(int kind, out DifferentialPair<Scaled> result, Pair k)
{
    let curve = fwd_diff(make)(kind, Pair(k.p, 3 * k.d));
    result = DifferentialPair<Scaled>(Scaled(curve.p, 1), {curve.d, 0});
}
void fillBackward(int kind, Scaled.Differential seed, inout Pair k)
{
    bwd_diff(make)(kind, k, seed.curve);
    k = Pair(k.p, 3 * k.d);
}

[Differentiable] void swap(inout ICurve curve, int kind, float gain)
{
    curve = make(1 - kind, curve.at(2) * gain);
}
[ForwardDerivative(turnForward)] [BackwardDerivative(turnBackward)]
void turn(inout ICurve curve, int kind) { swap(curve, kind, 1); }
void turnForward(inout CurvePair curve, int kind) { fwd_diff(swap)(curve, kind, Pair(10, 0)); }
void turnBackward(inout CurvePair curve, int kind)
{
    Pair gain = {10, 0};
    bwd_diff(swap)(curve, kind, gain);
}

[Differentiable] float doubled(ICurve curve) { return 2 * curve.at(3); }
[PrimalSubstitute(doubled)] float replaced(ICurve curve) { return 0; }

[Differentiable] float input(float k) { return read(make(kind, k), 3); }
[Differentiable] float result(float k) { return build(kind, k).at(3); }
[Differentiable] float output(float k) { Scaled both; fill(kind, both, k); return scaled(both, 3); }
[Differentiable] float changed(float k) { var curve = make(kind, k); turn(curve, kind); return curve.at(3); }
[Differentiable] float substituted(float k) { return replaced(make(kind, k)); }

[shader("compute")] [numthreads(1, 1, 1)]
void main(int first : SV_GroupIndex)
{
    BOTH_KINDS(input)
    BOTH_KINDS(result)
    BOTH_KINDS(output)
    BOTH_KINDS(changed)
    BOTH_KINDS(substituted)
    for (kind = first; kind < 2; kind++)
    {
        var curve = fwd_diff(build)(kind, Pair(2, 0.001));
        put(fwd_diff(read)(curve, Pair(3, 0)).d);
        Pair x = {3, 0}, k = {2, 0};
        bwd_diff(read)(curve, x, 0.001);
        bwd_diff(build)(kind, k, curve.d);
        put(k.d);
    }
}
