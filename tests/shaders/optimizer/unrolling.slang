// INPUT storage int 0 0: 3 0 0
// EXPECT int: 3 12 6
// SPIRV-NOT: OpLoopMerge
RWStructuredBuffer<int> result;

[ForceInline] int sum_below(int count)
{
    int sum = 0;
    [ForceUnroll] for (int i = 0; i < count; i++) sum += i;
    return sum;
}

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    int bounds[2];
    [ForceUnroll] for (int i = 0; i < 2; i++) bounds[i] = 4 << i;
    int sum = 0;
    [ForceUnroll] for (int i = 0; i < bounds[1]; i++)
    {
        if (i == result[0]) continue;
        if (i == 2 * result[0]) break;
        sum += i;
    }
    result[1] = sum;
    result[2] = sum_below(4);
}
