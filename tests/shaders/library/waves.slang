// EXPECT int: 10 6 4 1 15 3 2 1 0 2 24 20 1 4
RWStructuredBuffer<int> output;

[shader("compute")]
[numthreads(4, 1, 1)]
void main(int thread : SV_GroupIndex)
{
    int value = thread + 1;
    int results[] = {
        WaveActiveSum(value), WavePrefixSum(value), int(WaveActiveMax(float(value))),
        WaveActiveMin(uint2(value)).y, WaveActiveBitOr(1 << thread), WaveGetLaneIndex(),
        WaveReadLaneAt(value, 1), WaveReadLaneFirst(value), WaveActiveAllEqual(value),
        WaveActiveCountBits(value > 2), WaveActiveProduct(value),
        WaveActiveSum(int2x2(0, 0, 2 * value, 0))[1][0], WaveActiveAnyTrue(value == 2),
        countbits(WaveGetActiveMask()) };
    if (thread == 3)
    {
        for (int i = 0; i < results.getCount(); i++)
            output[i] = results[i];
    }
}
