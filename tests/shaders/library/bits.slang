// INPUT storage uint 0 1: 0x00F0 0x80FF7F01
// EXPECT uint: 4 8 0x0F000000 0x0F00 4 36 7 39 7 0xFFFFFFFF 0xFFFFFFFF 0xF 0xFFFFFFFF 0xF 0x5F0 0x5F0 0x3C00 0x80FF7F01 0xFFFFFF80 0x00FF0001 0xFF0000FF 807794786
RWStructuredBuffer<uint> output;
StructuredBuffer<uint> input;
static int count = 0;
void put(uint value) { output[count++] = value; }
int hashOf(String text) { return getStringHash(text); }

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    uint x = input[0], bytes = input[1];
    uint64_t high = uint64_t(x) << 32;
    put(countbits(x)); put(countbits(high | x));
    put(reversebits(x)); put(reversebits(uint16_t(x)));
    put(firstbitlow(x)); put(firstbitlow(high));
    put(firstbithigh(x)); put(firstbithigh(high)); put(firstbithigh(~int(x)));
    put(firstbitlow(high - high)); put(firstbithigh(uint2(x, 0)).y);
    put(bitfieldExtract(x, 4, 4)); put(bitfieldExtract(int(x), 4, 4));
    put(uint(bitfieldExtract(high, 36, 4)));
    put(bitfieldInsert(x, 0x15u, 8, 4)); put(bitfieldInsert(uint16_t(x), uint16_t(0x15), 8, 4));
    put(f32tof16(f16tof32(0x3B10 + x)));
    put(pack_u8(unpack_u8u32(bytes)));
    put(unpack_s8s32(bytes).w);
    put(packUint4x8Clamp(int4(1, -int(x), 2 * x, 0)));
    put(packUnorm4x8(float4(x, 0, -1, 1)));
    put(hashOf("abc"));
}
