// The functions of the ray-tracing stages.
#include "ray_tracing/rays.slangh"

struct __RayPayload<T> { [__vulkanRayPayload] static T value; }
struct __CallableData<T> { [__vulkanCallablePayload] static T value; }
struct __HitAttributes<T> { [__vulkanHitAttributes] static T value; }

void TraceRay<T>(TRACE_PARAMETERS, inout T payload) { WITH_PAYLOAD(__RayPayload, OpTraceRayKHR TRACE_OPERANDS) }

void TraceMotionRay<T>(TRACE_PARAMETERS, float time, inout T payload)
{
    WITH_PAYLOAD(__RayPayload, OpTraceRayMotionNV TRACE_OPERANDS $time)
}

void CallShader<T>(uint index, inout T payload) { WITH_PAYLOAD(__CallableData, OpExecuteCallableKHR $index) }

bool ReportHit<T>(float t, uint kind, T attributes)
{
    __HitAttributes<T>.value = attributes;
    return spirv_asm { result:$$bool = OpReportIntersectionKHR $t $kind };
}

void IgnoreHit() { spirv_asm { OpIgnoreIntersectionKHR }; }
void AcceptHitAndEndSearch() { spirv_asm { OpTerminateRayKHR }; }

#define BUILT_IN(Type, name, BuiltIn) Type name() { return spirv_asm { result:$$Type = OpLoad builtin(BuiltIn:Type) }; }
BUILT_IN(uint3, DispatchRaysIndex, LaunchIdKHR)
BUILT_IN(uint3, DispatchRaysDimensions, LaunchSizeKHR)
BUILT_IN(float3, WorldRayOrigin, WorldRayOriginKHR)
BUILT_IN(float3, WorldRayDirection, WorldRayDirectionKHR)
BUILT_IN(float3, ObjectRayOrigin, ObjectRayOriginKHR)
BUILT_IN(float3, ObjectRayDirection, ObjectRayDirectionKHR)
BUILT_IN(float, RayTMin, RayTminKHR)
BUILT_IN(float, RayTCurrent, RayTmaxKHR)
BUILT_IN(float, RayCurrentTime, CurrentRayTimeNV)
BUILT_IN(uint, RayFlags, IncomingRayFlagsKHR)
BUILT_IN(uint, InstanceIndex, InstanceId)
BUILT_IN(uint, InstanceID, InstanceCustomIndexKHR)
BUILT_IN(uint, GeometryIndex, RayGeometryIndexKHR)
BUILT_IN(uint, PrimitiveIndex, PrimitiveId)
BUILT_IN(uint, HitKind, HitKindKHR)
BUILT_IN(int, GetClusterID, ClusterIDNV)
BUILT_IN(float4x3, ObjectToWorld4x3, ObjectToWorldKHR)
BUILT_IN(float4x3, WorldToObject4x3, WorldToObjectKHR)

float3x4 ObjectToWorld3x4() { return transpose(ObjectToWorld4x3()); }
float3x4 WorldToObject3x4() { return transpose(WorldToObject4x3()); }
float3x4 ObjectToWorld() { return ObjectToWorld3x4(); }
float3x4 WorldToObject() { return WorldToObject3x4(); }

float3 HitTriangleVertexPosition(uint index)
{
    return spirv_asm { result:$$float3[3] = OpLoad builtin(HitTriangleVertexPositionsKHR:float3[3]) }[index];
}

BUILT_IN(bool, IsSphereHit, HitIsSphereNV)
BUILT_IN(bool, IsLssHit, HitIsLSSNV)
BUILT_IN(float3, __spherePosition, HitSpherePositionNV)
BUILT_IN(float, __sphereRadius, HitSphereRadiusNV)
float4 GetSpherePositionAndRadius() { return float4(__spherePosition(), __sphereRadius()); }

float2x4 GetLssPositionsAndRadii()
{
    SWEPT_SPHERE(OpLoad builtin(HitLSSPositionsNV:float3[2]), OpLoad builtin(HitLSSRadiiNV:float[2]))
}
