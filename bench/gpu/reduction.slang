// The mean, variance and maximum of a window of the input for each group, by a tree in shared memory.
#include "buffers.slangh"

static const uint WINDOW = 1 << 14;

interface IMonoid
{
    static This of(float value);
    This combine(This other);
}

struct Moments : IMonoid
{
    float sum, squares, largest;

    static Moments of(float value) { return {value, value * value, value}; }
    Moments combine(Moments other) { return {sum + other.sum, squares + other.squares, max(largest, other.largest)}; }
}

groupshared Moments partial[GROUP_SIZE];

T gather<T : IMonoid>(uint first)
{
    T total = T.of(input[first % COUNT]);
    for (uint i = GROUP_SIZE; i < WINDOW; i += GROUP_SIZE)
        total = total.combine(T.of(input[(first + i) % COUNT]));
    return total;
}

KERNEL void run(uint3 group : SV_GroupID, uint thread : SV_GroupIndex)
{
    partial[thread] = gather<Moments>(group.x * 1024 + thread);
    for (uint stride = GROUP_SIZE / 2; stride > 0; stride /= 2)
    {
        GroupMemoryBarrierWithGroupSync();
        if (thread < stride)
            partial[thread] = partial[thread].combine(partial[thread + stride]);
    }
    if (thread == 0)
    {
        let mean = partial[0].sum / WINDOW;
        output[3 * group.x] = mean;
        output[3 * group.x + 1] = partial[0].squares / WINDOW - mean * mean;
        output[3 * group.x + 2] = partial[0].largest;
    }
}
