// The data in a list is kept even where its resources were never given a value.
// INPUT storage int 0 0: 1 0 0
// EXPECT int: 1 8 0
RWStructuredBuffer<int> result;

struct Entry { int value; StructuredBuffer<int> unused; }

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    Entry first, second;
    first.value = 7;
    second.value = 8;
    Entry list[2] = { first, second };
    Entry blank[2] = {};
    result[1] = list[result[0]].value;
    result[2] = blank[result[0]].value;
}
