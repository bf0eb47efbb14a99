"""Derivatives agree with finite differences, and cost nothing where none is taken.

SHC_RANDOM_SEEDS=FIRST:END runs more random programs. Mesa 22.3 gets seed 646 wrong, from SPIR-V
that Mesa 26 runs correctly.
"""

import json
import os
import random
import re
from pathlib import Path

import pytest
from gradients import COMMON, COUNT, check_gradients, generate, run_gradients

SEEDS = range(*map(int, os.environ.get("SHC_RANDOM_SEEDS", "0:24").split(":")))
BATCH = 4
POINT = [0.3, 0.7, 0.45, 0.85]
ONE = """abs sqrt rcp rsqrt frac radians degrees saturate sin cos tan asin acos atan sinh cosh tanh
    sinpi cospi asinh atanh exp exp2 exp10 log log2 log10 floor normalize"""
TWO = "max min fmod atan2 pow ldexp reflect cross copysign fdim powr"
THREE = "fma mad lerp clamp"
MATRICES = "float2x3 m = {u, v}; float3x4 n = {float4(u, 1), float4(v, x[0]), float4(w, x[1])};"
EXPRESSIONS = [
    *(f"total({name}(u))" for name in ONE.split()),
    *(f"total({name}(u, v))" for name in TWO.split()),
    *(f"total({name}(u, v, w + 1))" for name in THREE.split()),
    "sines(u) + total(mul(x[1], w) + faceforward(u, v, -w))",
    "acosh(x[0] + 1.5) + total(smoothstep(u - 1, v + 1, w))",
    "dot(u, v) + length(w) + distance(u, w)",
    "total(refract(normalize(u), normalize(v), x[2]))",
    "total(mul(x[2] * float2(1, 3), m)) + mul(m, w).y",
    "total(mul(m, n)[1].xzw) + transpose(n)[3].y",
    "determinant(float3x3(u, v * v, w))",
    "total(lit(x[0], x[1], x[2]).xyz + dst(float4(u, 1), float4(v, x[0])).yzw)",
    "sin(m * m)[1].z + max(m, 0.5)[0].y",
    "float(double(x[0]) * double(x[1])) + total(select(u < v, u, w))",
]

REPORTED = """
[Differentiable] float dense(float x[4])
{
    float hidden[3];
    [MaxIters(3)] for (int row = 0; row < int(inputs[0] * 10.1); row++)
    {
        hidden[row] = 0;
        [MaxIters(4)] for (int column = 0; column < int(inputs[2] * 10); column++)
            hidden[row] += x[column] * x[(row + column) % 4];
        hidden[row] = tanh(hidden[row]);
    }
    return hidden[0] * hidden[1] + hidden[2];
}

[Differentiable] float unrolled(float x[4])
{
    float hidden[3];
    [ForceUnroll] for (int row = 0; row < 3; row++)
    {
        hidden[row] = 0;
        [ForceUnroll] for (int column = 0; column < 4; column++)
            hidden[row] += x[column] * x[(row + column) % 4];
        hidden[row] = tanh(hidden[row]);
    }
    return hidden[0] * hidden[1] + hidden[2];
}

[Differentiable] float blur(float x[4])
{
    int radius = int(inputs[1] * 3);
    float sum = 0;
    [MaxIters(7)] for (int i = -radius; i <= radius; i++)
        sum += exp(-i * i * x[0]) * x[(i + 4) % 4];
    return sum;
}

[Differentiable] float gather(float x[4])
{
    int order[4];
    for (int i = 0; i < 4; i++)
        order[i] = (i * 3 + 1) % 4;
    float product = 1;
    for (int i = 0; i < 3; i++)
    {
        product = product * x[order[i]] + 1;
        order[i] = 0;
    }
    return product;
}

[Differentiable] float3 search(float3 v)
{
    for (int i = 0; i < 8; i++)
    {
        v = v * v.yzx + 0.4;
        if (v.x > 0.8)
            return v;
    }
    return -v;
}
[Differentiable] float returned(float x[4]) { return dot(search(float3(x[0], x[1], x[2])), x[3]); }

struct Both<T : IDifferentiable> : IDifferentiable
{
    typealias Differential = Both<T.Differential>;
    T first, second;
    [Differentiable] [mutating] void swap() { T old = first; first = second; second = old; }
}
[Differentiable] float generic(float x[4])
{
    Both<float2> both = {float2(x[0], x[1]), float2(x[2], x[3])};
    both.swap();
    return both.first.x * both.second.y * both.second.y + both.first.y;
}

// Running `noisy` a second time for its derivative would draw another number.
static uint draws;
[Differentiable] float noisy(float x) { return x * x * float(++draws); }
[Differentiable] float stateful(float x[4]) { draws = 0; return noisy(x[0]) * noisy(x[1]) + x[3]; }

[Differentiable] float large(float x[4])
{
    float table[40];
    for (int i = 0; i < 40; i++)
        table[i] = sin(x[i % 4] * (i % 3));
    float copy[40] = table;
    return table[5] * copy[int(inputs[0] * 100)] + copy[22];
}

[Differentiable] float cubed(float x) { return x * x * x; }
[Differentiable] float second(float x[4]) { return fwd_diff(cubed)(diffPair(x[0] * x[1], x[2])).d; }
"""

LIBRARY = """module shapes;
public struct Disc : IDifferentiable
{
    public float radius;
    public no_diff float density;
    [Differentiable] public __init(float size) { radius = size / 2; density = 3; }
}
[BackwardDerivative(steep)] public float ramp(float x) { return x; }
public void steep(inout DifferentialPair<float> x, float d) { x = diffPair(x.p, 10 * d); }
[Differentiable] public float mass(Disc disc)
{
    return ramp(disc.radius * disc.radius) * disc.density;
}
"""
USER = """import shapes;
RWStructuredBuffer<float> results;
[Differentiable] float weigh(float size) { return mass(Disc(size)) + sin(size) * sqrt(0.0); }
[shader("compute")] [numthreads(1, 1, 1)] void main() { %s }
"""
PLAIN = "results[0] = weigh(results[0] + 4) + sqrt(results[0]);"
DERIVATIVE = "var size = diffPair(4.0); bwd_diff(weigh)(size, 1); results[0] = size.d;"


@pytest.mark.parametrize("part", range(4))
def test_builtins(shc, part):
    expressions = EXPRESSIONS[part::4]
    text = "[Differentiable] float total(float3 v) { return dot(v, float3(1, -2, 0.5)); }\n"
    text += """[Differentiable] float sines(float3 v) {
        float3 sine, cosine; sincos(v, sine, cosine); return dot(sine, cosine.yzx); }\n"""
    for index, expression in enumerate(expressions):
        text += f"""[Differentiable] float f{index}(float x[4]) {{
            float3 u = {{x[0], x[1], x[2]}}, v = {{x[3], x[2], x[0]}}, w = {{x[1], x[0], x[3]}};
            {MATRICES} return {expression}; }}\n"""
    names = [f"f{index}" for index in range(len(expressions))]
    assert check_gradients(shc, text, names, POINT) >= COUNT * len(names) - 1


@pytest.mark.parametrize("level", ["-O0", "-O1"])
def test_loops_arrays_and_generics(shc, level):
    names = ["dense", "blur", "gather", "returned", "generic", "stateful", "large", "second"]
    assert check_gradients(shc, REPORTED, names, POINT, level) == COUNT * len(names)


def test_dense_layer_equals_its_unrolled_form(shc):
    values = run_gradients(shc, REPORTED, ["dense", "unrolled"], POINT)
    assert values[: len(values) // 2] == pytest.approx(values[len(values) // 2 :], rel=1e-5)


@pytest.mark.parametrize("first", SEEDS[::BATCH])
def test_random_gradients(shc, first):
    shc.environment |= {"GALLIVM_PERF": "nopt", "LP_NATIVE_VECTOR_WIDTH": "128"}  # for speed
    seeds = range(first, first + BATCH)
    point = [random.Random(first * COUNT + index).uniform(0.1, 0.9) for index in range(COUNT)]
    text = COMMON + "".join(map(generate, seeds))
    compared = check_gradients(shc, text, [f"seed{seed}::f" for seed in seeds], point)
    assert compared >= COUNT * BATCH / 2


def statistics(shc, code, library=LIBRARY):
    shc.write("shapes.slang", library)
    source = shc.write("user.slang", USER % code)
    result = shc(source, "-no-cache", "-target", "spirv", "-o", "out.spv", "-stats-json", "-")
    return json.loads(result.stdout)


def test_prelink_keeps_the_tables_whole(shc):
    shc(shc.write("shapes.slang", LIBRARY), "-o", "shapes.slang-module")
    (shc.folder / "shapes.slang").unlink()
    assert shc.results(shc.write("user.slang", USER % DERIVATIVE), type="float") == [60]


def test_pack_keeps_the_tables_whole(shc):
    source = shc.write("library/shapes.slang", LIBRARY)
    shc("precompile", "library", "-o", "shapes.shcpack")
    source.unlink()
    user = shc.write("user.slang", USER % DERIVATIVE)
    assert shc.results(user, "shapes.shcpack", type="float") == [60]


def test_link_without_a_derivative_decodes_no_table(shc):
    counts = statistics(shc, PLAIN)
    assert counts["autodiff_symbols_decoded"] == 0
    assert not counts["downstream_loaded"]


def test_link_resolves_a_named_witness_singly(shc):
    counts = statistics(shc, PLAIN + "Disc.Differential d = Disc.dzero(); results[1] = d.radius;")
    assert counts["autodiff_symbols_decoded"] <= 2
    counts = statistics(shc, "results[0] = diffPair(Disc(results[1])).d.radius;")
    assert 0 < counts["autodiff_symbols_decoded"] <= 3


def test_link_with_a_derivative_decodes_only_what_it_differentiates(shc):
    others = "".join(
        f"public struct S{index} : IDifferentiable {{ float x; int n; }}\n"
        f"[ForwardDerivative(d{index})] public float f{index}(float x) {{ return x; }}\n"
        f"public DifferentialPair<float> d{index}(DifferentialPair<float> x) {{ return x; }}\n"
        for index in range(50)
    )
    few = statistics(shc, DERIVATIVE)
    many = statistics(shc, DERIVATIVE, LIBRARY + others)
    assert few["autodiff_symbols_decoded"] > 0
    for key in ("autodiff_symbols_decoded", "symbols_decoded"):
        assert few[key] == many[key]


def gradient_shader(shc, text, name):
    return shc.write(
        "slope.slang",
        f"""RWStructuredBuffer<float> results; StructuredBuffer<float> inputs; {text}
        [shader("compute")] [numthreads(1, 1, 1)] void main() {{ var x = diffPair(results[0]);
        bwd_diff({name})(x, 1); results[0] = x.d + fwd_diff({name})(x).d; }}""",
    )


@pytest.mark.parametrize(
    "type, argument, leaf",
    [
        ("int", "1", "sin(x)"),
        ("int", "1", "x * results[more]++"),
        ("StructuredBuffer<float>", "inputs", "x * more[0]"),
        ("ICurve", "curve(x > 0, x)", "more.at(x)"),
    ],
)
def test_code_is_linear_in_call_depth(shc, type, argument, leaf):
    def size(depth):
        text = COMMON + f"[Differentiable] float f0({type} more, float x) {{ return {leaf}; }}\n"
        for level in range(depth):
            text += f"[Differentiable] float f{level + 1}({type} more, float x)"
            text += f"{{ return f{level}(more, x) * f{level}(more, x + 1); }}\n"
        text += f"[Differentiable] float f(float x) {{ return f{depth}({argument}, x); }}"
        return shc.spirv(gradient_shader(shc, text, "f")).stat().st_size

    assert size(12) < 2.5 * size(6)


@pytest.mark.parametrize(
    "statement",
    [
        "x = x * y; if (x > {0}) return x * x;",
        "if (x > {0}) x *= y; else y *= x;",
        "for (int i = 0; i < 3; i++) {{ x *= y; if (x > {0}) break; }}",
    ],
)
def test_code_is_linear_in_function_size(shc, statement):
    def size(count):
        body = " ".join(statement.format(index) for index in range(count))
        text = f"[Differentiable] float f(float x) {{ float y = x; {body} return x * y; }}"
        return shc.spirv(gradient_shader(shc, text, "f")).stat().st_size

    assert size(120) < 2.3 * size(60)


def test_many_early_returns(shc):
    body = "".join(f"y = y * x[{index % 4}] + 1; if (y > 9) return y;" for index in range(60))
    text = f"[Differentiable] float f(float x[4]) {{ float y = 1; {body} return y * y; }}"
    assert check_gradients(shc, text, ["f"], POINT) == COUNT


def kept_types(shc, text):
    source = gradient_shader(shc, text, "f")
    report = shc(source, "-report-checkpoint-intermediates", "-target", "spirv", "-o", "out.spv")
    return re.findall(r"keeps a '(.*)' from", report.stderr)


def test_counted_loops_keep_no_counters(shc):
    text = """[Differentiable] float f(float x) {
        float sum = 0;
        for (int row = 0; row < 16; row++) {
            float input = 0;
            for (int i = 16; i > 0; i -= 2) input += inputs[row * 16 + i] * x;
            sum += tanh(input);
        }
        return sum; }"""
    assert kept_types(shc, text) == ["float[16]"]


def test_checkpoint_preferences(shc):
    text = """[Differentiable] [%s] float g(float x) { return exp(sin(x) * x); }
        [Differentiable] float f(float x) {
            float sum = 0;
            for (int i = 0; i < 4; i++) sum += g(x + i) * x;
            return sum; }"""
    assert kept_types(shc, text % "PreferRecompute") == []
    assert kept_types(shc, text % "PreferCheckpoint") == ["float[4]"]


def test_example_fits_its_model(shc):
    example = Path(__file__).parent.parent / "examples" / "gradient_descent.slang"
    first, last = shc.results(example, type="float", count=2)
    assert last < first / 100


def test_rival_derivatives_are_refused(shc):
    shc.write("base.slang", "float f(float x) { return x; }")
    for name in ("one", "two"):
        pair = "DifferentialPair<float>"
        derivative = f"[ForwardDerivativeOf(f)] public {pair} {name}({pair} x) {{ return x; }}"
        shc.write(f"{name}.slang", f"__exported import base; {derivative}")
    source = shc.write(
        "main.slang",
        """import one; import two; RWStructuredBuffer<float> results;
        [shader("compute")] void main() { results[0] = fwd_diff(f)(diffPair(1.0)).d; }""",
    )
    assert "ambiguous" in shc.attempt(source, "-target", "spirv", "-o", "out.spv").stderr
