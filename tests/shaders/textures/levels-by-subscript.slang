// INPUT texture float 0 1: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15
// EXPECT float: 4 5 6 7
RWStructuredBuffer<float4> output;
Texture2D colors;

[shader("compute")] void main() { output[0] = colors.mips[0][int2(1, 0)]; }
