// Threads that each write one element of an `inout` array do not overwrite each other's.
// EXPECT int: 1 2 3 4
RWStructuredBuffer<int> result;
groupshared int slots[4];

[noinline] void put(inout int list[4], uint index) { list[index] = index + 1; }

[shader("compute")]
[numthreads(4, 1, 1)]
void main(uint index : SV_GroupIndex)
{
    put(slots, index);
    GroupMemoryBarrierWithGroupSync();
    result[3 - index] = slots[3 - index];
}
