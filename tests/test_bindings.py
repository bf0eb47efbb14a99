"""Descriptor sets, bindings and offsets. The expected numbers are those that slangc gives."""

import re

import pytest
from conftest import Buffer

MAIN = '[shader("compute")] [numthreads(1, 1, 1)] void main() {}\n'


def disassemble(shc, source, *flags):
    return shc.execute("spirv-dis", shc.spirv(shc.write("main.slang", source), *flags)).stdout


def places(shc, source, *flags):
    text = disassemble(shc, source, "-preserve-params", *flags)
    sets = dict(re.findall(r"OpDecorate %(\w+) DescriptorSet (\d+)", text))
    bindings = re.findall(r"OpDecorate %(\w+) Binding (\d+)", text)
    return {re.sub(r"_\d+$", "", name): (int(sets[name]), int(at)) for name, at in bindings}


def test_imports_are_bound_breadth_first(shc):
    shc.write("near.slang", "import far; Texture2D inNear;")
    shc.write("far.slang", "Texture2D inFar;")
    shc.write("next.slang", "Texture2D inNext;")
    found = places(shc, "import near; import next; Texture2D own;" + MAIN)
    assert found == {"own": (0, 0), "inNear": (0, 1), "inNext": (0, 2), "inFar": (0, 3)}


def test_namespaces_and_parts_follow_the_globals(shc):
    shc.write("first.slang", "implementing main; import late; __include third; Texture2D f;")
    shc.write("second.slang", "implementing main; Texture2D g;")
    shc.write("third.slang", "implementing main; Texture2D h;")
    shc.write("early.slang", "Texture2D j;")
    shc.write("late.slang", "Texture2D k;")
    source = """
        module main;
        Texture2D a;
        namespace N { Texture2D c; namespace Inner { Texture2D i; } }
        __include first;
        __include second;
        namespace P { Texture2D e; }
        import early;
        Texture2D b;
        namespace N { Texture2D d; }
    """
    found = places(shc, source + MAIN)
    assert "".join(sorted(found, key=found.get)) == "abcdefghijk"


def test_a_shader_record_is_laid_out_like_a_constant_buffer(shc):
    source = """
        struct Data { float a[2]; float b; };
        [vk::shader_record] ConstantBuffer<Data> record;
        [shader("miss")] void main(inout float result) { result = record.b; }
    """
    text = disassemble(shc, source, "-profile", "spirv_1_3")
    assert "OpMemberDecorate %Data 1 Offset 32" in text
    assert "Version: 1.4" in text


def test_a_field_follows_the_stated_offset_before_it(shc):
    source = """
        struct Data { [vk::offset(32)] float a; float b; [vk::offset(8)] float c; float d; };
        ConstantBuffer<Data> data;
    """
    text = disassemble(shc, source + MAIN, "-preserve-params")
    assert re.findall(r"%Data \d Offset (\d+)", text) == ["32", "36", "8", "12"]


def test_a_register_places_a_block_only_with_a_number(shc):
    source = """
        Texture2D plain;
        ParameterBlock<float4> bare : register(space7);
        ParameterBlock<float4> numbered : register(b2, space5);
        ParameterBlock<float4> spaceless : register(b6);
    """
    assert places(shc, source + MAIN) == {
        "plain": (0, 0),
        "bare": (1, 0),
        "numbered": (5, 2),
        "spaceless": (3, 6),
    }


@pytest.mark.parametrize(
    ("other", "set"),
    [
        ("[vk::push_constant] float pushed;", 0),
        ("[vk::binding(0, 3)] Texture2D stated;", 0),
        ("[SpecializationConstant] const int count = 1;", 0),
        ("[vk::constant_id(0)] const int count = 1;", 1),
        ("[vk::shader_record] float recorded;", 1),
        ("in float varying;", 1),
    ],
)
def test_what_keeps_a_block_out_of_the_first_set(shc, other, set):
    assert places(shc, "ParameterBlock<float4> block;" + other + MAIN)["block"] == (set, 0)


def test_a_block_in_the_first_set_overlaps_unplaced_parameters(shc):
    source = "[vk::binding(0, 0)] ParameterBlock<float4> block; Texture2D plain;"
    assert places(shc, source + MAIN) == {"block": (0, 0), "plain": (0, 0)}
    assert "E39001" in shc("main.slang", "-o", "out.spv").stderr


def test_a_register_reserves_one_binding(shc):
    source = """
        struct Pair { Texture2D first; SamplerState second; };
        uniform Pair pair : register(t0);
        Texture2D late;
    """
    assert places(shc, source + MAIN) == {
        "pair_first": (0, 0),
        "pair_second": (0, 1),
        "late": (0, 1),
    }
    assert "E39001" in shc("main.slang", "-o", "out.spv").stderr


def test_stated_places_come_first_and_gaps_are_filled(shc):
    source = """
        struct Pair { Texture2D first; SamplerState second[3]; };
        uniform float loose;
        uniform Pair pair;
        Texture2D single;
        RWStructuredBuffer<int> stated : register(u2);
        [[vk::binding(4, 3)]] Texture2D far;
        Sampler2D combined : register(t9);
    """
    assert places(shc, source + MAIN) == {
        "globalParams": (0, 0),
        "single": (0, 1),
        "stated": (0, 2),
        "pair_first": (0, 3),
        "pair_second": (0, 4),
        "combined": (0, 5),
        "far": (3, 4),
    }


def test_each_parameter_block_has_a_set(shc):
    source = """
        struct Inner { Texture2D deep; };
        struct Outer { float scale; ParameterBlock<Inner> inner; SamplerState shallow; };
        struct Third { Texture2D last; };
        Texture2D far : register(t0, space2);
        ParameterBlock<Outer> outer;
        ParameterBlock<Third> third;
    """
    assert places(shc, source + MAIN) == {
        "far": (2, 0),
        "outer": (0, 0),
        "outer_shallow": (0, 1),
        "outer_inner_deep": (1, 0),
        "third_last": (3, 0),
    }


def test_entry_point_resources_share_one_range(shc):
    source = """
        [[vk::binding(1)]] Texture2D global;
        [shader("compute")] void main(Texture2D a, uniform float pushed, Texture2D b) {}
    """
    assert places(shc, source) == {"global": (0, 1), "a": (0, 2), "b": (0, 3)}


def test_with_a_shift_only_the_first_register_counts_and_only_if_its_class_is_shifted(shc):
    source = """
        struct Pair { Texture2D input; RWTexture2D<float> output; }
        Texture2D plain : register(t4, space1);
        Pair first : register(u6, space3) : register(t2, space3);
        Pair second : register(t6, space2) : register(u1, space2);
    """
    assert places(shc, source + MAIN, "-fvk-u-shift", 20, "all") == {
        "plain": (0, 0),
        "first_input": (0, 1),
        "first_output": (3, 26),
        "second_input": (0, 2),
        "second_output": (0, 20),
    }


def test_shifts_move_each_register_class(shc):
    source = """
        uniform float loose;
        Texture2D implied;
        Texture2D stated : register(t3, space1);
        [[vk::binding(2)]] Sampler2D fixed;
        [[vk::binding(3, 2)]] Texture2D moved;
        [[vk::binding(4, 2)]] Texture2D registered : register(t2, space3);
        struct Mixed { Texture2D shifted; Sampler2D kept; }
        [[vk::binding(9, 4)]] Mixed mixed;
        SamplerState smooth : register(s4);
        RWByteAddressBuffer bytes;
    """
    flags = "-fvk-t-shift 10 all -fvk-t-shift 40 1 -fvk-s-shift -3 0 -fvk-u-shift 20 0"
    assert places(shc, source + MAIN, *flags.split(), "-fvk-bind-globals", 7, 5) == {
        "globalParams": (5, 7),
        "implied": (0, 10),
        "stated": (1, 43),
        "fixed": (0, 2),
        "moved": (0, 11),
        "registered": (3, 12),
        "mixed_shifted": (0, 12),
        "mixed_kept": (4, 9),
        "smooth": (0, 1),
        "bytes": (0, 20),
    }


@pytest.mark.parametrize(
    ("flags", "offsets"),
    [
        ([], [0, 16, 32, 48, 80, 96, 128, 144, 160]),
        (["-fvk-use-dx-layout"], [0, 16, 28, 32, 56, 64, 92, 96, 106]),
        (["-fvk-use-scalar-layout"], [0, 4, 16, 20, 36, 40, 64, 72, 82]),
        (["-fvk-use-c-layout"], [0, 4, 16, 20, 36, 40, 64, 72, 88]),
    ],
)
def test_constant_buffer_layouts(shc, flags, offsets):
    source = """
        struct Three { float3 v; };
        struct Ragged { double d; half h; };
        struct All { float a; Three b; float c; float2 d[2]; float e; float3x2 f; float g;
                     Ragged h; half i; };
        ConstantBuffer<All> all;
    """
    text = disassemble(shc, source + MAIN, "-preserve-params", *flags)
    assert [
        int(at) for at in re.findall(r"OpMemberDecorate %All \d+ Offset (\d+)", text)
    ] == offsets


def test_packed_offsets_are_read(shc):
    source = """
        RWStructuredBuffer<int> output;
        cbuffer Packed { int late : packoffset(c1.y); int2 early : packoffset(c0.z); }
        [shader("compute")] void main() { output[0] = late; output[1] = early.y; }
    """
    shader = shc.spirv(shc.write("main.slang", source))
    buffers = [Buffer("int", [0, 0]), Buffer("int", list(range(8)), "uniform", 0, 1)]
    assert shc.dispatch(shader, buffers)[0] == [5, 3]


def test_nested_arrays_of_resources_are_flattened(shc):
    source = """
        struct Layer { RWStructuredBuffer<int> levels[3]; };
        uniform Layer layers[2];
        [shader("compute")] void main() { layers[1].levels[2][0] = 1; }
    """
    assert re.search(r"OpAccessChain %\w+ %layers_levels %int_5", disassemble(shc, source))


def test_formats_are_stated_or_inferred(shc):
    source = '[format("rg8")] RWTexture2D<float2> a; RWTexture2D<uint2> b; RWTexture2D<float> c;'
    found = re.findall(r"OpTypeImage .* (\w+)", disassemble(shc, source + MAIN, "-preserve-params"))
    assert found == ["Rg8", "Rg32ui", "Unknown"]
    text = disassemble(shc, source + MAIN, "-preserve-params", "-default-image-format-unknown")
    assert "Rg32ui" not in text


@pytest.mark.parametrize(
    ("declaration", "message"),
    [
        ("Texture2D t : register(u0);", "needs a 't' register"),
        ("Texture2D t : register(q0);", "register class"),
        ("[[vk::binding(1, 1)]] ParameterBlock<float4> b;", "binding"),
        ("Texture2D t[2][];", "unsized"),
        (
            "struct S0 { SamplerState s; };"
            + "".join(f"struct S{i + 1} {{ S{i} a, b; }};" for i in range(15))
            + "struct S16 { S15 a, b; SamplerState s; }; uniform S16 vast;",
            "more than 65536",
        ),
    ],
)
def test_impossible_bindings_are_refused(shc, declaration, message):
    result = shc.attempt(shc.write("main.slang", declaration + MAIN), "-o", "out.spv")
    assert result.returncode == 1
    assert message in result.stderr


def test_the_input_attachments_of_a_block_count_from_zero(shc):
    source = """
        [vk::binding(0, 1)] SubpassInput loose;
        struct Pair { SubpassInput first, second; };
        ParameterBlock<Pair> pair;
        [shader("fragment")] float4 main() : SV_Target { return pair.second.SubpassLoad(); }
    """
    assert "%pair_second InputAttachmentIndex 1" in disassemble(shc, source)
    stated = "[vk::input_attachment_index(3)]" + source
    assert places(shc, stated)["pair_second"] == (0, 1)
