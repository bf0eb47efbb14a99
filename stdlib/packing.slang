// Small numbers packed into words. The first component is in the lowest bits.

#define FLOATS(Name, N) \
    [ForceInline] uint pack##Name(float##N value) { return spirv_asm { result:$$uint = OpExtInst glsl450 Pack##Name $value }; } \
    [ForceInline] uint pack##Name(half##N value) { return pack##Name(float##N(value)); } \
    [ForceInline] float##N unpack##Name##ToFloat(uint word) { return spirv_asm { result:$$float##N = OpExtInst glsl450 Unpack##Name $word }; } \
    [ForceInline] half##N unpack##Name##ToHalf(uint word) { return half##N(unpack##Name##ToFloat(word)); }
FLOATS(Half2x16, 2) FLOATS(Snorm2x16, 2) FLOATS(Unorm2x16, 2) FLOATS(Snorm4x8, 4) FLOATS(Unorm4x8, 4)

[ForceInline] float f16tof32(uint value) { return unpackHalf2x16ToFloat(value).x; }
[ForceInline] uint f32tof16(float value) { return packHalf2x16(float2(value, 0)); }
__intrinsic(convert) float f16tof32(half value);
__intrinsic(convert) half f32tof16_(float value);
__intrinsic(convert) vector<float, N> f16tof32<let N : int>(vector<half, N> value);
__intrinsic(convert) vector<half, N> f32tof16_<let N : int>(vector<float, N> value);

#define FOR_VECTORS(name, To, From) \
    [ForceInline] vector<To, N> name<let N : int>(vector<From, N> value) \
    { \
        vector<To, N> result; \
        [ForceUnroll] for (int i = 0; i < N; i++) \
            result[i] = name(value[i]); \
        return result; \
    }
FOR_VECTORS(f16tof32, float, uint)
FOR_VECTORS(f32tof16, uint, float)

typealias uint8_t4_packed = uint;
typealias int8_t4_packed = uint;

[ForceInline] uint __packBytes(uint4 value)
{
    uint4 placed = (value & 0xFFu) << uint4(0, 8, 16, 24);
    return placed.x | placed.y | placed.z | placed.w;
}

#define PACK(name, Wide, Narrow, expression) \
    [ForceInline] uint name(Wide value) { return __packBytes(uint4(expression)); } \
    [ForceInline] uint name(Narrow value) { return name(Wide(value)); }
#define PACKS(name, hlsl, ...) PACK(name, __VA_ARGS__) PACK(hlsl, __VA_ARGS__)
PACKS(packUint4x8, pack_u8, uint4, uint16_t4, value)
PACKS(packInt4x8, pack_s8, int4, int16_t4, value)
PACKS(packUint4x8Clamp, pack_clamp_u8, int4, int16_t4, clamp(value, 0, 255))
PACKS(packInt4x8Clamp, pack_clamp_s8, int4, int16_t4, clamp(value, -128, 127))

#define UNPACK(name, hlsl, Result, Wide) \
    [ForceInline] Result name(uint word) { return Result(Wide(word) << uint4(24, 16, 8, 0) >> 24); } \
    [ForceInline] Result hlsl(uint word) { return name(word); }
UNPACK(unpackUint4x8ToUint32, unpack_u8u32, uint4, uint4)
UNPACK(unpackUint4x8ToUint16, unpack_u8u16, uint16_t4, uint4)
UNPACK(unpackInt4x8ToInt32, unpack_s8s32, int4, int4)
UNPACK(unpackInt4x8ToInt16, unpack_s8s16, int16_t4, int4)

[ForceInline] uint dot4add_u8packed(uint x, uint y, uint sum) { return sum + spirv_asm { OpCapability DotProductInput4x8BitPacked; result:$$uint = OpUDot $x $y PackedVectorFormat4x8Bit }; }
[ForceInline] int dot4add_i8packed(uint x, uint y, int sum) { return sum + spirv_asm { OpCapability DotProductInput4x8BitPacked; result:$$int = OpSDot $x $y PackedVectorFormat4x8Bit }; }
[ForceInline] float dot2add(half2 x, half2 y, float sum) { return sum + dot(float2(x), float2(y)); }
[ForceInline] int4 D3DCOLORtoUBYTE4(float4 color) { return int4(color.zyxw * 255.001953); }

// Sums the differences between the reference's bytes, zeros excepted, and each window of the source.
uint4 msad4(uint reference, uint2 source, uint4 sums)
{
    int4 wanted = int4(unpack_u8u32(reference));
    [ForceUnroll] for (int i = 0; i < 4; i++)
    {
        uint window = i == 0 ? source.x : source.x >> 8 * i | source.y << 32 - 8 * i;
        int4 differences = abs(wanted - int4(unpack_u8u32(window)));
        sums[i] += dot(differences, int4(wanted != 0));
    }
    return sums;
}
