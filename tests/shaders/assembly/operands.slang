// EXPECT int: 21 7 3 12 -5 9 1 5 4 30
// SPIRV: OpMemoryBarrier %uint_1 %uint_72
// SPIRV: OpCapability GroupNonUniformArithmetic
// SPIRV-NOT: OpBitReverse
RWStructuredBuffer<int> output;

T square<T : __BuiltinFloatingPointType>(T x) { return spirv_asm { OpFMul $$T result $x $x }; }
int pick<let index : int>(int4 v) { return spirv_asm { result:$$int = OpCompositeExtract $v !index }; }
int add(__ref int place, int x) { return spirv_asm { result:$$int = OpAtomicIAdd &place Device None $x }; }
[[vk::spirv_instruction(130)]] int subtract(int a, int b);
[[vk::spirv_instruction(5, "GLSL.std.450")]] int magnitude(int a);

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    int five = 5;
    output[0] = 1 + spirv_asm {
        %product : $$int = OpIMul $five $(2);
        result : $$int = OpIAdd %product %product
    };
    float whole;
    spirv_asm { %rest : $$float = OpExtInst glsl450 Modf $(7.25) &whole };
    output[1] = int(whole);
    output[2] = pick<2>(int4(1, 2, 3, 4));
    add(output[3], 12);
    spirv_asm { OpMemoryBarrier Device AcquireRelease | UniformMemory };
    output[4] = spirv_asm { OpConstant $$int result -5 };
    output[5] = int(square(3.0));
    output[6] = 1 + int(spirv_asm { result:$$uint = OpLoad builtin(LocalInvocationIndex:uint) });
    output[7] = spirv_asm { result:$$int = OpGroupNonUniformIAdd Subgroup Reduce $five };
    output[8] = subtract(9, five);
    output[9] = magnitude(-30);
    int unused = spirv_asm { result:$$int = OpBitReverse $five };
}
