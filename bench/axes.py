"""Generated inputs. Each stresses one part of a compiler and grows with one number."""

from collections.abc import Callable
from dataclasses import dataclass, field

BUFFERS = "RWStructuredBuffer<float> result;\nStructuredBuffer<float> source;\n"
SPIRV = ("-target", "spirv", "-o", "out.spv")


@dataclass(frozen=True)
class Axis:
    generate: Callable[[int], str]
    size: int
    flags: tuple[str, ...] = SPIRV
    more_files: Callable[[int], dict[str, str]] = field(default=lambda _: {})
    outside_tool: str = ""  # that does most of the work, so that the axis is summed up apart

    def files(self, scale: int) -> dict[str, str]:
        size = self.size * scale
        return {"main.slang": self.generate(size), **self.more_files(size)}


def each(count: int, line: Callable[[int], str]) -> str:
    return "".join(line(index) + "\n" for index in range(count))


def shader(declarations: str, statements: str) -> str:
    return f"""{BUFFERS}{declarations}
[shader("compute")] [numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID)
{{
float x = source[id.x];
{statements}
result[id.x] = x;
}}
"""


def long_expressions(size: int) -> str:
    def line(row: int) -> str:
        terms = " + ".join(f"(x * {row + term}.5 - source[{term}])" for term in range(40))
        return f"x = {terms};"

    return shader("", each(size, line))


def small_functions(size: int) -> str:
    return shader(
        each(size, lambda i: f"float f{i}(float a, float b) {{ return a * {i}.25 + b; }}"),
        each(size, lambda i: f"x = f{i}(x, source[{i}]);"),
    )


def huge_function(size: int) -> str:
    def line(i: int) -> str:
        return f"float3 v{i + 1} = v{i}.yzx * source[{i % 64}] + float3(x, {i}, 1); x += v{i}.y;"

    return shader("", "float3 v0 = x;\n" + each(size, line))


def overloads(size: int) -> str:
    types = ["int", "uint", "float", "int2", "uint2", "float2", "float3", "float4"]
    declarations = "".join(f"float pick({t} a) {{ return float(dot(a, a)); }}\n" for t in types)
    return shader(
        declarations,
        each(size, lambda i: f"x += pick({types[i % 8]}(x) * {i} + 1) + max(id.x, {i}) * 0.5;"),
    )


def generic_instances(size: int) -> str:
    declarations = """interface IStep { float step(float a); }
float twice<T : IStep>(T t, float a) { return t.step(t.step(a)); }
float scaled<T : IStep, let n : int>(T t, float a) { return twice(t, a) * n; }
struct Step<let n : int> : IStep { float k; float step(float a) { return a * k + n; } }
"""
    return shader(
        declarations,
        each(size, lambda i: f"x = scaled<Step<{i}>, {i % 7}>(Step<{i}>(source[{i}]), x);"),
    )


def nested_generics(size: int) -> str:
    declarations = """interface ILayer { float apply(float a); }
struct Base : ILayer { float k; float apply(float a) { return a + k; } }
struct Wrap<T : ILayer> : ILayer { T inner; float apply(float a) { return inner.apply(a) * a; } }
typealias L0 = Base;
""" + each(size, lambda i: f"typealias L{i + 1} = Wrap<L{i}>;")
    return shader(declarations, f"L{size} layers = {{}}; x = layers.apply(x);")


def deep_interfaces(size: int) -> str:
    chain = each(size, lambda i: f"interface I{i + 1} : I{i} {{ float m{i}(float a); }}")
    methods = each(size, lambda i: f"float m{i}(float a) {{ return a * a + {i}; }}")
    calls = each(size, lambda i: f"a = t.m{i}(a);")
    return shader(
        f"interface I0 {{}}\n{chain}struct S : I{size} {{\n{methods}}}\n"
        f"float walk<T : I{size}>(T t, float a) {{\n{calls}return a; }}",
        "x = walk(S(), x);",
    )


def shapes(size: int) -> str:
    return "interface IShape { float area(float a); }\n" + each(
        size,
        lambda i: (
            f"struct S{i} : IShape {{ float k; float area(float a) {{ return a * k + {i}; }} }}"
        ),
    )


def shape_factory(size: int) -> str:
    cases = each(size, lambda i: f"case {i}: return S{i}(k);")
    return f"""{shapes(size)}IShape make(uint n, float k) {{
switch (n) {{\n{cases}default: return S0(0); }} }}
"""


def conformances(size: int) -> str:
    return shader(
        shapes(size) + "float measure<T : IShape>(T t, float a) { return t.area(a); }",
        each(size, lambda i: f"x = measure(S{i}(source[{i}]), x);"),
    )


def dynamic_dispatch(size: int) -> str:
    return shader(shape_factory(size), "x = make(id.x, x).area(x);")


def interface_fields(size: int) -> str:
    return shader(
        shape_factory(8) + "struct Scene {\n" + each(size, lambda i: f"IShape s{i};") + "}",
        "Scene scene;\n"
        + each(size, lambda i: f"scene.s{i} = make(id.x + {i}, x);")
        + each(size, lambda i: f"x = scene.s{i}.area(x);"),
    )


def both_derivatives(name: str) -> str:
    return f"var p = diffPair(x, 1.0); x = fwd_diff({name})(p).d; bwd_diff({name})(p, x); x = p.d;"


def autodiff(size: int) -> str:
    def function(i: int) -> str:
        return f"""[Differentiable] float f{i}(float a) {{
float b = a * {i}.5; if (a > {i}) b = sin(b) * a; return b + exp(a); }}"""

    calls = each(size, lambda i: f"sum += f{i}(a);")
    return shader(
        each(size, function)
        + f"[Differentiable] float all(float a) {{ float sum = 0;\n{calls}return sum; }}",
        both_derivatives("all"),
    )


def autodiff_depth(size: int) -> str:
    def function(i: int) -> str:
        return f"""[Differentiable] float f{i + 1}(float a) {{
float b = f{i}(a * {i}.5); return a > {i} ? b * a : sin(b); }}"""

    leaf = "[Differentiable] float f0(float a) { return a * a; }\n"
    return shader(leaf + each(size, function), both_derivatives(f"f{size}"))


def autodiff_effects(size: int) -> str:
    return autodiff_depth(size).replace("return a * a;", "return a * result[0]++;")


def autodiff_size(size: int) -> str:
    def line(i: int) -> str:
        if i % 4 == 3:
            return "[MaxIters(4)] for (int i = 0; i < n; i++) v = v.yzx * a + source[i];"
        return f"v = v * sin(a) + {i}.5; if (v.x > {i}) a = a * v.y; else a += exp(v.z);"

    head = "[Differentiable] float all(float a) { float3 v = a; int n = int(source[0]);\n"
    return shader(head + each(size, line) + "return a * v.x; }", both_derivatives("all"))


def inlining(size: int) -> str:
    def function(i: int) -> str:
        inner = f"f{i - 1}(a)" if i % 10 else "a"
        return f"[ForceInline] float f{i}(float a) {{ return {inner} * a + {i}; }}"

    return shader(each(size, function), each(size, lambda i: f"x = f{i}(x);"))


def unrolling(size: int) -> str:
    loop = """{ float a[8];
[ForceUnroll] for (int i = 0; i < 8; i++) a[i] = source[i] * x;
[ForceUnroll] for (int i = 0; i < 8; i++)
    [ForceUnroll] for (int j = 0; j < 4; j++) x += a[i] * a[j]; }"""
    return shader("", each(size, lambda _: loop))


def control_flow(size: int) -> str:
    def line(i: int) -> str:
        return f"""for (uint i = 0; i < id.y; i++) {{
if (x > {i}) {{ x *= 0.5; continue; }} else if (x < -{i}) break;
switch (i & 3) {{ case 0: x += 1; case 1: x -= source[i]; break; default: x = -x; }} }}"""

    return shader("", each(size, line))


def resource_structs(size: int) -> str:
    def part(i: int) -> str:
        return f"""struct P{i} {{ Texture2D<float> t; SamplerState s; StructuredBuffer<float> b;
float k; float read(float a) {{ return t.SampleLevel(s, float2(a, k), 0) + b[uint(a)]; }} }}"""

    fields = each(size, lambda i: f"P{i} p{i};")
    return shader(
        each(size, part) + f"struct Scene {{\n{fields}}}\nParameterBlock<Scene> scene;",
        each(size, lambda i: f"x = scene.p{i}.read(x) + scene.p{i}.read(-x);"),
    )


def parameter_layouts(size: int) -> str:
    def line(i: int) -> str:
        return f"""struct B{i} {{ float3 a; float4x4 m; int2 n[3]; float k; }}
ConstantBuffer<B{i}> b{i}; Texture2D t{i};"""

    return shader(each(size, line), each(size, lambda i: f"x += b{i}.k;"))


def many_modules(size: int) -> str:
    return each(size, lambda i: f"import part{i};") + shader(
        "", each(size, lambda i: f"x = part{i}_0(x);")
    )


def module_files(size: int) -> dict[str, str]:
    def module(i: int) -> str:
        return each(20, lambda j: f"public float part{i}_{j}(float a) {{ return a * a + {j}; }}")

    return {f"part{i}.slang": f"module part{i};\n{module(i)}" for i in range(size)}


def macros(size: int) -> str:
    definitions = "#define MIX(a, b) ((a) * 0.5 + (b))\n#define TWICE(a, b) MIX(MIX(a, b), b)\n"
    return shader(
        definitions + each(size, lambda i: f'#include "part{i}.h"'),
        each(size, lambda i: f"x = STEP{i}_0(x) + STEP{i}_19(x);"),
    )


def header_files(size: int) -> dict[str, str]:
    def header(i: int) -> str:
        return each(20, lambda j: f"#if {j} < 99\n#define STEP{i}_{j}(a) TWICE(a, {j})\n#endif")

    return {f"part{i}.h": "#pragma once\n" + header(i) for i in range(size)}


def mixed(size: int) -> str:
    """Functions that stay functions, with vectors, branches and loops."""

    def function(i: int) -> str:
        return f"""float3 f{i}(float3 v, float k) {{
float3 n = normalize(v + float3({i}, k, 1)); float sum = 0;
for (int j = 0; j < int(k); j++) {{ sum += dot(n, v.zxy) * source[j]; if (sum > {i}) break; }}
return lerp(n, cross(n, v), saturate(sum)); }}"""

    calls = each(size, lambda i: f"v = f{i}(v, x) + f{i}(v.yzx, {i});")
    return shader(each(size, function), f"float3 v = x;\n{calls}x = v.x;")


def target(name: str, outside_tool: str = "") -> Axis:
    flags = ("-entry", "main", "-target", name, "-o", "out.text")
    return Axis(mixed, 50, flags, outside_tool=outside_tool)


AXES = {
    "long-expressions": Axis(long_expressions, 20),
    "small-functions": Axis(small_functions, 400),
    "huge-function": Axis(huge_function, 400),
    "overloads": Axis(overloads, 200),
    "generic-instances": Axis(generic_instances, 100),
    "nested-generics": Axis(nested_generics, 8),
    "deep-interfaces": Axis(deep_interfaces, 8),
    "conformances": Axis(conformances, 100),
    "dynamic-dispatch": Axis(dynamic_dispatch, 50),
    "interface-fields": Axis(interface_fields, 20),
    "autodiff": Axis(autodiff, 5),
    "autodiff-depth": Axis(autodiff_depth, 5),
    "autodiff-effects": Axis(autodiff_effects, 5),
    "autodiff-size": Axis(autodiff_size, 2),
    "inlining": Axis(inlining, 200),
    "unrolling": Axis(unrolling, 10),
    "control-flow": Axis(control_flow, 50),
    "resource-structs": Axis(resource_structs, 40),
    "reflection": Axis(parameter_layouts, 100, (*SPIRV, "-reflection-json", "out.json")),
    "many-modules": Axis(many_modules, 20, more_files=module_files),
    "macros": Axis(macros, 50, more_files=header_files),
    "module-output": Axis(small_functions, 400, ("-o", "out.slang-module")),
    "target-spirv": Axis(mixed, 50),
    "target-cuda": target("cuda"),
    "target-cpp": target("cpp"),
    "target-glsl": target("glsl", "SPIRV-Cross"),
    "target-hlsl": target("hlsl", "SPIRV-Cross"),
    "target-metal": target("metal", "SPIRV-Cross"),
    "target-ptx": target("ptx", "NVRTC"),
    "debug-info": Axis(small_functions, 400, (*SPIRV, "-g2")),
}
