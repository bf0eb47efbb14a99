"""Draws into a target of 8 by 8 pixels, and checks them."""

import pytest
from conftest import Buffer

SIDE = 8
PUSH_CONSTANTS, VERTICES, TARGETS = 4, 5, 6
CENTERS = [(i + 0.5) / SIDE for i in range(SIDE)]

COVER = """
    struct Corner { float4 position : SV_Position; float2 uv; };
    [shader("vertex")] Corner vertex(uint id : SV_VertexID)
    {
        float2 uv = float2(id & 1, id >> 1) * 2;
        return { float4(uv * 2 - 1, 0, 1), uv };
    }
"""
SHOW_UV = (
    '[shader("fragment")] float4 fragment(Corner c) : SV_Target { return float4(c.uv, 0, 1); }'
)


def draw(shc, source, stages, shape, buffers=(), flags=(), targets=1):
    """Returns the pixels of all targets, row by row."""
    path = shc.write("main.slang", source)
    settings = []
    for stage in stages.split():
        shc.spirv(path, "-entry", stage, *flags).rename(shc.folder / f"{stage}.spv")
        settings.append(f"{stage}={stage}.spv")
    pixels = Buffer("float", [-1] * (SIDE * SIDE * 4 * targets), set=TARGETS)
    return shc.dispatch(",".join([shape, *settings]), [pixels, *buffers])[0]


def image(color):
    values = [part for v in CENTERS for u in CENTERS for part in color(u, v)]
    return pytest.approx(values, abs=1e-2)


def test_a_triangle_interpolates_its_outputs(shc):
    pixels = draw(shc, COVER + SHOW_UV, "vertex fragment", "triangles=1")
    assert pixels == image(lambda u, v: (u, v, 0, 1))


def test_inverting_y_turns_the_picture_over(shc):
    pixels = draw(shc, COVER + SHOW_UV, "vertex fragment", "triangles=1", flags=["-fvk-invert-y"])
    assert pixels == image(lambda u, v: (u, 1 - v, 0, 1))


def test_direct3d_position_has_w_itself(shc):
    source = COVER.replace("0, 1), uv", "0, 1) * 4, uv")
    source += '[shader("fragment")] float4 fragment(Corner c) { return c.position; }'
    pixels = draw(shc, source, "vertex fragment", "triangles=1", flags=["-fvk-use-dx-position-w"])
    assert pixels == image(lambda u, v: (u * SIDE, v * SIDE, 0, 4))


def test_textures_and_push_constants_reach_two_targets(shc):
    source = """
        Texture2D colors; SamplerState smooth;
        struct Targets { float4 sampled : SV_Target0; float4 pushed : SV_Target1; };
        [shader("fragment")] Targets fragment(Corner c, uniform float4 tint)
        { return { colors.Sample(smooth, floor(c.uv * 2) / 2 + 0.25), tint }; }
    """
    buffers = [
        Buffer("float", list(range(16)), "texture"),
        Buffer("float", [0], "sampler", binding=1),
        Buffer("float", [5, 6, 7, 8], set=PUSH_CONSTANTS),
    ]
    pixels = draw(shc, COVER + source, "vertex fragment", "triangles=1", buffers, targets=2)
    assert pixels[:256] == image(lambda u, v: [(u > 0.5) * 4 + (v > 0.5) * 8 + i for i in range(4)])
    assert pixels[256:] == image(lambda u, v: (5, 6, 7, 8))


@pytest.mark.parametrize(("order", "corner"), [("column_major", 3), ("row_major", 2)])
def test_matrices_arrays_and_bools_pass_between_stages(shc, order, corner):
    source = f"""
        struct Item {{ int count; bool flag; }};
        struct Data {{ float4 position : SV_Position; float2x3 m; Item items[2]; }};
        [shader("vertex")] Data vertex(float2 at, {order} float2x2 m, uint id : SV_VertexID)
        {{
            Item items[2] = {{ {{ 7, false }}, {{ 9, true }} }};
            return {{ float4(at, 0, 1), float2x3(0, 0, m[0][1], 5, 0, 0), items }};
        }}
        [shader("fragment")] float4 fragment(Data d)
        {{ return float4(d.m[0][2], d.m[1][0], d.items[int(d.position.x) % 2].count,
                         d.items[1].flag ? 1 : 0); }}
    """
    vertices = []
    for at in ([-1, -1], [3, -1], [-1, 3]):
        vertices += [*at, 0, 0, 1, 2, 0, 0, 3, 4, 0, 0] + [0] * 52
    buffers = [Buffer("float", vertices, set=VERTICES)]
    pixels = draw(shc, source, "vertex fragment", "attributes=fff,triangles=1", buffers)
    assert pixels == image(lambda u, v: (corner, 5, 9 if int(u * SIDE) % 2 else 7, 1))


def test_a_geometry_shader_makes_a_quad_of_a_point(shc):
    source = """
        [shader("geometry")] [maxvertexcount(4)]
        void geometry(point Corner seed[1], inout TriangleStream<Corner> strip)
        {
            for (int i = 0; i < 4; i++)
            {
                float2 uv = float2(i & 1, i >> 1);
                strip.Append({ seed[0].position + float4(uv * float2(1, 2), 0, 0), uv });
            }
        }
    """
    pixels = draw(shc, COVER + source + SHOW_UV, "vertex geometry fragment", "points=1")
    assert pixels == image(lambda u, v: (2 * u, v, 0, 1) if u < 0.5 else [-1] * 4)


def test_tessellation_carries_points_and_patch_constants(shc):
    source = """
        struct Patch { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor;
                       float2 scale; };
        Patch constants(InputPatch<Corner, 3> before, const OutputPatch<Corner, 3> after)
        { return { { 3, 3, 3 }, 3, float2(before[1].uv.x, after[2].uv.y) }; }

        [shader("hull")] [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
        [outputcontrolpoints(3)] [patchconstantfunc("constants")]
        Corner hull(InputPatch<Corner, 3> points, uint id : SV_OutputControlPointID)
        { return { points[id].position, points[id].uv + 1 }; }

        [shader("domain")] [domain("tri")]
        Corner domain(Patch whole, float3 at : SV_DomainLocation,
                      const OutputPatch<Corner, 3> points)
        {
            Corner mixed = { 0, 0 };
            for (int i = 0; i < 3; i++)
            {
                mixed.position += at[i] * points[i].position;
                mixed.uv += at[i] * points[i].uv * whole.scale;
            }
            return mixed;
        }
    """
    pixels = draw(shc, COVER + source + SHOW_UV, "vertex hull domain fragment", "patch=3,points=3")
    assert pixels == image(lambda u, v: (2 * (u + 1), 3 * (v + 1), 0, 1))
