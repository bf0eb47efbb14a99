// INPUT combined float 0 1: 1 2 3 4
// EXPECT float: 10
RWStructuredBuffer<float> output;
Sampler2D<float> heights;

float heightAt(Sampler2D<float> map, int2 offset) { return map.SampleLevel(float2(0.25), 0, offset); }

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    for (int y = 0; y < 2; y++) {
        for (int x = 0; x < 2; x++)
            output[0] += heightAt(heights, int2(x, y));
    }
}
