// FLAGS: -fspv-reflect -denorm-mode-fp32 ftz -denorm-mode-fp16 preserve -g1 -debug-info-include-source
// SPIRV: OpDecorateString %uv UserSemantic "TexCoord1"
// SPIRV: OpDecorateString %colors UserTypeGOOGLE "texture2darray"
// SPIRV: OpDecorateString %hits UserTypeGOOGLE "rwstructuredbuffer:<int>"
// SPIRV: OpDecorateId %hits CounterBuffer %hits_counter
// SPIRV: \n +OpExecutionMode %main DenormFlushToZero 32
// SPIRV: \n +OpExecutionMode %main DenormPreserve 16
// SPIRV: OpSource \w+ 1 %\d+ "// FLAGS
Texture2DArray colors;
AppendStructuredBuffer<int> hits;

[shader("fragment")] float4 main(float2 uv : TexCoord1) : SV_Target
{
    hits.Append(1);
    return colors[uint3(uv, 0)];
}
