// GLSL's ray queries, and its names for the constants of ray tracing.
namespace __glsl
{
typealias accelerationStructureEXT = RaytracingAccelerationStructure;
typealias accelerationStructureNV = RaytracingAccelerationStructure;
typealias rayQueryEXT = RayQuery<RAY_FLAG_NONE>;

#define CONSTANT(Name, value) static const uint gl_##Name##EXT = value;
CONSTANT(RayFlagsNone, RAY_FLAG_NONE)
CONSTANT(RayFlagsOpaque, RAY_FLAG_FORCE_OPAQUE)
CONSTANT(RayFlagsNoOpaque, RAY_FLAG_FORCE_NON_OPAQUE)
CONSTANT(RayFlagsTerminateOnFirstHit, RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH)
CONSTANT(RayFlagsSkipClosestHitShader, RAY_FLAG_SKIP_CLOSEST_HIT_SHADER)
CONSTANT(RayFlagsCullBackFacingTriangles, RAY_FLAG_CULL_BACK_FACING_TRIANGLES)
CONSTANT(RayFlagsCullFrontFacingTriangles, RAY_FLAG_CULL_FRONT_FACING_TRIANGLES)
CONSTANT(RayFlagsCullOpaque, RAY_FLAG_CULL_OPAQUE)
CONSTANT(RayFlagsCullNoOpaque, RAY_FLAG_CULL_NON_OPAQUE)
CONSTANT(RayFlagsSkipTriangles, RAY_FLAG_SKIP_TRIANGLES)
CONSTANT(RayFlagsSkipAABB, RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES)
CONSTANT(HitKindFrontFacingTriangle, HIT_KIND_TRIANGLE_FRONT_FACE)
CONSTANT(HitKindBackFacingTriangle, HIT_KIND_TRIANGLE_BACK_FACE)
CONSTANT(RayQueryCommittedIntersectionNone, COMMITTED_NOTHING)
CONSTANT(RayQueryCommittedIntersectionTriangle, COMMITTED_TRIANGLE_HIT)
CONSTANT(RayQueryCommittedIntersectionGenerated, COMMITTED_PROCEDURAL_PRIMITIVE_HIT)
CONSTANT(RayQueryCandidateIntersectionTriangle, CANDIDATE_NON_OPAQUE_TRIANGLE)
CONSTANT(RayQueryCandidateIntersectionAABB, CANDIDATE_PROCEDURAL_PRIMITIVE)

[ForceInline] void rayQueryInitializeEXT(inout rayQueryEXT query, accelerationStructureEXT structure, uint flags, uint mask,
                                         float3 origin, float nearest, float3 direction, float farthest)
{
    query.TraceRayInline(structure, flags, mask, { origin, nearest, direction, farthest });
}

[ForceInline] bool rayQueryProceedEXT(inout rayQueryEXT query) { return query.Proceed(); }
[ForceInline] void rayQueryTerminateEXT(inout rayQueryEXT query) { query.Abort(); }
[ForceInline] void rayQueryConfirmIntersectionEXT(inout rayQueryEXT query) { query.CommitNonOpaqueTriangleHit(); }
[ForceInline] void rayQueryGenerateIntersectionEXT(inout rayQueryEXT query, float t) { query.CommitProceduralPrimitiveHit(t); }

#define OF_RAY(T, Part) \
    [ForceInline] T rayQueryGet##Part##EXT(rayQueryEXT query) \
    { \
        return spirv_asm { result:$$T = OpRayQueryGet##Part##KHR $query.__query }; \
    }
OF_RAY(uint, RayFlags) OF_RAY(float, RayTMin) OF_RAY(float3, WorldRayOrigin) OF_RAY(float3, WorldRayDirection)
OF_RAY(bool, IntersectionCandidateAABBOpaque)

#define OF_HIT(Result, Part) \
    [ForceInline] Result rayQueryGetIntersection##Part##EXT(rayQueryEXT query, bool isCommitted) \
    { \
        if (isCommitted) \
            return spirv_asm { result:$$Result = OpRayQueryGetIntersection##Part##KHR $query.__query 1 }; \
        else \
            return spirv_asm { result:$$Result = OpRayQueryGetIntersection##Part##KHR $query.__query 0 }; \
    }
OF_HIT(uint, Type) OF_HIT(float, T) OF_HIT(int, InstanceCustomIndex) OF_HIT(int, InstanceId)
OF_HIT(uint, InstanceShaderBindingTableRecordOffset) OF_HIT(int, GeometryIndex) OF_HIT(int, PrimitiveIndex)
OF_HIT(float2, Barycentrics) OF_HIT(bool, FrontFace) OF_HIT(float3, ObjectRayOrigin) OF_HIT(float3, ObjectRayDirection)
OF_HIT(float4x3, ObjectToWorld) OF_HIT(float4x3, WorldToObject)
}
