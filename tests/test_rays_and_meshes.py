"""Runs the ray-tracing and mesh stages. Skipped on a device without them, as Debian 12's lavapipe.

runner/rays.h describes the scene.
"""

import re

import pytest
from conftest import Buffer
from test_drawing import draw, image

# Two triangles, of which the scene puts one at z = 1 and the other at z = 3.
SCENE = Buffer(
    "float", [v for z in (0, 2) for v in (0, 0, z, 4, 0, z, 0, 4, z)], "scene", binding=1
)
SHARED = """
    RWStructuredBuffer<float4> output; RaytracingAccelerationStructure scene;
    // Rays 0 and 1 meet the triangles, 2 the box, and 3 nothing.
    RayDesc rayAt(uint i)
    {
        float2 places[] = { { 1, 2 }, { 2, 1 }, { 10.25, 0.5 }, { -5, 0 } };
        return { float3(places[i], -1), 0, float3(0, 0, 1), 100 };
    }
"""
PIPELINE = """
    struct Payload { float4 hit; float4 more; bool ignoresFirst; };
    struct Attributes { float2 place; };
    struct Record { float group; };
    [vk::shader_record] ConstantBuffer<Record> record;

    [shader("raygeneration")] void raygeneration()
    {
        uint i = DispatchRaysIndex().x;
        Payload payload = { -1, -1, i == 1 };
        TraceRay(scene, RAY_FLAG_NONE, 0xFF, 0, 0, 0, rayAt(i), payload);
        output[2 * i] = payload.hit;
        output[2 * i + 1] = payload.more;
    }
    [shader("miss")] void miss(inout Payload payload, uniform float group)
    {
        float3 data = float3(WorldRayOrigin().x, group, DispatchRaysDimensions().x);
        CallShader(0, data);
        payload.hit.xyz = data;
    }
    [shader("callable")] void callable(inout float3 data) { data *= record.group; }
    [shader("closesthit")] void closesthit(inout Payload payload, Attributes attributes)
    {
        payload.hit = float4(RayTCurrent(), attributes.place, record.group);
        payload.more = float4(InstanceID(), PrimitiveIndex(), ObjectToWorld3x4()[0][3],
                              WorldToObject4x3()[3][2]);
    }
    void consider(bool ignoresFirst) { if (ignoresFirst && PrimitiveIndex() == 0) IgnoreHit(); }
    [shader("anyhit")] void anyhit(inout Payload payload, Attributes attributes)
    { consider(payload.ignoresFirst); }
    [shader("intersection")] void intersection()
    { ReportHit(1.5, 3, Attributes(ObjectRayOrigin().xy)); }
"""
LEVELS = pytest.mark.parametrize("level", ["-O0", "-O1"])


@LEVELS
def test_a_pipeline_runs_all_six_stages(shc, level):
    path = shc.write("main.slang", SHARED + PIPELINE)
    stages = ["raygeneration", "miss", "callable", "closesthit", "anyhit", "intersection"]
    for stage in stages:
        shc.spirv(path, "-entry", stage, level).rename(shc.folder / f"{stage}.spv")
    settings = ",".join(f"{stage}={stage}.spv" for stage in stages)
    assert shc.dispatch(settings, [Buffer("float", [0] * 32), SCENE])[0] == pytest.approx(
        [2, 0.25, 0.5, 3, 7, 0, 0, -1]
        + [4, 0.5, 0.25, 3, 7, 1, 0, -1]
        + [1.5, 0.25, 0.5, 4, 9, 0, 10, 0]
        + [-10, 2, 8, -1, -1, -1, -1, -1]
    )


@LEVELS
def test_a_query_commits_triangles_and_boxes(shc, level):
    source = """
        void search(inout RayQuery<RAY_FLAG_NONE> query, bool ignoresFirst)
        {
            while (query.Proceed())
            {
                if (query.CandidateType() == CANDIDATE_PROCEDURAL_PRIMITIVE)
                    query.CommitProceduralPrimitiveHit(1 + query.CandidateObjectRayOrigin().x);
                else if (!ignoresFirst || query.CandidatePrimitiveIndex() != 0)
                    query.CommitNonOpaqueTriangleHit();
            }
        }
        [shader("compute")] [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex)
        {
            RayQuery<RAY_FLAG_NONE> query;
            query.TraceRayInline(scene, RAY_FLAG_NONE, 0xFF, rayAt(i));
            search(query, i == 1);
            if (query.CommittedStatus() != COMMITTED_NOTHING)
                output[i] = float4(query.CommittedStatus(), query.CommittedRayT(),
                                   query.CommittedInstanceID(),
                                   query.CommittedObjectToWorld3x4()[0][3]);
        }
    """
    shader = shc.spirv(shc.write("main.slang", SHARED + source), level)
    assert shc.dispatch(shader, [Buffer("float", [0] * 16), SCENE])[0] == pytest.approx(
        [1, 2, 7, 0, 1, 4, 7, 0, 2, 1.25, 9, 10, 0, 0, 0, 0]
    )


@LEVELS
def test_a_task_starts_meshes_with_data_for_each_primitive(shc, level):
    source = """
        struct Task { float shades[2]; };
        groupshared Task task;
        [shader("amplification")] [numthreads(2, 1, 1)] void amplification(uint i : SV_GroupIndex)
        { task.shades[i] = 5 + i; DispatchMesh(2, 1, 1, task); }

        struct Vertex { float4 position : SV_Position; float2 uv; float shade; };
        struct Primitive { uint id : SV_PrimitiveID;  };
        void place(out Vertex vertex, float2 uv, float shade)
        { vertex = { float4(uv * 2 - 1, 0, 1), uv, shade }; }

        // Each group draws one half of the target.
        [shader("mesh")] [numthreads(4, 1, 1)] [outputtopology("triangle")]
        void mesh(uint i : SV_GroupIndex, uint group : SV_GroupID, in payload Task given,
                  out vertices Vertex corners[4], out indices uint3 triangles[2],
                  out primitives Primitive faces[2])
        {
            SetMeshOutputCounts(4, 2);
            place(corners[i], float2(((i & 1) + group) / 2.0, i >> 1), given.shades[group]);
            if (i < 2)
            {
                triangles[i] = uint3(0, 1, 2) + i;
                faces[i] = { 8 + group };
            }
        }
        [shader("fragment")] float4 fragment(float2 uv, float shade, uint id : SV_PrimitiveID)
        { return float4(uv, shade, id); }
    """
    pixels = draw(shc, source, "amplification mesh fragment", "groups=1", flags=[level])
    assert pixels == image(lambda u, v: (u, v, 5 + (u > 0.5), 8 + (u > 0.5)))


def check_if_known(shc, capability):
    """Validates out.spv, unless spirv-val is older than the capability."""
    result = shc.execute("spirv-val", "--target-env", "vulkan1.3", "out.spv")
    assert not result.returncode or re.search(rf"capability operand: {capability}", result.stderr)


def test_a_hit_fetches_the_positions_of_its_triangle(shc):
    source = """[shader("closesthit")] void main(inout float3 at)
        { at = HitTriangleVertexPosition(2); }"""
    shc(shc.write("main.slang", source), "-o", "out.spv")
    assert b"SPV_KHR_ray_tracing_position_fetch" in (shc.folder / "out.spv").read_bytes()
    check_if_known(shc, 5336)


def test_spheres_are_read_in_pipelines_queries_and_hit_objects(shc):
    source = """
        [shader("closesthit")] void main(inout float4 sum)
        {
            RayQuery<RAY_FLAG_NONE> query;
            query.TraceRayInline(scene, RAY_FLAG_NONE, 0xFF, rayAt(0));
            let hit = HitObject.MakeNop();
            if (IsLssHit() && query.CommittedIsLssNV() && hit.IsLssHit())
                sum = GetLssPositionsAndRadii()[1] + hit.GetLssPositionsAndRadii()[0]
                    + query.CommittedLssObjectPositionsAndRadiiNV()[1];
            if (IsSphereHit() && query.CandidateIsNonOpaqueSphereNV() && hit.IsSphereHit())
                sum = GetSpherePositionAndRadius() + hit.GetSpherePositionAndRadius()
                    + query.CandidateSphereObjectPositionAndRadiusNV();
        }
    """
    path = shc.write("main.slang", SHARED + source)
    assert "spvShaderInvocationReorderNV" in shc.attempt(path, "-o", "out.spv").stderr
    shc(path, "-capability", "spvShaderInvocationReorderNV", "-o", "out.spv")
    assert b"SPV_NV_linear_swept_spheres" in (shc.folder / "out.spv").read_bytes()
    check_if_known(shc, "541[89]")


def test_hit_objects_use_the_extension_that_is_asked_for(shc):
    source = """
        [shader("raygeneration")] void main()
        {
            HitObject hit = HitObject.MakeMiss(0, rayAt(0));
            ReorderThread(hit);
            output[0] = float4(hit.GetRayTMin(), hit.IsNop(), hit.GetShaderTableIndex(),
                               hit.GetAttributes<float>());
        }
    """
    path = shc.write("main.slang", SHARED + source)
    both = "spvShaderInvocationReorderNV+spvShaderInvocationReorderEXT"
    for flags in (["-capability", "ser_nv"], ["-capability", both]):
        assert b"SPV_NV_shader_invocation_reorder" in shc.spirv(path, *flags).read_bytes()
    for flags in ([], ["-capability", "spvShaderInvocationReorderEXT"]):
        shc(path, *flags, "-o", "out.spv")
        code = (shc.folder / "out.spv").read_bytes()
        assert b"SPV_EXT_shader_invocation_reorder" in code and b"SPV_NV" not in code
        check_if_known(shc, 5388)


def hit_object_uses(shc, body):
    """For each instruction on a hit object, which one that is, counted by first appearance."""
    source = '[shader("raygeneration")] void main() { float data; ' + body + " }"
    path = shc.spirv(shc.write("main.slang", SHARED + source), "-capability", "ser_nv")
    found = re.findall(
        r"Op(?:HitObject|ReorderThread)(\w+)NV (?:%bool )?(%\w+)",
        shc.execute("spirv-dis", path).stdout,
    )
    objects = list(dict.fromkeys(id for _, id in found))
    return [(name, objects.index(id)) for name, id in found]


TRACE = "HitObject.TraceRay(scene, 0, 255, 0, 0, 0, rayAt(0), data)"


def test_a_hit_object_can_be_chosen_at_run_time(shc):
    body = f"""
        HitObject hit;
        if (output[0].x > 0) hit = {TRACE}; else hit = HitObject.MakeNop();
        ReorderThread(hit);
    """
    uses = hit_object_uses(shc, body)
    assert uses[:2] == [("TraceRay", 0), ("RecordEmpty", 1)]
    assert sorted(uses[2:]) == [("WithHitObject", 0), ("WithHitObject", 1)]


def test_a_loop_can_replace_a_hit_object_but_not_keep_the_last(shc):
    body = f"HitObject hit = HitObject.MakeNop(); while (!hit.IsHit()) hit = {TRACE};"
    uses = hit_object_uses(shc, body)
    assert sorted(uses) == [("IsHit", 0), ("IsHit", 1), ("RecordEmpty", 0), ("TraceRay", 1)]
    source = f"""
        [shader("raygeneration")] void main()
        {{
            float data;
            HitObject best = HitObject.MakeNop();
            while (!best.IsHit()) {{ let next = {TRACE}; if (!next.IsMiss()) best = next; }}
        }}
    """
    result = shc.attempt(shc.write("main.slang", SHARED + source), "-o", "out.spv")
    assert "cannot be kept while its loop makes the next" in result.stderr
