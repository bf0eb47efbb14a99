// SPIRV: InterpolateAtCentroid %\w+\n
// SPIRV: InterpolateAtSample %\w+ %uint_2
// SPIRV: InterpolateAtOffset
struct Input { float3 normal : NORMAL; float2 place : PLACE; }

[shader("fragment")]
float4 main(Input input) : SV_Target
{
    return float4(EvaluateAttributeAtCentroid(input.place), EvaluateAttributeAtSample(input.normal.z, 2),
                  EvaluateAttributeSnapped(input.normal.yx, int2(4, -4)).x);
}
