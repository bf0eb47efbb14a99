// EXPECT int: 0 1 2 1 0 1 0 1 7 0 5
RWStructuredBuffer<int> output;

static int calls = 0;
bool counted(bool value) { calls++; return value; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    bool no = output[0] != 0;
    output[0] = and(no, counted(true));
    output[1] = or(!no, counted(false));
    output[2] = calls;
    bool2 both = and(bool2(true, no), true);
    output[3] = both.x;
    output[4] = both.y;
    bool2 either = or(int2(4, 0), int2(no));
    output[5] = either.x;
    output[6] = either.y;
    output[7] = __type_equals<int, int>() + 2 * __type_equals(1, 1.0);
    output[8] = __vectorReshape<2>(int3(6, 7, 8)).y;
    output[9] = __vectorReshape<4>(int2(6, 7)).w + __default<int>();
    output[10] = asDynamicUniform(5);
}
