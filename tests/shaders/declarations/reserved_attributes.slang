// EXPECT int: 3
// In brackets, the compiler's own names for parts of a declaration are unknown attributes.
[register(1)] RWStructuredBuffer<int> output; // WARNING E31000

[throws(1, 1)] int one() { return 1; } // WARNING E31000
[__derivative] [Differentiable] float twice(float x) { return 2 * x; } // WARNING E31000

[shader("compute")]
[numthreads(1, 1, 1)]
[__requirement(7)] // WARNING E31000
void main() { output[0] = one() + int(fwd_diff(twice)(diffPair(1.0, 1.0)).d); }
