// SPIRV: OpExecutionMode %main PixelInterlockOrderedEXT
// SPIRV: OpLabel\s+OpBeginInvocationInterlockEXT
// SPIRV: OpEndInvocationInterlockEXT\s+OpKill
// SPIRV: OpEndInvocationInterlockEXT\s+OpReturn
// SPIRV: OpDecorate %colors Coherent
RasterizerOrderedTexture2D<float4> colors;

[shader("fragment")] void main(float4 at : SV_Position)
{
    if (at.z > 0.5)
        discard;
    colors[uint2(at.xy)] += 1;
}
