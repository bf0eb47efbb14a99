"""The size of the output stays in proportion to the source."""

import pytest
from conftest import Buffer

LEVELS = 40
SIGNATURES = {
    "argument": ("int f{}(Scene s, int x)", "return f{0}(s, x) + f{0}(s, x + 1);"),
    "inout": ("int f{}(inout Scene s, int x)", "s.count++; return f{0}(s, x) + f{0}(s, x + 1);"),
    "result": ("Scene f{}(Scene s, int x)", "s.count += x; return f{0}(f{0}(s, x), x + 1);"),
}


def doubling_calls(kind, levels):
    """Each function calls the one before it twice, with a struct that holds a buffer."""
    signature, body = SIGNATURES[kind]
    leaf = "s.count += s.values[0]; return s;" if kind == "result" else "return s.values[0] + x;"
    functions = [f"{signature.format(0)} {{ {leaf} }}"]
    functions += [f"{signature.format(i + 1)} {{ {body.format(i)} }}" for i in range(levels)]
    return f"""RWStructuredBuffer<int> result;
StructuredBuffer<int> source;
struct Scene {{ StructuredBuffer<int> values; int count; }}
{" ".join(functions)}
[shader("compute")] [numthreads(1, 1, 1)] void main() {{
    Scene scene = {{ source, 0 }};
    result[0] = f{levels}(scene, 0){".count" * (kind == "result")};
}}"""


@pytest.mark.parametrize("level", ["-O0", "-O1"])
@pytest.mark.parametrize("kind", SIGNATURES)
def test_resources_cross_calls_without_inlining(shc, kind, level):
    shc.write("deep.slang", doubling_calls(kind, LEVELS))
    shc("deep.slang", level, "-validate-ir", "-target", "spirv", "-o", "deep.spv")
    assert (shc.folder / "deep.spv").stat().st_size < LEVELS * 1000

    shader = shc.spirv(shc.write("shallow.slang", doubling_calls(kind, 3)), level)
    buffers = [Buffer("int", [0]), Buffer("int", [100], binding=1)]
    assert shc.dispatch(shader, buffers)[0] == [805 if kind == "result" else 812]


def test_many_cases_with_many_variables(shc):
    count = 400
    source = shc.write(
        "cases.slang",
        f"""RWStructuredBuffer<int> result;
[shader("compute")] [numthreads(1, 1, 1)] void main(uint zero : SV_GroupIndex) {{
    {" ".join(f"int v{i} = 1;" for i in range(count))}
    switch (zero + 7) {{ {" ".join(f"case {i}: v{i} += {i}; break;" for i in range(count))} }}
    {" ".join(f"result[{i % 2}] += v{i};" for i in range(count))}
}}""",
    )
    assert shc.results(source, count=2) == [200, 207]
    assert (shc.folder / "out.spv").stat().st_size < count * 400
