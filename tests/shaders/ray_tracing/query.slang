// SPIRV: OpRayQueryInitializeKHR (%\w+) %\w+ %uint_5 [\s\S]*OpRayQueryProceedKHR %bool \1[\s\S]*OpRayQueryGetIntersectionTKHR %float \1 %uint_1
// SPIRV: OpRayQueryConfirmIntersectionKHR
// SPIRV-NOT: OpCapability RayTracing
RaytracingAccelerationStructure scene;
RWStructuredBuffer<float> output;

float distanceOf<let flags : uint>(RayQuery<flags> query)
{
    return query.CommittedStatus() == COMMITTED_TRIANGLE_HIT ? query.CommittedRayT() : query.CommittedObjectToWorld3x4()[2].w;
}

void finish<let flags : uint>(inout RayQuery<flags> query)
{
    while (query.Proceed()) {
        if (query.CandidateTriangleBarycentrics().x > 0.5)
            query.CommitNonOpaqueTriangleHit();
    }
}

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
    RayDesc ray = { float3(0), 0, float3(0, 0, 1), 100 };
    query.TraceRayInline(scene, RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH, 0xFF, ray);
    finish(query);
    output[0] = distanceOf(query);
}
