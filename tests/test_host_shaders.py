"""The files under tests/shaders that state results give the same through C, and on CUDA."""

import json
import re
import shlex

import pytest
from conftest import FORMATS
from hosts import CHECKED, HOSTS, Cpu
from test_shaders import FILES, SHADERS, numbers

# What these ask for differs by target, by design.
FOR_VULKAN = (
    r"spirv_asm|__target_switch|spirv_instruction|constant_id|SpecializationConstant"
    r"|DescriptorHandle|DataLayout|// ERROR"
)
RUNNABLE = [
    path
    for path in FILES
    if "// EXPECT" in path.read_text() and not re.search(FOR_VULKAN, path.read_text())
]


def stated_buffers(text):
    """By set and binding: the type, the first values and the expected ones."""
    buffers = {}
    for _, type, *place, values in re.findall(r"// INPUT (\w+) (\w+) (\d+) (\d+):(.*)", text):
        buffers[tuple(map(int, place))] = [type, numbers(type, values.split()), []]
    for type, *place, values in re.findall(r"// EXPECT (\w+)(?: (\d+) (\d+))?:(.*)", text):
        place = tuple(int(number or 0) for number in place)
        buffers.setdefault(place, [type, None, []])[2] += numbers(type, values.split())
    return buffers


def bind(kernel, vulkan, stated):
    """Gives the parameters' values, and pairs of a reader and what it should give."""
    values, checks = {}, []
    for there, here in zip(vulkan["parameters"], kernel.reflection["parameters"], strict=True):
        binding, type = there.get("binding", {}), here["type"]
        place = (binding.get("space", 0), binding.get("index"))
        if place not in stated:
            continue
        element = type.get("resultType")
        if not type.get("baseShape", "").endswith(("dBuffer", "sBuffer")):
            break
        if element and layout(element) != layout(there["type"]["resultType"]):
            break
        scalar, first, expected = stated.pop(place)
        stride = element["sizes"][0]["value"] if element else 1
        values[here["name"]], read = kernel.buffer(
            FORMATS[scalar], first or [0] * len(expected), stride
        )
        checks += [(read, expected)] * bool(expected)
    if stated:
        pytest.skip("it has a resource that this host lays out otherwise")
    return values, checks


def layout(type):
    size, alignment = (type["sizes"][0][key] for key in ("value", "alignment"))
    parts = [
        (f["binding"]["offset"], layout(f["type"]))
        for f in type.get("fields", [])
        if "binding" in f
    ]
    if type["kind"] == "array":
        parts = [layout(type["elementType"])]
    return -(-size // alignment) * alignment, parts


@pytest.mark.parametrize("host", HOSTS)
@pytest.mark.parametrize("path", RUNNABLE, ids=lambda path: str(path.relative_to(SHADERS)))
def test_shader(shc, host, path):
    text = path.read_text()
    flags = [path, *shlex.split(" ".join(re.findall(r"// FLAGS:(.*)", text)))]
    kernel = host(shc, *flags, *CHECKED)
    if re.search(r"is not implemented for (CUDA|the CPU)|error\[E361", kernel.compiled.stderr):
        pytest.skip("the target lacks something that it uses")
    assert not kernel.compiled.returncode, kernel.compiled.stderr
    if host is Cpu and re.search(r"Wave|subgroup", text):
        pytest.skip("a wave has one lane here")
    shc(*flags, "-target", "spirv", "-no-codegen", "-reflection-json", "vulkan.json")
    vulkan = json.loads((shc.folder / "vulkan.json").read_text())
    values, checks = bind(kernel, vulkan, stated_buffers(text))
    kernel.run(values)
    for read, expected in checks:
        is_exact = isinstance(expected[0], int)
        assert read() == (expected if is_exact else pytest.approx(expected, 1e-3, 1e-5))
