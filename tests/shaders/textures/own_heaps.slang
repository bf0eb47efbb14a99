// SPIRV: DescriptorSet 100
// SPIRV: DescriptorSet 101
// SPIRV-NOT: Binding 2
[vk::binding(0, 100)] __DynamicResource<__DynamicResourceKind.General> resources[];
[vk::binding(0, 101)] __DynamicResource<__DynamicResourceKind.Sampler> samplers[];

export T getDescriptorFromHandle<T>(DescriptorHandle<T> handle) where T : IOpaqueDescriptor
{
    if (T.kind == DescriptorKind.Sampler)
        return samplers[((uint2)handle).x].asOpaqueDescriptor<T>();
    else
        return resources[((uint2)handle).x].asOpaqueDescriptor<T>();
}

uniform Texture2D.Handle color;
uniform SamplerState.Handle filter;
uniform ConstantBuffer<float4>.Handle tint;

[shader("fragment")]
float4 main() : SV_Target
{
    StructuredBuffer<float4> direct = resources[1];
    float4 factor = *tint;
    return color.Sample(filter, float2(0)) * factor + direct[0] + resources[2].as<Texture3D>()[uint3(0)];
}
