// SPIRV: ColMajor
// SPIRV-NOT: RowMajor
typedef row_major float2x3 Rows;
RWStructuredBuffer<float> result;

[shader("compute")] [numthreads(1, 1, 1)]
void main(uniform Rows *pointer, uniform Rows value)
{
    result[0] = pointer[0][0][1] + value[0][1];
}
