// INPUT storage int 0 0: 1 0 0 0 0
// INPUT storage int 0 1: 10 11
// INPUT storage int 0 2: 20 21
// EXPECT int 0 0: 1 20 21 1020 11
// SPIRV-NOT: VariablePointers
RWStructuredBuffer<int> result;
StructuredBuffer<int> first, second;

StructuredBuffer<int> find(int wanted)
{
    for (int i = 0; i < 3; i++)
        if (i == wanted) return i == 0 ? first : second;
    return first;
}

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    int one = result[0];
    result[1] = find(one)[0];
    StructuredBuffer<int> list[2] = { first, second };
    result[2] = list[one][1];
    var from = first;
    var to = second;
    for (int i = 0; i <= one; i++)
    {
        result[3] = result[3] * 100 + from[0];
        let other = from;
        from = to;
        to = other;
    }
    result[4] = find(one + 7)[1];
}
