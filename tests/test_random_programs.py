"""Random programs give what their interpreter gives, at each level and on each target.

SHC_RANDOM_SEEDS=FIRST:END runs more. Several programs go into each shader.
"""

import os
import re

import pytest
import translations
from conftest import Buffer
from hosts import CHECKED, HOSTS
from random_programs import INPUTS, RUN_COUNT, generate, wrong_seeds

SEEDS = range(*map(int, os.environ.get("SHC_RANDOM_SEEDS", "0:16").split(":")))
BATCH_SIZE = int(os.environ.get("SHC_RANDOM_BATCH", "8"))


@pytest.fixture(scope="module", params=SEEDS[::BATCH_SIZE])
def batch(request):
    text, expected = generate(range(request.param, min(request.param + BATCH_SIZE, SEEDS.stop)))
    return text, expected, [0] * (3 * RUN_COUNT * len(expected))


def buffers_for(shc, zeros):
    shc.environment["GALLIVM_PERF"] = "nopt"  # lavapipe can take minutes to optimize these
    return [Buffer("uint", values, binding=i) for i, values in enumerate([zeros, *INPUTS])]


def test_through_spirv(shc, batch):
    text, expected, zeros = batch
    source = shc.write("random.slang", text)
    for level in ("-O0", "-O1", "-O2"):
        words = shc.dispatch(shc.spirv(source, level), buffers_for(shc, zeros))[0]
        assert not wrong_seeds(expected, words), level


@pytest.mark.parametrize("name", ["out.glsl", "out.hlsl"])
def test_through_text(shc, batch, name):
    text, expected, zeros = batch
    source = shc.write("random.slang", text)
    for level in ("-O1", "-O0"):
        shc(source, level, "-o", name)
        # glslang would bind t0 where it binds u0.
        written = (shc.folder / name).read_text()
        shc.write(name, re.sub(r"register\(t(\d)", lambda t: f"register(t{int(t[1]) + 1}", written))
        words = translations.run(shc, name, "run", buffers_for(shc, zeros))
        assert not wrong_seeds(expected, words), level


@pytest.mark.parametrize("host", HOSTS)
def test_through_c(shc, batch, host):
    text, expected, zeros = batch
    source = shc.write("random.slang", text)
    for level in ("-O1", "-O0"):
        kernel = host(shc, source, level, *CHECKED)
        result, read = kernel.buffer("I", zeros)
        first, second, third = (kernel.buffer("I", values)[0] for values in INPUTS)
        kernel.run({"result": result, "first": first, "block": second + third})
        assert not wrong_seeds(expected, read()), level
