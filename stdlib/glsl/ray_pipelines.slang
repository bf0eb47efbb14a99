// GLSL's ray-tracing pipelines. The checker replaces the location of a payload by its variable.

#define RAY float3 origin, float tMin, float3 direction, float tMax
#define DESCRIPTION RayDesc(origin, tMin, direction, tMax)
#define TRACE accelerationStructureEXT scene, uint flags, uint mask, uint offset, uint stride, uint miss, RAY
#define TRACED scene, flags, mask, offset, stride, miss, DESCRIPTION
#define HIT accelerationStructureEXT scene, int instance, int primitive, int geometry, uint kind
#define MADE scene, instance, geometry, primitive, kind
#define WITH_PAYLOAD [ForceInline] [__by_location(rayPayloadEXT)] void
#define WITH_ATTRIBUTES [ForceInline] [__by_location(hitObjectAttributeNV)] void

namespace __glsl
{
typealias hitObjectNV = HitObject;

WITH_PAYLOAD traceRayEXT<T>(TRACE, inout T payload) { TraceRay(TRACED, payload); }
WITH_PAYLOAD traceRayMotionNV<T>(TRACE, float time, inout T payload) { TraceMotionRay(TRACED, time, payload); }
[ForceInline] [__by_location(callableDataEXT)] void executeCallableEXT<T>(uint index, inout T data) { CallShader(index, data); }
[ForceInline] bool reportIntersectionEXT(float t, uint kind) { return spirv_asm { result : $$bool = OpReportIntersectionKHR $t $kind }; }

WITH_PAYLOAD hitObjectTraceRayNV<T>(out HitObject hit, TRACE, inout T payload) { hit = HitObject.TraceRay(TRACED, payload); }
WITH_PAYLOAD hitObjectTraceRayMotionNV<T>(out HitObject hit, TRACE, float time, inout T payload) { hit = HitObject.TraceMotionRay(TRACED, time, payload); }
WITH_PAYLOAD hitObjectExecuteShaderNV<T>(HitObject hit, inout T payload) { HitObject.Invoke(hit, payload); }
WITH_ATTRIBUTES hitObjectGetAttributesNV<T>(HitObject hit, out T attributes) { attributes = hit.GetAttributes<T>(); }
WITH_ATTRIBUTES hitObjectRecordHitNV<T>(out HitObject hit, HIT, uint offset, uint stride, RAY, T attributes)
{
    hit = HitObject.MakeHit(MADE, offset, stride, DESCRIPTION, attributes);
}
WITH_ATTRIBUTES hitObjectRecordHitMotionNV<T>(out HitObject hit, HIT, uint offset, uint stride, RAY, float time, T attributes)
{
    hit = HitObject.MakeMotionHit(MADE, offset, stride, DESCRIPTION, time, attributes);
}
WITH_ATTRIBUTES hitObjectRecordHitWithIndexNV<T>(out HitObject hit, HIT, uint record, RAY, T attributes)
{
    hit = HitObject.MakeHit(record, MADE, DESCRIPTION, attributes);
}
WITH_ATTRIBUTES hitObjectRecordHitWithIndexMotionNV<T>(out HitObject hit, HIT, uint record, RAY, float time, T attributes)
{
    hit = HitObject.MakeMotionHit(record, MADE, DESCRIPTION, time, attributes);
}
[ForceInline] void hitObjectRecordMissNV(out HitObject hit, uint miss, RAY) { hit = HitObject.MakeMiss(miss, DESCRIPTION); }
[ForceInline] void hitObjectRecordMissMotionNV(out HitObject hit, uint miss, RAY, float time) { hit = HitObject.MakeMotionMiss(miss, DESCRIPTION, time); }
[ForceInline] void hitObjectRecordEmptyNV(out HitObject hit) { hit = HitObject.MakeNop(); }
#define OF_OBJECT_AS(T, Name, method) [ForceInline] T hitObject##Name##NV(HitObject hit) { return T(hit.method()); }
#define OF_OBJECT(T, Name) OF_OBJECT_AS(T, Name, Name)
OF_OBJECT(bool, IsHit) OF_OBJECT(bool, IsMiss) OF_OBJECT_AS(bool, IsEmpty, IsNop)
OF_OBJECT(float, GetRayTMin) OF_OBJECT_AS(float, GetRayTMax, GetRayTCurrent) OF_OBJECT(float, GetCurrentTime)
OF_OBJECT(float3, GetWorldRayOrigin) OF_OBJECT(float3, GetWorldRayDirection)
OF_OBJECT(float3, GetObjectRayOrigin) OF_OBJECT(float3, GetObjectRayDirection)
OF_OBJECT(float4x3, GetObjectToWorld) OF_OBJECT(float4x3, GetWorldToObject)
OF_OBJECT_AS(int, GetInstanceCustomIndex, GetInstanceID) OF_OBJECT_AS(int, GetInstanceId, GetInstanceIndex)
OF_OBJECT(int, GetGeometryIndex) OF_OBJECT(int, GetPrimitiveIndex) OF_OBJECT(uint, GetHitKind)
OF_OBJECT_AS(uint, GetShaderBindingTableRecordIndex, GetShaderTableIndex) OF_OBJECT(uint2, GetShaderRecordBufferHandle)

[ForceInline] void reorderThreadNV(uint hint, uint bitCount) { ReorderThread(hint, bitCount); }
[ForceInline] void reorderThreadNV(HitObject hit) { ReorderThread(hit); }
[ForceInline] void reorderThreadNV(HitObject hit, uint hint, uint bitCount) { ReorderThread(hit, hint, bitCount); }
}
