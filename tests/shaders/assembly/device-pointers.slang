// Inline SPIR-V sees a pointer to device memory as a pointer, not as the number that holds it.
// SPIRV: OpPtrAccessChain %_ptr_PhysicalStorageBuffer_float
// SPIRV: OpDecorate %_ptr_PhysicalStorageBuffer_float ArrayStride 4
struct Pair { float first, second; };
typealias Floats = Ptr<float>;

[shader("compute")] void main(uniform uint64_t address, uniform Pair* pair, uint index : SV_GroupIndex)
{
    Floats start = spirv_asm { result:$$Floats = OpConvertUToPtr $address };
    Floats element = spirv_asm { result:$$Floats = OpPtrAccessChain $start $index };
    Floats field = spirv_asm { result:$$Floats = OpAccessChain $pair $(1) };
    *element = spirv_asm { result:$$float = OpLoad $field Aligned 4 };
}
