// SPIRV: OpTypeImage %float Cube 2 1 0 1
// SPIRV: OpTypeImage %int 1D 2 1 0 1
// SPIRV: OpTypeImage %float SubpassData 2 0 1 2
// SPIRV: OpImageSampleImplicitLod .* Bias\|ConstOffset\|MinLod
// SPIRV: OpImageSampleDrefExplicitLod .* Lod %float_0
// SPIRV: OpImageSparseSampleExplicitLod
// SPIRV: OpImageGather .* Offset
// SPIRV: OpImageFetch .* Sample
// SPIRV: OpImageQueryLod
// SPIRV: OpImageQuerySamples
// SPIRV: OpFConvert %v2half
// SPIRV: OpDPdxFine
TextureCubeArray sky;
Texture1DArray<int2> table;
Texture3D<half2> volume;
Texture2DMSArray<float3, 4> samples;
Texture2D<float> depth;
Sampler2DShadow shadow;
Buffer<uint> numbers;
[[vk::input_attachment_index(0)]] SubpassInputMS<float4> previous;
SamplerState smooth;
SamplerComparisonState nearer;

[shader("fragment")]
float4 main(float4 at : AT, nointerpolation int2 offset : OFFSET) : SV_Target
{
    uint status;
    float4 sum = sky.Sample(smooth, at) + previous.SubpassLoad(1);
    sum.xy += table.Load(int3(at.xyz)) + volume.SampleBias(smooth, at.xyz, 1, int3(1), 2);
    sum.xyz += samples.Load(int3(at.xyz), 2) + samples.GetSamplePosition(1).x;
    sum += depth.SampleCmpLevelZero(nearer, at.xy, at.z) + shadow.SampleCmp(at.xy, at.z);
    sum += depth.SampleLevel(smooth, at.xy, 1, int2(0), status) + numbers[3];
    sum += depth.Gather(smooth, at.xy, offset) + depth.GatherCmp(nearer, at.xy, 0.5);
    sum += depth.CalculateLevelOfDetail(smooth, at.xy) + ddx_fine(at) + fwidth(half(at.x));
    return CheckAccessFullyMapped(status) ? sum : 0;
}
