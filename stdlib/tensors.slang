// Views of tensors in device memory, as kernels for PyTorch take them.

#define INLINE [ForceInline]
#define Index vector<uint, N>
#define INDEXED let N : int

struct TensorView<T>
{
    T* data;
    uint strides[5]; // in bytes
    uint sizes[5];
    uint dimensionCount;

    INLINE uint dims() { return dimensionCount; }
    INLINE uint size(uint dimension) { return sizes[dimension]; }
    INLINE uint stride(uint dimension) { return strides[dimension]; }
    INLINE T* data_ptr() { return data; }
    INLINE T* data_ptr_at(uint index) { return data_ptr_at(uint1(index)); }

    INLINE T* data_ptr_at<INDEXED>(Index index)
    {
        uint64_t address = uint64_t(data);
        [ForceUnroll] for (int i = 0; i < N; i++)
            address += uint64_t(index[i]) * strides[i];
        return (T*)address;
    }

    INLINE T* __at(uint4 first, uint last) { return (T*)(uint64_t(data_ptr_at(first)) + uint64_t(last) * strides[4]); }

#define ELEMENT(GENERICS, pointer, ...) \
    INLINE T load GENERICS(__VA_ARGS__) { return *pointer; } \
    INLINE void store GENERICS(__VA_ARGS__, T value) { *pointer = value; } \
    __subscript GENERICS(__VA_ARGS__) -> T { [nonmutating] INLINE ref { return *pointer; } }
    ELEMENT(, data_ptr_at(x), uint x)
    ELEMENT(, data_ptr_at(uint2(x, y)), uint x, uint y)
    ELEMENT(, data_ptr_at(uint3(x, y, z)), uint x, uint y, uint z)
    ELEMENT(, data_ptr_at(uint4(x, y, z, w)), uint x, uint y, uint z, uint w)
    ELEMENT(, __at(uint4(x, y, z, w), last), uint x, uint y, uint z, uint w, uint last)
    ELEMENT(<INDEXED>, data_ptr_at(index), Index index)
}

#define UPDATE(Name) \
    INLINE void Interlocked##Name(uint index, T value, out T old) { old = __atomic##Name(this[index], value); } \
    INLINE void Interlocked##Name<INDEXED>(Index index, T value, out T old) { old = __atomic##Name(this[index], value); }

extension<T : IArithmeticAtomicable> TensorView<T>
{
    UPDATE(Add) UPDATE(Min) UPDATE(Max) UPDATE(And) UPDATE(Or) UPDATE(Xor) UPDATE(Exchange)
    INLINE void InterlockedCompareExchange(uint index, T compare, T value) { InterlockedCompareStore(this[index], compare, value); }
    INLINE void InterlockedCompareExchange<INDEXED>(Index index, T compare, T value) { InterlockedCompareStore(this[index], compare, value); }
}

#define Real T : __BuiltinFloatingPointType

#define REQUIREMENTS(suffix, ...) \
    T load##suffix##_forward<Real __VA_ARGS__>(POSITION i); \
    void load##suffix##_backward<Real __VA_ARGS__>(POSITION i, T change); \
    void store##suffix##_forward<Real __VA_ARGS__>(POSITION i, T change); \
    T store##suffix##_backward<Real __VA_ARGS__>(POSITION i);

// Where the derivatives of a tensor's elements are kept. `Once` promises that no other thread uses the element.
interface IDiffTensorWrapper
{
#define POSITION uint
    REQUIREMENTS() REQUIREMENTS(Once)
#undef POSITION
#define POSITION Index
    REQUIREMENTS(, , INDEXED) REQUIREMENTS(Once, , INDEXED)
#undef POSITION
}

#define GRADIENTS(...) \
    T load_forward<Real __VA_ARGS__>(POSITION i) { return T(diff[i]); } \
    void load_backward<Real __VA_ARGS__>(POSITION i, T change) { InterlockedAdd(diff[i], change.toFloat()); } \
    void store_forward<Real __VA_ARGS__>(POSITION i, T change) { diff[i] = change.toFloat(); } \
    T store_backward<Real __VA_ARGS__>(POSITION i) { return T(__atomicExchange(diff[i], 0.0)); } \
    T loadOnce_forward<Real __VA_ARGS__>(POSITION i) { return T(diff[i]); } \
    void loadOnce_backward<Real __VA_ARGS__>(POSITION i, T change) { diff[i] = change.toFloat(); } \
    void storeOnce_forward<Real __VA_ARGS__>(POSITION i, T change) { diff[i] = change.toFloat(); } \
    T storeOnce_backward<Real __VA_ARGS__>(POSITION i) { return T(diff[i]); }

struct AtomicAdd : IDiffTensorWrapper
{
    TensorView<float> diff;
#define POSITION uint
    GRADIENTS()
#undef POSITION
#define POSITION Index
    GRADIENTS(, INDEXED)
#undef POSITION
}

#define Pair DifferentialPair<T>
#define DIFFERENTIABLE(suffix, GENERICS) \
    [ForwardDerivative(__load##suffix##Forward)] [BackwardDerivative(__load##suffix##Backward)] \
    T load##suffix GENERICS(POSITION i) { return primal[i]; } \
    [ForwardDerivative(__store##suffix##Forward)] [BackwardDerivative(__store##suffix##Backward)] \
    void store##suffix GENERICS(POSITION i, T value) { primal[i] = value; } \
    Pair __load##suffix##Forward GENERICS(POSITION i) \
    { \
        return diffPair(primal[i], reinterpret<T.Differential>(diff.load##suffix##_forward<T>(i))); \
    } \
    void __load##suffix##Backward GENERICS(POSITION i, T.Differential change) { diff.load##suffix##_backward(i, reinterpret<T>(change)); } \
    void __store##suffix##Forward GENERICS(POSITION i, Pair value) \
    { \
        primal[i] = value.p; \
        diff.store##suffix##_forward(i, reinterpret<T>(value.d)); \
    } \
    void __store##suffix##Backward GENERICS(POSITION i, inout Pair value) \
    { \
        value = diffPair(value.p, reinterpret<T.Differential>(diff.store##suffix##_backward<T>(i))); \
    }
#define SUBSCRIPT(GENERICS, position, ...) \
    __subscript GENERICS(__VA_ARGS__) -> T \
    { \
        INLINE [Differentiable] get { return load(position); } \
        INLINE [Differentiable] [nonmutating] set { store(position, newValue); } \
    }

struct DiffTensorView<Real = float, A : IDiffTensorWrapper = AtomicAdd>
{
    TensorView<T> primal;
    A diff;

    __init(TensorView<T> primal, A diff) { this.primal = primal; this.diff = diff; }
    __init(TensorView<T> primal) { this.primal = primal; }
    INLINE uint dims() { return primal.dims(); }
    INLINE uint size(uint dimension) { return primal.size(dimension); }
    INLINE uint stride(uint dimension) { return primal.stride(dimension); }

#define POSITION uint
    DIFFERENTIABLE(, ) DIFFERENTIABLE(Once, )
#undef POSITION
#define POSITION Index
    DIFFERENTIABLE(, <INDEXED>) DIFFERENTIABLE(Once, <INDEXED>)

    SUBSCRIPT(, x, uint x)
    SUBSCRIPT(, uint2(x, y), uint x, uint y)
    SUBSCRIPT(, uint3(x, y, z), uint x, uint y, uint z)
    SUBSCRIPT(, uint4(x, y, z, w), uint x, uint y, uint z, uint w)
    SUBSCRIPT(<INDEXED>, index, Index index)
}
