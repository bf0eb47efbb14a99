// SPIRV: OpTypeRuntimeArray
// SPIRV: Binding 2
// SPIRV: OpMemberDecorate %Material\w* 2 Offset 16
// SPIRV: OpImageSampleExplicitLod
// SPIRV: NonUniform
struct Material { float scale; Texture2D.Handle color; SamplerState.Handle filter; }
ConstantBuffer<Material> material;
uniform RWStructuredBuffer<float4>.Handle output;

[shader("compute")]
[numthreads(1, 1, 1)]
void main(uint index : SV_GroupIndex)
{
    Texture2D<float4> other = ResourceDescriptorHeap[index];
    output[0] = nonuniform(material.color).SampleLevel(material.filter, float2(0), 0) + other[uint2(0)];
    if (material.color == Texture2D.Handle(uint2(3, 0)))
        (*output)[1] = float4(uint2(material.color), 0, 0);
}
