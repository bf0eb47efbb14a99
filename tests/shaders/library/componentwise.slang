// INPUT storage float 0 1: 0.25 -1.75 2
// EXPECT float: 0.25 0 1 -1 0.25 0.5 3 -1 0.15625 0 1 -0.75 -1 -0.75 4 1 2 0.25 0.0625 -2 1 1 0 1 0.5 2 8 -0.25 1
RWStructuredBuffer<float> output;
StructuredBuffer<float> input;
static int count = 0;
void put(float value) { output[count++] = value; }

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    float quarter = input[0], negative = input[1], two = input[2];
    float3 all = float3(quarter, negative, two);
    put(saturate(all).x); put(saturate(all).y); put(saturate(all).z);
    put(clamp(negative, -1, 1));
    put(frac(negative));
    put(lerp(0, two, quarter));
    put(mad(two, two, -1));
    put(sign(all).y);
    put(smoothstep(0, 1, quarter));
    put(step(1, all).x); put(step(two, all).z);
    put(fmod(negative, 1));
    float whole;
    float rest = modf(negative, whole);
    put(whole); put(rest);
    put(rcp(float2x2(quarter))[1][0]);
    put(ldexp(quarter, two));
    put(round(log10(50 * two)));
    put(median3(negative, two, quarter));
    put(ldexp(quarter, -int(two)));
    put(copysign(two, negative));
    put(isinf(two / (two - 2)));
    put(isnan(asfloat(0x7FC00000 + int(two))));
    put(isfinite(two / (two - 2)));
    put(asuint(nextafter(two, 3.0)) - asuint(two));
    int exponent;
    put(frexp(two, exponent)); put(exponent);
    put(round(sinh(asinh(4 * two))));
    put(copysign(double(quarter), -0.0l) == -0.25l ? -0.25 : 0);
    put(max(float2(two), 1).y == two);
}
