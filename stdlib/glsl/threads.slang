// GLSL's atomics, barriers and subgroup operations.
namespace __glsl
{
#define ATOMIC(Name) \
    [ForceInline] T atomic##Name<T : IArithmeticAtomicable>(__ref T place, T value) { return __atomic##Name(place, value); } \
    [ForceInline] int atomic##Name(__ref int place, int value) { return __atomic##Name(place, value); } \
    [ForceInline] uint atomic##Name(__ref uint place, uint value) { return __atomic##Name(place, value); }
ATOMIC(Add) ATOMIC(Min) ATOMIC(Max) ATOMIC(And) ATOMIC(Or) ATOMIC(Xor) ATOMIC(Exchange)

[ForceInline] T atomicCompSwap<T : IAtomicable>(__ref T place, T compare, T value)
{
    return __atomicCompareExchange(place, compare, value);
}

// The counters of one binding are the words of a storage buffer: see frontend/glsl/counters.c.
interface atomic_uint { property uint __word { [nonmutating] ref; } }
struct __CounterWords<let N : int> { uint words[N]; }
typealias __CounterBuffer<let N : int> = GLSLShaderStorageBuffer<__CounterWords<N>>;

struct __Counter<let N : int> : atomic_uint
{
    __CounterBuffer<N> buffer;
    uint index;
    property uint __word { [ForceInline] [nonmutating] ref { return buffer.words[index]; } }
}

#define WORD counter.__word
#define COUNTER(Name, Operation) \
    [ForceInline] uint atomicCounter##Name<C : atomic_uint>(C counter, uint value) { return __atomic##Operation(WORD, value); }
COUNTER(Add, Add) COUNTER(Subtract, Sub) COUNTER(Min, Min) COUNTER(Max, Max)
COUNTER(And, And) COUNTER(Or, Or) COUNTER(Xor, Xor) COUNTER(Exchange, Exchange)
[ForceInline] uint atomicCounter<C : atomic_uint>(C counter) { return atomicCounterOr(counter, 0); }
[ForceInline] uint atomicCounterIncrement<C : atomic_uint>(C counter) { return atomicCounterAdd(counter, 1); }
[ForceInline] uint atomicCounterDecrement<C : atomic_uint>(C counter) { return atomicCounterSubtract(counter, 1) - 1; }
[ForceInline] uint atomicCounterCompSwap<C : atomic_uint>(C counter, uint compare, uint value) { return atomicCompSwap(WORD, compare, value); }

[ForceInline] [require(fragment)] void beginInvocationInterlockARB() { beginInvocationInterlock(); }
[ForceInline] [require(fragment)] void endInvocationInterlockARB() { endInvocationInterlock(); }
[ForceInline] uint2 clockRealtime2x32EXT() { return getRealtimeClock(); }
[ForceInline] uint64_t clockRealtimeEXT() { return bit_cast<uint64_t>(getRealtimeClock()); }

#define BARRIER(name, Scope, memory) [ForceInline] void name() { spirv_asm { OpMemoryBarrier Scope AcquireRelease | memory }; }
#define ALL_MEMORY UniformMemory | WorkgroupMemory | ImageMemory
#define BARRIERS(name, Scope) \
    BARRIER(name, Scope, ALL_MEMORY) BARRIER(name##Buffer, Scope, UniformMemory) \
    BARRIER(name##Shared, Scope, WorkgroupMemory) BARRIER(name##Image, Scope, ImageMemory)
BARRIERS(memoryBarrier, Device)
BARRIERS(subgroupMemoryBarrier, Subgroup)
BARRIER(memoryBarrierAtomicCounter, Device, UniformMemory)
BARRIER(groupMemoryBarrier, Workgroup, ALL_MEMORY)

[ForceInline] void barrier()
{
    __stage_switch
    {
    case hull: __synchronize_patch();
    default: GroupMemoryBarrierWithGroupSync();
    }
}

[ForceInline] void subgroupBarrier() { AllMemoryBarrierWithWaveSync(); }

#define GROUP(T, Op, ...) spirv_asm { result:$$T = OpGroupNonUniform##Op Subgroup __VA_ARGS__ }

[ForceInline] bool subgroupElect() { return WaveIsFirstLane(); }
[ForceInline] bool subgroupAll(bool value) { return WaveActiveAllTrue(value); }
[ForceInline] bool subgroupAny(bool value) { return WaveActiveAnyTrue(value); }
[ForceInline] bool allInvocations(bool value) { return WaveActiveAllTrue(value); }
[ForceInline] bool anyInvocation(bool value) { return WaveActiveAnyTrue(value); }
[ForceInline] bool allInvocationsEqual(bool value) { return WaveActiveAllEqual(value); }
[ForceInline] bool subgroupQuadAll(bool value) { return QuadAll(value); }
[ForceInline] bool subgroupQuadAny(bool value) { return QuadAny(value); }
[ForceInline] uint4 subgroupBallot(bool value) { return WaveActiveBallot(value); }
[ForceInline] bool subgroupInverseBallot(uint4 mask) { return GROUP(bool, InverseBallot, $mask); }
[ForceInline] bool subgroupBallotBitExtract(uint4 mask, uint index) { return GROUP(bool, BallotBitExtract, $mask $index); }
[ForceInline] uint subgroupBallotBitCount(uint4 mask) { return _WaveCountBits(mask); }
[ForceInline] uint subgroupBallotInclusiveBitCount(uint4 mask) { return GROUP(uint, BallotBitCount, InclusiveScan $mask); }
[ForceInline] uint subgroupBallotExclusiveBitCount(uint4 mask) { return GROUP(uint, BallotBitCount, ExclusiveScan $mask); }
[ForceInline] uint subgroupBallotFindLSB(uint4 mask) { return GROUP(uint, BallotFindLSB, $mask); }
[ForceInline] uint subgroupBallotFindMSB(uint4 mask) { return GROUP(uint, BallotFindMSB, $mask); }

#define S Of(T)
#define ANY <T : __BuiltinType SIZES>
#include "shapes/scalar.slangh"
#include "glsl/threads.slangh"
#include "shapes/vector.slangh"
#include "glsl/threads.slangh"
}
