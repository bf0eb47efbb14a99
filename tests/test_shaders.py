"""Runs each file under tests/shaders as its comments say. Folders named `lib` hold only imports.

// FLAGS: -DFAST                     more arguments
// EXPECT int: 1 2 3                 run it; the buffer at set 0, binding 0 ends up so
// EXPECT float 0 2: 0.5             the same for set 0, binding 2
// INPUT uniform float 0 1: 1 2      a buffer's first contents (kinds: see runner/images.h)
// SPIRV: OpImageSample.*Lod         the disassembly matches; SPIRV-NOT for the opposite
code // ERROR E30015                 exactly these lines have errors; WARNING likewise
"""

import re
import shlex
from pathlib import Path

import pytest
from conftest import Buffer

SHADERS = Path(__file__).parent / "shaders"
FILES = [
    path
    for path in sorted(SHADERS.rglob("*"))
    if path.is_file() and "lib" not in path.relative_to(SHADERS).parts
]


def numbers(type, text):
    return [float(word) if type in ("half", "float", "double") else int(word, 0) for word in text]


def marked(text, severity):
    return {
        (number, code)
        for number, line in enumerate(text.splitlines(), 1)
        for code in re.findall(rf"// {severity.upper()} (E\d+)", line)
    }


def reported(path, output, severity):
    pattern = rf"{re.escape(path.name)}:(\d+):\d+: {severity}\[(E\d+)\]"
    return {(int(line), code) for line, code in re.findall(pattern, output)}


def check_results(shc, shader, text):
    buffers, expected = {}, {}
    for kind, type, *place, values in re.findall(r"// INPUT (\w+) (\w+) (\d+) (\d+):(.*)", text):
        place = tuple(map(int, place))
        buffers[place] = Buffer(type, numbers(type, values.split()), kind, *place)
    for type, *place, values in re.findall(r"// EXPECT (\w+)(?: (\d+) (\d+))?:(.*)", text):
        place = tuple(int(number or 0) for number in place)
        expected.setdefault(place, (type, []))[1].extend(numbers(type, values.split()))
    for place, (type, values) in expected.items():
        buffers.setdefault(place, Buffer(type, [0] * len(values), "storage", *place))
    results = dict(zip(buffers, shc.dispatch(shader, list(buffers.values())), strict=True))
    for place, (_, values) in expected.items():
        is_exact = isinstance(values[0], int)
        assert results[place] == (values if is_exact else pytest.approx(values, 1e-3, 1e-5))


@pytest.mark.parametrize("path", FILES, ids=lambda path: str(path.relative_to(SHADERS)))
def test_shader(shc, path):
    text = path.read_text()
    flags = [path, *shlex.split(" ".join(re.findall(r"// FLAGS:(.*)", text)))]
    assert re.search(r"// (EXPECT|SPIRV|ERROR|WARNING)", text), "the test asserts nothing"
    if marked(text, "error") or marked(text, "warning"):
        result = shc.attempt(*flags, "-target", "spirv", "-o", "out.spv")
        assert reported(path, result.stderr, "error") == marked(text, "error"), result.stderr
        assert reported(path, result.stderr, "warning") >= marked(text, "warning"), result.stderr
        assert result.returncode == bool(marked(text, "error")), result.stderr
        if result.returncode:
            return
    shader = shc.spirv(*flags)
    for negated, pattern in re.findall(r"// SPIRV(-NOT)?: *(.*)", text):
        assembly = shc.execute("spirv-dis", shader).stdout
        assert bool(re.search(pattern, assembly)) != bool(negated), pattern
    if "// EXPECT" in text:
        check_results(shc, shader, text)
        check_results(shc, shc.spirv(*flags, "-O0"), text)
