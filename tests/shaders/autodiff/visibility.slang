// EXPECT float: 10 20 30 100 100 6
#include "lib/output.slangh"

import lib.curves;
import lib.ten;
import lib.twenty;

[ForwardDerivativeOf(plain)] Pair thirtyfold(Pair x) { return {x.p, 30 * x.d}; }
[ForwardDerivativeOf(square)] Pair hundredfold(Pair x) { return {x.p, 100 * x.d}; }
[Differentiable] float callsSquareHere(float x) { return square(x); }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    let x = Pair(3, 1);
    put(fwd_diff(tenfold)(x).d);
    put(fwd_diff(twentyfold)(x).d);
    put(fwd_diff(plain)(x).d);
    put(fwd_diff(square)(x).d);
    put(fwd_diff(callsSquareHere)(x).d);
    put(fwd_diff(callsSquare)(x).d);
}
