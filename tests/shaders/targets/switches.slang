// The case that asks most of what the target has is taken, wherever it is written.
// FLAGS: -profile spirv_1_4 -capability spvShaderClockKHR
// EXPECT int: 14 2 3 6 -5 9
RWStructuredBuffer<int> results;

int version()
{
    __target_switch
    {
    case spirv: return 0;
    case spirv_1_5: return 15;
    case spirv_1_4: return 14;
    case spirv_1_3: return 13;
    default: __intrinsic_asm "version()";
    }
}

int feature()
{
    __target_switch
    {
    default: return 0;
    case spirv: return 1;
    case hlsl: case spvShaderClockKHR: return 2;
    }
}

[require(fragment)] int shade() { return 1; }

int stage()
{
    __stage_switch
    {
    case pixel: return shade();
    case vertex: return 2;
    default: return 3;
    }
}

__target_intrinsic(hlsl, "($0 * 2)")
__target_intrinsic(spirv, "OpIAdd resultType resultId _0 _0")
int twice(int x);

__target_intrinsic(spirv, "%a = OpExtInst resultType resultId glsl450 SAbs _0; OpSNegate resultType resultId %a")
int lowered(int x) { return 0; }

__target_intrinsic(cuda, "tripled")
int thrice(int x) { return 3 * x; }

[numthreads(1, 1, 1)]
void main()
{
    results[0] = version();
    results[1] = feature();
    results[2] = stage();
    results[3] = twice(results[2]);
    results[4] = lowered(results[3] - 1);
    results[5] = thrice(results[2]);
}
