"""Modules whose checksums hold, but whose code on interface values is ill-typed."""

import pytest
from conftest import ROOT
from test_findings import seeds, use_mutants

FOLDER = ROOT / "tests/shaders/dynamic"


@pytest.mark.parametrize("name", ["flow", "generics", "members", "memory", "optional"])
def test_crafted_modules(shc, name):
    text = seeds.with_shapes(FOLDER / f"{name}.slang")
    use_mutants(shc, seeds.standalone_seeds(shc.program, shc.folder, text), 300)
