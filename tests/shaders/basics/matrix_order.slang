// INPUT storage float 0 1: 1 2 3 4 1 2 3 4 1 2 3 4
// INPUT storage float 0 2: 1 2 3 4
// EXPECT float: 2 2 3 2 4
RWStructuredBuffer<float> result;

typedef row_major float2x2 Rows;
struct Matrices
{
    Rows aliased;
    matrix<float, 2, 2, 1> stated;
    float2x2 plain;
}
StructuredBuffer<Matrices> mixed;
StructuredBuffer<Rows> rows;

extension<T, let R : int, let C : int, let L : int> matrix<T, R, C, L>
{
    int size() { return R * C; }
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    result[0] = mixed[0].aliased[0][1];
    result[1] = mixed[0].stated[0][1];
    result[2] = mixed[0].plain[0][1];
    result[3] = rows[0][0][1];
    result[4] = rows[0].size();
}
