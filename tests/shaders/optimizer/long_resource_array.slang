// INPUT storage int 0 1: 10
// INPUT storage int 0 2: 20
// EXPECT int 0 0: 20 10 20
RWStructuredBuffer<int> result;
StructuredBuffer<int> even, odd;

[shader("compute")]
[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex)
{
    StructuredBuffer<int> list[100];
    [ForceUnroll] for (int i = 0; i < 100; i++) list[i] = i % 2 == 0 ? even : odd;
    result[0] = list[1][0];
    result[1] = list[98][0];
    result[2] = list[zero + 77][0];
}
