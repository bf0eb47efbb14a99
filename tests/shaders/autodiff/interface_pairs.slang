// EXPECT float: 18 9 18  6 3 12  12 9  24 18 18
// Pairs of interface values, whose differentials are values of IDifferentiable.
#include "lib/curves.slangh"

[shader("compute")] [numthreads(1, 1, 1)]
void main(int first : SV_GroupIndex)
{
    for (int kind = first; kind < 2; kind++)
    {
        var curve = fwd_diff(make)(kind, Pair(2, 1));
        put(curve.p.at(3));
        put(fwd_diff(height)(curve, Pair(3, 0)).d);
        Pair x = {3, 0}, k = {2, 0};
        bwd_diff(height)(curve, x, 2 + 2 * kind);
        bwd_diff(make)(kind, k, curve.d);
        put(k.d);
    }

    var bowl = DifferentialPair<ICurve>(Bowl(2), Bowl(0));
    Pair x = {3, 0};
    bwd_diff(height)(bowl, x, 1);
    put(float2(x.d, (bowl.d as Bowl).value.k));

    var both = DifferentialPair<Scaled>(Scaled(Bowl(2), 2), {Bowl(0), 0});
    bwd_diff(scaled)(both, x, 1);
    put(float2(x.d, both.d.gain));
    put((both.d.curve as Bowl).value.k);
}
