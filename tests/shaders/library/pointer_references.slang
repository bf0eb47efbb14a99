// `Get()` stands for the pointee, and an order on an array is ignored.
// SPIRV: OpStore .* Aligned
// SPIRV: OpMemberDecorate .* MatrixStride
// SPIRV-NOT: RowMajor
// FLAGS: -matrix-layout-row-major
struct Bones { column_major float2x3 poses[2]; } // WARNING E39026
StructuredBuffer<Bones> bones;
uniform vk::BufferPointer<float3> position;

[shader("compute"), numthreads(1, 1, 1)]
void main()
{
    float3 old = position.Get();
    position.Get() = old + bones[0].poses[1][0];
}
