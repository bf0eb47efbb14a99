// Inline ray tracing.
#include "ray_tracing/rays.slangh"

typealias RAYQUERY_FLAG = uint;
static const RAYQUERY_FLAG RAYQUERY_FLAG_NONE = 0;
static const RAYQUERY_FLAG RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS = 1;

typealias COMMITTED_STATUS = uint;
static const COMMITTED_STATUS COMMITTED_NOTHING = 0;
static const COMMITTED_STATUS COMMITTED_TRIANGLE_HIT = 1;
static const COMMITTED_STATUS COMMITTED_PROCEDURAL_PRIMITIVE_HIT = 2;

typealias CANDIDATE_TYPE = uint;
static const CANDIDATE_TYPE CANDIDATE_NON_OPAQUE_TRIANGLE = 0;
static const CANDIDATE_TYPE CANDIDATE_PROCEDURAL_PRIMITIVE = 1;

#define OF_RAY(Type, name, Part) Type name() { return spirv_asm { result:$$Type = OpRayQueryGet##Part $__query }; }
#define OF_HIT(Type, name, Part, isCommitted) \
    Type name() { return spirv_asm { result:$$Type = OpRayQueryGet##Part $__query isCommitted }; }
#define OF_BOTH(Type, name, Part) OF_HIT(Type, Candidate##name, Part, 0) OF_HIT(Type, Committed##name, Part, 1)
#define TRANSFORM(name) \
    OF_BOTH(float4x3, name##4x3, Intersection##name##KHR) \
    OF_BOTH(float4x3, Ray##name, Intersection##name##KHR) \
    float3x4 Candidate##name##3x4() { return transpose(Candidate##name##4x3()); } \
    float3x4 Committed##name##3x4() { return transpose(Committed##name##4x3()); }

#define SPHERES(Which, Is, isCommitted) \
    bool Which##Is##SphereNV() { return spirv_asm { result:$$bool = OpRayQueryIsSphereHitNV $__query isCommitted }; } \
    bool Which##Is##LssNV() { return spirv_asm { result:$$bool = OpRayQueryIsLSSHitNV $__query isCommitted }; } \
    OF_HIT(float3, __centre##Which, IntersectionSpherePositionNV, isCommitted) \
    OF_HIT(float, __radius##Which, IntersectionSphereRadiusNV, isCommitted) \
    OF_HIT(float, Which##LssHitParameterNV, IntersectionLSSHitValueNV, isCommitted) \
    float4 Which##SphereObjectPositionAndRadiusNV() { return float4(__centre##Which(), __radius##Which()); } \
    float2x4 Which##LssObjectPositionsAndRadiiNV() \
    { \
        SWEPT_SPHERE(OpRayQueryGetIntersectionLSSPositionsNV $__query isCommitted, \
                     OpRayQueryGetIntersectionLSSRadiiNV $__query isCommitted) \
    }

struct RayQuery<let fixedFlags : RAY_FLAG = RAY_FLAG_NONE, let queryFlags : RAYQUERY_FLAG = RAYQUERY_FLAG_NONE>
{
    __Handle<1> __query;

    [mutating] void TraceRayInline(RaytracingAccelerationStructure structure, RAY_FLAG rayFlags, uint instanceMask, RayDesc ray)
    {
        spirv_asm { OpRayQueryInitializeKHR &__query $structure $(rayFlags | fixedFlags) $instanceMask RAY };
    }

    [mutating] bool Proceed() { return spirv_asm { result:$$bool = OpRayQueryProceedKHR &__query }; }
    [mutating] void Abort() { spirv_asm { OpRayQueryTerminateKHR &__query }; }
    [mutating] void CommitNonOpaqueTriangleHit() { spirv_asm { OpRayQueryConfirmIntersectionKHR &__query }; }
    [mutating] void CommitProceduralPrimitiveHit(float t) { spirv_asm { OpRayQueryGenerateIntersectionKHR &__query $t }; }

    OF_RAY(uint, RayFlags, RayFlagsKHR)
    OF_RAY(float, RayTMin, RayTMinKHR)
    OF_RAY(float3, WorldRayOrigin, WorldRayOriginKHR)
    OF_RAY(float3, WorldRayDirection, WorldRayDirectionKHR)
    OF_RAY(bool, __isOpaqueBox, IntersectionCandidateAABBOpaqueKHR)
    bool CandidateProceduralPrimitiveNonOpaque() { return !__isOpaqueBox(); }

    OF_HIT(CANDIDATE_TYPE, CandidateType, IntersectionTypeKHR, 0)
    OF_HIT(COMMITTED_STATUS, CommittedStatus, IntersectionTypeKHR, 1)
    OF_HIT(float, CandidateTriangleRayT, IntersectionTKHR, 0)
    OF_HIT(float, CommittedRayT, IntersectionTKHR, 1)

    OF_BOTH(uint, InstanceIndex, IntersectionInstanceIdKHR)
    OF_BOTH(int, RayInstanceId, IntersectionInstanceIdKHR)
    OF_BOTH(uint, InstanceID, IntersectionInstanceCustomIndexKHR)
    OF_BOTH(int, RayInstanceCustomIndex, IntersectionInstanceCustomIndexKHR)
    OF_BOTH(uint, InstanceContributionToHitGroupIndex, IntersectionInstanceShaderBindingTableRecordOffsetKHR)
    OF_BOTH(uint, RayInstanceShaderBindingTableRecordOffset, IntersectionInstanceShaderBindingTableRecordOffsetKHR)
    OF_BOTH(uint, GeometryIndex, IntersectionGeometryIndexKHR)
    OF_BOTH(int, RayGeometryIndex, IntersectionGeometryIndexKHR)
    OF_BOTH(uint, PrimitiveIndex, IntersectionPrimitiveIndexKHR)
    OF_BOTH(int, RayPrimitiveIndex, IntersectionPrimitiveIndexKHR)
    OF_BOTH(float2, TriangleBarycentrics, IntersectionBarycentricsKHR)
    OF_BOTH(float2, RayBarycentrics, IntersectionBarycentricsKHR)
    OF_BOTH(bool, TriangleFrontFace, IntersectionFrontFaceKHR)
    OF_BOTH(bool, RayFrontFace, IntersectionFrontFaceKHR)
    OF_BOTH(float3, ObjectRayOrigin, IntersectionObjectRayOriginKHR)
    OF_BOTH(float3, RayObjectRayOrigin, IntersectionObjectRayOriginKHR)
    OF_BOTH(float3, ObjectRayDirection, IntersectionObjectRayDirectionKHR)
    OF_BOTH(float3, RayObjectRayDirection, IntersectionObjectRayDirectionKHR)
    OF_BOTH(float3[3], GetIntersectionTriangleVertexPositions, IntersectionTriangleVertexPositionsKHR)
    OF_BOTH(int, ClusterID, ClusterIdNV)
    TRANSFORM(ObjectToWorld)
    TRANSFORM(WorldToObject)
    SPHERES(Candidate, IsNonOpaque, 0)
    SPHERES(Committed, Is, 1)
}
