// EXPECT int: 1 2 1 2 1
RWStructuredBuffer<int> output;

int plain<T>(T value) { return 1; }
int plain<T, let N : int>(T values[N]) { return 2; }
int bound<T>(T value) { return 1; }
int bound<T : IInteger, let N : int>(vector<T, N> value) { return 2; }
int maybe(Optional<int> value) { return 1; }
int maybe(float value) { return 2; }
int many<each T>(expand each T values) { return 1; }
int many(float x) { return 2; }
int many(float x, float y) { return 3; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    output[0] = plain(int[2](1, 2));
    output[1] = bound(int2(1));
    output[2] = maybe(output[2]);
    output[3] = many(output[3]);
    output[4] = many(output[4], output[4]);
}
