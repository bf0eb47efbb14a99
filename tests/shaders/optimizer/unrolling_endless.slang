RWStructuredBuffer<int> result;

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    [ForceUnroll]
    for (int i = 0; i != -1; i++) // ERROR E40020
        result[1] += i;
}
