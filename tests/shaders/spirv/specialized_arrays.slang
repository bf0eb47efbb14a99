// EXPECT int: 15 6 3
// SPIRV: OpSpecConstantOp %int IMul
[vk::constant_id(0)] const int count = 3;
static const int twice = count * 2;
groupshared int shared[count];
RWStructuredBuffer<int> output;

void fill(out int values[count * 2])
{
    for (int i = 0; i < twice; i++)
        values[i] = i;
}

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    const int length = twice;
    int values[length];
    fill(values);
    for (int i = 0; i < length; i++)
        output[0] += values[i];
    output[1] = values.getCount();
    shared[count - 1] = 3;
    output[2] = shared[2];
}
