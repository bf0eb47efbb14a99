// Buffers that are addressed in bytes. Each is a buffer of words that holds values of any type.

interface IPhysicalBuffer
{
    T LoadByteOffset<T>(int offset);
    Ptr<uint[]> GetBufferPointer();
}

interface IRWPhysicalBuffer : IPhysicalBuffer { void StoreByteOffset<T>(int offset, T element); }

// As an alignment: a multiple of the size of the value. 0 promises nothing.
#define NATURAL 0xFFFFFFFF

#define WITH_STATUS(T, name) \
    [ForceInline] T name(uint location, out uint status) { status = __bufferStatus(); return name(location); }

#define WORDS(count) \
    WITH_STATUS(uint##count, Load##count) \
    __intrinsic(load_bytes) uint##count Load##count(uint location); \
    __intrinsic(load_bytes) uint##count Load##count##Aligned(uint location, uint alignment = NATURAL);

#define READS \
    __intrinsic(buffer_length) uint __length(); \
    [ForceInline] void GetDimensions(out uint size) { size = 4 * __length(); } \
    __intrinsic(load_bytes) uint Load(uint location); \
    __intrinsic(load_bytes) T Load<T>(uint location); \
    __intrinsic(load_bytes) T LoadAligned<T>(uint location, uint alignment = NATURAL); \
    [ForceInline] T LoadByteOffset<T>(int offset) { return Load<T>(offset); } \
    [ForceInline] Ptr<uint[]> GetBufferPointer() \
    { \
        static_assert(false, "a descriptor does not give its buffer's address; pass a pointer instead"); \
        return nullptr; \
    } \
    WITH_STATUS(uint, Load) WORDS(2) WORDS(3) WORDS(4)

#define STORE_WORDS(count) \
    __intrinsic(store_bytes) void Store##count(uint address, uint##count value, uint alignment = 0); \
    __intrinsic(store_bytes) void Store##count##Aligned(uint address, uint##count value, uint alignment = NATURAL);

#define WRITES \
    __intrinsic(store_bytes) void Store(uint address, uint value); \
    __intrinsic(store_bytes) void Store<T>(uint address, T value, uint alignment = 0); \
    __intrinsic(store_bytes) void StoreAligned<T>(uint address, T value, uint alignment = NATURAL); \
    [ForceInline] void StoreByteOffset<T>(int offset, T value) { Store<T>(offset, value); } \
    STORE_WORDS(2) STORE_WORDS(3) STORE_WORDS(4) \
    __intrinsic(buffer_view) RWStructuredBuffer<T, Std430DataLayout> __as<T>();

// The arguments are those of every buffer type, and one more that marks the buffer as raw.
#define BYTES(Name, access) \
    __magic(buffer) struct Name<__Word = uint, __Layout = Std430DataLayout, let __access : int = access, let __raw : bool = true>

BYTES(ByteAddressBuffer, 0) : IPhysicalBuffer { READS }
BYTES(RWByteAddressBuffer, 1) : IRWPhysicalBuffer { READS WRITES }
BYTES(RasterizerOrderedByteAddressBuffer, 2) { READS WRITES }

__intrinsic(buffer_view) StructuredBuffer<T> __getEquivalentStructuredBuffer<T>(ByteAddressBuffer buffer);
__intrinsic(buffer_view) RWStructuredBuffer<T> __getEquivalentStructuredBuffer<T>(RWByteAddressBuffer buffer);
