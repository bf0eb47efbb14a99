// An array with an index that is not known stays in memory, without the rest of its struct.
// EXPECT int: 7 2 5
// SPIRV: OpVariable %_ptr_Function__arr_int\S* Function
// SPIRV-NOT: _ptr_Function_Stack|OpSelect\b
RWStructuredBuffer<int> result;

struct Stack { int items[4]; int count; }

[shader("compute")]
[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex)
{
    Stack stack = { { 1, 2, 3, 4 }, 5 };
    stack.items[zero] = 7;
    result[0] = stack.items[0];
    result[1] = stack.items[zero + 1];
    result[2] = stack.count;
}
