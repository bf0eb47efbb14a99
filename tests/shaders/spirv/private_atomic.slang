RWStructuredBuffer<int> output;

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    int local = 0;
    InterlockedAdd(local, 1, output[0]); // ERROR E30019
}
