"""Input past a limit is refused quickly, in little memory, and none overflows the stack."""

import json
import os
import re

import pytest
from conftest import BUILD

TRIES_ALL = "SHC_ALL_LIMITS" in os.environ
DEPTHS = (700, 950, 2900, 20000) if TRIES_ALL else (3100,)

COSTLY = {
    "macros",
    "empty_macros",
    "macro_arguments",
    "quoting",
    "nested_static_for",
    "branching_instances",
    "branching_defers",
    "nested_unrolling",
}
IS_SANITIZED = b"__asan_init" in (BUILD / "shc").read_bytes()
# A sanitizer needs terabytes of addresses.
CAPS = "ulimit -t 100" if IS_SANITIZED else "ulimit -t 20; ulimit -v 2097152"


def compute(body, before=""):
    entry = '[shader("compute")] [numthreads(1, 1, 1)] void main()'
    return f"RWStructuredBuffer<int> o;\n{before}\n{entry} {{ int x = o[0]; {body} }}\n"


def chain(first, link, count):
    """`link` names the earlier item {a} and the later {b}."""
    return first + "".join(
        "\n" + link.replace("{a}", str(i)).replace("{b}", str(i + 1)) for i in range(count)
    )


GENERIC = "interface I { static int f(); } struct T0 : I { static int f() { return 1; } }\n"
BRANCHING_CONSTANT = "static const int c{b} = c{a} / 3 ^ c{a} / 5;"
DIFFERENTIATE = "o[0] = int(fwd_diff(f{0})(diffPair(float(x), 1.0)).d);"

# Each gives a program that is nested or chained n deep.
DEEP = {
    "parentheses": lambda n: compute("o[0] = " + "(" * n + "x" + ")" * n + ";"),
    "prefixes": lambda n: compute("o[0] = " + "~" * n + "x;"),
    "casts": lambda n: compute("o[0] = " + "(int)" * n + "x;"),
    "members": lambda n: compute("o[0] = x" + ".x" * n + ";"),
    "subscripts": lambda n: compute("o[0] = " + "o[" * n + "0" + "]" * n + ";"),
    "arguments": lambda n: compute("o[0] = " + "max(1, " * n + "x" + ")" * n + ";"),
    "assignments": lambda n: compute("o[0] = " + "x = " * n + "1;"),
    "conditionals": lambda n: compute("o[0] = " + "x > 1 ? 2 : " * n + "1;"),
    "logic": lambda n: compute("o[0] = x > 0" + " && o[x] > 1" * n + ";"),
    "commas": lambda n: compute("o[0] = (x" + ", x" * n + ");"),
    "blocks": lambda n: compute("{" * n + "}" * n),
    "ifs": lambda n: compute("if (o[x] > 0) " * n + "o[0] = 1;"),
    "loops": lambda n: compute("while (o[x] > 0) " * n + "o[0] = 1;"),
    "switches": lambda n: compute("switch (o[x]) { case 1: " * n + "o[0] = 1;" + "}" * n),
    "returns": lambda n: compute(
        "f(x); f(1);", "[ForceInline] void f(int x) {" + "if (o[x]++ > 0) return;" * n + "}"
    ),
    "defers": lambda n: compute("defer o[x]++;" * n),
    "lambdas": lambda n: compute("let f = " + "(int a) => " * n + "1;"),
    "arrays": lambda n: compute("int a" + "[1]" * n + "; o[0] = sizeof(a);"),
    "pointers": lambda n: compute("", "uniform int" + "*" * n + " p;"),
    "lists": lambda n: compute("int a = " + "{" * n + "}" * n + ";"),
    "namespaces": lambda n: compute("", "namespace n {" * n + "int f() { return 1; }" + "}" * n),
    "dotted_namespaces": lambda n: compute(
        "", "namespace n" + ".n" * n + "{ int f() { return 1; } }"
    ),
    "nested_structs": lambda n: compute("", chain("", "struct S{a} {", n) + "}" * n),
    "generic_arguments": lambda n: compute(
        "", "static " + "Optional<" * n + "int" + ">" * n + " a;"
    ),
    "condition_parentheses": lambda n: compute("", "#if " + "(" * n + "1" + ")" * n + "\n#endif"),
    "condition_prefixes": lambda n: compute("", "#if " + "!" * n + "1\n#endif"),
    "condition_choices": lambda n: compute("", "#if " + "1 ? 1 : " * n + "1\n#endif"),
    "conditions": lambda n: compute("", "#if 1\n" * n + "#endif\n" * n),
    "macro_arguments": lambda n: compute(
        "o[0] = " + "F(" * n + "1" + ")" * n + ";", "#define F(x) x"
    ),
    "macros": lambda n: compute(f"o[0] = M{n};", chain("#define M0 1", "#define M{b} M{a}", n)),
    "constants_backward": lambda n: compute(
        "o[0] = c0;", chain(f"static const int c{n} = 1;", "static const int c{a} = c{b};", n)
    ),
    "link_time_constants": lambda n: compute(
        f"o[0] = c{n};",
        chain("extern static const int c0 = 1;", "static const int c{b} = c{a} / 3 + 1;", n),
    ),
    "link_time_products": lambda n: compute(
        f"o[0] = c{n};",
        chain("extern static const int c0 = 1;", "static const int c{b} = c{a} * c{a} + 1;", n),
    ),
    "statics": lambda n: compute(
        f"o[0] = s{n};", chain("static int s0 = o[1];", "static int s{b} = s{a} + 1;", n)
    ),
    "aliases_backward": lambda n: compute(
        "t0 a;", chain(f"typedef int t{n};", "typedef t{b} t{a};", n)
    ),
    "array_aliases": lambda n: compute(
        f"t{n} b = a;", chain("typedef int t0;", "typedef t{a} t{b}[1];", n) + f"uniform t{n} a;"
    ),
    "generic_aliases": lambda n: compute(
        f"o[0] = T{n}.f();",
        chain(
            GENERIC + "struct W<T : I> : I { static int f() { return T.f() + 1; } }",
            "typealias T{b} = W<T{a}>;",
            n,
        ),
    ),
    "inferred_types": lambda n: compute(
        chain("let v0 = x;", "let v{b} = makeTuple(v{a});", n) + f"o[0] = sizeof(v{n});"
    ),
    "fields": lambda n: compute(
        f"o[0] = sizeof(S{n});",
        chain("struct S0 { int a; };", "struct S{b} { S{a} a; };", n) + f"uniform S{n} s;",
    ),
    "pointed_fields": lambda n: compute(
        "o[0] = s.b;",
        chain("struct S0 { int a; };", "struct S{b} { S{a}* a; int b; };", n) + f"uniform S{n} s;",
    ),
    "bases": lambda n: compute(
        f"S{n} s; s.a = 1;", chain("struct S0 { int a; };", "struct S{b} : S{a} {};", n)
    ),
    "interfaces": lambda n: compute(
        "", chain("interface I0 {}", "interface I{b} : I{a} {}", n) + f"struct S : I{n} {{}}"
    ),
    "calls": lambda n: compute(
        f"o[0] = f{n}(x);",
        chain("int f0(int x) { return x; }", "int f{b}(int x) { return f{a}(x) + 1; }", n),
    ),
    "default_arguments": lambda n: compute(
        f"o[0] = f{n}();",
        chain("int f0() { return 1; }", "int f{b}(int x = f{a}()) { return x; }", n),
    ),
    "derivatives": lambda n: compute(
        DIFFERENTIATE.format(n),
        chain(
            "[Differentiable] float f0(float x) { return x; }",
            "[Differentiable] float f{b}(float x) { return f{a}(x) * x; }",
            n,
        ),
    ),
}

# Each is small, and asks for far more than can be made.
HUGE = {
    "macros": compute("o[0] = 0 M60;", chain("#define M0 +1", "#define M{b} M{a} M{a}", 60)),
    "empty_macros": compute("M60", chain("#define M0", "#define M{b} M{a} M{a}", 60)),
    "macro_arguments": compute("D(" * 60 + "1" + ")" * 60, "#define D(x) x x"),
    "pasting": compute("D(" * 60 + "a" + ")" * 60, "#define P(x) x##x\n#define D(x) P(x)"),
    "quoting": compute("Q(" * 60 + '"\\\\"' + ")" * 60, "#define S(x) #x\n#define Q(x) S(x)"),
    "self_include": compute("", '#include "a.slang"\n#include "a.slang"'),
    "static_for": compute("$for (i in Range(2000000000)) {}"),
    "nested_static_for": compute("$for (i in Range(60000)) " * 3 + "{}"),
    "unrolling": compute("[ForceUnroll] for (int i = 0; i < 2000000000; i++) o[i] = i;"),
    "nested_unrolling": compute("[ForceUnroll] for (int i = 0; i < 4000; i++) " * 3 + "o[x]++;"),
    "nested_empty_unrolling": compute("[ForceUnroll] for (int i = 0; i < 4000; i++) " * 4 + "{}"),
    "inlining": compute(
        "f60();",
        chain("void f0() { o[0]++; }", "[ForceInline] void f{b}() { f{a}(); f{a}(); }", 60),
    ),
    "endless_instances": compute("o[0] = f<1>();", "int f<let N : int>() { return f<N + 1>(); }"),
    "endless_types": compute("o[0] = f<int>();", "struct W<T> {} int f<T>() { return f<W<T>>(); }"),
    "branching_instances": compute(
        "f0<int>();",
        chain(
            "struct A<T> {} struct B<T> {} void f60<T>() { o[0]++; }",
            "void f{a}<T>() { f{b}<A<T>>(); f{b}<B<T>>(); }",
            60,
        ),
    ),
    "parameter_blocks": compute(
        "",
        chain("struct S0 { int a; };", "struct S{b} { ParameterBlock<S{a}> a; };", 100)
        + "uniform S100 s;",
    ),
    "endless_fields": compute("S<int> s; o[0] = sizeof(s);", "struct S<T> { S<S<T>> next; }"),
    "branching_fields": compute(
        "o[0] = sizeof(S60);", chain("struct S0 { int a; };", "struct S{b} { S{a} a, b; };", 60)
    ),
    "branching_local": compute(
        "S60 s = {1};", chain("struct S0 { int a; };", "struct S{b} { S{a} a, b; };", 60)
    ),
    "branching_generic_local": compute(
        "S60 s;", chain("struct W<T> { T a, b; } typedef int S0;", "typedef W<S{a}> S{b};", 60)
    ),
    "branching_arrays_of_late_size": compute(
        "S60 s; b[0] = s;",
        chain(
            "extern static const int n = 1; struct S0 { int a; };",
            "struct S{b} { S{a} a[n], b[n]; };",
            60,
        )
        + "RWStructuredBuffer<S60> b;",
    ),
    "branching_empty_fields": compute(
        "", chain("struct S0 {};", "struct S{b} { S{a} a, b; };", 60) + "uniform S60 s;"
    ),
    "branching_resources": compute(
        "",
        chain("struct S0 { Texture2D t; };", "struct S{b} { S{a} a, b; };", 60) + "uniform S60 s;",
    ),
    "branching_interfaces": compute(
        "",
        chain(
            "interface I0 {} interface J0 {}",
            "interface I{b} : I{a}, J{a} {} interface J{b} : I{a}, J{a} {}",
            60,
        )
        + "struct S : I60 {}",
    ),
    "branching_tuples": compute(
        chain("let v0 = x;", "let v{b} = makeTuple(v{a}, v{a});", 60) + "o[0] = sizeof(v60);"
    ),
    "branching_constants": compute(
        "o[0] = c60;",
        chain("extern static const int c0 = 1;", BRANCHING_CONSTANT, 60),
    ),
    "branching_specialization_constants": compute(
        "int a[c60]; a[x] = 1; o[0] = a[o[1]];",
        chain("[vk::constant_id(0)] const int c0 = 1;", BRANCHING_CONSTANT, 60),
    ),
    "branching_unfolded_constants": compute(
        "o[0] = f<0>();",
        chain("int f<int N>() { const int c0 = 1 / N;", BRANCHING_CONSTANT, 60) + "return c60; }",
    ),
    "conversion_that_needs_itself": compute(
        "W<int> w; o[0] = w.f();",
        "struct W<T> { T x; } extension<T> W<T> where W<T>(T) { int f() { return 1; } }",
    ),
    "branching_defers": compute(
        "for (;;) { " + "defer { if (x > 0) o[x]++; } if (o[x] > 0) break;" * 6000 + "}"
    ),
    "array": compute("int a[2000000000] = {}; o[0] = a[x];"),
    "array_of_arrays": compute("int a[30000][30000] = {1}; o[0] = a[x][x];"),
    "copied_array": compute(
        "S s = b[0]; s.a[x] = 1; b[1] = s;",
        "struct S { int a[200000000]; bool c; }; RWStructuredBuffer<S> b;",
    ),
}


def capped(shc, *command):
    """Runs under the caps, to an end that is neither a crash nor a want of memory."""
    result = shc.execute("sh", "-c", f'{CAPS}; exec "$0" "$@"', *command)
    assert result.returncode in (0, 1), result.stderr
    assert "out of memory" not in result.stderr and "internal error" not in result.stderr
    return result


def link_on_small_stack(shc, text):
    return capped(shc, BUILD / "tests/fuzz/small-stack-host", 256, shc.write("a.slang", text))


def assert_done_or_refused(result):
    assert not result.returncode or re.search(r"error\[(E00099|E40020)\]", result.stderr)


@pytest.mark.parametrize("name", DEEP)
def test_depth(shc, name):
    assert link_on_small_stack(shc, DEEP[name](100)).returncode == 0
    for depth in DEPTHS:
        assert_done_or_refused(link_on_small_stack(shc, DEEP[name](depth)))


@pytest.mark.parametrize("name", HUGE)
def test_size(shc, name):
    if name in COSTLY and not TRIES_ALL:
        pytest.skip("it takes seconds; set SHC_ALL_LIMITS")
    assert_done_or_refused(link_on_small_stack(shc, HUGE[name]))


def test_type_that_grows_in_each_statement(shc):
    result = link_on_small_stack(shc, DEEP["inferred_types"](2500))
    assert "types hold one another more than 1000 deep" in result.stderr


@pytest.mark.parametrize(("count", "error"), [(256, ""), (257, "more than 256 deep")])
def test_chain_of_bases(shc, count, error):
    result = link_on_small_stack(shc, DEEP["bases"](count))
    assert error in result.stderr and result.returncode == bool(error)


@pytest.mark.parametrize(("count", "error"), [(16, ""), (17, "more than 262144 fields")])
def test_fields_of_inner_structs(shc, count, error):
    structs = chain("struct S0 { int a; };", "struct S{b} { S{a} a, b; };", count)
    result = link_on_small_stack(shc, compute(f"o[0] = sizeof(S{count});", structs))
    assert error in result.stderr and result.returncode == bool(error)


@pytest.mark.parametrize(("count", "error"), [(200, ""), (300, "imports are nested more than 256")])
def test_chain_of_imports(shc, count, error):
    shc.write("m0.slang", "int f0() { return 1; }")
    for index in range(1, count):
        shc.write(
            f"m{index}.slang", f"import m{index - 1}; int f{index}() {{ return f{index - 1}(); }}"
        )
    result = link_on_small_stack(shc, compute(f"o[0] = f{count - 1}();", f"import m{count - 1};"))
    assert error in result.stderr and result.returncode == bool(error)


def test_file_size(shc):
    os.truncate(shc.write("huge.slang", ""), (1 << 30) + 1)
    assert "larger than 1 GiB" in capped(shc, shc.program, "huge.slang", "-o", "a.spv").stderr


def test_permutation_count(shc):
    shader = {"file": "a.slang", "defines": {f"A{index}": [0, 1] for index in range(70)}}
    shc.write("build.json", json.dumps({"output": "out", "shaders": [shader]}))
    assert "4194304" in capped(shc, shc.program, "build", "build.json").stderr


def test_large_program_under_the_cap(shc):
    text = DEEP["returns"](5000)
    capped(shc, shc.program, shc.write("a.slang", text), "-o", "capped.spv", "-no-cache")
    shc("a.slang", "-o", "free.spv", "-no-cache")
    assert (shc.folder / "capped.spv").read_bytes() == (shc.folder / "free.spv").read_bytes()
