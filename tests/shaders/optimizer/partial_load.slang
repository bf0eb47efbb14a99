// Of a copy of writable memory, only the members used are loaded, and before it changes.
// INPUT storage int 0 0: 1 2 3 4 5 6
// EXPECT int: 9 2 3 4 1 3
// SPIRV-NOT: OpLoad %(Row|_arr)
struct Row { int cells[4]; int first, third; }
RWStructuredBuffer<Row> rows;

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    Row before = rows[0];
    rows[0].cells[0] = 9;
    rows[0].first = before.cells[0];
    rows[0].third = before.cells[2];
}
