// SPIRV: OpTypeRuntimeArray
Sampler2D everything[];
Sampler2D few[2];
RWStructuredBuffer<float4> output;

struct Table
{
    Sampler2D entries[];
    __init(Sampler2D given[]) { entries = given; }
}

float4 first_of(Sampler2D any[]) { return any[0].SampleLevel(0, 0); }

Table table_of(Sampler2D any[]) { return Table(any); }

[numthreads(1, 1, 1)]
void main()
{
    output[0] = first_of(table_of(everything).entries) + first_of(few);
}
