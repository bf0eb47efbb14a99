"""Inputs of the kinds that fuzzing has found faults with."""

import re
import sys

import pytest
from conftest import BUILD, ROOT

sys.path.append(str(ROOT / "tests/fuzz"))
import seeds  # noqa: E402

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
