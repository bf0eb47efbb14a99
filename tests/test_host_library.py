"""The builtin library gives the same values through C as on Vulkan, and on CUDA as through C."""

import pytest
from conftest import Buffer
from hosts import CHECKED, Cpu, Cuda, needs_nvrtc

# `a`, `b` and `c` have the type T, with components between 0 and 1 or between -100 and 100.
OF_FLOATS = """a + b; a - b; a * b; a / b; -a; fmod(a * 9, b); min(a, b); max(a, b); abs(a - b);
pow(a, b); atan2(a, -b); mad(a, b, c); clamp(a, b / 2, b); saturate(a * 3 - b); lerp(a, b, c);
step(a, b); smoothstep(a / 2, a + 1, b); frac(a * -5); floor(a * -5); ceil(a * 5); trunc(a * -5);
round(a * 5); sqrt(a); rsqrt(a); exp(a); exp2(a); log(a); log2(a); log10(a); sin(a); cos(a); tan(a);
asin(a); acos(a); atan(a); sinh(a); cosh(a); tanh(a); asinh(a); rcp(a); sign(a - b); ldexp(a, b);
modf(a * 5, whole) + whole; frexp(a * 9, power) + T(power); isinf(a); a < b; a >= b; a != b;
select(a < b, b, c); any(a < b) ? a : b; all(a < b) ? a : b"""
OF_FLOAT_VECTORS = """dot(a, b); length(a); distance(a, b); normalize(a); reflect(a, b); a.zxy;
cross(a, b); refract(a, normalize(b), c.x); refract(normalize(a), T(0, 0, 1), 9); copysign(a, -b);
faceforward(a, b, c); a[zero + 2]; ldexp(a, int3(1, -2, 3))"""
OF_MATRICES = """mul(a, transpose(b)); mul(a, b[1]); mul(a[0].yz, b); a[zero + 1][zero + 2];
determinant(mul(a, transpose(b)))"""
OF_INTEGERS = """a + b; a - b; a * b; a / (b | T(1)); -a; ~a; a & b; a | b; a ^ b; a << (b & T(7));
a >> (b & T(7)); (a & T(127)) % (b & T(127) | T(1)); min(a, b); max(a, b); abs(a); a < b; a == b;
countbits(a); reversebits(a); firstbitlow(a); firstbithigh(a); bitfieldExtract(a, 2, 4);
bitfieldInsert(a, b, 2, 4); clamp(a, T(3), T(50))"""
OF_WORDS = """packHalf2x16(f.xy); packUnorm4x8(f); packSnorm4x8(f - 0.5); packUnorm2x16(f.xy);
packSnorm2x16(f.xy - 0.5); unpackUnorm4x8ToFloat(a) * 255; unpackSnorm4x8ToFloat(a) * 127 + 200;
unpackSnorm2x16ToFloat(a) * 100 + 200; f16tof32(a & 0x5FFF) * 9; dot4add_u8packed(a, b, c);
dot4add_i8packed(a, b, 1); msad4(a, uint2(b, c), 1); pack_clamp_s8(int4(a, b, c, 300));
asuint(asfloat(a >> 2)); bit_cast<uint2>(double(f.x)); bit_cast<uint16_t2>(a)"""

GROUPS = {
    "float": OF_FLOATS,
    "half2": OF_FLOATS,
    "double": OF_FLOATS,
    "float3": f"{OF_FLOATS}; {OF_FLOAT_VECTORS}",
    "half3": OF_FLOAT_VECTORS,
    "float2x3": f"{OF_FLOATS}; {OF_MATRICES}",
    "int2x3": f"a + b; a * b; a < b; a >> (b & 7); {OF_MATRICES}",
    **dict.fromkeys(["int", "uint2", "int16_t3", "uint8_t", "int64_t", "uint64_t4"], OF_INTEGERS),
    "uint": OF_WORDS,
}
GIVEN = [0] + [(i * 61 + 17) % 199 - 99 for i in range(24)]
ROOM = 8  # for the components of each result


def source_for(type, expressions):
    is_real = type.startswith(("float", "half", "double"))
    scalar = "float" if is_real else "uint"
    shape = {"2x3": "2x3", "2": "2", "3": "3", "4": "4"}
    shape = next((s for s in shape if type.endswith(s)), "")
    count = 6 if shape == "2x3" else int(shape or 1)

    def operand(first):
        parts = [f"given[{first + i}]" for i in range(count)]
        return f"T({', '.join(f'({p} + 100) / 203.0' if is_real else p for p in parts)})"

    stores = "\n".join(f"put({i * ROOM}, {text});" for i, text in enumerate(expressions))
    return (
        f"""RWStructuredBuffer<{scalar}> result; StructuredBuffer<int> given;
    typealias T = {type};
    void put<S : __BuiltinType>(int at, S value) {{
        result[at] = __intCast<{scalar}>(value);
        if (S is int64_t || S is uint64_t) result[at] += uint(__intCast<uint64_t>(value) >> 32);
    }}
    void put<S : __BuiltinType, let N : int>(int at, vector<S, N> value) {{
        for (int i = 0; i < N; i++) put(at + i, value[i]);
    }}
    void put<S : __BuiltinType, let R : int, let C : int>(int at, matrix<S, R, C> value) {{
        for (int i = 0; i < R; i++) put(at + i * C, value[i]);
    }}
    [shader("compute")] [numthreads(1, 1, 1)] void run() {{
        T a = {operand(1)}, b = {operand(7)}, c = {operand(13)}, whole;
        int{shape} power;
        int zero = given[0];
        float4 f = (float4(given[20], given[21], given[22], given[23]) + 100) / 203;
        {stores}
    }}""",
        scalar,
    )


def through(host, shc, source, scalar, count):
    kernel = host(shc, source, *CHECKED)
    result, read = kernel.buffer("f" if scalar == "float" else "I", [0] * count)
    kernel.run({"result": result, "given": kernel.buffer("i", GIVEN)[0]})
    return read()


@pytest.mark.parametrize("peer", ["vulkan", pytest.param("cuda", marks=needs_nvrtc)])
@pytest.mark.parametrize("type", GROUPS)
def test_library(shc, type, peer):
    expressions = [text.strip() for text in GROUPS[type].split(";")]
    text, scalar = source_for(type, expressions)
    source, count = shc.write("a.slang", text), len(expressions) * ROOM
    if peer == "cuda":
        theirs = through(Cuda, shc, source, scalar, count)
    else:
        shc.environment["GALLIVM_PERF"] = "nopt"
        buffers = [Buffer(scalar, [0] * count), Buffer("int", GIVEN, binding=1)]
        theirs = shc.dispatch(shc.spirv(source), buffers)[0]
    ours = through(Cpu, shc, source, scalar, count)
    tolerance = 0 if scalar == "uint" else 2e-2 if "half" in type else 1e-3
    differing = {
        expression: (ours[at : at + ROOM], theirs[at : at + ROOM])
        for at, expression in zip(range(0, count, ROOM), expressions, strict=True)
        if ours[at : at + ROOM] != pytest.approx(theirs[at : at + ROOM], tolerance, tolerance)
    }
    assert not differing
    assert any(ours)
