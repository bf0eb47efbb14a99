// Blocks that are used like a constant buffer but bound as a storage buffer. The last argument is an
// IrAccess. This file sorts before buffers.slang, whose ConstantBuffer must be the last of its kind.

__magic(constant_buffer) struct TextureBuffer<T, L : IBufferDataLayout = DefaultDataLayout, let __access : int = 0> {}
__magic(constant_buffer) struct GLSLShaderStorageBuffer<T, L : IBufferDataLayout = DefaultDataLayout, let __access : int = 1> {}
