// Types that hold resources cannot be stored, so nothing here may store them: not packs, not
// errors, not debug information.
// FLAGS: -g
// INPUT storage int 0 1: 4
// EXPECT int: 11 4 7
RWStructuredBuffer<int> results;
StructuredBuffer<int> numbers;

interface ISource { int get(); }
struct Stored : ISource { StructuredBuffer<int> buffer; int get() { return buffer[0]; } };
struct Fixed : ISource { int get() { return 7; } };

int total<each T : ISource>(expand each T sources)
{
    int sum = 0;
    expand sum += (each sources).get();
    return sum;
}

ISource checked(ISource source, int limit) throws int
{
    if (source.get() > limit)
        throw 7;
    return source;
}

int attempt(ISource source, int limit)
{
    do { return (try checked(source, limit)).get(); }
    catch (code : int) { return code; }
}

[shader("compute"), numthreads(1, 1, 1)]
void main()
{
    ISource stored = Stored(numbers);
    ISource fixed = Fixed();
    results[0] = total(stored, fixed);
    results[1] = makeTuple(stored, fixed)._0.get();
    results[2] = attempt(stored, 0);
}
