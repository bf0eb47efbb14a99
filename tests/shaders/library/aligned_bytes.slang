// What is known to be aligned moves as whole vectors, and gives what single words would.
// INPUT storage float 0 1: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
// EXPECT float: 4 5 6 7  8 9 10 11  1 2 3 4  0 1 2 3  4 5  6 7  0 1 2 0  2 4 6 0  2 3 14 15
// SPIRV: OpTypeRuntimeArray %v4float
// SPIRV: OpTypeRuntimeArray %v2float
// SPIRV: OpTypeRuntimeArray %ulong
RWByteAddressBuffer output;
ByteAddressBuffer input;

struct Mixed { float4 first; float2 second; float third, fourth; };

[shader("compute")] void main(uint zero : SV_GroupIndex)
{
    output.Store(0, input.Load<float4>(16));
    output.StoreAligned(zero + 16, input.LoadAligned<float4>(zero + 32));
    output.Store(32, input.LoadAligned<float4>(zero + 4, 4));
    output.Store(zero + 48, input.LoadAligned<Mixed>(zero));
    output.Store(80, input.Load<float3>(0));
    output.Store(96, input.Load<float2x3>(8)[0]);
    output.Store(112, input.Load<uint64_t>(8));
    output.Store(120, input.LoadAligned<float2x2>(zero + 48)._m01_m11);
}
