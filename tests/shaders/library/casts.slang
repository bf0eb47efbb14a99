// INPUT storage uint 0 1: 0x04030201
// EXPECT uint: 1 3 0x0403 0x04030201 0 0x04030201 7 1 12 28 16 2 8 32
RWStructuredBuffer<uint> output;
StructuredBuffer<uint> input;
struct Bytes { uint8_t a, b, c, d; };
struct Wide { uint word; uint more; };
struct Padded { int a; float3 b; };
struct Flags { bool a, b; };
uint sizeUnder<L : IBufferDataLayout>() { return sizeof(float[2], L); }

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    uint word = input[0];
    Bytes bytes = bit_cast<Bytes>(word);
    output[0] = bytes.a;
    output[1] = bytes.c;
    output[2] = bit_cast<uint16_t2>(bytes).y;
    Wide wide = reinterpret<Wide>(bytes);
    output[3] = wide.word;
    output[4] = wide.more;
    asuint(asdouble(word, 7), output[5], output[6]);
    output[7] = sizeof(bool);
    output[8] = sizeof(uint3);
    output[9] = sizeof(Padded, Std430DataLayout);
    output[10] = alignof(Padded, Std430DataLayout);
    output[11] = sizeof(Flags);
    output[12] = sizeUnder<Std430DataLayout>();
    output[13] = sizeUnder<Std140DataLayout>();
}
