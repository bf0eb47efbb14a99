// Constant buffers and structured buffers.

// The layout argument is an IrRule, and the access argument an IrAccess.
__magic(constant_buffer) struct ConstantBuffer<T, let layout : int = 0> {}
__magic(parameter_block) struct ParameterBlock<T> {}
__magic(buffer) struct __Buffer<T, let layout : int, let access : int> {}

typealias StructuredBuffer<T> = __Buffer<T, 0, 0>;
typealias RWStructuredBuffer<T> = __Buffer<T, 0, 1>;

extension<T, let layout : int> __Buffer<T, layout, 0>
{
    __subscript(uint index) -> T { [nonmutating] __intrinsic(buffer_element) const ref; }
}

extension<T, let layout : int> __Buffer<T, layout, 1>
{
    __subscript(uint index) -> T { [nonmutating] __intrinsic(buffer_element) ref; }
}
