// The builtin library keeps the facets of these types, which an extension must still change.
// EXPECT int: 2 6 7
RWStructuredBuffer<int> results;

interface IWeight { int weight(); }
extension float : IWeight { int weight() { return 2; } }
extension<T : IWeight, let n : int> vector<T, n> : IWeight
{
    int weight() { return n * this[0].weight(); }
}
extension<T : __BuiltinIntegerType> T { int seven() { return 7; } }

int weigh<T : IWeight>(T value) { return value.weight(); }

[numthreads(1, 1, 1)]
void main()
{
    results[0] = weigh(1.5);
    results[1] = weigh(float3(1));
    results[2] = uint(1).seven();
}
