// A resource that may be absent is still one resource.
// INPUT storage int 0 1: 4 5
// EXPECT int: 4 -1 4 7
RWStructuredBuffer<int> results;
StructuredBuffer<int> numbers;

interface ISource { int get(); }
struct Stored : ISource { StructuredBuffer<int> buffer; int get() { return buffer[0]; } };
struct Fixed : ISource { int get() { return 7; } };

Optional<ISource> maybe(bool has) { if (has) return Stored(numbers); return none; }
ISource either(bool has) { if (has) return Stored(numbers); return Fixed(); }

[shader("compute"), numthreads(2, 1, 1)]
void main(int id : SV_DispatchThreadID)
{
    let source = maybe(id == 0);
    results[id] = source.hasValue ? source.value.get() : -1;
    results[2 + id] = either(id == 0).get();
}
