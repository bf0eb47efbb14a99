// EXPECT int: 4
RWStructuredBuffer<int> output;

__target_intrinsic(spirv, "") void nothing();

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    nothing();
    spirv_asm {};
    output[0] = 4;
}
