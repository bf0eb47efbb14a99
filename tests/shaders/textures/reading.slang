// INPUT texture float 0 1: 1 2 3 4  5 6 7 8  9 10 11 12  13 14 15 16
// INPUT sampler float 0 2: 0
// INPUT combined float 0 3: 1 2 3 4 5 6
// EXPECT float: 7 6 9 16 11 14 10 2 13 14 2 2 1 3 4 6 2.5 9
RWStructuredBuffer<float> output;
Texture2D colors;
SamplerState smooth;
Sampler2D<float> heights;

T.Element firstGathered<T : ITexelElement>(Texture2D<T> texture, SamplerState state)
{
    return texture.Gather(state, float2(0.5)).x;
}

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    output[0] = colors.SampleLevel(smooth, float2(0.5), 0).x;
    output[1] = colors.SampleLevel(smooth, float2(0.25), 0, int2(1, 0)).y;
    output[2] = colors.Load(int3(0, 1, 0)).x;
    output[3] = colors.Load(int3(0), int2(1, 1)).w;
    output[4] = colors[uint2(0, 1)].z;
    output[5] = colors.GatherGreen(smooth, float2(0.5)).y;
    output[6] = colors.GatherGreen(smooth, float2(0.5)).x;
    output[7] = colors.GatherGreen(smooth, float2(0.5)).w;
    output[8] = colors.Gather(smooth, float2(0.5), int2(0), int2(1, 1), int2(0), int2(0)).y;
    output[9] = colors.SampleGrad(smooth, float2(0.75), float2(0), float2(0)).y;
    uint width, height, levels;
    colors.GetDimensions(0, width, height, levels);
    output[10] = width;
    output[11] = height;
    output[12] = levels;
    float2 size;
    heights.GetDimensions(size.x, size.y);
    output[13] = size.y;
    output[14] = heights.Load(int3(1, 1, 0));
    output[15] = heights[uint2(1, 2)];
    output[16] = heights.SampleLevel(float2(0.5, 1.0 / 3), 0);
    output[17] = firstGathered(colors, smooth);
}
