// Methods that are called many times do not keep their object's small array in memory.
// EXPECT int: 409 71 9
// SPIRV-NOT: OpVariable \S+ Function
RWStructuredBuffer<int> result;

struct Stack
{
    int items[4];
    int count;

    [mutating] void push(int value)
    {
        int mixed = (value * value + value * 3 - (value >> 1)) ^ (value & 4);
        items[count++] = mixed + (mixed >> 9) * value - (value | 64) / 128;
    }

    int weighted(int index, int zero)
    {
        int value = items[index];
        return value + zero * (value * value - (value >> 2) * (value | 5) + (value ^ 9) / 7 - zero);
    }
}

[shader("compute")]
[numthreads(1, 1, 1)]
void main(int zero : SV_GroupIndex)
{
    Stack stack;
    stack.count = 0;
    stack.push(zero + 19);
    stack.push(zero + 7);
    stack.push(zero + 2);
    [ForceUnroll] for (int i = 0; i < 3; i++)
        result[i] = stack.weighted(i, zero);
}
