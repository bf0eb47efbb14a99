// INPUT image float 0 0: 1 2 3 4  5 6 7 8
// EXPECT float 0 0: 9 9 9 9  5 6 7 8
// A scalar goes to every channel.
[format("rgba32f")] RWTexture2D<float> picture;

[shader("compute")]
[numthreads(1, 1, 1)]
void main() { picture[uint2(0)] = 9; }
