Texture1D line;
Texture3D volume;
Buffer<float> texels;
SamplerState smooth;

[shader("fragment")]
float4 main() : SV_Target
{
    float4 sum = line.Gather(smooth, 0); // ERROR E41400
    sum += volume.GatherRed(smooth, 0); // ERROR E41400
    return sum + texels.CalculateLevelOfDetail(smooth, 0); // ERROR E41400
}
