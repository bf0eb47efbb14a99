// FLAGS: -profile spirv_1_6
// SPIRV: OpDemoteToHelperInvocation[\s\S]*OpDPdx
// SPIRV-NOT: OpKill
[shader("fragment")]
float4 main(float4 color : COLOR) : SV_Target
{
    if (color.a < 0.5)
        discard;
    return ddx(color);
}
