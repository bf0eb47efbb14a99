// EXPECT int: 2
// FLAGS: -conformance One:ICount=0 -conformance Two:ICount=1
// A type's ID is enough where the types have no fields.
RWStructuredBuffer<int> output;

interface ICount { int count(); }
struct One : ICount { int count() { return 1; } }
struct Two : ICount { int count() { return 2; } }

[shader("compute")]
[numthreads(1, 1, 1)]
void main(uint thread : SV_GroupIndex)
{
    output[0] = createDynamicObject<ICount>(thread + 1).count();
}
