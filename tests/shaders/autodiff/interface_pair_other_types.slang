// A substitute must give the types that its primal gives.
#include "lib/curves.slangh"

[PrimalSubstitute(make)] ICurve build(int kind, float k) { return Bowl(k); }
[Differentiable] float outer(float k) { return build(kind, k).at(3); } // ERROR E99999

[shader("compute")] [numthreads(1, 1, 1)]
void main(int first : SV_GroupIndex) { BOTH_KINDS(outer) }
