// EXPECT int: 7
RWStructuredBuffer<int> result;
groupshared int words[2];

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint id : SV_GroupIndex)
{
    let pointer = __getAddress(words[0]);
    storeCoherent<4, MemoryScope.Workgroup>(pointer + id + 1, 7);
    result[0] = loadCoherent<4, MemoryScope.Workgroup>(pointer + 1);
}
