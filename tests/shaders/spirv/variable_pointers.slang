// EXPECT int: 5 7 9 20
groupshared int shared[4];
RWStructuredBuffer<int> output;

[ForceInline] void fill(Ptr<int> first) { first[0] = 5; first[1] = 7; *(first + 2) = 9; }

[shader("compute")]
[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex)
{
    fill(__getAddress(shared[zero + 1]));
    for (int i = 0; i < 3; i++)
        output[i] = shared[i + 1];
    switch (zero == 0) {
    case true: output[3] = 20; break;
    default: output[3] = 30; break;
    }
}
