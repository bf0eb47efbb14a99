"""Modules whose checksums hold, but whose code on interface values is ill-typed."""

import pytest
from conftest import ROOT
from test_findings import seeds, use_mutants

FOLDER = ROOT / "tests/shaders/dynamic"


@pytest.mark.parametrize("name", ["flow", "generics", "members", "memory", "optional"])
def test_crafted_modules(shc, name):
    shapes = (FOLDER / "lib/shapes.slang").read_text()
    text = (FOLDER / f"{name}.slang").read_text().replace("import lib.shapes;", shapes)
    path = shc.write("whole.slang", text.replace("public ", ""))
    use_mutants(shc, seeds.shader_seeds(shc.program, shc.folder, path), 300)
