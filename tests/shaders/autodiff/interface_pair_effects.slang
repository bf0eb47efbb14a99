// The type of a seed comes from running the primal, which must not be noticed.
#include "lib/curves.slangh"

void buildBackward(inout Pair k, IDifferentiable seed) { bwd_diff(make)(kind, k, seed); } // ERROR E99999
[BackwardDerivative(buildBackward)] ICurve build(float k) { return make(kind++, k); }
[Differentiable] float outer(float k) { return build(k).at(3); }

[shader("compute")] [numthreads(1, 1, 1)]
void main(int first : SV_GroupIndex) { BOTH_KINDS(outer) }
