"""Runs two SPIR-V files on the same seeded buffers, textures and vertices, and compares results.

    python3 tests/compare.py ours.spv theirs.spv

Each has one compute, vertex or fragment entry point named `main`. The exit status is 0 if they
agree, 1 if they differ, and 2 if they need something that the runner lacks.
"""

import math
import random
import struct
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from conftest import Buffer, Compiler

ENTRY_POINT, CAPABILITY, CONSTANT, VARIABLE, DECORATE = 15, 17, 43, 59, 71
INT, FLOAT, VECTOR, MATRIX, IMAGE, SAMPLER, SAMPLED_IMAGE, ARRAY = range(21, 29)
RUNTIME_ARRAY, STRUCT, POINTER = 29, 30, 32
INPUT, UNIFORM, OUTPUT, PUSH_CONSTANT, STORAGE_BUFFER = 1, 2, 3, 9, 12
BUILT_IN, LOCATION, BINDING, SET, OFFSET, ARRAY_STRIDE = 11, 30, 33, 34, 35, 6
MEMBER_DECORATE, DEVICE_ADDRESSES, R32UI = 72, 5347, 33
STAGES = {0: "vertex", 4: "fragment", 5: "compute"}
# By dimension, and whether it is an array.
SHAPES = {(1, 0): "", (1, 1): "-layers", (2, 0): "-volume", (3, 0): "-cube", (3, 1): "-cubes"}

# The runner's sets, and its sizes in words.
CAPTURE_SET, PUSH_CONSTANTS, VERTICES, TARGETS = 3, 4, 5, 6
BUFFER_SIZE, IMAGE_SIZE, PUSH_SIZE, VERTEX_SIZE, TARGET_SIZE = 16384, 96, 32, 64, 256
VERTEX_COUNT = 6


class UnsupportedError(Exception):
    pass


class Shader:
    """What a SPIR-V module declares."""

    def __init__(self, path):
        self.path = Path(path).resolve()
        self.types, self.constants, self.variables, self.stage = {}, {}, [], None
        self.decorations = defaultdict(dict)
        data = self.path.read_bytes()
        words, at = struct.unpack(f"<{len(data) // 4}I", data), 5
        while at < len(words):
            self.declare(words[at] & 0xFFFF, words[at + 1 : at + (words[at] >> 16)])
            at += words[at] >> 16
        if not self.stage:
            raise UnsupportedError("this stage")

    def declare(self, opcode, operands):
        if opcode == ENTRY_POINT:
            self.stage = STAGES.get(operands[0])
        elif opcode == CAPABILITY and operands[0] == DEVICE_ADDRESSES:
            raise UnsupportedError("device pointers")
        elif INT <= opcode <= POINTER:
            self.types[operands[0]] = (opcode, *operands[1:])
        elif opcode == CONSTANT:
            self.constants[operands[1]] = operands[2]
        elif opcode == VARIABLE:
            self.variables.append((operands[2], self.types[operands[0]][2], operands[1]))
        elif opcode == DECORATE and len(operands) > 2:
            self.decorations[operands[0]][operands[1]] = operands[2]
        elif opcode == MEMBER_DECORATE and len(operands) > 3:
            self.decorations[operands[:2]][operands[2]] = operands[3]

    def vectors(self, type):
        """The Slang type at each location that a type takes."""
        opcode, *fields = self.types[type]
        if opcode in (INT, FLOAT) and fields[0] == 32:
            return ["float" if opcode == FLOAT else ("uint", "int")[fields[1]]]
        if opcode == VECTOR:
            return [f"{self.vectors(fields[0])[0]}{fields[1]}"]
        if opcode in (MATRIX, ARRAY):
            count = fields[1] if opcode == MATRIX else self.constants[fields[1]]
            return self.vectors(fields[0]) * count
        if opcode == STRUCT:
            return [vector for field in fields for vector in self.vectors(field)]
        raise UnsupportedError("this type of varying")

    def varyings(self, direction):
        found = {}
        for storage, type, id in self.variables:
            if storage == direction and LOCATION in self.decorations[id]:
                found.update(enumerate(self.vectors(type), self.decorations[id][LOCATION]))
        return found

    def integer_words(self, type, offset=0):
        """Yields the positions of the integers in a block."""
        opcode, *fields = self.types[type]
        if opcode == INT:
            yield offset // 4
        elif opcode == VECTOR and self.types[fields[0]][0] == INT:
            yield from range(offset // 4, offset // 4 + fields[1])
        elif opcode == STRUCT:
            for index, field in enumerate(fields):
                yield from self.integer_words(field, offset + self.decorations[type, index][OFFSET])
        elif opcode in (ARRAY, RUNTIME_ARRAY):
            stride = self.decorations[type][ARRAY_STRIDE]
            count = self.constants.get(fields[-1], 1) if opcode == ARRAY else BUFFER_SIZE
            for start in range(offset, min(offset + count * stride, BUFFER_SIZE * 4), stride):
                yield from self.integer_words(fields[0], start)

    def descriptor_kind(self, storage, type):
        opcode, *fields = self.types.get(type, (None,))
        if opcode == STRUCT:
            return "uniform" if storage == UNIFORM else "storage"
        if opcode == SAMPLER:
            return "sampler"
        image = self.types[fields[0]][1:] if opcode == SAMPLED_IMAGE else fields
        if opcode in (IMAGE, SAMPLED_IMAGE) and (image[1], image[3]) in SHAPES and not image[4]:
            shape = SHAPES[image[1], image[3]]
            kind = "colors" if opcode != IMAGE else {1: "texture", 2: "image"}[image[5]]
            if self.types[image[0]][0] == FLOAT and not (kind == "image" and "cube" in shape):
                return kind + shape
            if image[6] == R32UI and not shape:
                return "counters"
        raise UnsupportedError("this kind of descriptor")

    def buffers(self):
        """For each place: its kind, and where it has integers."""
        found = {}
        for storage, type, id in self.variables:
            place = self.decorations[id].get(SET), self.decorations[id].get(BINDING)
            if storage == PUSH_CONSTANT:
                found[PUSH_CONSTANTS, 0] = "storage", set(self.integer_words(type))
            elif BINDING in self.decorations[id]:
                if place[0] >= CAPTURE_SET:
                    raise UnsupportedError("this many descriptor sets")
                kind = self.descriptor_kind(storage, type)
                is_block = kind in ("uniform", "storage")
                found[place] = kind, set(self.integer_words(type)) if is_block else set()
        return found


def bits(number):
    return struct.unpack("<I", struct.pack("<f", number))[0]


def seeded(seed, count, integers):
    """Small positive numbers, so that loops end and indices stay in range."""
    source = random.Random(str(seed))
    return [
        source.randint(1, 3) if i in integers else bits(source.uniform(0.1, 1.5))
        for i in range(count)
    ]


def make_buffers(shaders):
    """One compiler may declare a descriptor that the other drops as unused."""
    places = {place: found for shader in shaders for place, found in shader.buffers().items()}
    buffers = []
    for place, (kind, integers) in places.items():
        size = BUFFER_SIZE if kind in ("uniform", "storage") else IMAGE_SIZE
        size = PUSH_SIZE if place[0] == PUSH_CONSTANTS else size
        buffers.append(Buffer("uint", seeded(place, size, integers), kind, *place))
    return buffers


def merged_varyings(shaders, direction):
    return {at: type for shader in shaders for at, type in shader.varyings(direction).items()}


def helper_stage(shc, varyings, body):
    fields = "".join(f"[vk::location({at})] {type} v{at};" for at, type in varyings.items())
    source = f"struct Data {{ float4 position : SV_Position; {fields} }};\n{body}"
    return shc.spirv(shc.write("helper.slang", source))


def prepare_vertex(shc, shaders, buffers):
    """A geometry shader copies the outputs of each vertex into a buffer."""
    inputs, outputs = merged_varyings(shaders, INPUT), merged_varyings(shaders, OUTPUT)
    letters = "".join(inputs.get(at, "f")[0] for at in range(max(inputs, default=0) + 1))
    size = VERTEX_COUNT * VERTEX_SIZE
    integers = {i for i in range(size) if inputs.get(i % VERTEX_SIZE // 4, "f")[0] != "f"}
    buffers.append(Buffer("uint", seeded("vertices", size, integers), set=VERTICES))
    # A position that the shader does not write is undefined.
    places = any(found.get(BUILT_IN) == 0 for found in shaders[0].decorations.values())
    names = [*["position"] * places, *(f"v{at}" for at in outputs)]
    buffers.append(Buffer("uint", [0] * (VERTEX_COUNT * len(names) * 4 + 1), set=CAPTURE_SET))
    stores = "".join(
        f"captured.Store((id * {len(names)} + {i}) * 16, data[0].{name});"
        for i, name in enumerate(names)
    )
    body = f"""
        [vk::binding(0, {CAPTURE_SET})] RWByteAddressBuffer captured;
        [shader("geometry")] [maxvertexcount(1)]
        void main(point Data data[1], uint id : SV_PrimitiveID, inout PointStream<float> unused)
        {{ {stores} }}"""
    helper = helper_stage(shc, outputs, body)
    return f"vertex={{}},geometry={helper},attributes={letters},points={VERTEX_COUNT}"


def prepare_fragment(shc, shaders, buffers):
    """A vertex shader covers the targets with a triangle whose corners have different data."""
    inputs = merged_varyings(shaders, INPUT)
    count = max(merged_varyings(shaders, OUTPUT), default=0) + 1
    buffers.append(Buffer("uint", [0] * (count * TARGET_SIZE), set=TARGETS))
    stores = "".join(
        f"data.v{at} = {type}((1.1 + sin(float4(1, 2, 3, 4) * (id + 3 * {at} + 1))).{swizzle});"
        for at, type in inputs.items()
        for swizzle in ["xyzw"[: int(type[-1]) if type[-1].isdigit() else 1]]
    )
    body = f"""
        [shader("vertex")] Data main(uint id : SV_VertexID)
        {{ Data data; data.position = float4(float2(id & 1, id >> 1) * 4 - 1, 0.5, 1); {stores}
           return data; }}"""
    return f"vertex={helper_stage(shc, inputs, body)},fragment={{}},triangles=1"


def words_agree(first, second):
    a, b = struct.unpack("<2f", struct.pack("<2I", first, second))
    if first == second or (math.isnan(a) and math.isnan(b)):
        return True
    are_integers = max(first, second) < 1 << 23
    return not are_integers and math.isclose(a, b, rel_tol=2e-3, abs_tol=1e-4)


def first_difference(shc, paths):
    """A description of where the results differ, or None."""
    shaders = [Shader(path) for path in paths]
    buffers = make_buffers(shaders)
    prepare = {"vertex": prepare_vertex, "fragment": prepare_fragment}.get(shaders[0].stage)
    pipeline = prepare(shc, shaders, buffers) if prepare else "{}"
    results = [shc.dispatch(pipeline.replace("{}", str(each.path)), buffers) for each in shaders]
    for buffer, *contents in zip(buffers, *results, strict=True):
        for index, words in enumerate(zip(*contents, strict=True)):
            if not words_agree(*words):
                values = struct.unpack("<2f", struct.pack("<2I", *words))
                return f"set {buffer.set}, binding {buffer.binding}, word {index}: {values}"
    return None


def main():
    with tempfile.TemporaryDirectory() as folder:
        try:
            difference = first_difference(Compiler(Path(folder)), sys.argv[1:3])
        except UnsupportedError as error:
            print(f"cannot run {error}")
            return 2
    print(f"differ at {difference}" if difference else "agree")
    return 1 if difference else 0


if __name__ == "__main__":
    sys.exit(main())
