// HLSL's names for the atomic operations, and the buffers that count their elements.

// The overloads for int and uint let the other arguments have any type that converts.
#define FOR_PLACES(DECLARE, Name, Constraint) DECLARE(Name, T, <T : Constraint>) DECLARE(Name, int, ) DECLARE(Name, uint, )
#define UPDATING(Name, T, GENERICS) \
    [ForceInline] void Interlocked##Name GENERICS(__ref T dest, T value) { __atomic##Name(dest, value); } \
    [ForceInline] void Interlocked##Name GENERICS(__ref T dest, T value, out T original) { original = __atomic##Name(dest, value); }
#define INTERLOCKED(Name, Constraint) FOR_PLACES(UPDATING, Name, Constraint)

INTERLOCKED(Add, IArithmeticAtomicable)
INTERLOCKED(Min, IArithmeticAtomicable)
INTERLOCKED(Max, IArithmeticAtomicable)
INTERLOCKED(And, IArithmeticAtomicable)
INTERLOCKED(Or, IArithmeticAtomicable)
INTERLOCKED(Xor, IArithmeticAtomicable)
INTERLOCKED(Exchange, IAtomicable)

#define REDUCTION(name, Name) \
    [ForceInline] void __atomic_reduce_##name<T : IArithmeticAtomicable>(__ref T dest, T value, MemoryOrder order = MemoryOrder.Relaxed) \
    { \
        __atomic##Name(dest, value, __semantics(order, true, true)); \
    }
REDUCTION(add, Add) REDUCTION(sub, Sub) REDUCTION(min, Min) REDUCTION(max, Max)
REDUCTION(and, And) REDUCTION(or, Or) REDUCTION(xor, Xor)

#define COMPARING(suffix, T, GENERICS) \
    [ForceInline] void InterlockedCompareExchange##suffix GENERICS(__ref T dest, T compare, T value, out T original) \
    { \
        original = __atomicCompareExchange(dest, compare, value); \
    } \
    [ForceInline] void InterlockedCompareStore##suffix GENERICS(__ref T dest, T compare, T value) \
    { \
        __atomicCompareExchange(dest, compare, value); \
    }
FOR_PLACES(COMPARING, , IAtomicable)
COMPARING(FloatBitwise, T, <T : IAtomicable>)

[ForceInline] void InterlockedAddF16x2(half2* dest, half2 value, out half2 original) { original = __atomicAdd(*dest, value); }

// Adds to a pair of halves in a word, with integer atomics alone. Returns the old pair.
[ForceInline] half2 __addHalves(__ref uint word, half2 value)
{
    uint seen = word;
    uint expected;
    do
    {
        expected = seen;
        seen = __atomicCompareExchange(word, expected, bit_cast<uint>(bit_cast<half2>(expected) + value));
    } while (seen != expected);
    return bit_cast<half2>(seen);
}

[ForceInline] half __addHalf(__ref uint word, bool isHigh, half value)
{
    half2 old = __addHalves(word, isHigh ? half2(-0.0h, value) : half2(value, -0.0h));
    return isHigh ? old.y : old.x;
}

[ForceInline] void InterlockedAddF16Emulated(half* dest, half value, out half original)
{
    uint64_t address = uint64_t(dest);
    original = __addHalf(*(uint*)(address & ~3ull), (address & 2) != 0, value);
}

#define AT(T) __as<T>()[address / sizeof(T)]
#define PLAIN(name, Name, T) [ForceInline] void name(uint address, T value) { __atomic##Name(AT(T), value); }
#define TELLING(name, Name, T) [ForceInline] void name(uint address, T value, out T original) { original = __atomic##Name(AT(T), value); }
#define BOTH(name, Name, T) PLAIN(name, Name, T) TELLING(name, Name, T)
#define ON_BYTES(Name) \
    BOTH(Interlocked##Name, Name, uint) \
    BOTH(Interlocked##Name##64, Name, int64_t) \
    BOTH(Interlocked##Name##64, Name, uint64_t) \
    [ForceInline] uint64_t Interlocked##Name##U64(uint address, uint64_t value) { return __atomic##Name(AT(uint64_t), value); }
#define COMPARING_BYTES(suffix, T, Bits) \
    [ForceInline] void InterlockedCompareExchange##suffix(uint address, T compare, T value, out T original) \
    { \
        original = bit_cast<T>(__atomicCompareExchange(AT(Bits), bit_cast<Bits>(compare), bit_cast<Bits>(value))); \
    } \
    [ForceInline] void InterlockedCompareStore##suffix(uint address, T compare, T value) \
    { \
        __atomicCompareExchange(AT(Bits), bit_cast<Bits>(compare), bit_cast<Bits>(value)); \
    }
#define WORD_ATOMICS \
    ON_BYTES(Add) ON_BYTES(Min) ON_BYTES(Max) ON_BYTES(And) ON_BYTES(Or) ON_BYTES(Xor) ON_BYTES(Exchange) \
    COMPARING_BYTES(, uint, uint)

extension RasterizerOrderedByteAddressBuffer { WORD_ATOMICS }

extension RWByteAddressBuffer
{
    WORD_ATOMICS
    COMPARING_BYTES(64, int64_t, uint64_t)
    COMPARING_BYTES(64, uint64_t, uint64_t)
    COMPARING_BYTES(U64, uint64_t, uint64_t)
    COMPARING_BYTES(FloatBitwise, float, uint)
    BOTH(InterlockedAddI64, Add, int64_t)
    BOTH(InterlockedAddF16, Add, half)
    BOTH(InterlockedAddF32, Add, float)
    BOTH(InterlockedAddF64, Add, double)

    [ForceInline] void InterlockedExchangeFloat(uint address, float value, out float original)
    {
        original = asfloat(__atomicExchange(AT(uint), asuint(value)));
    }

    [ForceInline] void InterlockedAddF16Emulated(uint address, half value, out half original)
    {
        original = __addHalf(AT(uint), (address & 2) != 0, value);
    }

    [ForceInline] uint _NvInterlockedAddFp16x2(uint address, uint pair)
    {
        return bit_cast<uint>(__addHalves(AT(uint), bit_cast<half2>(pair)));
    }
}

// Each takes two bindings: that of the elements, then that of their count.
#define COUNTED(Name, ...) \
    struct Name<T, L : IBufferDataLayout = DefaultDataLayout> \
    { \
        RWStructuredBuffer<T, L> elements; \
        RWStructuredBuffer<int> counter; \
        [ForceInline] void GetDimensions(out uint numStructs, out uint stride) \
        { \
            elements.GetDimensions(numStructs, stride); \
        } \
        __VA_ARGS__ \
    }

COUNTED(AppendStructuredBuffer, [ForceInline] void Append(T value) { elements[__atomicAdd(counter[0], 1)] = value; })
COUNTED(ConsumeStructuredBuffer, [ForceInline] T Consume()
{
    int index = __atomicSub(counter[0], 1) - 1;
    T value = {};
    if (index >= 0)
        value = elements[index];
    return value;
})
