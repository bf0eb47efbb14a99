// INPUT storage uint 0 1: 0x7F800000 0xFF800000 0x7FC00000 0x40A00000
// EXPECT int: 0 3 4 8  3 4 8  3 4 8  4 3  5
// SPIRV: OpIsNan
// SPIRV: OpIsInf
// A driver may drop a comparison with an infinity, and one of a number with itself.
RWStructuredBuffer<int> output;
StructuredBuffer<float4> input;

int bits(bool4 flags) { return dot(int4(flags), int4(1, 2, 4, 8)); }

void classify<T : __BuiltinFloatingPointType>(int at, vector<T, 4> x)
{
    output[at] = bits(isinf(x));
    output[at + 1] = bits(isnan(x));
    output[at + 2] = bits(isfinite(x));
}

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    float4 x = input[0];
    output[0] = isfinite(x.w / 0);
    classify(1, x);
    classify(4, half4(x));
    classify(7, double4(x));
    output[10] = bits(bool4(isnan(float2x2(x))));
    output[11] = bits(bool4(isinf(float2x2(x))));
    int known[isinf(1.#INF) && !isnan(1.0) ? 5 : 1];
    output[12] = known.getCount();
}
