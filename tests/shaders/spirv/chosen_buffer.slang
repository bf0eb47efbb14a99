// SPIRV: OpCapability VariablePointersStorageBuffer
// SPIRV: Op(Phi|Select) %_ptr_StorageBuffer
RWStructuredBuffer<int> first, second;

[shader("compute")]
[numthreads(2, 1, 1)]
void main(uint index : SV_GroupIndex)
{
    RWStructuredBuffer<int> chosen;
    if (index == 0)
        chosen = first;
    else
        chosen = second;
    chosen[0] = 1;
}
