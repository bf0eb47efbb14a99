"""Diagnostics spell resource types as users write them."""

import pytest

NAMES = [
    "RWTexture2DArray<uint2>",
    "Sampler2DMS<float4>",
    "Buffer<float>",
    "SamplerComparisonState",
    "RaytracingAccelerationStructure",
]


@pytest.mark.parametrize("name", NAMES)
def test_a_mismatch_names_the_type(shc, name):
    source = shc.write("a.slang", f"{name} resource;\nint f() {{ return resource; }}\n")
    assert f"'{name}'" in shc.attempt(source, "-o", "a.slang-module").stderr
