// Operations among the threads of a wave, and of a quad.

typealias WaveMask = uint;

#define QUERY(T, name, BuiltIn) \
    [ForceInline] T name() { return spirv_asm { OpCapability GroupNonUniform; result:$$T = OpLoad builtin(BuiltIn:T) }; }
QUERY(uint, WaveGetLaneCount, SubgroupSize)
QUERY(uint, WaveGetLaneIndex, SubgroupLocalInvocationId)
[require(compute, mesh, amplification)] QUERY(uint, WaveGetNumWaves, NumSubgroups)
[require(compute, mesh, amplification)] QUERY(uint, WaveGetWaveIndex, SubgroupId)

#define LANE_MASK(which) \
    [ForceInline] uint4 WaveGetLane##which##Mask() \
    { \
        return spirv_asm { OpCapability GroupNonUniformBallot; result:$$uint4 = OpLoad builtin(Subgroup##which##Mask:uint4) }; \
    }
LANE_MASK(Eq) LANE_MASK(Ge) LANE_MASK(Gt) LANE_MASK(Le) LANE_MASK(Lt)

#define GROUP(T, Op, ...) spirv_asm { result:$$T = OpGroupNonUniform##Op Subgroup __VA_ARGS__ }

[ForceInline] bool WaveIsFirstLane() { return GROUP(bool, Elect); }
[ForceInline] bool WaveActiveAllTrue(bool condition) { return GROUP(bool, All, $condition); }
[ForceInline] bool WaveActiveAnyTrue(bool condition) { return GROUP(bool, Any, $condition); }
[ForceInline] uint4 WaveActiveBallot(bool condition) { return GROUP(uint4, Ballot, $condition); }
[ForceInline] uint4 WaveGetActiveMulti() { return WaveActiveBallot(true); }
[ForceInline] uint4 WaveGetConvergedMulti() { return WaveActiveBallot(true); }
[ForceInline] uint _WaveCountBits(uint4 mask) { return GROUP(uint, BallotBitCount, Reduce $mask); }
[ForceInline] uint WaveActiveCountBits(bool value) { return _WaveCountBits(WaveActiveBallot(value)); }
[ForceInline] uint WavePrefixCountBits(bool value) { return WaveMultiPrefixCountBits(value, uint4(~0u)); }

[ForceInline] uint WaveMultiPrefixCountBits(bool value, uint4 mask)
{
    uint4 counted = WaveActiveBallot(value) & mask;
    return GROUP(uint, BallotBitCount, ExclusiveScan $counted);
}

// Where one of these ignores its mask, the mask must be that of the active threads.
[ForceInline] WaveMask WaveGetActiveMask() { return WaveActiveBallot(true).x; }
[ForceInline] WaveMask WaveGetConvergedMask() { return WaveActiveBallot(true).x; }
[ForceInline] bool WaveMaskIsFirstLane(WaveMask mask) { return WaveIsFirstLane(); }
[ForceInline] bool WaveMaskAllTrue(WaveMask mask, bool condition) { return WaveActiveAllTrue(condition); }
[ForceInline] bool WaveMaskAnyTrue(WaveMask mask, bool condition) { return WaveActiveAnyTrue(condition); }
[ForceInline] WaveMask WaveMaskBallot(WaveMask mask, bool condition) { return WaveActiveBallot(condition).x; }
[ForceInline] uint WaveMaskCountBits(WaveMask mask, bool value) { return WaveActiveCountBits(value); }
[ForceInline] uint WaveMaskPrefixCountBits(WaveMask mask, bool value) { return WavePrefixCountBits(value); }

#define ACROSS_QUAD(name, operator) \
    [ForceInline] bool name(bool value) \
    { \
        bool pair = value operator QuadReadAcrossX(value); \
        return pair operator QuadReadAcrossY(pair); \
    }
ACROSS_QUAD(QuadAny, |)
ACROSS_QUAD(QuadAll, &)

#include "group_operations.slangh"

// S is T or a vector of it. The operand is the size of a cluster or the mask of a partition.
#define COMBINE(Op) \
    if (how < REDUCE_CLUSTER) \
        return spirv_asm { OpCapability GroupNonUniformArithmetic; result:$$S = OpGroupNonUniform##Op Subgroup !how $value }; \
    else if (how == REDUCE_CLUSTER) \
        return spirv_asm { OpCapability GroupNonUniformClustered; result:$$S = OpGroupNonUniform##Op Subgroup !how $value $operand }; \
    else \
        return spirv_asm { OpCapability GroupNonUniformPartitionedNV; result:$$S = OpGroupNonUniform##Op Subgroup !how $value $operand };
#define COMBINER(Name, OfFloats, OfSigned, OfUnsigned, OfBools) \
    [ForceInline] S __wave##Name<T, let how : int, S, Operand>(S value, Operand operand) \
    { \
        if (T is __BuiltinFloatingPointType) { COMBINE(OfFloats) } \
        else if (T is __BuiltinSignedArithmeticType) { COMBINE(OfSigned) } \
        else if (T is bool) { COMBINE(OfBools) } \
        else { COMBINE(OfUnsigned) } \
    }
#define BITWISE_COMBINER(Name) \
    [ForceInline] S __waveBit##Name<T, let how : int, S, Operand>(S value, Operand operand) \
    { \
        if (T is bool) { COMBINE(Logical##Name) } else { COMBINE(Bitwise##Name) } \
    }
COMBINER(Sum, FAdd, IAdd, IAdd, LogicalOr)
COMBINER(Product, FMul, IMul, IMul, LogicalAnd)
COMBINER(Min, FMin, SMin, UMin, LogicalAnd)
COMBINER(Max, FMax, SMax, UMax, LogicalOr)
BITWISE_COMBINER(And) BITWISE_COMBINER(Or) BITWISE_COMBINER(Xor)

#define S Of(T)
#define ANY <T : __BuiltinType SIZES>

#include "shapes/scalar.slangh"
#include "waves.slangh"
#include "shapes/vector.slangh"
#include "waves.slangh"
#include "shapes/matrix.slangh"
#include "waves.slangh"
