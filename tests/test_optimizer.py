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


@pytest.mark.parametrize("version", ["spirv_1_3", "spirv_1_5"])
def test_long_arrays_go_to_and_from_buffers_in_loops(shc, version):
    source = """struct Row { bool is_set; int values[1024]; }
    RWStructuredBuffer<Row> rows;
    [shader("compute")] [numthreads(1, 1, 1)] void main(uint thread : SV_DispatchThreadID) {
        Row row = rows[thread];
        row.values[thread + 5] = -1;
        rows[1] = row;
        rows[2] = rows[thread];
        rows[0] = {};
    }"""
    shader = shc.spirv(shc.write("a.slang", source), "-profile", version)
    assert shader.stat().st_size < 4000
    assert "OpCopyLogical" not in shc.execute("spirv-dis", shader).stdout
    row, zeros = [1, *range(1024)], [0] * 1025
    changed = [-1 if value == 5 else value for value in row]
    assert shc.dispatch(shader, [Buffer("int", row + zeros * 2)])[0] == zeros + changed + row


@pytest.mark.parametrize(
    "statements, expected",
    [
        ("Long a = both[0].first; both[0].first.x[256] = 9; both[0].second = a;", (9, 1)),
        ("both[0] = {both[0].second, both[0].first};", (2, 1)),
        ("Long a = both[0].first; if (thread == 0) { set(9); both[0].second = a; }", (9, 1)),
        ("Long a = {}; a.x[thread + 256] = 3; Long b = a; a.x[256] = 4; both[0] = {a, b};", (4, 3)),
    ],
)
def test_long_array_whose_source_changes(shc, statements, expected):
    source = f"""struct Long {{ int x[257]; }}
    struct Both {{ Long first, second; }}
    RWStructuredBuffer<Both> both;
    [noinline] void set(int value) {{ both[0].first.x[256] = value; }}
    [shader("compute")] [numthreads(1, 1, 1)] void main(uint thread : SV_DispatchThreadID) {{
        {statements}
    }}"""
    shader = shc.spirv(shc.write("a.slang", source))
    values = shc.dispatch(shader, [Buffer("int", [1] * 257 + [2] * 257)])[0]
    assert (values[256], values[513]) == expected


def test_resource_chosen_in_many_steps(shc):
    def shader(count):
        steps = "".join(f"if (result[0] == {i}) chosen = source{i};" for i in range(count))
        buffers = "".join(f"StructuredBuffer<int> source{i};" for i in range(count))
        source = f"""RWStructuredBuffer<int> result; {buffers}
        [shader("compute")] [numthreads(1, 1, 1)] void main() {{
            var chosen = source0; {steps} result[0] = chosen[0];
        }}"""
        return shc.spirv(shc.write("a.slang", source))

    small = shader(20).stat().st_size
    assert shader(80).stat().st_size < 4.5 * small
    sources = [Buffer("int", [10 + i], binding=1 + i) for i in range(5)]
    for wanted, value in [(0, 10), (2, 12), (4, 14), (9, 10)]:
        assert shc.dispatch(shader(5), [Buffer("int", [wanted]), *sources])[0] == [value]
