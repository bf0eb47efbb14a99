// Wrappers of pointers to device memory, and accesses that other threads can see.

[__stored_as(uint64_t)]
struct ConstBufferPointer<T>
{
    [ForceInline] __init(uint64_t address) { return bit_cast<This>(address); }
    [ForceInline] __init(Ptr<T> pointer) { return bit_cast<This>(uint64_t(pointer)); }
    [ForceInline] static This fromUInt(uint64_t address) { return This(address); }
    [ForceInline] uint64_t toUInt() { return bit_cast<uint64_t>(this); }
    [ForceInline] bool isValid() { return toUInt() != 0; }
    [ForceInline] T get() { return this[0]; }
    __subscript(int index) -> T { [ForceInline] get { return Ptr<T>(toUInt())[index]; } }
}

namespace vk
{
[__stored_as(uint64_t)]
struct BufferPointer<T, let alignment : int = 0>
{
    [ForceInline] __init(uint64_t address) { return bit_cast<This>(address); }
    [ForceInline] __init(Ptr<T> pointer) { return bit_cast<This>(uint64_t(pointer)); }
    // Members are reached through the pointer.
    [ForceInline] Ptr<T> Get() { return Ptr<T>(bit_cast<uint64_t>(this)); }
}

[ForceInline] T RawBufferLoad<T>(uint64_t address, uint alignment = 4) { return *Ptr<T>(address); }
[ForceInline] void RawBufferStore<T>(uint64_t address, T value, uint alignment = 4) { *Ptr<T>(address) = value; }
}

// SPIR-V's scopes.
enum MemoryScope { CrossDevice, Device, Workgroup, Subgroup, Invocation, QueueFamily, ShaderCall }

__intrinsic(volatile) Ptr<T, access, space> __volatile<T, let access : Access, let space : AddressSpace>(Ptr<T, access, space> pointer);

// The access bypasses caches, which makes it visible at every scope.
[ForceInline] T loadCoherent<let alignment : int, let scope : MemoryScope, T, let access : Access, let space : AddressSpace>(
    Ptr<T, access, space> pointer)
{
    return *__volatile(pointer);
}

[ForceInline] void storeCoherent<let alignment : int, let scope : MemoryScope, T, let space : AddressSpace>(
    Ptr<T, Access.ReadWrite, space> pointer, T value)
{
    *__volatile(pointer) = value;
}
