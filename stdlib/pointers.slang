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
