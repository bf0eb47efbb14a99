// INPUT storage int 0 0: 1 2 3 4 5 6  0 0 0 0 0 0
// INPUT storage float 0 1: 1 2 3 0
// EXPECT int 0 0: 1 2 30 40 50 60  1 20 3 4 5 6
// EXPECT float 0 1: 3 2 1 0
// As in slangc, these are stored by rows whatever they ask for.
struct Whole { column_major int2x3 m; }
struct Thin { column_major float1x3 row; bool flag; }
RWStructuredBuffer<Whole, ScalarDataLayout> wholes;
RWStructuredBuffer<Thin, ScalarDataLayout> thins;

[shader("compute")]
[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex)
{
    int2x3 m = wholes[0].m;
    m[0][1] *= 10;
    wholes[1].m = m;
    wholes[0].m[zero + 1] *= 10;
    wholes[0].m[0][zero + 2] = m[0].z * 10;
    thins[0].row[0] = thins[0].row[0].zyx;
}
