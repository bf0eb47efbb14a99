// INPUT counters uint 0 0: 1 2 3 4
// EXPECT uint 0 0: 1 10 9 4
// FLAGS: -default-image-format-unknown
// SPIRV: OpTypeImage %uint 2D 2 0 0 2 R32ui
RWTexture2D<uint> counters;

[shader("compute")]
[numthreads(4, 1, 1)]
void main()
{
    InterlockedAdd(counters[uint2(1, 0)], 2);
    InterlockedMax(counters[uint2(0, 1)], 9);
}
