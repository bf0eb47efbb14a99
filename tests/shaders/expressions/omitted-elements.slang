// EXPECT int: 3 0 7 0 3 7
RWStructuredBuffer<int> output;

struct Counter
{
    int start = 3;
    int step;
    __init() { step = 7; }
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    Counter empty[2][2] = {};
    Counter some[2] = { Counter() };
    Counter one = {};
    output[0] = empty[1][1].start;
    output[1] = empty[1][1].step;
    output[2] = some[0].step;
    output[3] = some[1].step;
    output[4] = some[1].start;
    output[5] = one.step;
}
