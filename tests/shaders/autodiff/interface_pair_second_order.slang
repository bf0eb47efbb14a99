// A second derivative does not pass a custom one that has pairs of interface values.
#include "lib/curves.slangh"

Pair readForward(CurvePair curve) { return fwd_diff(height)(curve, Pair(3, 0)); }
[ForwardDerivative(readForward)] float read(ICurve curve) { return curve.at(3); }
[ForwardDifferentiable] float inner(float k) { return read(make(kind, k * k)); } // ERROR E99999
[Differentiable] float outer(float k) { return fwd_diff(inner)(Pair(k, 1)).d; }

[shader("compute")] [numthreads(1, 1, 1)]
void main(int first : SV_GroupIndex) { BOTH_KINDS(outer) }
