"""The tool that compares two compilers' SPIR-V must notice a difference in each stage."""

import pytest
from compare import first_difference

SOURCES = [
    """RWStructuredBuffer<float> values; uniform int index;
       [shader("compute")] void main() { values[0] = values[index] * FACTOR; }""",
    """uniform float4x4 view;
       [shader("vertex")] float4 main(float4 at, int id, out float tint) : SV_Position
       { tint = id * FACTOR; return mul(view, at); }""",
    """Texture2D colors; SamplerState smooth;
       [shader("fragment")] float4 main(float2 uv)
       { return colors.Sample(smooth, uv * FACTOR); }""",
]


@pytest.mark.parametrize("source", SOURCES, ids=["compute", "vertex", "fragment"])
def test_only_a_different_shader_differs(shc, source):
    path = shc.write("main.slang", source)
    plain, optimized, other = (
        shc.spirv(path, *flags).rename(shc.folder / f"{index}.spv")
        for index, flags in enumerate([["-DFACTOR=2", "-O0"], ["-DFACTOR=2"], ["-DFACTOR=3"]])
    )
    assert first_difference(shc, [plain, optimized]) is None
    assert first_difference(shc, [plain, other])
