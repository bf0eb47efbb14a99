"""Features whose SPIR-V is newer than some validators and than lavapipe. They are checked in the
binary, and validated if spirv-val knows them."""

import struct

import pytest

CONSTANT, DECORATE, MEMBER_DECORATE, SAMPLED_IMAGE, LABEL = 43, 71, 72, 86, 248
CONSTANT_COMPOSITE, SPEC_CONSTANT_OP, DECORATE_ID, SAMPLE_LEVEL = 44, 52, 332, 88
UNTYPED_VARIABLE, UNTYPED_CHAIN, BUFFER_POINTER, UNTYPED_TEXEL, ABORT = 4418, 4419, 5119, 5126, 5121
ARRAY_STRIDE, BUILT_IN, BINDING, OFFSET = 6, 11, 33, 35
SAMPLER_HEAP, RESOURCE_HEAP = 5122, 5123
HEAPS = ("-capability", "spvDescriptorHeapEXT")


class Module:
    def __init__(self, shc, source, *flags):
        shc(shc.write("main.slang", source), *flags, "-validate-ir", "-o", "out.spv")
        check = shc.execute("spirv-val", "--target-env", "vulkan1.3", "out.spv")
        assert not check.returncode or "Invalid capability operand" in check.stderr, check.stderr
        words = [word for (word,) in struct.iter_unpack("I", (shc.folder / "out.spv").read_bytes())]
        self.instructions, at = [], 5
        while at < len(words):
            self.instructions.append((words[at] & 0xFFFF, words[at + 1 : at + (words[at] >> 16)]))
            at += words[at] >> 16
        self.constants = {id: value for _, id, value, *_ in self.all(CONSTANT)}

    def all(self, opcode):
        return [operands for op, operands in self.instructions if op == opcode]

    def decorated(self, decoration):
        return {id: rest[0] for id, kind, *rest in self.all(DECORATE) if kind == decoration}


def failure(shc, source, *flags):
    result = shc.attempt(shc.write("main.slang", source), *flags, "-o", "out.spv")
    assert result.returncode == 1
    return result.stderr


HANDLES = """
    struct Tint { float4 color; }
    [shader("compute")] void main()
    {
        RWStructuredBuffer<float4> output = ResourceDescriptorHeap[1];
        Texture2D image = ResourceDescriptorHeap[2];
        SamplerState smooth = SamplerDescriptorHeap[3];
        ConstantBuffer<Tint> tint = ResourceDescriptorHeap[4];
        output[0] = image.SampleLevel(smooth, 0, 0) * tint.color
            + Sampler2D.Handle(uint2(5, 6)).SampleLevel(0, 0);
    }
"""


@pytest.mark.parametrize("flags", [[], ["-g2"]])
def test_handles_index_the_two_heaps(shc, flags):
    module = Module(shc, HANDLES, *HEAPS, *flags)
    heaps = module.decorated(BUILT_IN)
    read = {module.constants[index]: heaps[heap] for *_, heap, index in module.all(UNTYPED_CHAIN)}
    assert read == {i: SAMPLER_HEAP if i in (3, 6) else RESOURCE_HEAP for i in range(1, 7)}
    assert len(module.all(UNTYPED_VARIABLE)) == 2 and not module.decorated(BINDING)
    assert len(module.all(BUFFER_POINTER)) == 2


def test_the_strides_of_heaps_can_be_stated(shc):
    flags = ("-spirv-resource-heap-stride", 64, "-spirv-sampler-heap-stride", 32)
    module = Module(shc, HANDLES, *HEAPS, *flags)
    heaps, strides = module.decorated(BUILT_IN), module.decorated(ARRAY_STRIDE)
    assert {(heaps[heap], strides[array]) for *_, array, heap, _ in module.all(UNTYPED_CHAIN)} == {
        (RESOURCE_HEAP, 64),
        (SAMPLER_HEAP, 32),
    }
    unified = "-spirv-unified-descriptor-heap-stride"
    assert "unified" in failure(shc, HANDLES, *HEAPS, *flags, unified)
    module = Module(shc, HANDLES, *HEAPS, unified)
    larger = module.all(SPEC_CONSTANT_OP)[-1][1]
    assert sorted(size == larger for *_, size in module.all(DECORATE_ID)) == [False, *[True] * 3]


def test_a_combined_texture_of_a_heap_is_made_in_the_block_that_samples_it(shc):
    source = """
        RWStructuredBuffer<float4> output;
        [noinline] float4 fetch(Sampler2D image, float at) { return image.SampleLevel(at, 0); }
        [shader("compute")] void main(uniform Sampler2D.Handle handle, uniform uint count)
        {
            Sampler2D image = handle;
            for (uint i = 0; i < count; i++)
                output[i] = image.SampleLevel(i, 0) + fetch(image, i);
        }
    """
    made, samples = set(), 0
    for op, operands in Module(shc, source, *HEAPS).instructions:
        made = set() if op == LABEL else made | {operands[1]} if op == SAMPLED_IMAGE else made
        if op == SAMPLE_LEVEL:
            samples += 1
            assert operands[2] in made
    assert samples == 2


def test_a_heap_holds_addresses_atomic_images_and_views_of_bytes(shc):
    source = """
        [shader("raygeneration")] void main()
        {
            float4 payload = 0;
            let scene = RaytracingAccelerationStructure.Handle(uint2(1, 0));
            TraceRay(scene, 0, 1, 0, 0, 0, {}, payload);
            RWTexture2D<uint> counts = ResourceDescriptorHeap[2];
            InterlockedAdd(counts[uint2(0)], 1);
            RWByteAddressBuffer bytes = ResourceDescriptorHeap[3];
            bytes.Store<half>(2, half(payload.x));
        }
    """
    module = Module(shc, source, *HEAPS)
    assert module.decorated(ARRAY_STRIDE)[module.all(UNTYPED_CHAIN)[0][2]] == 8
    assert module.all(UNTYPED_TEXEL) and not module.decorated(BINDING)
    assert "at least 8" in failure(shc, source, *HEAPS, "-spirv-resource-heap-stride", 4)


def test_bindless_textures_are_numbers_of_64_bits(shc):
    source = """
        struct Material { float gain; Texture2D.Handle image; SamplerState.Handle smooth;
                          Sampler2D.Handle both; }
        StructuredBuffer<Material, ScalarDataLayout> materials;
        RWStructuredBuffer<float4> output;
        [shader("compute")] void main()
        {
            let material = materials[0];
            output[0] = material.image.SampleLevel(material.smooth, 0, 0)
                + material.both.SampleLevel(0, 0);
        }
    """
    module = Module(shc, source, "-capability", "spvBindlessTextureNV")
    to_image, to_sampler, to_both, addressing = 5391, 5392, 5395, 5397
    assert all(module.all(op) for op in (to_image, to_sampler, to_both))
    assert module.all(addressing) == [[64]]
    assert {rest[-1] for rest in module.all(MEMBER_DECORATE) if rest[2] == OFFSET} == {0, 8, 16, 24}


def test_abort_packs_its_format_and_arguments(shc):
    source = """
        [shader("compute")] void main(uint i : SV_DispatchThreadID)
        {
            if (i == 1)
                abort("at %u %d", i > 2, float3(i), half(i), double(i));
            if (i == 2)
                abort();
        }
    """
    module = Module(shc, source)
    first, second = (type for type, _ in module.all(ABORT))
    offsets = [(type, rest[-1]) for type, *rest in module.all(MEMBER_DECORATE)]
    assert offsets == [*((first, offset) for offset in (0, 12, 16, 28, 32)), (second, 0)]
    formats = [
        b"".join(struct.pack("I", module.constants[id]) for id in ids)
        for _, _, *ids in module.all(CONSTANT_COMPOSITE)
    ]
    assert formats == [b"at %u %d\0\0\0\0", b"\0\0\0\0"]
    assert "scalars and vectors" in failure(shc, source.replace("float3(i)", "float2x2(i)"))


def test_only_the_portable_hit_objects_have_flags(shc):
    source = """
        RWStructuredBuffer<uint> output;
        [shader("raygeneration")] void main()
        {
            var hit = HitObject.MakeMiss(5, 1, {});
            hit.SetShaderTableIndex(3);
            output[0] = hit.GetRayFlags();
        }
    """
    module = Module(shc, source)
    record_miss, get_flags, set_index = 5305, 5308, 5309
    [(hit, flags, miss, *_)] = module.all(record_miss)
    [(changed, index)] = module.all(set_index)
    assert [module.constants[id] for id in (flags, miss, index)] == [5, 1, 3]
    assert hit == changed == module.all(get_flags)[0][2]
    assert "cannot do this" in failure(shc, source, "-capability", "spvShaderInvocationReorderNV")


def test_an_extension_that_spirv_tools_lacks_does_not_stop_optimized_builds(shc):
    source = """[shader("raygeneration")] void main() { ReorderThread(1, 2); }"""
    reorder_with_hint = 5314
    assert Module(shc, source, "-O2").all(reorder_with_hint)


@pytest.mark.parametrize("flags", ["-target spirv-asm", "-target spirv -validate-spirv"])
def test_spirv_tools_either_knows_an_extension_or_is_said_to_be_too_old(shc, flags):
    source = '[MaximallyReconverges] [shader("compute")] void main() {}'
    result = shc.attempt(shc.write("main.slang", source), *flags.split(), "-o", "out")
    if result.returncode:
        assert "older than an extension" in result.stderr and "newer one" in result.stderr
    else:
        assert b"SPV_KHR_maximal_reconvergence" in (shc.folder / "out").read_bytes()
