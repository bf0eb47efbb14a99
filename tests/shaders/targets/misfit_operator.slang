struct Pair { int a, b; }
__intrinsic_op(add) Pair plus(Pair pair, float x); // ERROR E30019
RWStructuredBuffer<int> results;

[numthreads(1, 1, 1)]
void main() { results[0] = plus(Pair(results[1], 1), 2).a; }
