// Bindless access: handles, the heaps that they index, and descriptors of any type.

enum DescriptorKind
{
    Unknown, Texture, CombinedTextureSampler, ConstantBuffer, StorageBuffer, Buffer = StorageBuffer, Sampler,
    AccelerationStructure, UniformTexelBuffer, StorageTexelBuffer,
}

enum DescriptorAccess { Unknown = -1, Read, ReadWrite, Write, RasterizerOrdered, Feedback }
enum BindlessDescriptorOptions { None, VkMutable }

#define BINDINGS(Name, storageImage, uniformTexels, storageTexels, constants, storage, unknown) \
    enum Name : uint \
    { \
        Sampler, CombinedTextureSampler, SampledImage, StorageImage = storageImage, UniformTexelBuffer = uniformTexels, \
        StorageTexelBuffer = storageTexels, ConstantBuffer_Read = constants, StorageBuffer_Read = storage, \
        StorageBuffer_ReadWrite = storage, Unknown = unknown, \
    }
BINDINGS(DefaultVkBindlessBindings, 3, 4, 5, 6, 7, 8)
BINDINGS(VkMutableBindlessBindings, 2, 2, 2, 2, 2, 3)

interface IOpaqueDescriptor
{
    static const DescriptorKind kind;
    static const DescriptorAccess descriptorAccess;
    static This __fromHandle(uint2 handle, BindlessDescriptorOptions options);
    static This __fromHeap(uint2 handle);
}

struct UntypedResourceHandle { uint index; }
struct UntypedSamplerHandle { uint index; }

#define HEAP(Name, Handle) \
    struct __##Name { __subscript(uint index) -> Handle { get { return { index }; } } } \
    static const __##Name Name = {};
HEAP(ResourceDescriptorHeap, UntypedResourceHandle)
HEAP(SamplerDescriptorHeap, UntypedSamplerHandle)

enum __DynamicResourceKind { General, Sampler }

// The argument of the type that it stands for is an IrHandleKind.
typealias __DynamicResource<let kind : __DynamicResourceKind = __DynamicResourceKind.General> = __Handle<3 + int(kind)>;

interface __IDynamicResourceCastable<let family : __DynamicResourceKind> {}

#define DYNAMIC(kind) \
    extension __DynamicResource<__DynamicResourceKind.kind> \
    { \
        __intrinsic(buffer_view) T as<T : __IDynamicResourceCastable<__DynamicResourceKind.kind>>(); \
        __intrinsic(buffer_view) T asOpaqueDescriptor<T : IOpaqueDescriptor>(); \
    }
DYNAMIC(General) DYNAMIC(Sampler)

[__stored_as(uint2)]
struct DescriptorHandle<T : IOpaqueDescriptor> : IComparable
{
    [ForceInline] __init(uint2 value) { return bit_cast<This>(value); }
    [ForceInline] __init(uint64_t value) { return bit_cast<This>(value); }
    property __descriptor : T { get { return getDescriptorFromHandle(this); } }
    [ForceInline] bool equals(This other) { return all(uint2(this) == uint2(other)); }
    [ForceInline] bool lessThan(This other)
    {
        uint2 left = uint2(this), right = uint2(other);
        return left.x < right.x || (left.x == right.x && left.y < right.y);
    }
    [ForceInline] bool lessThanOrEquals(This other) { return !other.lessThan(this); }
}

#define FROM_HEAP(family, Untyped) \
    extension<T : IOpaqueDescriptor & __IDynamicResourceCastable<__DynamicResourceKind.family>> DescriptorHandle<T> \
    { \
        [__implicit_conversion] [ForceInline] __init(Untyped handle) { return bit_cast<This>(uint2(handle.index, 0)); } \
    }
FROM_HEAP(General, UntypedResourceHandle) FROM_HEAP(Sampler, UntypedSamplerHandle)

extension uint2 { [ForceInline] __init<T : IOpaqueDescriptor>(DescriptorHandle<T> handle) { return bit_cast<uint2>(handle); } }
extension uint64_t { [ForceInline] __init<T : IOpaqueDescriptor>(DescriptorHandle<T> handle) { return bit_cast<uint64_t>(handle); } }

__intrinsic(non_uniform) DescriptorHandle<T> nonuniform<T : IOpaqueDescriptor>(DescriptorHandle<T> handle);

T defaultGetDescriptorFromHandle<T : IOpaqueDescriptor>(
    DescriptorHandle<T> handle, BindlessDescriptorOptions options = BindlessDescriptorOptions.VkMutable)
{
    __target_switch
    {
    case cpp:
    case cuda:
        return bit_cast<T>(handle);
    case spvDescriptorHeapEXT:
        return T.__fromHeap(uint2(handle));
    case spvBindlessTextureNV:
        if (T.kind == DescriptorKind.Sampler)
            return spirv_asm { result:$$T = OpConvertUToSamplerNV $(uint64_t(handle)) };
        else if (T.kind == DescriptorKind.CombinedTextureSampler)
            return spirv_asm { result:$$T = OpConvertUToSampledImageNV $(uint64_t(handle)) };
        else if (T.kind == DescriptorKind.Texture || T.kind >= DescriptorKind.UniformTexelBuffer)
            return spirv_asm { result:$$T = OpConvertUToImageNV $(uint64_t(handle)) };
        else
            return T.__fromHandle(uint2(handle), options);
    default:
        return T.__fromHandle(uint2(handle), options);
    }
}

extern T getDescriptorFromHandle<T : IOpaqueDescriptor>(DescriptorHandle<T> handle)
{
    return defaultGetDescriptorFromHandle(handle);
}

struct __Heap<T, let binding : int> { [__heap(binding)] static T items[]; }

// The heaps of SPV_EXT_descriptor_heap have no binding.
#define FROM_DEVICE_HEAP(T, index) __Heap<T, -1>.items[index]
#define ONE_DESCRIPTOR static This __fromHeap(uint2 handle) { return FROM_DEVICE_HEAP(This, handle.x); }

#define DESCRIPTOR(family, Untyped, kindValue, accessValue) \
    typealias Handle = DescriptorHandle<This>; \
    static const DescriptorKind kind = kindValue; \
    static const DescriptorAccess descriptorAccess = accessValue; \
    [__implicit_conversion] __init(Untyped handle) { return getDescriptorFromHandle(Handle(uint2(handle.index, 0))); } \
    [__implicit_conversion] __init(__DynamicResource<__DynamicResourceKind.family> resource) { return resource.as<This>(); }

// With mutable descriptors, all but the samplers share binding 2.
#define IN_HEAP(binding) \
    static This __fromHandle(uint2 handle, BindlessDescriptorOptions options) \
    { \
        if (options == BindlessDescriptorOptions.VkMutable && (binding) > 2) \
            return __Heap<This, 2>.items[handle.x]; \
        else \
            return __Heap<This, (binding)>.items[handle.x]; \
    }

#define GENERAL IOpaqueDescriptor, __IDynamicResourceCastable<__DynamicResourceKind.General>
#define RESOURCE(kindValue, accessValue) DESCRIPTOR(General, UntypedResourceHandle, kindValue, accessValue)
// IrAccess has the last two the other way round.
#define ACCESS(access) DescriptorAccess(access < 2 ? access : 5 - access)

extension<T : ITexelElement, Shape, let isArray : int, let isMS : int, let sampleCount : int, let access : int,
          let isShadow : int, let isCombined : int, let format : int>
    _Texture<T, Shape, isArray, isMS, sampleCount, access, isShadow, isCombined, format> : GENERAL
{
    RESOURCE(isCombined != 0 ? DescriptorKind.CombinedTextureSampler
             : __flavor != __ShapeBuffer.flavor ? DescriptorKind.Texture
             : access == 0 ? DescriptorKind.UniformTexelBuffer : DescriptorKind.StorageTexelBuffer, ACCESS(access))
    IN_HEAP(isCombined != 0 ? 1 : (__flavor == __ShapeBuffer.flavor ? 4 : 2) + (access == 0 ? 0 : 1))

    static This __fromHeap(uint2 handle)
    {
        typealias Image = __WithoutSampler;
        if (isCombined == 0)
            return FROM_DEVICE_HEAP(This, handle.x);
        else
            return spirv_asm { result:$$This = OpSampledImage $(FROM_DEVICE_HEAP(Image, handle.x)) $(FROM_DEVICE_HEAP(SamplerState, handle.y)) };
    }
}

extension<let isComparison : int> __Sampler<isComparison> : IOpaqueDescriptor, __IDynamicResourceCastable<__DynamicResourceKind.Sampler>
{
    DESCRIPTOR(Sampler, UntypedSamplerHandle, DescriptorKind.Sampler, DescriptorAccess.Read)
    IN_HEAP(0) ONE_DESCRIPTOR
}

extension<T, L : IBufferDataLayout> ConstantBuffer<T, L> : GENERAL
{
    RESOURCE(DescriptorKind.ConstantBuffer, DescriptorAccess.Read)
    IN_HEAP(6) ONE_DESCRIPTOR
}

#define STORAGE(access) : GENERAL { RESOURCE(DescriptorKind.StorageBuffer, DescriptorAccess.access) IN_HEAP(7) ONE_DESCRIPTOR }
extension<T, L : IBufferDataLayout> StructuredBuffer<T, L> STORAGE(Read)
extension<T, L : IBufferDataLayout> RWStructuredBuffer<T, L> STORAGE(ReadWrite)
extension<T, L : IBufferDataLayout> RasterizerOrderedStructuredBuffer<T, L> STORAGE(RasterizerOrdered)
extension<T, L : IBufferDataLayout> TextureBuffer<T, L> STORAGE(Read)
extension ByteAddressBuffer STORAGE(Read)
extension RWByteAddressBuffer STORAGE(ReadWrite)
extension RasterizerOrderedByteAddressBuffer STORAGE(RasterizerOrdered)

// Its handle is its address.
extension RaytracingAccelerationStructure : GENERAL
{
    RESOURCE(DescriptorKind.AccelerationStructure, DescriptorAccess.Read)
    ONE_DESCRIPTOR
    static This __fromHandle(uint2 handle, BindlessDescriptorOptions options)
    {
        return spirv_asm { result:$$This = OpConvertUToAccelerationStructureKHR $handle };
    }
}
