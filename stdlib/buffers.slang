// Constant buffers and structured buffers.

// The number is an IrRule.
interface IBufferDataLayout {}
[__layout_rule(0)] struct DefaultDataLayout : IBufferDataLayout {}
[__layout_rule(2)] struct DefaultPushConstantDataLayout : IBufferDataLayout {}
[__layout_rule(1)] struct Std140DataLayout : IBufferDataLayout {}
[__layout_rule(2)] struct Std430DataLayout : IBufferDataLayout {}
[__layout_rule(3)] struct ScalarDataLayout : IBufferDataLayout {}
[__layout_rule(4)] struct CDataLayout : IBufferDataLayout {}
[__layout_rule(16)] struct __RowMajor<L> : IBufferDataLayout {}
[__layout_rule(32)] struct __ColumnMajor<L> : IBufferDataLayout {}
struct __InRows<T> { row_major T value; }
struct __InColumns<T> { column_major T value; }

#define LAYOUT L : IBufferDataLayout = DefaultDataLayout

__magic(constant_buffer) struct ConstantBuffer<T, LAYOUT> {}
__magic(parameter_block) struct ParameterBlock<T> {}

__intrinsic(buffer_stride) uint __bufferStride<Buffer>(Buffer buffer);

[ForceInline] uint __bufferStatus()
{
    static_assert(false, "this target cannot tell whether part of a buffer is mapped");
    return 0;
}

// The last argument is an IrAccess.
#define STRUCTURED(Name, access, Interface, ...) \
    __magic(buffer) struct Name<T, LAYOUT, let __access : int = access> : Interface<T> \
    { \
        __intrinsic(buffer_length) uint __length(); \
        [ForceInline] int getCount() { return int(__length()); } \
        [ForceInline] T Load(uint index) { return this[index]; } \
        [ForceInline] T Load(uint index, out uint status) { status = __bufferStatus(); return this[index]; } \
        [ForceInline] void GetDimensions(out uint numStructs, out uint stride) \
        { \
            numStructs = __length(); \
            stride = __bufferStride(this); \
        } \
        __VA_ARGS__ \
    }

#define COUNTER(name) \
    [ForceInline] uint name() \
    { \
        static_assert(false, "this target has no hidden counters; use an AppendStructuredBuffer or an Atomic"); \
        return 0; \
    }
#define ELEMENTS(accessor) \
    __subscript(uint index) -> T { [nonmutating] __intrinsic(buffer_element) accessor; } \
    __subscript(int index) -> T { [nonmutating] __intrinsic(buffer_element) accessor; }
#define WRITABLE ELEMENTS(ref) COUNTER(IncrementCounter) COUNTER(DecrementCounter)

STRUCTURED(StructuredBuffer, 0, IArray, ELEMENTS(const ref))
STRUCTURED(RasterizerOrderedStructuredBuffer, 2, IRWArray, WRITABLE)
STRUCTURED(RWStructuredBuffer, 1, IRWArray, WRITABLE)
