Texture2D<float> image;
SamplerState linearSampler;

[Differentiable] float sampled(float x)
{
    float ignored = no_diff image.SampleLevel(linearSampler, float2(x), 0);
    return image.SampleLevel(linearSampler, float2(x), 0) * ignored; // ERROR E41020
}

[ForwardDifferentiable] float endless(float x, int count)
{
    for (int i = 0; i < count; i++) // ERROR E30510
        x *= x;
    return x;
}
