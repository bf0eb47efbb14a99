// INPUT storage float 0 1: 0 1 2 3 4 5 6 7
// INPUT storage float 0 2: 0 1 2 3 4 5 6 7
// INPUT storage float 0 3: 0 1 2 3
// INPUT uniform float 0 4: 0 1 2 3 4 5 6 7
// EXPECT float: 4 3 2 16 1 4
RWStructuredBuffer<float> output;
StructuredBuffer<float, Std140DataLayout> spaced;
StructuredBuffer<float3, ScalarDataLayout> packed;
StructuredBuffer<row_major float2x2> rows;
ConstantBuffer<column_major float2x2> columns;

float second<L : IBufferDataLayout>(StructuredBuffer<float, L> buffer) { return buffer.Load(1); }

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    output[0] = second(spaced);
    output[1] = packed[1].x;
    uint count, stride;
    spaced.GetDimensions(count, stride);
    output[2] = count;
    output[3] = stride;
    output[4] = rows[0][0][1];
    output[5] = columns[0][1];
}
