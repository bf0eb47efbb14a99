// INPUT storage uint 0 1: 1 2 3 4 5 6 7 8
// EXPECT uint: 32 2 5 3 4 7 0x00030002 3 1 0 0xBEEF0000 9 0 0x3F800000
RWByteAddressBuffer output;
ByteAddressBuffer input;
struct Mixed { uint first; uint2 pair; bool flag; };
struct Halves { uint16_t low, high; };

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    uint size;
    input.GetDimensions(size);
    output.Store(0, size);
    output.Store2(4, uint2(input.Load(4), input.Load3(8).z));
    Mixed mixed = input.Load<Mixed>(4);
    output.Store(12, mixed.pair);
    output.Store(20, input.Load<uint[3]>(16)[2]);
    output.Store(24, Halves(input.Load<uint16_t>(4), input.Load<Halves>(8).low));
    output.Store(28, asuint(input.Load<float2x2>(0)[0][1]));
    output.Store(32, mixed.flag);
    output.Store<uint16_t>(42, 0xBEEF);
    output.Store<uint2>(44, uint2((input.Load<uint64_t>(0) >> 32) + 7, 0));
    output.Store(52, 1.0);
}
