// EXPECT int: 3 2
RWStructuredBuffer<int> output;

// By default a matrix lies column after column, except to `bit_cast`.

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    output[0] = reinterpret<int4>(int2x2(1, 2, 3, 4)).y;
    output[1] = bit_cast<int4>(int2x2(1, 2, 3, 4)).y;
}
