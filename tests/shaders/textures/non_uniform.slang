// SPIRV: OpDecorate (%\d+) NonUniform[\s\S]*\1 = OpSampledImage
// SPIRV: OpDecorate (%\d+) NonUniform[\s\S]*\1 = OpAccessChain %_ptr_StorageBuffer_float
Texture2D textures[];
[[vk::binding(0, 1)]] RWStructuredBuffer<float> buffers[4];
[[vk::binding(1, 1)]] SamplerState smooth;

[shader("compute")]
[numthreads(4, 1, 1)]
void main(uint index : SV_GroupIndex)
{
    let texture = textures[NonUniformResourceIndex(index) + 1];
    buffers[NonUniformResourceIndex(index)][0] = texture.SampleLevel(smooth, float2(0), 0).x;
}
