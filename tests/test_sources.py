"""Large and misspelt sources, and how their modules fit together."""

import json
import re

import pytest

HEAD = "RWStructuredBuffer<int> output;\n"
ENTRY = '[shader("compute")] [numthreads(1, 1, 1)] void main()'


def compute(body, before=""):
    return f"{HEAD}{before}\n{ENTRY} {{ {body} }}\n"


def errors(shc, text, *arguments):
    result = shc.attempt(shc.write("a.slang", text), *arguments, "-o", "a.slang-module")
    assert result.returncode == 1
    return result.stderr


def test_long_chain_of_else_if(shc):
    chain = " else ".join(f"if (key == {i}) output[0] = {i * 2};" for i in range(4000))
    path = shc.write("a.slang", compute("int key = output[0] + 3999;" + chain))
    assert shc.attempt(path, "-target", "spirv", "-o", "a.spv").returncode == 0
    short = " else ".join(f"if (key == {i}) output[0] = {i * 2};" for i in range(100))
    text = compute("int key = output[0] + 70;" + short + " else output[0] = -1;")
    assert shc.results(shc.write("b.slang", text)) == [140]


@pytest.mark.parametrize(
    ("body", "meant"),
    [
        ("int counter = 0; output[0] = conuter;", "counter"),
        ("output[0] = normalise(float3(1)).x;", "normalize"),
        ("Light light; output[0] = light.Power;", "power"),
    ],
)
def test_misspelt_name_gets_a_suggestion(shc, body, meant):
    assert f"did you mean '{meant}'?" in errors(shc, compute(body, "struct Light { int power; }"))


def test_hidden_name_is_not_suggested(shc):
    shc.write("b.slang", "module b; int secret_value() { return 1; }")
    assert "did you mean" not in errors(shc, compute("secret_valeu();", "import b;"))


def test_module_parts(shc):
    shc.write("whole.slang", "module whole; __include part; public int two() { return one() * 2; }")
    shc.write("part.slang", "implementing whole; int one() { return 1; }")
    shc.write("stray.slang", "int other() { return 1; }")
    assert shc.results(shc.write("a.slang", compute("output[0] = two();", "import whole;"))) == [2]
    assert "part of a module" in errors(shc, "import part;")
    assert "must start with 'implementing'" in errors(shc, "module a; __include stray;")


def test_bit_fields_packed_as_msvc(shc):
    text = compute(
        "Bits bits = {}; bits.first = 1; output[0] = bit_cast<int>(bits);",
        "struct Bits { int first : 8; int rest : 24; }",
    )
    path = shc.write("a.slang", text)
    assert shc.results(path) == [1]
    assert shc.results(path, "-msvc-style-bitfield-packing") == [1 << 24]


def test_zero_initialize(shc):
    path = shc.write("a.slang", compute("int unset; output[0] = unset + 5;"))
    assert shc.results(path, "-zero-initialize", "-warnings-as-errors", "all") == [5]


@pytest.mark.parametrize("text", ["property x {", "__generic<T struct {", "struct S { func {"])
def test_recovery_ends_with_the_file(shc, text):
    assert "error[E20001]" in errors(shc, text)


def test_diagnostics_as_json(shc):
    text = errors(shc, "int twice;\nint twice;", "-diagnostics-json")
    error, note = map(json.loads, text.splitlines())
    place = {"file": str(shc.folder / "a.slang"), "column": 5}
    message = "'twice' is already declared"
    assert error == {"severity": "error", "code": 30200, "message": message, "line": 2, **place}
    assert note == {"severity": "note", "message": "the first is here", "line": 1, **place}


def test_colour_changes_nothing_else(shc):
    text = "void f() { undefined(); } // error[E00001]: quoted"
    coloured = errors(shc, text, "-diagnostic-color", "always")
    assert "\033[1;31merror[E30015]" in coloured
    assert re.sub("\033.*?m", "", coloured) == errors(shc, text)
