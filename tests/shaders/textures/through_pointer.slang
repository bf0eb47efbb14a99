// A texture in device memory is a 64-bit handle, which only SPV_NV_bindless_texture can use.
// SPIRV: OpSamplerImageAddressingModeNV 64
// SPIRV: OpConvertUToSampledImageNV
// SPIRV: OpConstant %long 8
struct Scene { Sampler2D *textures; }
ConstantBuffer<Scene> scene;
RWStructuredBuffer<float4> result;

float4 read(Sampler2D *textures, uint index) { return textures[index].SampleLevel(0.5, 0); }

[shader("compute")]
[numthreads(1, 1, 1)]
void main(uint index : SV_GroupIndex)
{
    result[0] = read(scene.textures, index) + read(scene.textures, index + 1);
}
