// Hit objects, and the reordering of threads by them.
#include "ray_tracing/rays.slangh"

struct __HitObjectAttributes<T> { [__vulkanHitObjectAttributes] static T value; }

#define VENDOR_ONLY static_assert(__hasVendorHitObjects(), "this needs '-capability spvShaderInvocationReorderNV'");
#define PORTABLE_ONLY static_assert(!__hasVendorHitObjects(), "the hit objects of spvShaderInvocationReorderNV cannot do this");
#define VENDOR_GET(Type, name, Part) Type name() { VENDOR_ONLY return spirv_asm { result:$$Type = OpHitObject##Part##NV $__object }; }
#define GET(Type, name, Part) Type name() { return spirv_asm { result:$$Type = OpHitObject##Part##NV $__object }; }
#define MAKE(Instruction, ...) \
    HitObject made; \
    spirv_asm { OpHitObjectRecord##Instruction##NV &made.__object __VA_ARGS__ }; \
    return made;
#define MAKE_HIT(Instruction, ...) \
    VENDOR_ONLY \
    __HitObjectAttributes<T>.value = attributes; \
    MAKE(Instruction, $structure $instance $primitive $geometry $kind __VA_ARGS__ &(__HitObjectAttributes<T>.value))
#define HIT_PARAMETERS RaytracingAccelerationStructure structure, uint instance, uint geometry, uint primitive, uint kind

[ForceInline] bool __hasVendorHitObjects()
{
    __target_switch
    {
    case spvShaderInvocationReorderNV: return true;
    default: return false;
    }
}

struct HitObject
{
    __Handle<2> __object;

    static HitObject TraceRay<T>(TRACE_PARAMETERS, inout T payload)
    {
        HitObject made;
        WITH_PAYLOAD(__RayPayload, OpHitObjectTraceRayNV &made.__object TRACE_OPERANDS)
        return made;
    }

    static HitObject TraceMotionRay<T>(TRACE_PARAMETERS, float time, inout T payload)
    {
        HitObject made;
        WITH_PAYLOAD(__RayPayload, OpHitObjectTraceRayMotionNV &made.__object TRACE_OPERANDS $time)
        return made;
    }

    static HitObject MakeHit<T>(HIT_PARAMETERS, uint recordOffset, uint recordStride, RayDesc ray, T attributes)
    {
        MAKE_HIT(Hit, $recordOffset $recordStride RAY)
    }

    static HitObject MakeHit<T>(uint record, HIT_PARAMETERS, RayDesc ray, T attributes)
    {
        MAKE_HIT(HitWithIndex, $record RAY)
    }

    static HitObject MakeMotionHit<T>(HIT_PARAMETERS, uint recordOffset, uint recordStride, RayDesc ray, float time, T attributes)
    {
        MAKE_HIT(HitMotion, $recordOffset $recordStride RAY $time)
    }

    static HitObject MakeMotionHit<T>(uint record, HIT_PARAMETERS, RayDesc ray, float time, T attributes)
    {
        MAKE_HIT(HitWithIndexMotion, $record RAY $time)
    }

    static HitObject MakeMiss(uint missIndex, RayDesc ray) { MAKE(Miss, $missIndex RAY) }
    static HitObject MakeMiss(uint rayFlags, uint missIndex, RayDesc ray)
    {
        if (__hasVendorHitObjects()) // which have no way to read the flags
            return MakeMiss(missIndex, ray);
        HitObject made;
        spirv_asm { OpHitObjectRecordMissEXT &made.__object $rayFlags $missIndex RAY };
        return made;
    }

    static HitObject MakeMotionMiss(uint missIndex, RayDesc ray, float time) { MAKE(MissMotion, $missIndex RAY $time) }
    static HitObject MakeNop() { MAKE(Empty, ) }

    static void Invoke<T>(HitObject hit, inout T payload)
    {
        WITH_PAYLOAD(__RayPayload, OpHitObjectExecuteShaderNV $hit.__object)
    }

    static void Invoke<T>(RaytracingAccelerationStructure structure, HitObject hit, inout T payload) { Invoke(hit, payload); }

    T GetAttributes<T>()
    {
        spirv_asm { OpHitObjectGetAttributesNV $__object &(__HitObjectAttributes<T>.value) };
        return __HitObjectAttributes<T>.value;
    }

    uint GetRayFlags()
    {
        PORTABLE_ONLY
        return spirv_asm { result:$$uint = OpHitObjectGetRayFlagsEXT $__object };
    }

    [mutating] void SetShaderTableIndex(uint record)
    {
        PORTABLE_ONLY
        spirv_asm { OpHitObjectSetShaderBindingTableRecordIndexEXT $__object $record };
    }

    GET(bool, IsHit, IsHit)
    GET(bool, IsMiss, IsMiss)
    GET(bool, IsNop, IsEmpty)
    GET(float, GetRayTMin, GetRayTMin)
    GET(float, GetRayTCurrent, GetRayTMax)
    GET(float, GetCurrentTime, GetCurrentTime)
    GET(float3, GetWorldRayOrigin, GetWorldRayOrigin)
    GET(float3, GetWorldRayDirection, GetWorldRayDirection)
    GET(float3, GetObjectRayOrigin, GetObjectRayOrigin)
    GET(float3, GetObjectRayDirection, GetObjectRayDirection)
    GET(uint, GetInstanceIndex, GetInstanceId)
    GET(uint, GetInstanceID, GetInstanceCustomIndex)
    GET(uint, GetGeometryIndex, GetGeometryIndex)
    GET(uint, GetPrimitiveIndex, GetPrimitiveIndex)
    GET(uint, GetHitKind, GetHitKind)
    VENDOR_GET(int, GetClusterID, GetClusterId)
    GET(uint, GetShaderTableIndex, GetShaderBindingTableRecordIndex)
    GET(uint2, GetShaderRecordBufferHandle, GetShaderRecordBufferHandle)
    GET(float4x3, GetObjectToWorld, GetObjectToWorld)
    GET(float4x3, GetWorldToObject, GetWorldToObject)
    VENDOR_GET(bool, IsSphereHit, IsSphereHit)
    VENDOR_GET(bool, IsLssHit, IsLSSHit)
    VENDOR_GET(float3, __spherePosition, GetSpherePosition)
    VENDOR_GET(float, __sphereRadius, GetSphereRadius)
    float4 GetSpherePositionAndRadius() { return float4(__spherePosition(), __sphereRadius()); }
    float2x4 GetLssPositionsAndRadii() { VENDOR_ONLY SWEPT_SPHERE(OpHitObjectGetLSSPositionsNV $__object, OpHitObjectGetLSSRadiiNV $__object) }
    float4x3 GetObjectToWorld4x3() { return GetObjectToWorld(); }
    float4x3 GetWorldToObject4x3() { return GetWorldToObject(); }
    float3x4 GetObjectToWorld3x4() { return transpose(GetObjectToWorld()); }
    float3x4 GetWorldToObject3x4() { return transpose(GetWorldToObject()); }
    RayDesc GetRayDesc() { return { GetWorldRayOrigin(), GetRayTMin(), GetWorldRayDirection(), GetRayTCurrent() }; }
}

void ReorderThread(uint hint, uint bitCount) { spirv_asm { OpReorderThreadWithHintNV $hint $bitCount }; }
void ReorderThread(HitObject hit) { spirv_asm { OpReorderThreadWithHitObjectNV $hit.__object }; }

void ReorderThread(HitObject hit, uint hint, uint bitCount)
{
    spirv_asm { OpReorderThreadWithHitObjectNV $hit.__object $hint $bitCount };
}

[ForceInline] void MaybeReorderThread(uint hint, uint bitCount) { ReorderThread(hint, bitCount); }
[ForceInline] void MaybeReorderThread(HitObject hit) { ReorderThread(hit); }
[ForceInline] void MaybeReorderThread(HitObject hit, uint hint, uint bitCount) { ReorderThread(hit, hint, bitCount); }
