// Reads descriptors from the heaps of SPV_EXT_descriptor_heap. In the IR, a heap is one array for
// each type that is read from it. Older headers lack the extension, so its numbers are here.
#include "emit/spirv/spirv.h"

enum {
    OP_TYPE_UNTYPED_POINTER = 4417,
    OP_UNTYPED_VARIABLE = 4418,
    OP_UNTYPED_ACCESS_CHAIN = 4419,
    OP_TYPE_BUFFER = 5115,
    OP_BUFFER_POINTER = 5119,
    OP_UNTYPED_TEXEL_POINTER = 5126,
    OP_CONSTANT_SIZE_OF = 5129,
    CAPABILITY_UNTYPED_POINTERS = 4473,
    CAPABILITY_DESCRIPTOR_HEAP = 5128,
    DECORATION_ARRAY_STRIDE_ID = 5124,
    ADDRESS_SIZE = 8,
};

static SpvId untyped_pointer(Spirv *spirv, SpvStorageClass storage)
{
    return spirv_declare(spirv, (SpvOp)OP_TYPE_UNTYPED_POINTER, 0, IDS(storage));
}

SpvId spirv_heap(Spirv *spirv, int32_t built_in)
{
    SpvId *heap = &spirv->heaps[built_in == IR_SAMPLER_HEAP];
    if (*heap)
        return *heap;
    spirv_require(spirv, (SpvCapability)CAPABILITY_UNTYPED_POINTERS);
    spirv_require(spirv, (SpvCapability)CAPABILITY_DESCRIPTOR_HEAP);

    *heap = spirv_declare_new(spirv, (SpvOp)OP_UNTYPED_VARIABLE,
                              untyped_pointer(spirv, SpvStorageClassUniformConstant),
                              IDS(SpvStorageClassUniformConstant));
    SPIRV_DECORATE(spirv, *heap, SpvDecorationBuiltIn, (uint32_t)built_in);
    VEC_PUSH(spirv->arena, &spirv->private_constants, *heap);
    return *heap;
}

static SpvId basic_type(Spirv *spirv, NodeKind kind)
{
    return spirv_type(spirv, ir_basic_type(spirv->pool, kind));
}

static SpvId buffer_descriptor(Spirv *spirv, SpvStorageClass storage)
{
    return spirv_declare(spirv, (SpvOp)OP_TYPE_BUFFER, 0, IDS(storage));
}

static SpvId size_of(Spirv *spirv, SpvId descriptor)
{
    return spirv_declare(spirv, (SpvOp)OP_CONSTANT_SIZE_OF, basic_type(spirv, TYPE_UINT32),
                         IDS(descriptor));
}

// The larger of an image's descriptor and a buffer's.
static SpvId unified_size(Spirv *spirv)
{
    SpvId texture = spirv_declare(
        spirv, SpvOpTypeImage, 0,
        IDS(basic_type(spirv, TYPE_FLOAT), SpvDim2D, 2, 0, 0, 1, SpvImageFormatUnknown));
    SpvId image = size_of(spirv, texture);
    SpvId buffer = size_of(spirv, buffer_descriptor(spirv, SpvStorageClassUniform));
    SpvId is_larger = spirv_declare(spirv, SpvOpSpecConstantOp, basic_type(spirv, TYPE_BOOL),
                                    IDS(SpvOpUGreaterThan, image, buffer));
    return spirv_declare(spirv, SpvOpSpecConstantOp, basic_type(spirv, TYPE_UINT32),
                         IDS(SpvOpSelect, is_larger, image, buffer));
}

static SpvId array_of(Spirv *spirv, SpvId descriptor, NodeKind kind)
{
    SpvId array = map_get(&spirv->heap_types, descriptor);
    if (array)
        return array;
    const IrHeapStrides *strides = &spirv->program->heap_strides;
    int32_t stride = kind == TYPE_SAMPLER ? strides->samplers : strides->resources;
    if (kind == TYPE_HANDLE && stride && stride < ADDRESS_SIZE)
        ir_fatal(spirv->pool, spirv->location, E_BAD_BINDING,
                 "an acceleration structure needs a resource heap with a stride of at least 8");
    stride = kind == TYPE_HANDLE && !stride ? ADDRESS_SIZE : stride;
    SpvId size = 0;
    if (!stride)
        size = strides->is_unified && kind != TYPE_SAMPLER ? unified_size(spirv)
                                                           : size_of(spirv, descriptor);
    array = spirv_declare_new(spirv, SpvOpTypeRuntimeArray, 0, IDS(descriptor));
    if (stride)
        SPIRV_DECORATE(spirv, array, SpvDecorationArrayStride, (uint32_t)stride);
    else
        SPIRV_PUT(spirv, SECTION_DECORATIONS, SpvOpDecorateId, array, DECORATION_ARRAY_STRIDE_ID,
                  size);
    map_put(spirv->arena, &spirv->heap_types, descriptor, array);
    return array;
}

static SpvId descriptor_address(Spirv *spirv, Emitted heap, SpvId descriptor, NodeKind kind,
                                SpvId index)
{
    return SPIRV_OP(spirv, (SpvOp)OP_UNTYPED_ACCESS_CHAIN,
                    untyped_pointer(spirv, SpvStorageClassUniformConstant),
                    array_of(spirv, descriptor, kind), heap.id, index);
}

// The heap holds its address. The result is its own value, as a specialization constant is.
static Emitted load_acceleration_structure(Spirv *spirv, Emitted heap, Id type, SpvId index)
{
    SpvId wide = basic_type(spirv, TYPE_UINT64);
    SpvId address =
        SPIRV_OP(spirv, SpvOpLoad, wide, descriptor_address(spirv, heap, wide, TYPE_HANDLE, index));
    return (Emitted){
        SPIRV_OP(spirv, SpvOpConvertUToAccelerationStructureKHR, spirv_type(spirv, type), address),
        SpvStorageClassMax};
}

Emitted spirv_heap_element(Spirv *spirv, Emitted heap, Id type, SpvId index)
{
    Pool *pool = spirv->pool;
    NodeKind kind = ir_kind(pool, type);
    if (kind == TYPE_HANDLE)
        return load_acceleration_structure(spirv, heap, type, index);
    // Any index into a heap may differ between threads, so nothing is marked as non-uniform.
    Emitted element = {.storage = heap.storage, .packing = heap.packing};
    SpvId stored = spirv_stored_type(spirv, type, heap.packing);
    if (heap.storage == SpvStorageClassUniformConstant) {
        element.id = descriptor_address(spirv, heap, stored, kind, index);
        map_put(spirv->arena, &spirv->heap_types, element.id, stored);
        return element;
    }
    SpvId address =
        descriptor_address(spirv, heap, buffer_descriptor(spirv, heap.storage), kind, index);
    element.id = SPIRV_OP(spirv, (SpvOp)OP_BUFFER_POINTER,
                          spirv_pointer_type(spirv, heap.storage, stored), address);
    if (ir_is_storage_buffer(pool, type) && ir_integer_argument(pool, type, 2) == ACCESS_READ)
        SPIRV_DECORATE(spirv, element.id, SpvDecorationNonWritable);
    if (ir_is_ordered_resource(pool, type))
        SPIRV_DECORATE(spirv, element.id, SpvDecorationCoherent);
    return element;
}

SpvId spirv_heap_texel(Spirv *spirv, SpvId image, SpvId place, SpvId sample)
{
    SpvId type = map_get(&spirv->heap_types, image);
    return type ? SPIRV_OP(spirv, (SpvOp)OP_UNTYPED_TEXEL_POINTER,
                           untyped_pointer(spirv, SpvStorageClassImage), type, image, place, sample)
                : 0;
}

static bool takes_sampled_image(SpvOp op)
{
    return (op >= SpvOpImageSampleImplicitLod && op <= SpvOpImageQueryLod &&
            op != SpvOpImageWrite) ||
           (op >= SpvOpImageSparseSampleImplicitLod && op <= SpvOpImageSparseDrefGather) ||
           op == SpvOpImageSampleFootprintNV;
}

// A combined texture is made of two descriptors, and SPIR-V wants that done in the block of each
// use.
void spirv_recombine_textures(Spirv *spirv)
{
    enum { TYPE = 1, RESULT = 2, IMAGE = 3, SAMPLER = 4 };
    WordVec before = spirv->sections[SECTION_FUNCTIONS];
    WordVec *after = &spirv->sections[SECTION_FUNCTIONS];
    *after = (WordVec){0};
    Map places = {0};
    uint32_t block_start = 0;
    for (uint32_t at = 0; at < before.count; at += before.items[at] >> SpvWordCountShift) {
        uint32_t *words = &before.items[at];
        SpvOp op = (SpvOp)(words[0] & SpvOpCodeMask);
        if (op == SpvOpLabel)
            block_start = at;
        if (op == SpvOpSampledImage)
            map_put(spirv->arena, &places, words[RESULT], at);
        uint32_t made_at = takes_sampled_image(op) ? map_get(&places, words[IMAGE]) : 0;
        if (made_at && made_at < block_start) {
            const uint32_t *made = &before.items[made_at];
            words[IMAGE] = spirv_new_id(spirv);
            SPIRV_PUT(spirv, SECTION_FUNCTIONS, SpvOpSampledImage, made[TYPE], words[IMAGE],
                      made[IMAGE], made[SAMPLER]);
        }
        for (uint32_t i = 0; i < words[0] >> SpvWordCountShift; i++)
            VEC_PUSH(spirv->arena, after, words[i]);
    }
}
