RWStructuredBuffer<int> output;

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    int local = output[0];
    InterlockedAdd(local, 1); // ERROR E30019
}
