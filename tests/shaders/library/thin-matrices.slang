// EXPECT int: 32 12 32 18 6 17 26 8
RWStructuredBuffer<int> output;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    float one = output[0] + 1;
    float1x3 row = float1x3(one, 2, 3);
    float3x1 column = float3x1(4, 5, 6 * one);
    output[0] = int(mul(row, column)[0][0]);
    output[1] = int(mul(column, row)[2][1]);
    output[2] = int(mul(row, float3(4, 5, 6)).x);
    output[3] = int(mul(column, vector<float, 1>(3)).z);
    output[4] = int(mul(vector<float, 1>(2), row).z);
    output[5] = int(mul(float3(one, 0, 2), column).x + 1);
    output[6] = int(mul(row, float3x2(1, 1, 2, 2, 3, 7))[0][1]);
    output[7] = int(mul(float1x1(2 * one), float1x1(4))[0][0]);
}
