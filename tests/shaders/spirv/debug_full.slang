// FLAGS: -g2
// EXPECT float: 14 3
// SPIRV: OpString "// FLAGS: -g2
// SPIRV: DebugEntryPoint
// SPIRV: DebugLine %\w+ %uint_18 %uint_18
// SPIRV: OpString "total"[\s\S]*DebugTypeMember[\s\S]*DebugValue
// SPIRV: DebugGlobalVariable
struct Total { float sum; int count; }
RWStructuredBuffer<float> output;

[noinline] float square(float x) { return x * x; }

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    Total total = {};
    for (int i = 1; i <= 3 + output[0]; i++) {
        total.sum += square(i);
        total.count++;
    }
    output[0] = total.sum;
    output[1] = total.count;
}
