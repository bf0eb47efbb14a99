"""Each of GLSL's sampling functions, on each type of sampler that has it."""

import re

import pytest

# Components of a location, of a direction, and of a location with a depth.
SHAPES = {
    "1D": (1, 1, 3),
    "2D": (2, 2, 3),
    "3D": (3, 3, None),
    "Cube": (3, 3, 4),
    "1DArray": (2, 1, 3),
    "2DArray": (3, 2, 4),
    "CubeArray": (4, 3, 5),
}


def floats(count):
    return "v, v.x" if count == 5 else "v." + "xyzw"[:count]


def calls(shape, is_shadow):
    """Pairs of a call and the operands that its instruction must have."""
    size, direction, with_depth = SHAPES[shape]
    places = [("", floats(with_depth if is_shadow else size))]
    if shape in ("1D", "2D", "3D"):
        places += [("Proj", floats(n)) for n in sorted({4, 4 if is_shadow else size + 1})]
    offsets = [("", "")]
    if "Cube" not in shape:
        offsets.append(("Offset", ", " + ("1" if direction == 1 else f"ivec{direction}(1)")))
    gradients = f", {floats(direction)}, {floats(direction)}"
    for proj, place in places:
        for name, offset in offsets:
            moved = ["ConstOffset"] if offset else []
            yield f"texture{proj}{name}(s, {place}{offset})", moved or ["None"]
            yield f"texture{proj}{name}(s, {place}{offset}, v.w)", ["Bias", *moved]
            yield f"texture{proj}Lod{name}(s, {place}, v.w{offset})", ["Lod", *moved]
            yield f"texture{proj}Grad{name}(s, {place}{gradients}{offset})", ["Grad", *moved]


TYPES = [(prefix, shape, "") for prefix in ("", "u") for shape in SHAPES]
TYPES += [("", shape, "Shadow") for shape in SHAPES if shape != "3D"]


@pytest.mark.parametrize(("prefix", "shape", "suffix"), TYPES)
def test_sampling(shc, prefix, shape, suffix):
    wanted = list(calls(shape, bool(suffix)))
    shc.write(
        "main.frag",
        f"""#version 460
        layout(binding = 0) uniform {prefix}sampler{shape}{suffix} s;
        in vec4 v;
        out vec4 color;
        void main() {{ color = vec4(0); {"".join(f"color += vec4({c});" for c, _ in wanted)} }}""",
    )
    code = shc.spirv("main.frag", "-entry", "main", "-stage", "fragment", "-O0")
    text = shc.execute("spirv-dis", code).stdout
    found = re.findall(r"OpImageSample(Dref)?\w+(?: %\w+)+ ?([\w|]*)", text)
    assert [(bool(dref), mask or "None") for dref, mask in found] == [
        (bool(suffix), "|".join(operands)) for _, operands in wanted
    ]


def test_the_extension_of_a_file_gives_its_stage(shc):
    source = "layout(binding = 0) buffer Out { int values[]; }; void main() { values[0] = 7; }"
    assert shc.results(shc.write("fill.comp", source)) == [7]


def test_an_acceleration_structure_is_made_from_two_words(shc):
    source = """
        layout(location = 0) rayPayloadEXT vec4 color;
        uniform Scene { uvec2 address; };
        void main()
        {
            traceRayEXT(accelerationStructureEXT(address), 0, 1, 0, 0, 0,
                        vec3(0), 0, vec3(1), 1, 0);
        }
    """
    code = shc.execute("spirv-dis", shc.spirv(shc.write("trace.rgen", source))).stdout
    assert "OpConvertUToAccelerationStructureKHR" in code and "Int64" not in code
