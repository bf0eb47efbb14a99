// INPUT storage int 0 1: 1
// EXPECT int: 32 -3 6 -3 5 50 -2 -3 24 7 10 5 11 15 22 3 1 0 1 -1 32 21
RWStructuredBuffer<int> output;
StructuredBuffer<int> input;
static int count = 0;
void put(float value) { output[count++] = int(round(value)); }
T cube<T : IFloat>(T x) { return x * x * x; }
T twice<T : IInteger>(T x) { return x + x; }

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    int one = input[0];
    float3 a = float3(one, 2, 3), b = float3(4, 5, 6);
    put(dot(a, b));
    put(cross(a, b).x); put(cross(a, b).y); put(cross(int3(a), int3(b)).z);
    put(length(float2(3, 4) * one));
    put(100 * normalize(float4(one)).w);
    put(determinant(float2x2(one, 2, 3, 4)));
    put(determinant(int3x3(one, 2, 3, 4, 5, 6, 7, 8, 10)));
    put(determinant(float4x4(one, 9, 8, 7, 0, 2, 6, 5, 0, 0, 3, 4, 0, 0, 0, 4)));
    int2x2 m = int2x2(one, 2, 3, 4);
    put(mul(int2(1, 2), m).x); put(mul(float2(1, 2), float2x2(m)).y);
    put(mul(m, int2(1, 2)).x); put(mul(float2x2(m), float2(1, 2)).y);
    put(mul(m, m)[1][0]); put(mul(float2x2(m), float2x2(m))[1][1]);
    put(transpose(m)[0][1]);
    put(any(m == 4)); put(all(m == 4)); put(all(a));
    put(reflect(float2(one, one), float2(0, 1)).y);
    put(twice(int2(one, 16)).y);
    put(cube(a).z - 6);
}
