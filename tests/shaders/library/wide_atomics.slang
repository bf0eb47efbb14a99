// SPIRV: OpCapability Int64Atomics
// SPIRV: OpCapability AtomicFloat32AddEXT
// SPIRV: OpCapability AtomicFloat32MinMaxEXT
// SPIRV: OpAtomicUMax %ulong
// SPIRV: OpDecorate %bytes\w* Aliased
RWByteAddressBuffer bytes[2];
RWStructuredBuffer<Atomic<float>> floats;

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    bytes[0].InterlockedMaxU64(8, 5);
    bytes[1].InterlockedAddF32(4, floats[0].load(MemoryOrder.SeqCst));
    floats[1].min(2);
    floats[2].store(1, MemoryOrder.Release);
}
