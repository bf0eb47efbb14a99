// EXPECT int: 4
RWStructuredBuffer<int> output;

[require(hlsl)] int four() { return 4; }
int same(int value = four()) { return value; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    output[0] = same();
}
