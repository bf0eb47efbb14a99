// EXPECT int: 8 -7 255 6 8 1
// EXPECT int 0 1: 28 16
// EXPECT uint 0 2: 7 8
// EXPECT int 0 3: 5 5 5 5 5 5 5 5
// EXPECT int 0 4: 8
RWStructuredBuffer<int> output;
RWStructuredBuffer<Atomic<int>> atomics;
RWByteAddressBuffer bytes;
AppendStructuredBuffer<int> appended;
groupshared uint arrived;

[shader("compute")]
[numthreads(8, 1, 1)]
void main(int thread : SV_GroupIndex)
{
    if (thread == 0)
        arrived = 0;
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(output[0], 1);
    InterlockedMin(output[1], -thread);
    InterlockedOr(output[2], 1 << thread);
    InterlockedCompareStore(output[3], 0, 6);
    uint before;
    InterlockedAdd(arrived, 1, before);
    GroupMemoryBarrierWithGroupSync();
    output[4] = arrived;
    if (before == 7)
        InterlockedXor(output[5], 1);
    atomics[0].add(thread, MemoryOrder.SeqCst);
    atomics[1]++;
    atomics[1] += 1;
    bytes.InterlockedMax(0, thread);
    bytes.InterlockedAdd(4, 1);
    appended.Append(5);
}
