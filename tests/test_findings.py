"""Inputs of the kinds that fuzzing has found faults with."""

import re
import sys

import pytest
from conftest import BUILD, ROOT
from projects import storing

sys.path.append(str(ROOT / "tests/fuzz"))
import seeds  # noqa: E402

FINDINGS = ROOT / "tests/fuzz/findings"
SHADERS = [
    "generics/witnesses.slang",
    "autodiff/custom_derivatives.slang",
    "dynamic/associated_types.slang",
]


def use_mutants(shc, inputs, count):
    paths = [
        shc.write(f"input{index}", data)
        for index, (target, data) in enumerate(inputs)
        if target == "image"
    ]
    result = shc.execute(BUILD / "tests/fuzz/mutant-host", count, *paths)
    assert (result.returncode, result.stderr) == (0, "")
    assert 0 < int(re.match(r"\d+", result.stdout).group()) < count * len(paths)


@pytest.mark.parametrize("name", SHADERS)
def test_crafted_modules(shc, name):
    path = ROOT / "tests/shaders" / name
    use_mutants(shc, seeds.shader_seeds(shc.program, shc.folder, path), 400)


def test_crafted_packs(shc):
    use_mutants(shc, seeds.project_seeds(shc.program, shc.folder), 400)


@pytest.mark.parametrize("path", sorted(FINDINGS.glob("*.image")), ids=lambda path: path.stem)
def test_kept_image_is_refused(shc, path):
    result = shc.execute(BUILD / "tests/fuzz/mutant-host", 0, path)
    assert (result.returncode, result.stdout, result.stderr) == (0, "0 linked\n", "")


@pytest.mark.parametrize(
    "type",
    [
        "StructuredBuffer<int, Std430DataLayout, 6>",
        "TextureBuffer<int, Std430DataLayout, -1>",
        "_Texture<float, __Shape2D, 5, 0, 0, 0, 0, 0, 0>",
        "_Texture<float, __Shape2D, 0, 0, 0, 7, 0, 0, 0>",
        "Ptr<int, Access(9)>",
        "__Handle<77>",
    ],
)
def test_builtin_type_with_an_impossible_argument(shc, type):
    shc.write("a.slang", storing(1, f"uniform {type} odd;"))
    result = shc.attempt("a.slang", "-o", "a.spv", "-reflection-json", "a.json")
    assert "a builtin type cannot have" in result.stderr


@pytest.mark.parametrize(
    "type", ["vector<S, 2>", "matrix<S, 2, 2>", "vector<void, 2>", "vector<float4, 2>"]
)
def test_vector_of_what_is_no_number(shc, type):
    shc.write("a.slang", storing(1, f"struct S {{ int a; }}; uniform {type} odd;"))
    assert "must be numbers" in shc.attempt("a.slang", "-o", "a.cu").stderr


HOLDER = "interface I { associatedtype X; } struct W<T : I> { T.X x; }"


@pytest.mark.parametrize(
    "declarations",
    [
        "struct A { Tuple<A, int> t; }",
        HOLDER + "struct B : I { typealias X = Tuple<W<B>>; } typealias A = W<B>;",
        HOLDER + "struct B : I { typealias X = W<B>[2]; } struct A { W<B>* p; }",
    ],
)
def test_struct_that_holds_itself_by_a_detour(shc, declarations):
    shc.write("a.slang", storing("sizeof(A, Std430DataLayout)", declarations))
    assert "contains itself" in shc.attempt("a.slang", "-o", "a.spv").stderr


@pytest.mark.parametrize(
    "code",
    [
        "switch (int(x)) { case 1: break; case 1 / N: x = 2; break; }",
        "Conditional<int, (1 / N > 0)> c; x = sizeof(c);",
        "[MaxIters(1 / N)] for (int i = 0; i < x; i++) x *= x;",
    ],
)
def test_number_that_cannot_be_folded(shc, code):
    function = f"[Differentiable] float f<int N>(float x) {{ {code} return x; }}"
    shc.write("a.slang", storing("int(fwd_diff(f<0>)(diffPair(1.0, 1.0)).d)", function))
    assert "must be known when linking" in shc.attempt("a.slang", "-o", "a.spv").stderr


def test_assertion_without_a_message(shc):
    code = "int f() { String text; static_assert(false, text); return 1; }"
    shc.write("a.slang", storing("f()", code))
    assert "cannot be decided" in shc.attempt("a.slang", "-o", "a.spv").stderr


@pytest.mark.parametrize("type", ["vector<float4, 1>", "vector<vector<float, 1>, 4>"])
def test_vector_of_vectors_with_one_dimension(shc, type):
    code = f"int f() {{ return int(bit_cast<float4>(bit_cast<{type}>(float4(1, 2, 3, 4))).w); }}"
    text = storing(f"100 * sizeof({type}) + f()", code)
    assert shc.results(shc.write("a.slang", text)) == [1604]


@pytest.mark.parametrize("code", ["void();", "(void){};", "return Nothing();"])
def test_value_of_void(shc, code):
    shc.write("a.slang", storing(1, f"typealias Nothing = void; void f() {{ {code} }}"))
    assert "'void' has no value" in shc.attempt("a.slang", "-o", "a.spv").stderr
