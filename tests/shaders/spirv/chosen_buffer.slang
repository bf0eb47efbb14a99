// EXPECT int 0 0: 1
// EXPECT int 0 1: 2
RWStructuredBuffer<int> first, second;

[shader("compute")]
[numthreads(2, 1, 1)]
void main(uint index : SV_GroupIndex)
{
    RWStructuredBuffer<int> chosen;
    if (index == 0)
        chosen = first;
    else
        chosen = second;
    chosen[0] = index + 1;
}
