// FLAGS: -disable-short-circuit
// EXPECT int: 2 1
RWStructuredBuffer<int> output;

bool count() { return ++output[0] > 0; }

[shader("compute")] void main() { output[1] = count() || count(); }
