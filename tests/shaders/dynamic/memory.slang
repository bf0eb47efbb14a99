// In memory a value is 8 unused bytes, its type's ID, 4 unused bytes, then its data.
// FLAGS: -conformance Add:IStep=5 -conformance Scale<3>:IStep=9
// INPUT storage int 0 1: 0 0 9 0 2 1   0 0 5 0 40 0
// EXPECT int: 61 50 12 604
// EXPECT int 0 1: 0 0 5 0 8 0   0 0 5 0 41 0
RWStructuredBuffer<int> results;
RWStructuredBuffer<IStep> steps;

interface IStep { int apply(int x); [mutating] void bump(); }
struct Add : IStep { int amount; int apply(int x) { return x + amount; } [mutating] void bump() { amount++; } };
struct Scale<let N : int> : IStep
{
    int factor, offset;
    int apply(int x) { return x * N * factor + offset; }
    [mutating] void bump() {}
};

[shader("compute"), numthreads(1, 1, 1)]
void main(int zero : SV_DispatchThreadID)
{
    results[0] = steps[0].apply(10);
    results[1] = steps[1].apply(10);
    results[2] = createDynamicObject<IStep>(5 + zero, 2).apply(10);
    results[3] = createDynamicObject<IStep>(9 + zero, int2(20, 4)).apply(10);
    steps[0] = Add(8);
    steps[1].bump();
}
