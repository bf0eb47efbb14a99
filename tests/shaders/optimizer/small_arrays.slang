// Arrays whose indices are constant after unrolling leave no variable behind.
// INPUT storage float 0 1: 1 2 3 4 5 6 7 8 9 10 11
// EXPECT float: 66 132 198
// SPIRV-NOT: OpVariable %\S+ Function
// SPIRV-NOT: OpLoopMerge|OpTypeArray
RWStructuredBuffer<float> result;
StructuredBuffer<float> source;

struct Layers<let N : int>
{
    float3 data[N];
    int first;

    [mutating] void fill()
    {
        first = 0;
        [ForceUnroll] for (int i = 0; i < N; i++) data[i] = source[i] * float3(1, 2, 3);
    }

    float3 sum()
    {
        float3 total = 0;
        [ForceUnroll] for (int i = 0; i < N; i++) total += data[i + first];
        return total;
    }
}

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    Layers<11> layers;
    layers.fill();
    let copy = layers;
    let total = copy.sum();
    result[0] = total.x;
    result[1] = total.y;
    result[2] = total.z;
}
