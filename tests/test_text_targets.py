"""GLSL, HLSL and Metal. glslang compiles the first two back to SPIR-V, which is then run."""

import json
import re

import pytest
from conftest import Buffer
from translations import compile_back, run

KERNEL = """
interface IShape { float area(); }
struct Square : IShape { float side; float area() { return side * side; } }
struct Strip : IShape { float2 size; float area() { return size.x * size.y; } }
float twice<T : IShape>(T shape) { return 2 * shape.area(); }
[Differentiable] float cube(float x) { return x * x * x; }

[[vk::binding(0)]] RWStructuredBuffer<float> results : register(u0);
[[vk::binding(1)]] StructuredBuffer<float> sampler : register(t1); // a keyword of both languages
groupshared float partial[4];

[shader("compute")] [numthreads(4, 1, 1)]
void measure(uint thread : SV_GroupIndex)
{
    partial[thread] = sampler[thread];
    GroupMemoryBarrierWithGroupSync();
    if (thread != 0)
        return;
    float sum = 0;
    for (int i = 0; i < int(partial[3]); i++)
        sum += partial[i];
    results[0] = sum;
    results[1] = twice(Square(partial[2])) + twice(Strip(float2(partial[0], 5)));
    results[2] = fwd_diff(cube)(diffPair(partial[1], 1)).d;
    results[3] = mul(float2x2(1, 2, 3, 4), float2(partial[0], partial[1])).y;
}
"""

PIPELINE = """
struct Vertex { float3 place : POSITION; float2 uv : TEXCOORD3; uint id : SV_VertexID; }
struct Passed { float4 place : SV_Position; float2 uv : UV; }
float4x4 view;
Sampler2D picture;
[shader("vertex")] Passed vertexMain(Vertex v)
{
    return { mul(view, float4(v.place, v.id)), v.uv };
}
[shader("fragment")] float4 frag_main(Passed p) : SV_Target
{
    return picture.Sample(p.uv) * view[0] * p.place;
}
"""


@pytest.mark.parametrize("level", ["-O0", "-O1"])
@pytest.mark.parametrize("language", ["glsl", "hlsl"])
def test_a_kernel_gives_its_values(shc, language, level):
    shc(shc.write("a.slang", KERNEL), level, "-o", f"out.{language}")
    buffers = [Buffer("float", [0] * 4), Buffer("float", [1, 2, 3, 4], binding=1)]
    assert run(shc, f"out.{language}", "measure", buffers) == [10, 28, 12, 11]


@pytest.mark.parametrize(("language", "wanted"), [("glsl", [4, 8]), ("hlsl", [1, 4])])
def test_each_language_has_its_own_layout(shc, language, wanted):
    source = """
        struct Pair { float first; float3 second; }
        [[vk::binding(0)]] RWStructuredBuffer<float> results : register(u0);
        [[vk::binding(1)]] ConstantBuffer<Pair> pair : register(b1);
        [[vk::binding(2)]] StructuredBuffer<Pair> pairs : register(t2);
        [shader("compute")] [numthreads(1, 1, 1)]
        void main() { results[0] = pair.second.x; results[1] = pairs[1].first; }"""
    shc(shc.write("a.slang", source), "-o", f"out.{language}")
    counting = list(range(16))
    buffers = [
        Buffer("float", [0, 0]),
        Buffer("float", counting, "uniform", binding=1),
        Buffer("float", counting, binding=2),
    ]
    assert run(shc, f"out.{language}", "main", buffers) == wanted


@pytest.mark.parametrize("language", ["glsl", "hlsl"])
def test_a_loop_gives_its_value_by_either_exit(shc, language):
    source = """
        RWStructuredBuffer<int> results;
        [shader("compute")] [numthreads(2, 1, 1)]
        void main(uint thread : SV_GroupIndex)
        {
            int sum = 1, count = results[thread];
            for (int i = 0; i < count; i++) { sum += i; if (sum > 20) break; }
            results[thread] = sum;
        }"""
    shc(shc.write("a.slang", source), "-o", f"out.{language}")
    assert run(shc, f"out.{language}", "main", [Buffer("int", [4, 100])]) == [7, 22]


@pytest.mark.parametrize("language", ["glsl", "hlsl"])
def test_arrays_are_copied_to_and_from_buffers(shc, language):
    source = """
        struct Item { int list[2]; int grid[2][2]; int2x2 square; }
        RWStructuredBuffer<Item> items;
        [shader("compute")] [numthreads(1, 1, 1)]
        void main()
        {
            items[1] = items[0];
            items[0].list = items[1].grid[1];
            items[0].grid = { items[1].list, items[1].list };
            items[0].square++;
        }"""
    shc(shc.write("a.slang", source), "-o", f"out.{language}")
    first = list(range(10))
    words = run(shc, f"out.{language}", "main", [Buffer("int", first + [0] * 10)])
    assert words == [4, 5, 0, 1, 0, 1, 7, 8, 9, 10, *first]


SCOPES = """
    RWStructuredBuffer<int> results;
    typedef int Two[2];
    struct Pair { int a, b; }
    [noinline] Two next(Two v) { Two sum = { v[1], v[0] + v[1] }; return sum; }
    [noinline] int2x2 twice(int2x2 m) { return m + m; }
    [noinline] int leave(int n)
    {
        int found;
        switch (n)
        {
        case 0: return -1;
        default:
            if (results[0] > 1) { found = 7; break; }
            found = results[1]++;
            break;
        }
        return found;
    }
    [shader("compute")] [numthreads(1, 1, 1)]
    void main()
    {
        int count = results[0];
        Two inStep = { 1, count }, inBody = inStep;
        Pair pair = { 1, count }, last = pair;
        int2x2 square = count;
        for (int i = 0; i < count; i++, inStep = next(inStep), square = twice(square))
            results[1] += inStep[i & 1];
        for (int i = 0; i < count; i++)
            inBody = next(inBody);
        for (int i = 0; i++ < count; pair = { pair.b, pair.a + pair.b })
            results[2] += pair.a;
        do
            last = { last.b, last.a * 2 };
        while (last.a < 20);
        results[3] = inBody[count & 1];
        results[4] = last.a + last.b + square[1][0];
        results[5] = leave(count);
    }
    [shader("compute")] [numthreads(1, 1, 1)]
    void other() { Two v = { 1, 2 }; results[0] = next(next(v))[results[1]]; }"""


@pytest.mark.parametrize("level", ["-O0", "-O1"])
@pytest.mark.parametrize("language", ["glsl", "hlsl"])
def test_values_that_outlive_their_scope(shc, language, level):
    entry = ["-entry", "main"] if language == "glsl" else []
    shc(shc.write("a.slang", SCOPES), level, *entry, "-o", f"out.{language}")
    words = run(shc, f"out.{language}", "main", [Buffer("int", [3, 0, 0, 0, 0, 0])])
    assert words == [3, 9, 8, 11, 64, 7]


@pytest.mark.parametrize("language", ["glsl", "hlsl"])
def test_a_load_stays_before_a_loop(shc, language):
    source = """
        RWStructuredBuffer<int> results;
        [shader("compute")] [numthreads(1, 1, 1)]
        void main()
        {
            int list[3] = { 1, 2, 3 };
            list[results[0]] = 5;
            int early = list[2], stored = results[1], sum = 0;
            for (int i = 0; i < results[0]; i++)
            {
                sum += early * 10 + stored;
                list[results[0]] = 100;
                results[1] = 1000;
            }
            results[2] = sum + list[results[0]];
        }"""
    shc(shc.write("a.slang", source), "-o", f"out.{language}")
    assert run(shc, f"out.{language}", "main", [Buffer("int", [2, 1, 0])]) == [2, 1000, 202]


HANDLES = """
    Sampler2D combined[4];
    Texture2D textures[4];
    SamplerState samplers[2];
    [shader("fragment")] float4 main(nointerpolation uint i : I, float2 uv : UV) : SV_Target
    {
        uint n = NonUniformResourceIndex(i);
        return combined[n].Sample(uv) + textures[n].Sample(samplers[1], uv);
    }"""


@pytest.mark.parametrize(
    ("language", "uses"),
    [
        ("glsl", ["(combined_0[nonuniformEXT(N)], ", "(sampler2D(textures_0[nonuniformEXT(N)], "]),
        (
            "hlsl",
            ["(_combined_0_sampler[NonUniformResourceIndex(N)], ", "(N)].Sample(samplers_0[1]"],
        ),
        ("metal", ["combined_0[N].sample(combined_0Smplr[N], ", "[N].sample(samplers_0[1], "]),
    ],
)
def test_textures_are_named_where_they_are_used(shc, language, uses):
    shc(shc.write("a.slang", HANDLES), "-o", f"out.{language}")
    text = re.sub(r"\b_\d+\b", "N", (shc.folder / f"out.{language}").read_text())
    assert [use for use in uses if use not in text] == []
    if language == "glsl":
        compile_back(shc, "out.glsl", "frag")


def test_what_glslang_would_refuse(shc):
    source = """
        RWStructuredBuffer<int> results;
        struct Box<T> { T inner; }
        struct A { int x; }
        struct B { int y; }
        static const Box<A> first[2] = { { { 1 } }, { { 2 } } };
        static const Box<B> second[2] = { { { 3 } }, { { 4 } } };
        int item<let n : int>(int list[n], int at) { return results[0] > 9 ? list[at] : 5; }
        [shader("compute")] [numthreads(1, 1, 1)]
        void main()
        {
            int at = results[0];
            results[1] = first[at].inner.x + second[at].inner.y;
            results[2] = bitfieldExtract(uint16_t(at * 48), 4, 2);
            int pair[2] = { at, at };
            results[3] = item(pair, 2);
        }"""
    shc(shc.write("a.slang", source), "-o", "out.glsl")
    assert run(shc, "out.glsl", "main", [Buffer("int", [1, 0, 0, 0])]) == [1, 6, 3, 5]


def test_glsl_refuses_the_padding_of_c(shc):
    source = """struct Inner { double wide; int narrow; }
        struct Outer { Inner inner; int a, b; }
        RWStructuredBuffer<Outer, CDataLayout> items;
        [shader("compute")] void main() { items[0].a = 1; }"""
    refused = shc.attempt(shc.write("a.slang", source), "-o", "a.glsl")
    assert "GLSL cannot lay out 'items' as C does" in refused.stderr


def test_glsl_refuses_a_struct_with_both_matrix_orders(shc):
    source = """struct Pair { row_major float2x2 first; float2x2 second; }
        RWStructuredBuffer<float> results;
        %s pair;
        [shader("compute")] void main() { results[0] = pair%s.first[0][1]; }"""
    shc(shc.write("a.slang", source % ("ConstantBuffer<Pair>", "")), "-o", "a.glsl")
    shc.write("a.slang", source % ("StructuredBuffer<Pair>", "[0]"))
    assert "matrices of both orders" in shc.attempt("a.slang", "-o", "a.glsl").stderr


def test_what_spirv_cross_would_get_wrong(shc):
    source = """
        RWStructuredBuffer<uint> results;
        [shader("compute")] [numthreads(4, 1, 1)]
        void main(uint thread : SV_GroupIndex)
        {
            results[thread] = select(thread > 0, WavePrefixSum(thread + 1), 9);
            uint low, high;
            asuint(double(thread), low, high);
            asuint(asdouble(low, high) + results[4 + thread], low, high);
            results[4 + thread] = high + uint(WaveReadLaneFirst(int64_t(low)));
        }"""
    shc(shc.write("a.slang", source), "-o", "out.glsl")
    doubles = [0, 0x3FF00000, 0x40000000, 0x40080000]
    assert run(shc, "out.glsl", "main", [Buffer("uint", [0] * 8)]) == [9, 1, 3, 6, *doubles]
    assert "cannot split or join" in shc.attempt("a.slang", "-o", "out.hlsl").stderr


def test_signed_bits_are_split_and_joined(shc):
    source = """
        RWStructuredBuffer<int> results;
        [shader("compute")] [numthreads(1, 1, 1)]
        void main()
        {
            int64_t wide = bit_cast<int64_t>(int2(results[0], results[1])) * 2;
            int2 parts = bit_cast<int2>(wide);
            uint2 same = bit_cast<uint2>(wide >> 32);
            int16_t2 shorts = bit_cast<int16_t2>(float(results[2]));
            results[0] = parts.x;
            results[1] = parts.y;
            results[2] = same.y;
            results[3] = shorts.y;
            results[4] = int(bit_cast<double>(int2(0, results[4])));
        }"""
    shc(shc.write("a.slang", source), "-o", "out.glsl")
    given = Buffer("int", [-3, -2, -2, 0, 0x40080000])
    assert run(shc, "out.glsl", "main", [given]) == [-6, -3, -1, -0x4000, 3]


def test_hlsl_declares_the_vectors_of_wide_integers(shc):
    source = """
        ByteAddressBuffer given;
        RWStructuredBuffer<uint64_t3> results;
        [shader("compute")] [numthreads(1, 1, 1)]
        void main() { results[0] *= uint64_t3(-given.Load<int64_t2>(0), 1); }"""
    shc(shc.write("a.slang", source), "-o", "out.hlsl")
    text = (shc.folder / "out.hlsl").read_text()
    declared = re.findall(r"typedef vector<u?int64_t, \d> (\w+);", text)
    assert set(declared) == set(re.findall(r"\b[iu]64vec\d\b", text)) == {"i64vec2", "u64vec3"}


def test_narrow_atomics_and_wide_images_in_glsl(shc):
    def attempt(statement):
        source = f"""
            RWStructuredBuffer<Atomic<half>> halves; RWTexture2D<uint64_t> image;
            [shader("compute")] [numthreads(1, 1, 1)] void main() {{ {statement}; }}"""
        return shc.attempt(shc.write("a.slang", source), "-o", "out.glsl")

    for statement in ("halves[0].exchange(1)", "halves[0].store(1)"):
        assert not attempt(statement).returncode
        compile_back(shc, "out.glsl", "comp", "main")
    assert "no atomic load" in attempt("halves[0].store(halves[1].load())").stderr
    assert "no images of 64 bits" in attempt("image[int2(0)] = 1").stderr


def test_one_hlsl_file_holds_a_pipeline(shc):
    shc(shc.write("a.slang", PIPELINE), "-o", "out.hlsl")
    compile_back(shc, "out.hlsl", "vert", "vertexMain")
    compile_back(shc, "out.hlsl", "frag", "frag_main")
    text = (shc.folder / "out.hlsl").read_text()
    assert re.search(r"float3 \w+ : POSITION0;\s+float2 \w+ : TEXCOORD3;", text)


def test_one_metal_file_holds_a_pipeline(shc):
    text = shc(shc.write("a.slang", PIPELINE), "-target", "metal").stdout
    assert re.findall(r"^(vertex|fragment) \w+ (\w+)\(", text, re.MULTILINE) == [
        ("vertex", "vertexMain"),
        ("fragment", "frag_main"),
    ]
    structs = re.findall(r"^struct (\w+)", text, re.MULTILINE)
    assert len(structs) == len(set(structs))


def test_glsl_takes_a_file_for_each_entry_point(shc):
    shc.write("a.slang", PIPELINE)
    assert "one entry point" in shc.attempt("a.slang", "-target", "glsl").stderr
    shc("a.slang", "-entry", "vertexMain", "-o", "v.glsl", "-entry", "frag_main", "-o", "f.glsl")
    compile_back(shc, "v.glsl", "vert")
    compile_back(shc, "f.glsl", "frag")
    assert "layout(set = 0, binding = 1) uniform sampler2D" in (shc.folder / "f.glsl").read_text()


BINDINGS = """
struct Material { Texture2D albedo; float4 tint; }
float4 loose;
Texture2D layers[3];
Texture2D stated : register(t1);
SamplerState far : register(s3, space2);
Sampler2D combined;
ParameterBlock<Material> material;
[[vk::binding(5, 1)]] RWTexture2D<float4> image;
[shader("compute")] [numthreads(1, 1, 1)]
void main(uniform float4 given)
{
    image[0] = loose + layers[1][0] + stated.SampleLevel(far, 0, 0) + combined.SampleLevel(0, 0)
        + material.albedo[0] + material.tint + given;
}
"""


@pytest.mark.parametrize(
    ("flags", "block"),
    [([], ["b1 0", "b2 0", "t5 0"]), (["-profile", "sm_6_0"], ["b0 1", "b1 0", "t0 1"])],
)
def test_registers_are_counted_by_class(shc, flags, block):
    text = shc(shc.write("a.slang", BINDINGS), "-target", "hlsl", *flags).stdout
    found = [" ".join(pair) for pair in re.findall(r"register\((\w+), space(\d+)\)", text)]
    assert sorted(found) == sorted(["b0 0", "t2 0", "t1 0", "s3 2", "t0 0", "s0 0", "u0 0", *block])
    assert "layers_0[3] : register(t2," in text


def test_metal_counts_buffers_textures_and_samplers(shc):
    text = shc(shc.write("a.slang", BINDINGS), "-target", "metal").stdout
    found = dict(re.findall(r"(\w+) \[\[(\w+\(\d+\))\]\]", text))
    assert "kernel void main_0(" in text
    assert found["layers_0"] == "texture(2)"
    assert found["far_0"] == "sampler(3)"
    assert found["image_0"] == "texture(6)"
    assert len(set(found.values())) == len(found) == 10


def test_another_target_of_the_same_run_keeps_its_bindings(shc):
    shc.write("a.slang", BINDINGS)
    alone = shc.spirv("a.slang", "-no-cache").read_bytes()
    shc("a.slang", "-target", "hlsl", "-o", "a.hlsl", "-target", "spirv", "-o", "both.spv")
    assert (shc.folder / "both.spv").read_bytes() == alone


SWITCH = """
RWStructuredBuffer<int> results;
int which()
{
    __target_switch { case hlsl: return 101; case spirv: return 102; default: return 103; }
}
int native() { __target_switch { case spirv: return 104; default: __intrinsic_asm "native"; } }
[shader("compute")] [numthreads(1, 1, 1)]
void main() { results[0] = which(); results[1] = native(); }
"""


@pytest.mark.parametrize(("language", "chosen"), [("hlsl", "101"), ("glsl", "103")])
def test_a_switch_takes_the_languages_case_unless_that_is_text(shc, language, chosen):
    text = shc(shc.write("a.slang", SWITCH), "-target", language).stdout
    assert re.findall(r"10\d", text) == [chosen, "104"]


@pytest.mark.parametrize("language", ["hlsl", "metal"])
def test_stages_that_the_language_lacks_are_refused(shc, language):
    shc.write("a.slang", '[shader("raygeneration")] void main() {}')
    assert (
        "'raygeneration' is not implemented" in shc.attempt("a.slang", "-target", language).stderr
    )
    shc("a.slang", "-o", "a.glsl")
    compile_back(shc, "a.glsl", "rgen")


def test_what_cannot_be_translated_is_an_error(shc):
    source = """RWStructuredBuffer<uint4> results;
        [shader("compute")] [numthreads(1, 1, 1)]
        void main() { results[0] = WaveMatch(results[1].x); }"""
    result = shc.attempt(shc.write("a.slang", source), "-o", "a.hlsl")
    assert "SPIRV-Cross cannot write this in HLSL" in result.stderr
    assert not (shc.folder / "a.hlsl").exists()


def test_a_large_output_arrives_whole(shc):
    lines = "".join(f"results[{i}] = sin(results[{i + 1}]);" for i in range(3000))
    source = 'RWStructuredBuffer<float> results; [shader("compute")] void main() {' + lines + "}"
    assert shc(shc.write("a.slang", source), "-target", "hlsl").stdout.count("sin(") == 3000


def test_hlsl_and_glsl_are_still_source(shc):
    shc.write("part.glsl", "static const int value = 7;")
    source = """#include "part.glsl"
        RWStructuredBuffer<int> results;
        [shader("compute")] [numthreads(1, 1, 1)] void main() { results[0] = value; }"""
    assert shc.results(shc.write("a.hlsl", source)) == [7]


def stand_in(shc, version):
    """A library with SPIRV-Cross's functions, which aborts when it is asked to work."""
    names = """context_create context_get_last_error_string context_parse_spirv
        context_create_compiler compiler_create_compiler_options compiler_options_set_uint
        compiler_install_compiler_options compiler_hlsl_add_resource_binding compiler_compile
        compiler_require_extension
        compiler_hlsl_add_vertex_attribute_remap compiler_msl_add_resource_binding"""
    source = "#include <stdlib.h>\n" + "".join(
        f"void spvc_{name}(void) {{ abort(); }}\n" for name in names.split()
    )
    source += f"""void spvc_get_version(int *a, int *b, int *c) {{ *a = *b = *c = {version}; }}
        const char *spvc_get_commit_revision_and_timestamp(void) {{ return ""; }}"""
    library = shc.folder / "stand_in.so"
    assert not shc.execute(
        "cc", "-shared", "-fPIC", shc.write("s.c", source), "-o", library
    ).returncode
    shc.environment["SHC_SPIRV_CROSS"] = str(library)


def test_an_abort_is_a_diagnostic_and_another_version_misses_the_cache(shc):
    command = [shc.write("a.slang", KERNEL), "-o", "a.glsl", "-stats-json", "stats.json"]
    shc(*command)
    shc(*command)
    assert json.loads((shc.folder / "stats.json").read_text())["links"] == 0
    stand_in(shc, 99)
    result = shc.attempt(*command)
    assert result.returncode == 1
    assert "it crashed" in result.stderr


def test_only_these_targets_need_the_library(shc):
    shc.environment["SHC_SPIRV_CROSS"] = str(shc.folder / "absent.so")
    shc.spirv(shc.write("a.slang", KERNEL))
    assert "need SPIRV-Cross; install" in shc.attempt("a.slang", "-target", "metal").stderr


def test_reflection_is_only_for_glsl(shc):
    command = [shc.write("a.slang", KERNEL), "-reflection-json", "a.json"]
    assert "reflection for 'hlsl'" in shc.attempt(*command, "-target", "hlsl").stderr
    shc(*command, "-target", "glsl")
    assert json.loads((shc.folder / "a.json").read_text())["parameters"][1]["name"] == "sampler"


@pytest.mark.parametrize("language", ["glsl", "hlsl"])
def test_a_string_stays_as_it_was_written(shc, language):
    source = r"""[shader("compute")] void other() { printf("main( \"??? \\ %d\n", 1); }"""
    assert (
        r"""("main( \"??? \\ %d\n", 1);"""
        in shc(shc.write("a.slang", source), "-target", language).stdout
    )
    assert "no 'printf'" in shc.attempt("a.slang", "-target", "metal").stderr


def test_pointers_to_structs_in_glsl(shc):
    source = """struct Node { float value; Node* next; }
        [vk::push_constant] ConstantBuffer<Node> head;
        [shader("compute")] void main() { BODY; }"""
    shc.write("a.slang", source)
    shc("a.slang", "-DBODY=head.next->value = head.next->next[2].value", "-o", "a.glsl")
    compile_back(shc, "a.glsl", "comp")
    result = shc.attempt("a.slang", "-DBODY=head.next[0] = head.next[1]", "-o", "a.glsl")
    assert "copied whole" in result.stderr


def test_the_geometry_index_in_glsl(shc):
    source = """struct Payload { uint index; }
        [shader("closesthit")] void main(inout Payload p) { p.index = GeometryIndex(); }"""
    shc(shc.write("a.slang", source), "-o", "a.glsl")
    code = compile_back(shc, "a.glsl", "rchit")
    assert "BuiltIn RayGeometryIndexKHR" in shc.execute("spirv-dis", code).stdout


def test_glsl_asks_for_maximal_reconvergence(shc):
    source = """RWStructuredBuffer<uint> sums;
        [shader("compute")] [MaximallyReconverges] void main() { sums[0] = WaveActiveSum(1u); }"""
    text = shc(shc.write("a.slang", source), "-target", "glsl").stdout
    assert "#extension GL_EXT_maximal_reconvergence : require" in text
    assert "void main() [[maximally_reconverges]]\n" in text
