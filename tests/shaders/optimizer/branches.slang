// Known switches, early returns, unused loops and unused calls leave no control flow behind.
// INPUT storage int 0 0: 5 0 0
// EXPECT int: 5 30 10
// SPIRV-NOT: OpSwitch|OpBranch|OpFunctionCall
RWStructuredBuffer<int> result;

int pick(int which)
{
    int value = 0;
    switch (which)
    {
    default: return -1;
    case 1: value = 10;
    case 2: value += 20; break;
    case 3: value = 99;
    }
    return value;
}

int limited(int x)
{
    if (x < 0) return 0;
    if (x > 9) return 9;
    return x * 2;
}

[noinline] int slow(int x)
{
    for (int i = 0; i < x; i++) x -= i;
    return x;
}

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    int unused = slow(result[0]);
    for (int i = 0; i < 100; i++) unused *= i;
    result[1] = pick(1);
    result[2] = limited(result[0]);
}
