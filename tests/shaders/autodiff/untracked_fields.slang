// EXPECT float: 3 3 9 9 3 3
#include "lib/output.slangh"

struct Plain { float value; }
struct Partly : IDifferentiable { no_diff float fixed; float moving; }

[Differentiable] float listed(float x) { Plain plain = {x}; return plain.value * x; }
[Differentiable] float partly(float x) { let both = Partly(x, x); return (both.fixed + both.moving) * x; }
[Differentiable] float direct(float x) { return Plain(x).value * x; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    SLOPES(listed, 3)
    SLOPES(partly, 3)
    SLOPES(direct, 3)
}
