// Atomic operations on memory that threads share.

interface IAtomicable {}
interface IArithmeticAtomicable : IAtomicable, IArithmetic {}
interface IBitAtomicable : IArithmeticAtomicable, IInteger {}

extension int : IBitAtomicable {}
extension uint : IBitAtomicable {}
extension int64_t : IBitAtomicable {}
extension uint64_t : IBitAtomicable {}
extension half : IArithmeticAtomicable {}
extension float : IArithmeticAtomicable {}
extension double : IArithmeticAtomicable {}
extension half2 : IArithmeticAtomicable {}

enum MemoryOrder { Relaxed, Acquire, Release, AcquireRelease, SeqCst }


#define ACQUIRE 0x2
#define RELEASE 0x4
#define ACQUIRE_RELEASE 0x8
#define BUFFERS_AND_GROUP 0x140

// SPIR-V's memory semantics, less any half of the order that the operation cannot have.
[ForceInline] uint __semantics(MemoryOrder order, bool reads, bool writes)
{
    static_assert(order <= MemoryOrder.SeqCst, "this is not a memory order");
    bool acquires = reads & order != MemoryOrder.Relaxed & order != MemoryOrder.Release;
    bool releases = writes & order != MemoryOrder.Relaxed & order != MemoryOrder.Acquire;
    uint kind = select(acquires, select(releases, ACQUIRE_RELEASE, ACQUIRE), select(releases, RELEASE, 0));
    return select(kind != 0, kind | BUFFERS_AND_GROUP, 0);
}

[ForceInline] void __prepareAtomic<T>()
{
    if (T is int64_t || T is uint64_t)
        spirv_asm { OpCapability Int64Atomics };
}

// In these, the place is a T or an Atomic<T>.
#define ASM(Op, operand) return spirv_asm { result:$$T = Op &place Device $semantics $operand }
#define UPDATE(name, ...) \
    [ForceInline] T __atomic##name<T : IArithmeticAtomicable, Place>(__ref Place place, T value, uint semantics = 0) \
    { \
        __prepareAtomic<T>(); \
        __VA_ARGS__; \
    }
#define FLOATS(kind, Op, operand) \
    if (T is half2) \
        spirv_asm { OpCapability 5404; OpExtension "SPV_NV_shader_atomic_fp16_vector" }; \
    else if (T is half) \
        spirv_asm { OpCapability AtomicFloat16##kind##EXT }; \
    else if (T is float) \
        spirv_asm { OpCapability AtomicFloat32##kind##EXT }; \
    else \
        spirv_asm { OpCapability AtomicFloat64##kind##EXT }; \
    ASM(Op, operand)
#define EXTREME(name) \
    if (T is __BuiltinIntegerType) { if (T is __BuiltinSignedArithmeticType) ASM(OpAtomicS##name, value); else ASM(OpAtomicU##name, value); } \
    else { FLOATS(MinMax, OpAtomicF##name##EXT, value); }

UPDATE(Add, if (T is __BuiltinIntegerType) ASM(OpAtomicIAdd, value); else { FLOATS(Add, OpAtomicFAddEXT, value); })
UPDATE(Sub, if (T is __BuiltinIntegerType) ASM(OpAtomicISub, value); else return __atomicAdd(place, -value, semantics))
UPDATE(Min, EXTREME(Min))
UPDATE(Max, EXTREME(Max))

#define BITWISE(name) \
    UPDATE(name, static_assert(T is __BuiltinIntegerType, "only integers have bitwise atomic operations"); ASM(OpAtomic##name, value))
BITWISE(And) BITWISE(Or) BITWISE(Xor)

[ForceInline] T __atomicExchange<T, Place>(__ref Place place, T value, uint semantics = 0)
{
    __prepareAtomic<T>();
    ASM(OpAtomicExchange, value);
}

[ForceInline] T __atomicCompareExchange<T, Place>(__ref Place place, T comparand, T value, uint equal = 0, uint unequal = 0)
{
    __prepareAtomic<T>();
    static_assert(T is __BuiltinIntegerType, "this target compares and exchanges only integers");
    return spirv_asm { result:$$T = OpAtomicCompareExchange &place Device $equal $unequal $value $comparand };
}

#define ORDER MemoryOrder order = MemoryOrder.Relaxed
#define METHOD [ForceInline] [mutating]

// Slang's own names for these, which libraries call on plain memory.
#define BY_ORDER(name, Name) \
    [ForceInline] T __atomic_##name<T : IArithmeticAtomicable>(__ref T place, T value, ORDER) \
    { \
        return __atomic##Name(place, value, __semantics(order, true, true)); \
    }
BY_ORDER(add, Add) BY_ORDER(sub, Sub) BY_ORDER(min, Min) BY_ORDER(max, Max)
BY_ORDER(and, And) BY_ORDER(or, Or) BY_ORDER(xor, Xor) BY_ORDER(exchange, Exchange)
[ForceInline] T __atomic_increment<T : IBitAtomicable>(__ref T place, ORDER) { return __atomic_add(place, T(1), order); }
[ForceInline] T __atomic_decrement<T : IBitAtomicable>(__ref T place, ORDER) { return __atomic_sub(place, T(1), order); }

[ForceInline] T __atomic_compare_exchange<T : IAtomicable>(__ref T place, T comparand, T value, ORDER, MemoryOrder failOrder = MemoryOrder.Relaxed)
{
    return __atomicCompareExchange(place, comparand, value, __semantics(order, true, true), __semantics(failOrder, true, false));
}

__magic(atomic) struct Atomic<T : IAtomicable>
{
    [__ref] METHOD T load(ORDER)
    {
        __prepareAtomic<T>();
        return spirv_asm { result:$$T = OpAtomicLoad &this Device $(__semantics(order, true, false)) };
    }

    METHOD void store(T newValue, ORDER)
    {
        __prepareAtomic<T>();
        spirv_asm { OpAtomicStore &this Device $(__semantics(order, false, true)) $newValue };
    }

    METHOD T exchange(T newValue, ORDER) { return __atomicExchange(this, newValue, __semantics(order, true, true)); }

    METHOD T compareExchange(T compareValue, T newValue, MemoryOrder successOrder = MemoryOrder.Relaxed,
                             MemoryOrder failOrder = MemoryOrder.Relaxed)
    {
        return __atomicCompareExchange(this, compareValue, newValue, __semantics(successOrder, true, true),
                                       __semantics(failOrder, true, false));
    }
}

#define METHODS(name, Name) \
    METHOD T name(T value, ORDER) { return __atomic##Name(this, value, __semantics(order, true, true)); } \
    METHOD void reduce##Name(T value, ORDER) { name(value, order); }

extension<T : IArithmeticAtomicable> Atomic<T>
{
    METHODS(add, Add) METHODS(sub, Sub) METHODS(min, Min) METHODS(max, Max)
}

extension<T : IBitAtomicable> Atomic<T>
{
    METHODS(and, And) METHODS(or, Or) METHODS(xor, Xor)
    METHOD T increment(ORDER) { return add(T(1), order); }
    METHOD T decrement(ORDER) { return sub(T(1), order); }
    METHOD void reduceInc(ORDER) { increment(order); }
    METHOD void reduceDec(ORDER) { decrement(order); }
}

#define ASSIGNMENT(Constraint, assign, symbol, name) \
    [ForceInline] T operator assign<T : Constraint>(__ref Atomic<T> place, T value) { return place.name(value) symbol value; }
ASSIGNMENT(IArithmeticAtomicable, +=, +, add)
ASSIGNMENT(IArithmeticAtomicable, -=, -, sub)
ASSIGNMENT(IBitAtomicable, &=, &, and)
ASSIGNMENT(IBitAtomicable, |=, |, or)
ASSIGNMENT(IBitAtomicable, ^=, ^, xor)

#define STEP(symbol, name, change) \
    [ForceInline] __prefix T operator symbol<T : IBitAtomicable>(__ref Atomic<T> place) { return place.name() + T(change); } \
    [ForceInline] __postfix T operator symbol<T : IBitAtomicable>(__ref Atomic<T> place) { return place.name(); }
STEP(++, increment, 1)
STEP(--, decrement, -1)
