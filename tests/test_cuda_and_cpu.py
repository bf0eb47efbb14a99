"""CUDA, PTX, C, C++ and shared libraries. CUDA kernels run only where there is a GPU."""

import ctypes
import json
import math
import re
import struct

import pytest
from hosts import CHECKED, HOSTS, Cpu, Cuda, needs_nvrtc

on_each_host = pytest.mark.parametrize("host", HOSTS)


def compute(body, declarations="", threads=1, element="int"):
    return f"""RWStructuredBuffer<{element}> result; StructuredBuffer<int> given;
{declarations}
[shader("compute")] [numthreads({threads}, 1, 1)] void run(int i : SV_GroupIndex) {{
{body}
}}"""


def results(shc, host, source, count, *flags, given=(0,), format="i"):
    kernel = host(shc, shc.write("a.slang", source), "-validate-ir", *CHECKED, *flags)
    result, read = kernel.buffer(format, [0] * count)
    kernel.run({"result": result, "given": kernel.buffer("i", given)[0]})
    return read()


MIXED = """struct Empty {}
struct Mixed {
    bool b; half3 h; int8_t c; float2 f2; Empty e; float3 f3; float4 f4; bool3 b3; double2 d;
    float2x3 columns; row_major float2x3 rows; int2x2 integers; float2x2 several[2]; int16_t last;
}
Mixed mixed; Texture2D texture; SamplerState sampler; Sampler2D both; ConstantBuffer<Mixed> buffer;
RWStructuredBuffer<int> unsized[]; float after;
"""


@pytest.mark.parametrize(
    ("target", "fields", "parameters"),
    [
        (
            "cpp",
            [0, 2, 8, 12, 20, 32, 48, 56, 72, 96, 120, 136, 168],
            [0, 176, 184, 192, 208, 216, 232],
        ),
        (
            "cuda",
            [0, 4, 12, 16, 24, 48, 64, 80, 96, 120, 144, 160, 192],
            [0, 208, 216, 224, 232, 240, 256],
        ),
    ],
)
def test_reflection_has_the_targets_layout(shc, target, fields, parameters):
    source = shc.write("a.slang", MIXED + compute(""))
    for skipping in ([], ["-no-codegen"]):
        shc(source, "-target", target, "-o", "out", "-reflection-json", "a.json", *skipping)
        described = json.loads((shc.folder / "a.json").read_text())["parameters"]
        assert [p["binding"]["offset"] for p in described[:7]] == parameters
        mixed = described[0]["type"]["fields"]
        assert [f["binding"]["offset"] for f in mixed if "binding" in f] == fields
        assert described[4]["type"]["containerVarLayout"]["binding"]["size"] == 8


@on_each_host
def test_code_reads_where_reflection_says(shc, host):
    reads = (
        "m.b, m.h.z, m.c, m.f2.y, m.f3.z, m.f4.w, m.b3.y, m.d.y, m.columns[0][1], m.rows[0][1], "
        "m.integers[1][0], m.several[1][given[0]].x, m.last"
    )
    source = f"""{MIXED} RWStructuredBuffer<float> result; StructuredBuffer<int> given;
    void show(Mixed m, int at) {{
        float all[13] = {{ {", ".join(f"float({read})" for read in reads.split(", "))} }};
        for (int i = 0; i < 13; i++) result[at + i] = all[i];
    }}
    [shader("compute")] [numthreads(1, 1, 1)] void run(uniform int8_t small, uniform Mixed own) {{
        show(mixed, 0); show(buffer, 13); show(own, 26);
        result[39] = after + small + unsized[1][0];
    }}"""
    kernel = host(shc, shc.write("a.slang", source), *CHECKED)
    result, read = kernel.buffer("f", [0] * 40)
    described = kernel.reflection["parameters"][0]
    mixed = bytearray(described["binding"]["size"])
    places = [f["binding"]["offset"] for f in described["type"]["fields"] if "binding" in f]
    steps = [("?", 0), ("e", 2), ("b", 0), ("f", 1), ("f", 2), ("f", 3), ("?", 1), ("d", 1)]
    steps += [("f", 2), ("f", 1), ("i", 1), ("f", 5), ("h", 0)]
    wanted = [1, 2, 3, 4, 5, 6, 1, 8, 9, 10, 11, 12, 13]
    for place, (format, index), value in zip(places, steps, wanted, strict=True):
        struct.pack_into(format, mixed, place + index * struct.calcsize(format), value)
    mixed = bytes(mixed)
    buffers = bytes(16) + kernel.buffer("i", [100])[0]
    values = {"mixed": mixed, "own": mixed, "small": b"\x03", "after": struct.pack("f", 20)}
    values["buffer"] = struct.pack("Q", kernel.allocate(mixed))
    values["unsized"] = struct.pack("QQ", kernel.allocate(buffers), 2)
    kernel.run({**values, "result": result, "given": kernel.buffer("i", [1])[0]})
    assert read() == wanted * 3 + [123]


@on_each_host
@pytest.mark.parametrize(
    ("order", "expected"), [("column", [1, 7, 2, 8, 9, 6]), ("row", [1, 2, 9, 7, 8, 6])]
)
def test_matrices_are_written_in_their_order(shc, host, order, expected):
    body = """result[0] = float2x3(1, 2, 3, 4, 5, 6);
    result[0][given[0]].xy = float2(7, 8); result[0][0][given[0] + 1] = 9;"""
    source = compute(body, element="float2x3")
    flag = f"-matrix-layout-{order}-major"
    assert results(shc, host, source, 6, flag, given=[1], format="f") == expected


@on_each_host
def test_no_integer_operation_is_undefined(shc, host):
    least = -(2**31)
    cases = {
        "most + 1": least,
        "least - 1": 2**31 - 1,
        "most * most": 1,
        "-least": least,
        "abs(least)": least,
        "least / minus": least,
        "least % minus": 0,
        "most / zero": -1,
        "int(uint(most) % uint(zero))": -1,
        "minus << 31": least,
        "1 << (zero + 33)": 2,
        "least >> minus": -1,
        "int(uint16_t(minus) * uint16_t(minus))": 1,
        "int(int8_t(most) << (zero + 7))": -128,
        "int((int64_t(least) << 32) / minus >> 32)": least,
        "(int2(most, 1) + int2(1, most)).y": least,
        "int(float(most) * 4)": 2**31 - 1,
        "int(uint(float(minus)))": 0,
        "bitfieldExtract(minus, 0, uint(zero))": 0,
        "bitfieldInsert(zero, minus, 0, uint(zero + 32))": -1,
        "int(firstbithigh(zero))": -1,
    }
    body = "int most = given[0], least = given[1], minus = given[2], zero = given[3];"
    body += "".join(f"result[{i}] = {case};" for i, case in enumerate(cases))
    given = [2**31 - 1, least, -1, 0]
    assert results(shc, host, compute(body), len(cases), given=given) == list(cases.values())


@on_each_host
def test_memory_may_be_used_as_another_type(shc, host):
    source = """RWByteAddressBuffer bytes; uniform int* numbers; uniform float* same;
    [shader("compute")] [numthreads(1, 1, 1)] void run() {
        bytes.Store(0, 1u); bytes.Store<uint16_t>(2, 2); bytes.Store(4, bytes.Load(0));
        *numbers = 5; *same = 1; bytes.Store(8, *numbers);
        uint size; bytes.GetDimensions(size); bytes.Store(12, size);
    }"""
    kernel = host(shc, shc.write("a.slang", source), "-O2", "-Xgcc", "-fstrict-aliasing")
    buffer, read = kernel.buffer("I", [0] * 4, stride=1)
    pointer = struct.pack("Q", kernel.allocate(bytes(4)))
    kernel.run({"bytes": buffer, "numbers": pointer, "same": pointer})
    assert read() == [0x20001, 0x20001, 0x3F800000, 16]


@on_each_host
def test_push_constants_are_pointers(shc, host):
    source = """struct Data { int number; void* place; }
    RWStructuredBuffer<int> result; [vk::push_constant] Data first;
    [shader("compute")] [numthreads(1, 1, 1)]
    void run([vk::push_constant] uniform ConstantBuffer<Data> second) {
        result[0] = first.number + *(int*)(second.place + 4);
    }"""
    kernel = host(shc, shc.write("a.slang", source), *CHECKED)
    result, read = kernel.buffer("i", [0])
    data = struct.pack("iQ", 1, kernel.allocate(struct.pack("2i", 10, 20)))
    pointer = struct.pack("Q", kernel.allocate(data))
    kernel.run({"result": result, "first": pointer, "second": pointer})
    assert read() == [21]


@on_each_host
def test_a_structured_buffer_holds_resources(shc, host):
    source = """
    struct Mesh { int base; StructuredBuffer<int> values; RWStructuredBuffer<int> sums; }
    StructuredBuffer<Mesh> meshes; StructuredBuffer<StructuredBuffer<int>> tables;
    [shader("compute")] [numthreads(1, 1, 1)]
    void run() {
        for (int i = 0; i < 2; i++) {
            Mesh mesh = meshes[i];
            mesh.sums[i] = mesh.base + mesh.values[1] + tables[i][0];
        }
    }"""
    kernel = host(shc, shc.write("a.slang", source), "-validate-ir", *CHECKED)
    sums, read = kernel.buffer("i", [0, 0])
    tables = [kernel.buffer("i", values)[0] for values in ([1, 20], [2, 30])]
    items = [struct.pack("q", 100 * i) + tables[i] + sums for i in range(2)]
    meshes, both = (struct.pack("QQ", kernel.allocate(b"".join(x)), 2) for x in (items, tables))
    kernel.run({"meshes": meshes, "tables": both})
    assert read() == [21, 132]


@on_each_host
def test_a_handle_measures_as_on_other_targets(shc, host):
    body = (
        "result[0] = sizeof(StructuredBuffer<int>.Handle); result[1] = alignof(Texture2D.Handle);"
    )
    assert results(shc, host, compute(body), 2) == [8, 4]


@on_each_host
def test_halves_round_as_ieee_says(shc, host):
    floats = [0.0, -0.0, 1e-8, 3e-8, 6.1e-5, 1.00048828125, 1.00146484375, 0.1, -65519, math.inf]
    given = struct.unpack(f"{len(floats)}i", struct.pack(f"{len(floats)}f", *floats))
    body = """half h = half(asfloat(given[i]));
    result[i] = int3(asuint16(h), asint(float(h)), asuint16(h * 0.5h + 0.25h));"""
    source = compute(body, threads=len(floats), element="int3")

    def rounded(number):
        return struct.unpack("e", struct.pack("e", number))[0]

    expected = [
        bits
        for number in map(rounded, floats)
        for bits in struct.unpack(
            "<HiH", struct.pack("<efe", number, number, rounded(number / 2) + 0.25)
        )
    ]
    assert results(shc, host, source, len(expected), given=given) == expected


@on_each_host
def test_constants_keep_their_bits(shc, host):
    table = """static const float table[] = {
        0.1, -0.0, 1e-45, 3.4028235e38, -1.#INF, asfloat(0xFFC00123u) };"""
    expected = [0x3DCCCCCD, 0x80000000, 1, 0x7F7FFFFF, 0xFF800000, 0xFFC00123]
    source = compute("result[i] = asuint(table[i]);", table, threads=6, element="uint")
    assert results(shc, host, source, 6, format="I") == expected


@on_each_host
def test_threads_share_memory_across_barriers(shc, host):
    body = """own = i; sums[i] = i;
    for (int step = 32; step > 0; step /= 2) { wait(); if (i < step) sums[i] += sums[i + step]; }
    wait();
    result[i] = sums[0] + own;"""
    shared = """groupshared int sums[64]; static int own;
    void wait() { GroupMemoryBarrierWithGroupSync(); }"""
    assert results(shc, host, compute(body, shared, 64), 64) == [2016 + i for i in range(64)]


@on_each_host
def test_atomics(shc, host):
    source = """RWStructuredBuffer<int> result; RWByteAddressBuffer bytes;
    groupshared Atomic<float> largest;
    [shader("compute")] [numthreads(64, 1, 1)] void run(int i : SV_GroupIndex) {
        if (i == 0) largest.store(-1);
        GroupMemoryBarrierWithGroupSync();
        InterlockedAdd(result[0], i); InterlockedMin(result[1], -i);
        InterlockedXor(result[2], i * i);
        InterlockedCompareStore(result[3], 0, 7);
        largest.max(i * 0.5, MemoryOrder.SeqCst);
        bytes.InterlockedAdd64(0, 1ull << 32); bytes.InterlockedAddF32(8, 0.5);
        bytes.InterlockedAddF16(12, 1); bytes.InterlockedMin64(16, int64_t(-i));
        AllMemoryBarrierWithGroupSync();
        result[4] = int(largest.load() * 2);
    }"""
    kernel = host(shc, shc.write("a.slang", source), *CHECKED)
    (result, read), (raw, read_raw) = kernel.buffer("i", [0] * 5), kernel.buffer("B", [0] * 24)
    kernel.run({"result": result, "bytes": raw})
    squares = 0
    for i in range(64):
        squares ^= i * i
    assert read() == [2016, -63, squares, 7, 63]
    assert struct.unpack("<Qfe2xq", bytes(read_raw())) == (64 << 32, 32, 64, -63)


DIVERGING = """int count() { return WaveActiveSum(1); }
[noinline] int leaves(int i) {
    for (int turn = 0; turn < 3; turn++) {
        if (i % 8 == turn) return count();
        if (i % 8 == 7) break;
    }
    return 100 + count();
}"""
DIVERGING_BODY = """int at = i * 8, seen = 0;
if (i % 3 == 0) result[at] = count(); else result[at] = -count();
for (int turn = 0; turn < i % 4; turn++) { if (i % 8 == 2) continue; seen += count(); }
result[at + 1] = seen;
result[at + 2] = count();
result[at + 3] = leaves(i);
switch (i % 4) {
case 0: seen = count();
case 1: case 2: if (i % 8 == 1) break; result[at + 4] = count(); break;
default: result[at + 4] = -count();
}
result[at + 5] = WavePrefixSum(i) + WaveReadLaneAt(i, WaveGetLaneCount() - 1);
if (i % 2 == 0) return;
result[at + 6] = WavePrefixSum(i) + WaveReadLaneFirst(i);
result[at + 7] = int(WaveActiveMax(float2(i, 1)).x + WaveActiveSum(half(1)));"""


@on_each_host
def test_waves_follow_control_flow(shc, host):
    def expected(i):
        wave = range(i - i % host.wave_size, i - i % host.wave_size + host.wave_size)
        odd = [j for j in wave if j % 2]

        def alike(key):
            return sum(key(j) == key(i) for j in wave)

        turns = range(i % 4 if i % 8 != 2 else 0)
        cases = alike(lambda j: (j % 4 == 3, j % 8 == 1))
        return [
            alike(lambda j: j % 3 == 0) * (-1 if i % 3 else 1),
            sum(turn < j % 4 and j % 8 != 2 for turn in turns for j in wave),
            len(wave),
            alike(lambda j: min(j % 8, 3)) + 100 * (i % 8 > 2),
            -cases if i % 4 == 3 else cases * (i % 8 != 1),
            sum(j for j in wave if j < i) + wave[-1],
            sum(j for j in odd if j < i) + odd[0] if i % 2 else 0,
            odd[-1] + len(odd) if i % 2 else 0,
        ]

    source = compute(DIVERGING_BODY, DIVERGING, 64)
    for level in ("-O0", "-O1"):
        assert results(shc, host, source, 512, level) == [n for i in range(64) for n in expected(i)]


@pytest.mark.parametrize("host", HOSTS)
def test_a_choice_of_vectors_among_the_fields_of_a_struct(shc, host):
    source = """struct Data { uint a; uint2 v; uint list[4]; float2 f; }
    [noinline] uint read(Data data, uint at) { return data.v.x + data.list[at & 3]; }"""
    data = "Data(n, select(n % 3 != 1, uint2(n, 1), uint2(7, n)), {n, n, n, 7}, float2(1.5, 1))"
    body = f"uint n = i; result[i] = read({data}, n);"
    assert results(shc, host, source + compute(body, threads=4), 4) == [0, 8, 4, 10]


@needs_nvrtc
def test_each_kind_of_wave_operation(shc):
    lanes = range(20)  # the wave is not full
    cases = {
        "WaveActiveMin(5 - i) + WaveActiveProduct(i < 3 ? 2 : 1)": lambda i: -14 + 8,
        "WaveActiveBitAnd(i | 64) + WaveActiveBitXor(i % 3) + WaveActiveBitOr(i)": lambda i: 96,
        "WaveActiveSum(int64_t(i) << 32) >> 32": lambda i: 190,
        "WavePrefixProduct(double(i < 4 ? 2 : 1))": lambda i: 2 ** min(i, 4),
        "WaveActiveBallot(i % 2 == 0).x + WaveActiveCountBits(i > 3)": lambda i: 0x55555 + 16,
        "WavePrefixCountBits(i % 2 == 0) + 100 * WaveIsFirstLane()": lambda i: (
            (i + 1) // 2 + 100 * (not i)
        ),
        "WaveActiveAllEqual(float2(1, i)) + 2 * WaveActiveAllEqual(half(given[0]))": lambda i: 2,
        "WaveActiveAllTrue(i < 19) + 2 * WaveActiveAnyTrue(i == 19)": lambda i: 2,
        "WaveMatch(int2(i / 4, 1)).x": lambda i: 15 << i // 4 * 4,
        "WaveMultiPrefixSum(i, WaveMatch(i % 2))": lambda i: sum(range(i % 2, i, 2)),
        "WaveMaskMax(WaveMatch(i / 8).x, uint16_t(i))": lambda i: min(i | 7, 19),
        "WaveClusteredRotate(i, 1, 4)": lambda i: i // 4 * 4 + (i + 1) % 4,
        "QuadReadAcrossY(i) + 100 * QuadReadLaneAt(i, 1)": lambda i: (
            (i ^ 2) + 100 * (i // 4 * 4 + 1)
        ),
        "WaveGetLaneLeMask().x + WaveGetNumWaves()": lambda i: 2 << i,
        "WaveReadLaneAt(float2x2(i), 3)[1][1] + WaveReadLaneFirst(i == 0)": lambda i: 4,
    }
    body = "".join(f"result[{k * 20} + i] = int({case});" for k, case in enumerate(cases))
    expected = [value(i) for value in cases.values() for i in lanes]
    assert results(shc, Cuda, compute(body, threads=20), len(expected)) == expected


@needs_nvrtc
def test_textures_and_surfaces(shc):
    source = """RWStructuredBuffer<float> result; SamplerState s;
    Texture2D<float2> plane; Texture2DArray<float> layers; Texture3D<float> volume;
    RWTexture2D<float2> same; [format("rgba8")] RWTexture1D<float4> bytes;
    [shader("compute")] [numthreads(1, 1, 1)] void run() {
        uint width, height; plane.GetDimensions(width, height);
        float all[] = {
            plane.SampleLevel(s, float2(0.25, 0.25), 0).x,
            plane.Sample(s, float2(0.125, 0.25), int2(1, 1)).y,
            plane.Load(int3(3, 1, 0)).x, plane.GatherGreen(s, float2(0.25, 0.5)).x,
            width * 10 + height,
            plane.SampleGrad(s, float2(0.375, 0.25), 0, 0).x,
            layers.SampleLevel(s, float3(0.75, 0.25, 1), 0),
            layers[uint3(0, 1, 1)], volume[uint3(1, 0, 1)], same[uint2(2, 1)].y, bytes[1].y * 255,
        };
        for (int i = 0; i < all.getCount(); i++) result[i] = all[i];
        bytes[0] = float4(1, 0.2, -1, 2);
        same[uint2(1, 0)].y += 40;
        same.GetDimensions(width, height); result[11] = width * 10 + height;
    }"""
    kernel = Cuda(shc, shc.write("a.slang", source))
    floats, unsigned_bytes, layered, writable = 0x20, 1, 1, 2
    plane, same = (
        kernel.array(floats, 2, (4, 2, 0), struct.pack("16f", *range(16)), flags)
        for flags in (0, writable)
    )
    cube = struct.pack("8f", *range(8))
    narrow = kernel.array(unsigned_bytes, 4, (2, 0, 0), bytes(range(8)), writable)
    result, read = kernel.buffer("f", [0] * 12)
    values = {"result": result, "plane": kernel.texture(plane), "same": kernel.surface(same)}
    values["layers"] = kernel.texture(kernel.array(floats, 1, (2, 2, 2), cube, layered))
    values["volume"] = kernel.texture(kernel.array(floats, 1, (2, 2, 2), cube))
    kernel.run({**values, "bytes": kernel.surface(narrow)})
    assert read() == pytest.approx([1, 11, 14, 9, 42, 2, 5, 6, 5, 13, 5, 42])
    written = ctypes.create_string_buffer(8)
    kernel.copy(narrow, (2, 0, 0), written, is_upload=False)
    assert list(written.raw) == [255, 51, 0, 255, 4, 5, 6, 7]
    written = ctypes.create_string_buffer(64)
    kernel.copy(same, (4, 2, 0), written, is_upload=False)
    assert struct.unpack_from("4f", written) == (0, 1, 2, 43)


def test_the_cpu_runs_a_range_a_group_or_a_thread(shc):
    source = """RWStructuredBuffer<int> result;
    [shader("compute")] [numthreads(2, 1, 2)]
    void run(uint3 id : SV_DispatchThreadID, uniform int step) {
        result[id.x + 4 * id.z] += step;
    }"""
    for target, compiler in (("c", "cc"), ("cpp", "c++")):
        shc(shc.write("a.slang", source), "-target", target, "-o", f"a.{target}")
        built = shc.execute(
            compiler, "-shared", "-fPIC", "-pedantic-errors", f"a.{target}", "-o", f"{target}.so"
        )
        assert built.returncode == 0, built.stderr
        library, result = ctypes.CDLL(shc.folder / f"{target}.so"), (ctypes.c_int * 8)()
        for name, varying, step in [
            ("run", (0, 0, 0, 2, 1, 1), 1),
            ("run_Group", (1, 0, 0, 0, 0, 0), 10),
            ("run_Thread", (0, 0, 0, 1, 0, 1), 100),
        ]:
            globals = struct.pack("QQ", ctypes.addressof(result), 8)
            library[name](struct.pack("6I", *varying), struct.pack("i", step), globals)
        assert list(result) == [1, 1, 11, 11, 1, 101, 11, 11]


def test_exported_functions_keep_their_names(shc):
    source = """struct Pair { int a; int b; }
    static __global export __extern_cpp int calls;
    static int base = twice(21);
    int twice(int x) { calls++; return x * 2; }
    export __extern_cpp int add_int(Pair pair, inout int total) {
        total += base; return pair.a + pair.b;
    }"""
    library = Cpu(shc, shc.write("a.slang", source), *CHECKED).library()
    total = ctypes.c_int(1)
    assert library.add_int(struct.pack("2i", 3, 4), ctypes.byref(total)) == 7
    assert (total.value, ctypes.c_int.in_dll(library, "calls").value) == (43, 1)


@needs_nvrtc
def test_cuda_kernels_and_device_functions(shc):
    source = shc.write(
        "a.slang",
        """[CudaDeviceExport] float scaled(float3 v, out int sign) {
            sign = v.x < 0 ? -1 : 1; return v.y * 2;
        }
        [CudaKernel] void fill(TensorView<float> tensor, float step) {
            uint i = cudaBlockIdx().x * cudaBlockDim().x + cudaThreadIdx().x;
            int sign;
            step *= WorkgroupSize().y;
            if (i < tensor.size(0)) tensor[i] = scaled(float3(1, i * step, 0), sign);
        }""",
    )
    text = shc(source, "-target", "cuda").stdout
    assert re.search(r"__device__ float scaled\(float3 \w+, int\* \w+\)", text)
    assert "blockIdx" in text
    kernel = Cuda(shc, source)
    buffer, read = kernel.buffer("f", [0] * 6)
    tensor = buffer[:8] + struct.pack("11I4x", 4, 0, 0, 0, 0, 5, 0, 0, 0, 0, 1)
    kernel.launch("fill", (2, 1, 1), (3, 1, 1), b"", tensor + struct.pack("f", 0.5))
    assert read() == [0, 1, 2, 3, 4, 0]


@on_each_host
def test_names_mean_nothing_to_c(shc, host):
    declarations = """struct Context { int errno, __asm__, auto, auto_, größe, gr_e; }
    static int NAN = 1; groupshared int threadIdx; uniform int SLANG_globalParams;
    [noinline] int memcpy(Context union) {
        return union.errno + union.__asm__ + union.auto + union.auto_ + union.größe + union.gr_e
            + NAN;
    }
    [noinline] int memcpy(int v0) { return v0 + SLANG_globalParams; }"""
    body = "threadIdx = given[0]; result[0] = memcpy(memcpy(Context(1, 2, 4, 8, 16, threadIdx)));"
    assert results(shc, host, compute(body, declarations), 1, "-O0", given=[32]) == [64]


@pytest.mark.parametrize("name", ["main", "goto", "sinf"])
def test_an_entry_point_cannot_take_a_name_of_c(shc, name):
    kernel = Cpu(shc, shc.write("a.slang", compute("result[0] = 1;").replace("run", name)))
    assert f"'{name}' is exported as '{name}_0'" in kernel.compiled.stderr
    assert kernel.library()[f"{name}_0"]


def test_lines_name_the_source_whatever_it_is_called(shc):
    source = shc.write('a "??=\n#error\\.slang', compute("result[0] = given[0];"))
    assert "#line" not in shc(source.name, "-target", "c").stdout
    mode = [source.name, "-target", "c", "-line-directive-mode"]
    assert "#line" not in shc(*mode, "none", "-g").stdout
    assert "#line" in shc(*mode, "standard").stdout
    text = shc(source.name, "-target", "c", "-g").stdout
    assert re.search(r'^#line 4 "a \\"\\\?\\\?=\\n#error\\\\.slang"\n.*result_', text, re.MULTILINE)
    assert results(shc, Cpu, source.read_text(), 1, "-g", given=[3]) == [3]


@on_each_host
def test_printf_follows_its_values(shc, host, capfd):
    body = r"""printf("\"%s\" ??/ 100%% %d %5.2f %v2u %x %d\\\n",
        "%n", int64_t(given[0]) << 32, 1.5h, uint2(3, 4), true, 2.5);"""
    assert results(shc, host, compute(body), 1, given=[1]) == [0]
    ctypes.CDLL(None).fflush(None)
    assert capfd.readouterr().out == '"%n" ??/ 100% 4294967296  1.50 3, 4 1 2\\\n'


@on_each_host
def test_text_for_the_target(shc, host):
    declarations = """int tripled(int x) {
        __requirePrelude("template <class T> struct Three { static constexpr T value = 3; };");
        __target_switch { case cpp: case cuda: __intrinsic_asm "$0 * Three<$T0>::value"; }
    }"""
    source = compute("result[0] = tripled(given[0] + 1) + tripled(1);", declarations)
    assert results(shc, host, source, 1, given=[4]) == [18]


@on_each_host
def test_text_for_the_target_has_the_names_of_integers(shc, host):
    declarations = 'int low(int x) { __intrinsic_asm "(uint8_t($0) + uint(int64_t(1)))"; }'
    source = compute("result[0] = low(given[0]);", declarations)
    assert results(shc, host, source, 1, given=[260]) == [5]


@needs_nvrtc
def test_a_texture_that_is_passed_keeps_its_format(shc):
    declarations = """struct Targets { [format("r8")] RWTexture1D<float> a, b; }
    ParameterBlock<Targets> targets;
    [noinline] void put(RWTexture1D<float> t) { t[0] = 1; }"""
    source = shc.write("a.slang", compute("put(i ? targets.a : targets.b);", declarations))
    assert re.findall(r"sust\.b\.1d\.(\w+)", shc(source, "-target", "ptx").stdout) == ["b8"]


def test_the_host_may_define_a_function(shc):
    declarations = """struct Range { int low, high; }
    __extern_cpp int abs(int x);
    __extern_cpp void measure(Range range, out int size);"""
    body = "measure(Range(given[0], 3), result[0]); result[1] = abs(given[0]);"
    shc.write("host.c", "void measure(int *range, int *size) { *size = range[1] - range[0]; }")
    source = compute(body, declarations)
    assert results(shc, Cpu, source, 2, "-Xgcc", "host.c", given=[-4]) == [7, 4]
    assert 'extern "C" __device__ void measure(' in shc("a.slang", "-target", "cuda").stdout
    assert "E45001" in shc.attempt("a.slang", "-target", "spirv").stderr


def test_a_field_may_have_the_name_of_its_type(shc):
    source = shc.write("a.slang", compute("result[0] = n;", "cbuffer Settings { int n; }"))
    shc(source, "-o", "a.cpp")
    assert shc.execute("c++", "-fsyntax-only", "a.cpp").returncode == 0


@pytest.mark.parametrize(
    ("target", "source", "message"),
    [
        ("cuda", '[shader("fragment")] float4 f() : SV_Target { return 1; }', "a fragment shader"),
        ("c", compute("result[0] = t[0];", "Texture1D<int> t;"), "using a texture"),
        ("c", compute("result[0] = QuadReadAcrossX(i);"), "across a quad"),
        ("cuda", compute("InterlockedAdd(t[0], 1);", "RWTexture1D<int> t;"), "on a texel"),
        ("cuda", compute("spirv_asm { OpEmitVertex };"), "OpEmitVertex"),
        ("c", compute("result[0] = spirv_asm { result:$$int = OpConstant 0 };"), "inline SPIR-V"),
        ("cuda", compute("result[0] = StructuredBuffer<int>.Handle(uint2(i))[0];"), "as bytes"),
        ("c", compute('printf("%n", i);'), "unknown conversion"),
        ("c", compute('printf("%s", i);'), "does not suit"),
        ("c", compute('printf("%d %d", i);'), "needs more values"),
        (
            "cuda",
            compute(
                "put(a);",
                """[format("r8")] RWTexture1D<float> a; RWTexture1D<float> b;
                [noinline] void put(RWTexture1D<float> t) { t[0] = 1; }""",
            ),
            "[format]",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_what_a_target_lacks_is_reported(shc, target, source, message):
    result = shc.attempt(shc.write("a.slang", source), "-target", target)
    assert result.returncode == 1
    assert message in result.stderr


def test_the_compiler_gets_its_arguments_and_is_in_the_key(shc):
    source = shc.write("a.slang", compute("result[0] = 1;"))
    temporary = shc.folder / "a b;$(c)"
    temporary.mkdir()
    shc.environment |= {"SHC_CC": str(shc.folder / "my cc"), "TMPDIR": str(temporary)}
    arguments = [source, "-o", "a.so", "-Xgcc", "-DX=a b;c"]
    assert "which $SHC_CC can replace" in shc.attempt(*arguments).stderr
    for version, runs in [(1, 1), (1, 1), (2, 2)]:
        script = f'#!/bin/sh\n[ "$1" = --version ] && exec echo {version}\n'
        script += 'printf "%s\\n" "$@" >>log\nexec cc "$@"'
        shc.write("my cc", script).chmod(0o755)
        shc(*arguments)
        assert (shc.folder / "log").read_text().splitlines().count("-DX=a b;c") == runs
    assert "cannot build" in shc.attempt(*arguments, "-Xgcc", "--no-such-option").stderr
    assert not list(temporary.iterdir())


@pytest.mark.parametrize("target", ["shader-sharedlib", pytest.param("ptx", marks=needs_nvrtc)])
@pytest.mark.parametrize("way", ["prelude", "argument"])
@pytest.mark.parametrize("command", ["compile", "build"])
def test_an_edited_header_changes_the_result(shc, target, way, command):
    header = shc.folder / "edited.h"
    include = f'__requirePrelude("#include \\"{header}\\"");' if way == "prelude" else ""
    flags = ["-Xgcc", f"-include{header}", "-Xnvrtc", f"--pre-include={header}"] * (not include)
    # A large module makes the whole command worth replaying.
    filler = "".join(f"int unused{i}(int x) {{ return x * {i}; }}\n" for i in range(2000))
    shc.write("a.slang", compute(f"{include} result[0] = 1;", filler))
    shc.write("all.json", json.dumps({"shaders": [{"file": "a.slang"}]}))
    start = (
        ["a.slang", "-o", "out/a"] if command == "compile" else ["build", "all.json", "-o", "out"]
    )
    (shc.folder / "out").mkdir()
    qualifier = "__device__" if target == "ptx" else ""
    for name in ("first_name", "second_name"):
        header.write_text(f"{qualifier} int {name} = 1;")
        shc(*start, "-target", target, *flags)
        assert any(name.encode() in path.read_bytes() for path in (shc.folder / "out").iterdir())


@on_each_host
def test_one_place_may_be_used_as_two_types(shc, host):
    body = (
        """float* real = (float*)words; words[0] = 1; real[given[0]] = 2.0; result[0] = words[0];"""
    )
    kernel = host(shc, shc.write("a.slang", compute(body, "uniform int* words;")), "-O2")
    assert "may_alias" in shc("a.slang", "-target", "cuda").stdout
    result, read = kernel.buffer("i", [0])
    words, given = (kernel.buffer("i", [0])[0] for _ in range(2))
    kernel.run({"result": result, "given": given, "words": words[:8]})
    assert read() == [0x40000000]


FAKE_NVRTC = """#include <string.h>
int nvrtcVersion(int *major, int *minor) { *major = VERSION; *minor = 0; return 0; }
int nvrtcCompileProgram(void) { return VERSION < 3 ? 0 : *(volatile int *)8; }
int nvrtcGetPTXSize(void *program, size_t *size) { *size = 2; return 0; }
int nvrtcGetPTX(void *program, char *ptx) { ptx[0] = '0' + VERSION; ptx[1] = 0; return 0; }
"""


def test_nvrtc_is_in_the_key_and_its_crash_is_a_diagnostic(shc):
    source = shc.write("a.slang", compute("result[0] = 1;"))
    arguments = [source, "-target", "ptx", "-nvrtc-path", shc.folder / "fake"]
    assert "PTX needs NVRTC" in shc.attempt(*arguments).stderr
    others = """GetNumSupportedArchs GetSupportedArchs CreateProgram GetProgramLogSize
    GetProgramLog"""
    shc.write(
        "fake.c",
        FAKE_NVRTC + "".join(f"int nvrtc{name}() {{ return 0; }}" for name in others.split()),
    )
    for version in "12":
        shc.execute("cc", "-shared", "-fPIC", f"-DVERSION={version}", "fake.c", "-o", "libfake.so")
        assert shc(*arguments).stdout == version
    shc.execute("cc", "-shared", "-fPIC", "-DVERSION=3", "fake.c", "-o", "libfake.so")
    assert "it crashed" in shc.attempt(*arguments).stderr


@needs_nvrtc
def test_nvrtc_takes_the_options(shc):
    source = shc.write(
        "a.slang", compute("result[0] = result[1] * result[2] + result[3];", element="float")
    )
    assert "fma" in shc(source, "-target", "ptx").stdout
    assert "fma" not in shc(source, "-target", "ptx", "-fp-mode", "precise").stdout
    assert ".target sm_90" in shc(source, "-target", "ptx", "-capability", "cuda_sm_9_0").stdout
    assert ".target sm_86" in shc(source, "-target", "ptx", "-Xnvrtc", "-arch=compute_86").stdout


def test_only_the_helpers_that_are_used_are_printed(shc):
    text = shc(shc.write("a.slang", compute("result[i] = given[i] + 1;")), "-target", "cuda").stdout
    assert re.findall(r"__forceinline__ \w+ (\w+)", text) == ["add_int"]
    assert "#include" not in text
