"""The inputs, outputs and modes of each stage. Expected locations are those that slangc gives."""

import re

import pytest

HULL = """
    struct Patch { float edges[3] : SV_TessFactor; %s };
    struct Point { float4 at : SV_Position; %s };
    Patch constants() { return {}; }
    [shader("hull")] [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
    [outputcontrolpoints(3)] [patchconstantfunc("constants")]
    Point main() { return {}; }
"""
MESH = """
    struct Vertex { float4 position : SV_Position; float3 tint; };
    struct Face { float shade; bool hidden : SV_CullPrimitive; };
    [shader("mesh")] [outputtopology("triangle")] [numthreads(1, 1, 1)]
    void main(out vertices Vertex points[3], OutputIndices<uint3, 1> corners,
              OutputPrimitives<Face, 1> faces)
    {
        SetMeshOutputCounts(3, 1);
        corners[0] = uint3(0, 1, 2);
        faces[0] = { 0.5, false };
        points[1].tint = 1;
        %s
    }
"""


def disassemble(shc, source, *flags):
    return shc.execute("spirv-dis", shc.spirv(shc.write("main.slang", source), *flags)).stdout


def locations(shc, source):
    found = re.findall(r"OpDecorate %(\w+) Location (\d+)", disassemble(shc, source))
    return {name: int(location) for name, location in found}


def test_locations_follow_the_order_of_parameters(shc):
    source = """
        struct Input { float3 a; float3x4 columns; row_major float3x4 rows; uint id : SV_VertexID;
                       float z; };
        struct Output { [vk::location(3)] float late; [vk::location(1)] float early; };
        [shader("vertex")]
        Output main(out float before, Input input, [vk::location(1)] float stated, float gap)
        {
            before = stated + gap + input.z;
            return { input.a.x + input.columns[0].x, input.rows[0].x };
        }
    """
    inputs = {"gap": 0, "stated": 1, "a": 2, "columns": 3, "rows": 7, "z": 10}
    assert locations(shc, source) == {**inputs, "before": 0, "early": 2, "late": 4}


def test_an_array_without_elements_takes_no_location(shc):
    source = """
        struct Out { float4 at : SV_Position; float2 sets[0]; float shade; };
        [shader("vertex")] Out main(float2 sets[0], float4 place) { return { place, sets, 1 }; }
    """
    assert locations(shc, source) == {"place": 0, "shade": 0}
    assert '"sets"' in shc("main.slang", "-o", "a.spv", "-reflection-json", "-").stdout


def test_an_outer_semantic_replaces_those_inside(shc):
    source = """
        struct Inner { float4 place : SV_Position; float next; };
        [shader("fragment")] float main(Inner inner : OUTER) { return inner.place.x + inner.next; }
    """
    assert locations(shc, source).items() >= {"place": 0, "next": 1}.items()


def test_targets_are_numbered_by_order_with_a_warning(shc):
    source = '[shader("fragment")] float4 main() : SV_Target3 { return 1; }'
    assert list(locations(shc, source).values()) == [0]
    assert "E39090" in shc("main.slang", "-o", "out.spv").stderr


def test_an_unused_global_varying_takes_its_location(shc):
    source = """
        in float unused; in float2 uv; layout(location = 2) out float4 color;
        [shader("fragment")] void main() { color = uv.xyxy; }
    """
    assert locations(shc, source) == {"uv": 1, "color": 2}


@pytest.mark.parametrize(
    ("source", "patterns"),
    [
        (
            """struct Out { float a : SV_ClipDistance0; float b[2] : SV_ClipDistance1; };
               [shader("vertex")] Out main() { return { 1, { 2, 3 } }; }""",
            ["OpTypeArray %float %uint_3", "BuiltIn ClipDistance"],
        ),
        (
            """[shader("fragment")] float main(int id, sample float s, centroid float c,
                   noperspective float3 b : SV_Barycentrics, uint mask : SV_Coverage)
                   : SV_DepthLessEqual { return id + s + c + b.x + mask; }""",
            ["%id Flat", "%s Sample", "%c Centroid", "BaryCoordNoPersp", "SampleMask", "DepthLess"],
        ),
        (
            """struct In { nointerpolation float4 color; };
               float4 second(In input)
               { return GetAttributeAtVertex(input.color, 1); }
               [shader("fragment")] float4 main(In input)
               { return second(input) + input.color; }""",
            ["%color PerVertex", r"OpAccessChain \S+ %color %uint_1"],
        ),
        (
            """[shader("fragment")] float2 main(float2 uv)
               { return EvaluateAttributeAtCentroid(uv) + EvaluateAttributeAtSample(uv.x, 2) +
                        EvaluateAttributeSnapped(uv, int2(1, 2)); }""",
            ["InterpolateAtCentroid %uv", "InterpolateAtSample", "InterpolateAtOffset %uv"],
        ),
        (
            """[shader("geometry")] [maxvertexcount(2)] [instance(3)]
               void main(line float4 ends[2] : SV_Position, inout PointStream<float4> points)
               { points.Append(ends[1]); }""",
            ["InputLines", "OutputPoints", "Invocations 3", "OutputVertices 2", "OpEmitVertex"],
        ),
        (
            """struct In { float4 at : SV_Position; uint id : SV_PrimitiveID; uint v : SV_ViewID; };
               [shader("geometry")] [maxvertexcount(2)]
               void main(line In ends[2], uint id : SV_PrimitiveID, inout PointStream<float4> to)
               { to.Append(ends[1].at * (ends[1].id + ends[id].v)); }""",
            ["%SV_PrimitiveID = OpVariable %_ptr_Input_uint ", "OpLoad %uint %SV_ViewID"],
        ),
        (
            MESH % "points[0].position.y = 2;",
            ["OutputVertices 3", "%shade PerPrimitive", "PrimitiveTriangleIndicesEXT"],
        ),
        (
            """struct Work { int items[8]; }; groupshared Work work;
               [shader("amplification")] [numthreads(8, 1, 1)]
               void main(uint i : SV_GroupIndex)
               { work.items[i] = 1; DispatchMesh(1, 1, 1, work); }""",
            [r"%work = OpVariable \S+ TaskPayloadWorkgroupEXT", "OpEmitMeshTasksEXT .* %work"],
        ),
        (
            """[shader("closesthit")]
               void main(inout float3 color : SV_RayPayload, float2 weights, uniform float gain)
               { color.xy = weights * gain; }""",
            ["%color = .* IncomingRayPayload", "%weights = .* HitAttribute", "ShaderRecordBuffer"],
        ),
    ],
)
def test_stage_interfaces(shc, source, patterns):
    text = disassemble(shc, source)
    assert [pattern for pattern in patterns if not re.search(pattern, text)] == []


def test_each_stage_takes_its_own_case(shc):
    source = """
        float slope(float x) { __stage_switch { case fragment: return ddx(x); default: return 7; } }
        [shader("vertex")] float before(float x) { return slope(x); }
        [shader("fragment")] float shade(float x) { return slope(x); }
        [shader("vertex")] float after(float x) { return slope(x); }
    """
    assert disassemble(shc, source).count("OpDPdx") == 1


def test_only_the_fragment_stage_has_a_flat_built_in(shc):
    source = """
        [noinline] uint lane() { return WaveGetLaneIndex(); }
        [shader("vertex")] float place() { return lane(); }
        [shader("fragment")] float shade() { return lane(); }
    """
    text = disassemble(shc, source)
    assert (text.count("BuiltIn SubgroupLocalInvocationId"), text.count(" Flat")) == (2, 1)


def test_a_static_method_can_be_an_entry_point(shc):
    source = """
        RWStructuredBuffer<int> output;
        namespace Passes { struct Clear { static void run() { output[0] = 4; } }; }
    """
    path = shc.write("main.slang", source)
    assert shc.results(path, "-entry", "Passes.Clear.run", "-stage", "compute") == [4]


def test_group_size_is_that_of_the_entry_point(shc):
    source = """
        RWStructuredBuffer<int> output;
        static int area = WorkgroupSize().x * WorkgroupSize().y;
        [shader("compute")] [numthreads(2, 3, 1)] void main() { output[0] = area; }
    """
    assert shc.results(shc.write("main.slang", source)) == [6]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('[shader("vertex")] void main(uint x : SV_Nothing) {}', "no system value"),
        ('[shader("vertex")] float main() : SV_Depth { return 0; }', "cannot be an output"),
        ('[shader("vertex")] void main(float x : SV_VertexID) {}', "cannot have the type"),
        ('[shader("vertex")] void main(int2x2 m) {}', "cannot be an input or output"),
        (
            """struct In { [vk::location(1)] float a; float b; };
               [shader("vertex")] void main(In input) {}""",
            "must state a location",
        ),
        (
            """[shader("fragment")] float main(out float a : SV_Depth) : SV_DepthLessEqual
               { a = 0; return 0; }""",
            "one depth",
        ),
        ('[shader("geometry")] [maxvertexcount(1)] void main(line float a[3]) {}', "primitive"),
        (
            """[shader("vertex")]
               void main([vk::location(0)] out float2x2 a, [vk::location(1)] out float b) {}""",
            "one location",
        ),
        (
            """[vk::push_constant] float a;
               [shader("fragment")] float main(uniform float b) { return a + b; }""",
            "only one block",
        ),
        (
            """struct Mixed { float2 uv; Texture2D colors; };
               [shader("fragment")] void main(Mixed mixed) {}""",
            "mixes varying data",
        ),
        ('[shader("compute")] float main() { return 1; }', "no place for"),
        ('InputPatch<float, 3> p; [shader("compute")] void main() {}', "by itself"),
        ('uniform float a[]; [shader("compute")] void main() {}', "needs a size"),
        (
            """[shader("anyhit")]
               void main(inout float a, float2 b, float3 c) { a = b.x + c.x; }""",
            "only one block",
        ),
        (HULL % ("float4 at : SV_Position;", ""), "belongs to a vertex"),
        (HULL % ("", "float inside : SV_InsideTessFactor;"), "belongs to a whole patch"),
        (
            """[shader("domain")] [domain("tri")]
               float4 main(float size : SV_PointSize) : SV_Position { return size; }""",
            "belongs to a vertex",
        ),
        (
            'groupshared float sum; [shader("fragment")] float main(float a) { return sum += a; }',
            "no place for 'sum'",
        ),
        ('[shader("miss")] void main(float a) {}', "'in' parameter"),
        ('[shader("mesh")] [outputtopology("line")] void main() {}', "needs outputs"),
        (MESH % "points[0].position.y += 2;", "cannot be read"),
        (
            '[shader("fragment")] float main(float a) { return GetAttributeAtVertex(a * 2, 0); }',
            "needs a 'pervertex'",
        ),
    ],
)
def test_invalid_entry_points_are_refused(shc, source, message):
    result = shc.attempt(shc.write("main.slang", source), "-o", "out.spv")
    assert result.returncode == 1
    assert message in result.stderr


def test_footprints_and_samples_have_their_operands(shc):
    source = """
        Texture2D flat;
        Texture3D deep;
        Texture2DMS<uint4> sampled;
        SamplerState smooth;
        [shader("fragment")] uint4 main(float3 at)
        {
            TextureFootprint2D coarse = flat.queryFootprintCoarse(2, smooth, at.xy);
            let fine = deep.queryFootprintFineGradClamp(3, smooth, at, at, at, 1);
            return uint4(coarse.mask, fine.anchor.z, fine.isSingleLevel)
                   + sampled.sample[3][int2(at.xy)];
        }
    """
    # Not validated: SPIRV-Tools 2023.1 refuses OpSampledImage before a footprint.
    text = shc(shc.write("main.slang", source), "-target", "spirv-asm").stdout
    assert re.search(r"OpImageSampleFootprintNV .* %uint_2 %true\n", text)
    assert re.search(r"OpImageSampleFootprintNV .* %uint_3 %false Grad\|MinLod", text)
    assert re.search(r"OpImageFetch .* Sample %int_3", text)


def test_no_constant_index_into_a_buffer_is_negative(shc):
    source = """
        RWStructuredBuffer<int> result;
        [shader("compute")] void main()
        {
            [ForceUnroll] for (int i = 0; i < 3; i++)
                result[i] = result[3] + i > 0 ? result[i - 1] + 2 : 5;
        }
    """
    assert shc.results(shc.write("main.slang", source), count=4) == [5, 7, 9, 0]
    assert "%int_n1" not in disassemble(shc, source)
