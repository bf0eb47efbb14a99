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

RWStructuredBuffer<float> record;
[BackwardDerivative(unchanged)] float given(float x) { return x; }
void unchanged(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, d); }

[Differentiable] void logged(float x)
{
    record[0] = floor(x) + step(1, x);
    record[1] = given(x); // ERROR E41024
}
