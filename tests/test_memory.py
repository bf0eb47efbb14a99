"""Running out of memory in the library is an error return."""

import re

import pytest
from conftest import BUILD
from projects import storing, write_project

COMMANDS = [
    "main.slang -target spirv -o /dev/null -reflection-json - -no-cache",
    "main.slang -target spirv -o out.spv -reflection-json -",
    "main.slang -o main.slang-module -no-cache",
    "main.slang -E",
    "build build.json -j 1 -no-cache",
    "build build.json -j 3",
    "precompile . -o new.shcpack -j 1 -no-cache",
    "all.shcpack -entry main -target spirv -o out.spv -reflection-json - -no-cache",
    "inspect all.shcpack",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_request_for_memory_may_fail(shc, command):
    write_project(shc, ".")
    imports = "import shading; import gold; import glass;"
    shc.write("main.slang", storing("Layered<Gold, Glass>.shine(result[1])", imports))
    shc("precompile", ".", "-o", "all.shcpack", "-no-cache")
    shc("shading.slang", "-o", "shading.slang-module", "-no-cache")
    stride = 3 if command.startswith("build") else 1
    result = shc.execute(BUILD / "tests/fuzz/starved-host", stride, *command.split())
    assert (result.returncode, result.stderr) == (0, "")
    assert len(re.findall(r"^[1-9]\d* refusals", result.stdout, re.MULTILINE)) == 2
