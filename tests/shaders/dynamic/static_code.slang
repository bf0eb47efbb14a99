// Where each value has one type there is no dispatch, and the types may hold resources and nest.
// INPUT storage int 0 1: 4 5
// EXPECT int: 4 7 10 14 5 -1
// SPIRV-NOT: OpSwitch
RWStructuredBuffer<int> results;
StructuredBuffer<int> numbers;

interface ISource { int get(int i); }
struct Stored : ISource { StructuredBuffer<int> buffer; int get(int i) { return buffer[i]; } };
struct Fixed : ISource { int get(int i) { return 7; } };
struct Doubled : ISource { ISource inner; int get(int i) { return 2 * read(inner, i); } };

int read(ISource source, int i) { return source.get(i); }
ISource stored() { return Stored(numbers); }
int readOr(Optional<ISource> source) { return source == none ? -1 : source.value.get(1); }

[shader("compute"), numthreads(1, 1, 1)]
void main()
{
    results[0] = read(stored(), 0);
    results[1] = read(Fixed(), 0);
    results[2] = read(Doubled(stored()), 1);
    results[3] = read(Doubled(Fixed()), 1);
    results[4] = readOr(stored());
    results[5] = readOr(none);
}
