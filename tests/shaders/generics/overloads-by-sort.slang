// EXPECT int: 1 2 3 4
RWStructuredBuffer<int> output;

int pick<T>() { return 1; }
int pick<let N : int>() { return N; }
int count<T>(T value) { return 3; }
int count<each T>(expand each T values) { return 4; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    output[0] = pick<float>();
    output[1] = pick<2>();
    output[2] = count(1);
    output[3] = count(1, 2);
}
