// EXPECT int: 8 4 16 2
RWStructuredBuffer<int> output;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    output[0] = sizeof(Optional<int>);
    output[1] = sizeof(Optional<half>);
    output[2] = sizeof(Optional<double>);
    output[3] = sizeof(Optional<uint8_t>);
}
