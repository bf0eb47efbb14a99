// Barriers, and what a thread can ask about where and when it runs.

#define BARRIERS(Name, Scope, memory) \
    [ForceInline] void Name##MemoryBarrier() { spirv_asm { OpMemoryBarrier Scope AcquireRelease | memory }; } \
    [ForceInline] void Name##MemoryBarrierWithGroupSync() { spirv_asm { OpControlBarrier Workgroup Scope AcquireRelease | memory }; } \
    [ForceInline] void Name##MemoryBarrierWithWaveSync() { spirv_asm { OpControlBarrier Subgroup Subgroup AcquireRelease | memory }; } \
    [ForceInline] void Name##MemoryBarrierWithWaveMaskSync(uint mask) { Name##MemoryBarrierWithWaveSync(); }

BARRIERS(Group, Workgroup, WorkgroupMemory)
BARRIERS(Device, Device, UniformMemory | ImageMemory)
BARRIERS(All, Device, UniformMemory | ImageMemory | WorkgroupMemory)

[ForceInline] T workgroupUniformLoad<T>(__ref T place)
{
    GroupMemoryBarrierWithGroupSync();
    T value = place;
    GroupMemoryBarrierWithGroupSync();
    return value;
}

[ForceInline] [require(fragment)] void beginInvocationInterlock()
{
    spirv_asm {
        OpCapability FragmentShaderPixelInterlockEXT;
        OpExecutionMode __entryPoint PixelInterlockOrderedEXT;
        OpBeginInvocationInterlockEXT
    };
}

[ForceInline] [require(fragment)] void endInvocationInterlock() { spirv_asm { OpEndInvocationInterlockEXT }; }

[ForceInline] [require(compute, mesh, amplification)] uint3 WorkgroupCount() { return spirv_asm { result:$$uint3 = OpLoad builtin(NumWorkgroups:uint3) }; }

[ForceInline] [require(fragment)] bool IsHelperLane() { return spirv_asm { result:$$bool = OpIsHelperInvocationEXT }; }

[ForceInline] uint2 getRealtimeClock() { return spirv_asm { result:$$uint2 = OpReadClockKHR Device }; }
[ForceInline] uint getRealtimeClockLow() { return getRealtimeClock().x; }
[ForceInline] uint2 clock2x32ARB() { return spirv_asm { result:$$uint2 = OpReadClockKHR Subgroup }; }
[ForceInline] uint64_t clockARB() { return bit_cast<uint64_t>(clock2x32ARB()); }

[ForceInline] [require(compute, mesh, amplification)] uint3 cudaThreadIdx() { return spirv_asm { result:$$uint3 = OpLoad builtin(LocalInvocationId:uint3) }; }
[ForceInline] [require(compute, mesh, amplification)] uint3 cudaBlockIdx() { return spirv_asm { result:$$uint3 = OpLoad builtin(WorkgroupId:uint3) }; }

[ForceInline] uint3 cudaBlockDim()
{
    __target_switch
    {
    case cuda: return spirv_asm { result:$$uint3 = OpLoad builtin(WorkgroupSize:uint3) };
    default: return uint3(WorkgroupSize());
    }
}
