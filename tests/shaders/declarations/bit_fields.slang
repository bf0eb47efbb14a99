// EXPECT int: -3 31 7 0 12 1 0
RWStructuredBuffer<int> output;

struct Packed
{
    int small : 3;
    uint wide : 5;
    int : 0;
    uint last : 1;
    int plain;
}

[numthreads(1, 1, 1)]
[shader("compute")]
void main()
{
    Packed packed = {7};
    output[6] = packed.wide;
    packed.small = 5;
    packed.wide -= 1;
    output[0] = packed.small;
    output[1] = packed.wide;
    output[2] = packed.plain;
    output[3] = packed.last;
    output[4] = sizeof(Packed);
    packed.last = 3;
    output[5] = packed.last;
}
