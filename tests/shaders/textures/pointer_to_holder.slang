struct Material { Sampler2D color; float4 tint; }
uniform Material *materials;
RWStructuredBuffer<float4> result;

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    result[0] = materials->tint; // ERROR E99999
}
