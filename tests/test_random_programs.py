"""Random programs give what their interpreter gives, at each level and on each target.

SHC_RANDOM_SEEDS=FIRST:END runs more. Several programs go into each shader.
"""

import os

import pytest
from conftest import Buffer
from hosts import CHECKED, HOSTS
from random_programs import INPUTS, RUN_COUNT, generate, wrong_seeds

SEEDS = range(*map(int, os.environ.get("SHC_RANDOM_SEEDS", "0:16").split(":")))
BATCH_SIZE = int(os.environ.get("SHC_RANDOM_BATCH", "8"))


@pytest.fixture(scope="module", params=SEEDS[::BATCH_SIZE])
def batch(request):
    text, expected = generate(range(request.param, min(request.param + BATCH_SIZE, SEEDS.stop)))
    return text, expected, [0] * (3 * RUN_COUNT * len(expected))


def test_through_spirv(shc, batch):
    text, expected, zeros = batch
    source = shc.write("random.slang", text)
    shc.environment["GALLIVM_PERF"] = "nopt"  # lavapipe can take minutes to optimize these
    buffers = [
        Buffer("uint", values, binding=binding) for binding, values in enumerate([zeros, *INPUTS])
    ]
    for level in ("-O0", "-O1", "-O2"):
        words = shc.dispatch(shc.spirv(source, level), buffers)[0]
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
