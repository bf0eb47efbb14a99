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
typealias hitObjectEXT = HitObject;

// These two are statements.
[require(anyhit)] property void ignoreIntersectionEXT { [ForceInline] get { IgnoreHit(); } }
[require(anyhit)] property void terminateRayEXT { [ForceInline] get { AcceptHitAndEndSearch(); } }

WITH_PAYLOAD traceRayEXT<T>(TRACE, inout T payload) { TraceRay(TRACED, payload); }
WITH_PAYLOAD traceRayMotionNV<T>(TRACE, float time, inout T payload) { TraceMotionRay(TRACED, time, payload); }
[ForceInline] [__by_location(callableDataEXT)] void executeCallableEXT<T>(uint index, inout T data) { CallShader(index, data); }
[ForceInline] bool reportIntersectionEXT(float t, uint kind) { return spirv_asm { result : $$bool = OpReportIntersectionKHR $t $kind }; }

#define NAMED(name) name##NV
#include "glsl/hit_objects.slangh"
#undef NAMED
#define NAMED(name) name##EXT
#include "glsl/hit_objects.slangh"
}
