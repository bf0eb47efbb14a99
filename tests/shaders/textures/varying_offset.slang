Texture2D colors;
SamplerState smooth;

[shader("fragment")]
float4 main(float2 at : AT) : SV_Target
{
    return colors.Sample(smooth, at, int2(at)); // ERROR E39997
}
