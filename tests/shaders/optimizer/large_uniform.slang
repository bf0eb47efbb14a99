// A callee reads only the members that it needs, from the buffer itself.
// INPUT uniform int 0 1: 1 0 0 0  2 0 0 0  3 0 0 0
// EXPECT int: 2 3
// SPIRV-NOT: OpLoad %(Table|_arr)|OpVariable %\S+ Function
RWStructuredBuffer<int> result;

struct Table
{
    int4 rows[64];
    [noinline] int at(int index) { return rows[index].x; }
}

ConstantBuffer<Table> table;

[shader("compute")]
[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex)
{
    Table copy = table;
    result[0] = copy.at(zero + 1);
    result[1] = copy.rows[zero + 2].x;
}
