"""Programs that are large along one axis still compile and give the right result."""

import pytest

HEAD = "RWStructuredBuffer<int> result;\n"


def main(body):
    return f'[shader("compute")] [numthreads(1, 1, 1)] void main() {{ {body} }}\n'


def long_sum():
    return main("int one = result[0] + 1; result[0] = one" + " + one" * 9999 + ";"), 10000


def nested_generics():
    types = """interface I { static int f(); }
        struct T0 : I { static int f() { return 0; } }
        struct Pair<A : I, B : I> : I { static int f() { return A.f() + 1; } }"""
    types += "".join(f"typealias T{i + 1} = Pair<T{i}, T{i}>;\n" for i in range(100))
    return types + main("result[0] = T100.f();"), 100


def deep_interfaces():
    types = "interface I0 { int f0(); }\n"
    types += "".join(f"interface I{i} : I{i - 1} {{ int f{i}(); }}\n" for i in range(1, 200))
    types += "struct S : I199 {" + "".join(f"int f{i}() {{ return {i}; }}" for i in range(200))
    types += "} int g<T : I199>(T t) { return t.f1() + t.f199(); }\n"
    return types + main("result[0] = g(S());"), 200


def many_overloads():
    types = "".join(f"struct S{i} {{}} int f(S{i} s) {{ return {i}; }}\n" for i in range(300))
    types += "struct Heir : S7 {} int f(float x) { return 1000; }\n"
    return types + main("Heir heir; result[0] = f(S299()) + f(heir) + f(1);"), 1306


def overloads_on_numbers():
    types = "".join(f"int f(float a[{i}], int k) {{ return {i}; }}\n" for i in range(1, 300))
    types += (
        "int f(float x, int k, int more = 5) { return 1000; } int f(int x, int k) { return 2000; }"
    )
    types += "struct S {" + "".join(
        f"static int g(int a[{i}]) {{ return 1; }}" for i in range(1, 30)
    )
    types += "private static int g(int x) { return 2; } static int g(float x) { return 10000; } }\n"
    calls = "f(a, 1) + f(a, 1u) + f(1.0, 1) + f(1, 1) + S.g(1)"
    return types + main(f"float a[7] = {{}}; result[0] = {calls};"), 13014


def overloads_on_a_later_generic_argument():
    types = "".join(
        f"struct S{i}<T> {{}} int f<T>(int k, S{i}<T> s) {{ return {i}; }}\n" for i in range(300)
    )
    types += "struct Heir : S7<int> {} int f(int k, float x) { return 1000; }\n"
    return types + main("Heir heir; result[0] = f(0, S299<int>()) + f(0, heir) + f(0, 1);"), 1306


def overloads_on_constraints():
    types = "".join(
        f"interface I{i} {{}} struct S{i} : I{i} {{}} int f<T : I{i}>(T t) {{ return {i}; }}\n"
        for i in range(4000)
    )
    types += """struct Heir : S7 {} interface IDerived : I9 {} struct Indirect : IDerived {}
        struct Late {} extension Late : I20 {} extension float : I300 {}
        interface IPlain {} struct Plain : IPlain {} int f(IPlain plain) { return 10000; }
        int g<T : I50>(T t) { return f(t); }"""
    calls = "f(S3999()) + f(heir) + f(Indirect()) + f(Late()) + f(1.0) + f(Plain()) + g(S50())"
    return types + main(f"Heir heir; I2 any = S2(); result[0] = f(any) + {calls};"), 14387


def many_constructors():
    types = "".join(f"struct S{i} {{}}\n" for i in range(300)) + "struct Sum { int value;"
    types += "".join(f"__init(S{i} s) {{ value = {i}; }}\n" for i in range(300)) + "}"
    return types + main("result[0] = Sum(S3()).value + Sum(S299()).value;"), 302


def stacked_diamonds():
    types = "interface I0 { int f(); }\n"
    types += "".join(
        f"interface L{i} : I{i} {{}} interface R{i} : I{i} {{}}interface I{i + 1} : L{i}, R{i} {{}}"
        for i in range(60)
    )
    types += "struct S : I60 { int f() { return 7; } } int g<T : I60>(T t) { return t.f(); }"
    return types + main("result[0] = g(S());"), 7


def many_interface_fields():
    types = """interface I { int f(); }
        struct A : I { int f() { return 1; } } struct B : I { int f() { return 2; } }
        I make(int k) { if (k % 2 == 0) return A(); return B(); }"""
    types += "struct Inner {" + "".join(f"I s{i};" for i in range(200)) + "}"
    stores = "".join(f"all[{i % 2}].s{i} = make(result[0] + {i});" for i in range(200))
    total = " + ".join(f"all[{i % 2}].s{i}.f()" for i in range(200))
    return types + main(f"Inner all[2]; {stores} result[0] = {total};"), 300


def many_extensions():
    types = "struct S {}\n"
    types += "".join(f"extension S {{ int f{i}() {{ return {i}; }} }}\n" for i in range(300))
    return types + main("result[0] = S().f3() + S().f299();"), 302


@pytest.mark.parametrize(
    "generate",
    [
        long_sum,
        nested_generics,
        deep_interfaces,
        many_overloads,
        overloads_on_numbers,
        overloads_on_a_later_generic_argument,
        overloads_on_constraints,
        many_constructors,
        stacked_diamonds,
        many_interface_fields,
        many_extensions,
    ],
)
def test_large_program(shc, generate):
    text, expected = generate()
    assert shc.results(shc.write("large.slang", HEAD + text)) == [expected]
