"""Random programs give what their interpreter gives. SHC_RANDOM_SEEDS=FIRST:END runs more."""

import os

import pytest
from conftest import Buffer
from random_programs import INPUTS, generate

SEEDS = range(*map(int, os.environ.get("SHC_RANDOM_SEEDS", "0:12").split(":")))


@pytest.mark.parametrize("seed", SEEDS)
def test_random_program(shc, seed):
    text, expected = generate(seed)
    source = shc.write("random.slang", text)
    shc.environment["GALLIVM_PERF"] = "nopt"  # lavapipe can take minutes to optimize these
    buffers = [
        Buffer("uint", values, binding=binding)
        for binding, values in enumerate([[0] * len(expected), *INPUTS])
    ]
    for level in ("-O0", "-O1"):
        assert shc.dispatch(shc.spirv(source, level), buffers)[0] == expected, level
