// FLAGS: -matrix-layout-row-major -profile sm_6_5+spirv_1_4
// SPIRV: Version: 1.4
// INPUT storage float 0 1: 1 2 3 4 1 2 3 4
// EXPECT float: 2 3
struct Matrices { float2x2 plain; column_major float2x2 stated; };
RWStructuredBuffer<float2> output;
StructuredBuffer<Matrices> given;

[shader("compute")] void main() { output[0] = float2(given[0].plain[0][1], given[0].stated[0][1]); }
