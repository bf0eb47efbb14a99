// FLAGS: -entry "main<vector<int, 2>, 3>"
// EXPECT int: 24
RWStructuredBuffer<int> output;

[shader("compute")] [numthreads(1, 1, 1)]
void main<T, let N : int>()
{
    output[0] = sizeof(T) * N;
}
