// INPUT storage float 0 1: 2
// EXPECT float: -1 3 0.6 0.5
RWStructuredBuffer<float> output;
StructuredBuffer<float> input;

[Differentiable] float4 values(float x)
{
    return float4(copysign(x, -1.0), lerp(1.0, 4.0, x), length(float2(x + 1, 4)), acosh(sqrt(x * x + 1)) * sqrt(1.25));
}

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    float4 slopes = fwd_diff(values)(diffPair(input[0], 1.0)).d;
    for (int i = 0; i < 4; i++)
        output[i] = slopes[i];
}
