// FLAGS: -g1
// EXPECT int: 4
// SPIRV: OpLine %\w+ 11 
// SPIRV-NOT: NonSemantic
RWStructuredBuffer<int> output;

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    output[0] = 4;
}
