// INPUT storage float 0 1: 3 4 0.25
// EXPECT float: 0.6 0.6 5 5 3.25 3.25 1 1 0.15625 0.15625 -4 -4 7 7
// SPIRV: OpExtInst %v2float \S+ Normalize
// SPIRV: OpExtInst %float \S+ FMix
// SPIRV: InverseSqrt
RWStructuredBuffer<float> output;
StructuredBuffer<float> input;

#define VALUES \
    { normalize(v).x, length(v), lerp(v.x, v.y, t), saturate(v.x), smoothstep(0, 1, t), \
      reflect(v, float2(0, 1)).y, cross(float3(v, 0), float3(-1, 1, 0)).z }

float[7] byInstruction(float2 v, float t) { return VALUES; }
[Differentiable] float[7] byCode(float2 v, float t) { return VALUES; }

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    let first = byInstruction(float2(input[0], input[1]), input[2]);
    let second = byCode(float2(input[0], input[1]), input[2]);
    for (int i = 0; i < 7; i++)
    {
        output[2 * i] = first[i];
        output[2 * i + 1] = second[i];
    }
}
