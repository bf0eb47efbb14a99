// `struct S : I = T;` stands for T whether or not it is exported.
// EXPECT int: 6 8
RWStructuredBuffer<int> results;

interface ICounter { property int count { get; } [mutating] void add(int amount); }
struct Plain : ICounter { int count = 6; [mutating] void add(int amount) { count += amount; } };
struct Counter : ICounter = Plain;

[shader("compute"), numthreads(1, 1, 1)]
void main()
{
    Counter counter = {};
    results[0] = counter.count;
    counter.add(2);
    results[1] = counter.count;
}
