Texture2D flat;
Texture3D deep;
TextureCube sky;
SamplerState smooth;
SamplerComparisonState less;

[shader("fragment")] float4 main(float3 at)
{
    float4 sum = flat.GatherCmpGreen(less, at.xy, 0.5);
    sum += deep.SampleCmp(less, at, 0.5); // ERROR E41400
    return sum + sky.Gather(smooth, at, int2(1)); // ERROR E41400
}
