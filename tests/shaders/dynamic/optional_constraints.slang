// EXPECT int: 5 0 5 0 3 -1
RWStructuredBuffer<int> results;

interface IWeighted { int weight(); }
struct Heavy : IWeighted { int weight() { return 5; } };

int byType<T>(T thing) where optional T : IWeighted
{
    if (T is IWeighted)
        return thing.weight();
    return 0;
}

int byValue<T>(T thing, bool counts) where optional T : IWeighted
{
    if (counts && thing is IWeighted)
        return thing.weight();
    return 0;
}

int asInt<T>(T thing)
{
    if (let number = thing as int)
        return number;
    return -1;
}

[shader("compute"), numthreads(1, 1, 1)]
void main()
{
    results[0] = byType(Heavy());
    results[1] = byType(1.5);
    results[2] = byValue(Heavy(), true);
    results[3] = byValue(2, true);
    results[4] = asInt(3);
    results[5] = asInt(3.0);
}
