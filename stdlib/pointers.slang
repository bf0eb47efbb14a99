// Pointers to device memory.

enum Access { ReadWrite, Read, Immutable }
enum AddressSpace { Device, GroupShared, Generic }

__magic(pointer) struct Ptr<T, let access : Access = Access.ReadWrite, let addrSpace : AddressSpace = AddressSpace.Device,
                            L : IBufferDataLayout = DefaultDataLayout> {}

typealias ImmutablePtr<T, let addrSpace : AddressSpace = AddressSpace.Device, L : IBufferDataLayout = DefaultDataLayout> =
    Ptr<T, Access.Immutable, addrSpace, L>;
typealias LayoutPtr<T, L : IBufferDataLayout> = Ptr<T, Access.ReadWrite, AddressSpace.Device, L>;

__intrinsic(address_of) Ptr<T> __getAddress<T>(__constref T value);

[ForceInline] T loadAligned<let alignment : int, T>(Ptr<T> pointer) { return *pointer; }
[ForceInline] void storeAligned<let alignment : int, T>(Ptr<T> pointer, T value) { *pointer = value; }

// As SPIR-V numbers them.
enum MemoryScope { CrossDevice, Device, Workgroup, Subgroup, Invocation, QueueFamily, ShaderCall }

// These move each word atomically, which is coherent in every scope under any memory model.
[ForceInline] T loadCoherent<let alignment : int, let scope : MemoryScope, T, let access : Access>(Ptr<T, access> pointer)
{
    static_assert(sizeof(T, DefaultDataLayout) % 4 == 0 && alignment % 4 == 0, "a coherent load needs whole, aligned words");
    if (T is int || T is uint) // needs no cast, which a pointer to group memory cannot take
        return spirv_asm { result:$$T = OpAtomicLoad &(*pointer) Device None };
    uint words[sizeof(T, DefaultDataLayout) / 4];
    [ForceUnroll] for (int i = 0; i < words.getCount(); i++)
        words[i] = spirv_asm { result:$$uint = OpAtomicLoad &(((uint*)pointer)[i]) Device None };
    return bit_cast<T>(words);
}

[ForceInline] void storeCoherent<let alignment : int, let scope : MemoryScope, T>(Ptr<T> pointer, T value)
{
    static_assert(sizeof(T, DefaultDataLayout) % 4 == 0 && alignment % 4 == 0, "a coherent store needs whole, aligned words");
    if (T is int || T is uint)
    {
        spirv_asm { OpAtomicStore &(*pointer) Device None $value };
        return;
    }
    let words = bit_cast<uint[sizeof(T, DefaultDataLayout) / 4]>(value);
    [ForceUnroll] for (int i = 0; i < words.getCount(); i++)
        spirv_asm { OpAtomicStore &(((uint*)pointer)[i]) Device None $(words[i]) };
}

struct ConstBufferPointer<T, let alignment : int = 16>
{
    T* _ptr;

    [ForceInline] __init(T* pointer) { _ptr = pointer; }
    [ForceInline] __init(uint64_t address) { _ptr = (T*)address; }
    [ForceInline] static This fromUInt(uint64_t address) { return This(address); }
    [ForceInline] uint64_t toUInt() { return uint64_t(_ptr); }
    [ForceInline] bool isValid() { return _ptr != nullptr; }
    [ForceInline] T get() { return *_ptr; }
    __subscript(int index) -> T { [ForceInline] get { return _ptr[index]; } }
}

// DXC's names.
namespace vk
{
struct BufferPointer<T, let alignment : int = 0>
{
    T* _ptr;

    [ForceInline] __init(uint64_t address) { _ptr = (T*)address; }
    [ForceInline] __init<U, let otherAlignment : int>(BufferPointer<U, otherAlignment> other) { _ptr = (T*)other._ptr; }
    // `[ref]` makes a call stand for what its result points to.
    [ForceInline] [ref] T* Get() { return _ptr; }
}

extension uint64_t
{
    [ForceInline] __init<T, let alignment : int>(BufferPointer<T, alignment> buffer) { return uint64_t(buffer._ptr); }
}

[ForceInline] BufferPointer<T, alignment> static_pointer_cast<T, let alignment : int = 0, U, let otherAlignment : int>(BufferPointer<U, otherAlignment> other)
{
    return BufferPointer<T, alignment>(other);
}

[ForceInline] BufferPointer<T, alignment> reinterpret_pointer_cast<T, let alignment : int = 0, U, let otherAlignment : int>(BufferPointer<U, otherAlignment> other)
{
    return BufferPointer<T, alignment>(other);
}

[ForceInline] T RawBufferLoad<T = uint>(uint64_t address, uint alignment = 4) { return *(T*)address; }
[ForceInline] void RawBufferStore<T>(uint64_t address, T value, uint alignment = 4) { *(T*)address = value; }
}
