// The parts of an `inout` struct are read back from registers, and written once.
// EXPECT int: 9 4
// SPIRV-NOT: OpStore %\S+ %int_77
// SPIRV-NOT: (?s)%update = OpFunction.*OpLoad.*%main = OpFunction
RWStructuredBuffer<int> result;

struct Pair { int a, b; }

[noinline] void update(inout Pair pair, int x)
{
    pair.a = 77;
    pair.b = x;
    pair.a = x + 1;
    pair.a += pair.b;
}

[shader("compute")]
[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex)
{
    Pair pair = { 0, 0 };
    update(pair, zero + 4);
    result[0] = pair.a;
    result[1] = pair.b;
}
