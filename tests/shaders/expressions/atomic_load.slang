// A `[__ref]` method reads in place, and needs nothing mutable.
// INPUT storage uint 0 1: 7
// EXPECT uint: 7
RWStructuredBuffer<uint> result;
StructuredBuffer<Atomic<uint>> counters;

[shader("compute")] [numthreads(1, 1, 1)]
void main() { result[0] = counters[0].load(); }
