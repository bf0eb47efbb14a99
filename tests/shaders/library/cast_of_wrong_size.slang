RWStructuredBuffer<uint> output;

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    output[0] = bit_cast<uint>(uint2(output[1], 2)); // ERROR E30019
}
