// EXPECT int: 1232 322 3012 2102
RWStructuredBuffer<int> output;

[shader("compute")] [numthreads(4, 1, 1)] void main(int i : SV_GroupIndex)
{
    output[i] = QuadReadAcrossX(i) * 1000 + QuadReadAcrossY(i) * 100 + QuadReadAcrossDiagonal(i) * 10 + QuadReadLaneAt(i, 2);
}
