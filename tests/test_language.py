"""Small programs, one file of them for each chapter of the language, under tests/language.

//// A title           starts a program
/// name.slang         starts one of its files; the last, t.slang, is compiled
MAIN                   a compute entry point with `id`, which writes to `result`

`EXPECT` and `ERROR` are as in test_shaders.py. slangc gives the same values, unless it crashes, and
refuses the same programs. One that runs is also run with its declarations in a precompiled module.
"""

import re
from pathlib import Path

import pytest
from test_shaders import check_results, marked, reported

BUFFER = "RWStructuredBuffer<int> result;"
ENTRY = '[shader("compute")] [numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID)'
PROGRAMS = [
    pytest.param(text, id=f"{path.stem}: {title}")
    for path in sorted((Path(__file__).parent / "language").glob("*.slang"))
    for title, text in re.findall(r"(?ms)^//// (.*?)\n(.*?)(?=^//// |\Z)", path.read_text())
]


def expand(text):
    return text.replace("MAIN", f"{BUFFER} {ENTRY}")


def check_precompiled(shc, text, code):
    declarations, body = text.split("MAIN")
    library = shc.write("declarations.slang", declarations + BUFFER)
    shc(library, "-o", "declarations.slang-module")
    library.unlink()
    shader = shc.spirv(shc.write("user.slang", f"import declarations; {ENTRY}{body}"))
    if shader.read_bytes() != code:
        check_results(shc, shader, text)


@pytest.mark.parametrize("program", PROGRAMS)
def test_program(shc, program):
    parts = re.split(r"(?m)^/// (.*)\n", program)
    for name, part in zip(parts[1::2], parts[2::2], strict=True):
        shc.write(name, part)
    text = parts[-1]
    path = shc.write("t.slang", expand(text))
    if "EXPECT" in text:
        shader = shc.spirv(path)
        check_results(shc, shader, text)
        if not re.search(r"\b(import|private)\b|#define", text):
            check_precompiled(shc, text, shader.read_bytes())
        return
    output = ["-target", "spirv", "-o", "t.spv"] if "MAIN" in text else ["-o", "t.slang-module"]
    result = shc.attempt(path, *output)
    assert reported(path, result.stderr, "error") == marked(text, "error"), result.stderr
    assert result.returncode == ("ERROR" in text)


def test_types_that_read_alike_are_told_apart(shc):
    source = """interface IShape {} struct Box<T> { T held; }
        Box<T> boxed<T>(T value) { return {value}; }
        void f(IShape shape) { Box<IShape> box = boxed(shape); }"""
    result = shc.attempt(shc.write("t.slang", source), "-o", "t.slang-module")
    assert "the type inside a particular interface value" in result.stderr
