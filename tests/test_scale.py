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


def many_extensions():
    types = "struct S {}\n"
    types += "".join(f"extension S {{ int f{i}() {{ return {i}; }} }}\n" for i in range(300))
    return types + main("result[0] = S().f3() + S().f299();"), 302


@pytest.mark.parametrize(
    "generate", [long_sum, nested_generics, deep_interfaces, many_overloads, many_extensions]
)
def test_large_program(shc, generate):
    text, expected = generate()
    assert shc.results(shc.write("large.slang", HEAD + text)) == [expected]
