// EXPECT float: 18 9 9  6 3 3  12 9  2 3 3
// EXPECT float: 24 12 12  18 9 9  18 18  5 7 3
// Pairs of interface values as outputs, and pairs that start with no differential.
#include "lib/curves.slangh"

interface ICount { int count(); }
struct One : ICount { int count() { return 1; } }
struct Many : ICount { int n; int count() { return n; } }

[Differentiable] void produce(int kind, float k, out ICurve curve) { curve = make(kind, k); }

// The result has the other type.
[Differentiable] void swap(inout ICurve curve, int kind) { curve = make(1 - kind, curve.at(kind + 2)); }

[Differentiable] float counted(ICurve curve, inout ICount count, out ICount before)
{
    before = count;
    count = Many(count.count() + 6);
    return curve.at(3) - before.count();
}

float slope(CurvePair curve) { return fwd_diff(height)(curve, Pair(3, 0)).d; }

[shader("compute")] [numthreads(1, 1, 1)]
void main(int first : SV_GroupIndex)
{
    for (int kind = first; kind < 2; kind++)
    {
        CurvePair curve;
        fwd_diff(produce)(kind, Pair(2, 1), curve);
        put(float2(curve.p.at(3), slope(curve)));
        Pair x = {3, 0}, k = {2, 0};
        bwd_diff(height)(curve, x, 1);
        bwd_diff(produce)(kind, k, curve.d);
        put(k.d);
    }

    var bowl = diffPair<ICurve>(make(first, 2));
    Pair x = {3, 0}, k = {2, 0};
    bwd_diff(height)(bowl, x, 1);
    put(float2(x.d, (bowl.d as Bowl).value.k));
    var line = CurvePair(make(first + 1, 2), Bowl(0));
    bwd_diff(height)(line, x, 1);
    bwd_diff(make)(first + 1, k, line.d);
    put(float2(x.d, k.d));
    put((line.d as Line.Differential).value.k);

    for (int kind = first; kind < 2; kind++)
    {
        var before = fwd_diff(make)(kind, Pair(2, 1));
        var after = before;
        fwd_diff(swap)(after, kind);
        put(float2(after.p.at(3), slope(after)) / (1 + 2 * kind));
        bwd_diff(height)(after, x, 1.0 / (1 + 2 * kind));
        before = CurvePair(before.p, after.d);
        bwd_diff(swap)(before, kind);
        bwd_diff(make)(kind, k, before.d);
        put(k.d);
    }

    var both = diffPair(Scaled(Bowl(2), 2));
    bwd_diff(scaled)(both, x, 1);
    put(float2(both.d.gain, (both.d.curve as Bowl).value.k));

    ICount count = One(), before;
    put(fwd_diff(counted)(fwd_diff(make)(first + 1, Pair(2, 1)), count, before).p);
    put(count.count());
    bwd_diff(counted)(line, count, 1);
    put((line.d as Line.Differential).value.k * before.count());
}
