// EXPECT int: 1
struct Histogram<let N : int> { int total; int bins[N]; Atomic<int> flags[N]; }
RWStructuredBuffer<Histogram<0>> histograms;

[shader("compute")] [numthreads(1, 1, 1)]
void main(int count : SV_GroupIndex)
{
    int added = 1;
    for (int i = 0; i < count; i++)
    {
        InterlockedAdd(histograms[0].bins[i], 1, added);
        histograms[0].flags[i].store(1);
    }
    InterlockedAdd(histograms[0].total, added);
}
