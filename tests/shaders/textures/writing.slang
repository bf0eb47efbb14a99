// INPUT image float 0 0: 1 2 3 4  5 6 7 8
// INPUT texels float 0 1: 1 2 3
// EXPECT float 0 0: 1 20 3 40  6 8 10 12
// EXPECT float 0 1: 3 2 5
[format("rgba32f")] RWTexture2D<float4> picture;
[format("r32f")] RWBuffer<float> line;

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    picture[uint2(1, 0)] += picture.Load(int2(0));
    picture[uint2(0)].yw *= 10;
    uint count;
    line.GetDimensions(count);
    line[0] = count;
    line[2] += line.Load(1);
}
