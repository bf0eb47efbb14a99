// EXPECT int: 3 8 16 7 -16
RWStructuredBuffer<int> results;
struct Limits { static const int most = 7; }

[[vk::spirv_instruction(126)]] T negated<T>(T x);

[numthreads(1, 1, 1)]
void main()
{
    spirv_asm { OpStore &results[0] $3 };
    results[1] = spirv_asm { %type = OpTypeInt 32 1; %five = OpConstant %type 5; result = OpIAdd $$int $results[0] %five };
    results[2] = spirv_asm { result = OpExtInst $$int glsl450 SAbs $(-2 * results[1]) };
    results[3] = spirv_asm { result : $$int = OpSelect $true $Limits::most $results[2] };
    results[4] = negated(results[2]);
}
