"""The flat table of bindings that the C API gives for each entry point."""

import ctypes
from ctypes import POINTER, Structure, c_bool, c_char_p, c_size_t, c_uint32, c_void_p

from conftest import BUILD

SAMPLER, COMBINED, SAMPLED, IMAGE, TEXELS, STORAGE_TEXELS, UNIFORM, STORAGE = range(8)
ATTACHMENT, SCENE, MUTABLE = 10, 1000150000, 1000351000
VERTEX, FRAGMENT, COMPUTE, MISS = 1, 0x10, 0x20, 0x800


def numbers(names):
    return [(name, c_uint32) for name in names.split()]


class Member(Structure):
    _fields_ = (("name", c_char_p), *numbers("offset size"), ("is_used", c_bool))


class Binding(Structure):
    _fields_ = (
        ("name", c_char_p),
        *numbers("set binding type count stages size"),
        ("members", POINTER(Member)),
        ("member_count", c_size_t),
    )


class EntryPoint(Structure):
    _fields_ = (
        ("name", c_char_p),
        ("stage", c_uint32),
        ("group_size", c_uint32 * 3),
        ("bindings", POINTER(Binding)),
        ("binding_count", c_size_t),
        ("push_constants", POINTER(Binding)),
        ("shader_record", POINTER(Binding)),
    )


class Request(Structure):
    _fields_ = (
        ("file", c_char_p),
        ("unset", c_void_p * 5),
        ("wants_reflection", c_bool),
        ("wants_bindings", c_bool),
    )


class SessionOptions(Structure):
    _fields_ = (("files", c_void_p * 2), ("uses_store", c_bool), ("directory", c_char_p))


def link(shc, source):
    """Links twice, so that the table which is returned has been through the store."""
    library = ctypes.CDLL(BUILD / "libshc.so")
    library.shc_session_create.restype = library.shc_link.restype = POINTER(c_bool)
    library.shc_result_entry_points.restype = POINTER(EntryPoint)
    request = Request(bytes(shc.write("main.slang", source)), wants_bindings=True)
    options = SessionOptions(uses_store=True, directory=bytes(shc.folder / "cache"))
    for is_cached in (0, 1):
        session = library.shc_session_create(ctypes.byref(options))
        result = library.shc_link(session, ctypes.byref(request))
        library.shc_session_free(session)
        assert library.shc_result_count(result, b"links_from_cache") == is_cached
    count = c_size_t()
    return library.shc_result_entry_points(result, ctypes.byref(count))[: count.value]


def rows(entry_point):
    return [
        (each.name.decode(), each.set, each.binding, each.type, each.count, each.stages)
        for each in entry_point.bindings[: entry_point.binding_count]
    ]


def members(binding):
    return [
        (each.name.decode(), each.offset, each.size, each.is_used)
        for each in binding.members[: binding.member_count]
    ]


def test_each_entry_point_has_its_own_uses(shc):
    source = """
        struct Light { float3 color; float range; };
        struct Material { Light light; float weights[2]; Texture2D albedo; SamplerState smooth; };
        ParameterBlock<Material> material;
        uniform float4x4 view; uniform float time;
        [shader("vertex")] float4 place(float4 at, uniform float2 shift, uniform int unused)
            : SV_Position { return mul(view, at) + shift.x; }
        [noinline] float4 lit(Material m) { return m.albedo.Load(0) * m.light.range; }
        [shader("fragment")] float4 shade(int i) { return lit(material) * material.weights[i]; }
    """
    vertex, fragment = link(shc, source)
    assert (vertex.name, vertex.stage, fragment.stage) == (b"place", VERTEX, FRAGMENT)
    assert rows(fragment) == [
        ("globalParams", 0, 0, UNIFORM, 1, 0),
        ("material", 1, 0, UNIFORM, 1, FRAGMENT),
        ("material.albedo", 1, 1, SAMPLED, 1, FRAGMENT),
        ("material.smooth", 1, 2, SAMPLER, 1, 0),
    ]
    assert [row[-1] for row in rows(vertex)] == [VERTEX, 0, 0, 0]
    assert members(vertex.bindings[0]) == [("view", 0, 64, True), ("time", 64, 4, False)]
    assert members(fragment.bindings[1]) == [
        ("light.color", 0, 12, False),
        ("light.range", 12, 4, True),
        ("weights", 16, 32, True),
    ]
    pushed = vertex.push_constants[0]
    assert (pushed.size, pushed.stages) == (16, VERTEX)
    assert members(pushed) == [("shift", 0, 8, True), ("unused", 8, 4, False)]
    assert not fragment.push_constants and not vertex.shader_record


def test_descriptors_have_vulkans_types_and_counts(shc):
    source = """
        struct Item { float a; float2 b; };
        [vk::binding(9)] Sampler2D many[];
        RWTexture2D<float> images[2][3]; Buffer<int> texels; RWBuffer<int> written;
        SubpassInput before; RaytracingAccelerationStructure scene;
        ByteAddressBuffer bytes; RWStructuredBuffer<Item> items;
        [vk::constant_id(0)] const int height = 1;
        [shader("compute")] [numthreads(8, height, 2)]
        void main(uniform Texture2D.Handle t, uniform StructuredBuffer<float>.Handle b)
        { items[0].b = bytes.Load<half>(2) + t.Load(0).x + b[0]; }
    """
    (main,) = link(shc, source)
    assert list(main.group_size) == [8, 0, 2]
    assert [row[1:] for row in rows(main)] == [
        (0, 0, IMAGE, 6, 0),
        (0, 1, TEXELS, 1, 0),
        (0, 2, STORAGE_TEXELS, 1, 0),
        (0, 3, ATTACHMENT, 1, 0),
        (0, 4, SCENE, 1, 0),
        (0, 5, STORAGE, 1, COMPUTE),
        (0, 6, STORAGE, 1, COMPUTE),
        (0, 9, COMBINED, 0, 0),
        (1, 2, MUTABLE, 0, COMPUTE),
    ]
    assert main.bindings[6].size == 16
    assert members(main.bindings[6]) == [("a", 0, 4, False), ("b", 8, 8, True)]


def test_a_ray_stage_has_a_shader_record(shc):
    (miss,) = link(shc, '[shader("miss")] void main(inout float a, uniform float b) { a = b; }')
    assert miss.shader_record[0].stages == MISS and not miss.binding_count
    assert members(miss.shader_record[0]) == [("b", 0, 4, True)]
