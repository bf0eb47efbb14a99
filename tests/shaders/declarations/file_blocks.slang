// Blocks do not see each other, so their names may repeat. Other code sees them all.
// EXPECT int: 11 22
RWStructuredBuffer<int> result;

__file_decl
{
    struct Part { int value = 10; }
    static int count = 1;
    int helper() { return Part().value + count; }
    int first() { return helper(); }
}

__file_decl
{
    struct Part { float unused = 0; int value = 20; }
    static int count = 2;
    int helper() { return Part().value + count; }
    int second() { return helper(); }
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    result[0] = first();
    result[1] = second();
}
