// Inline SPIR-V can name a ray query.
// SPIRV: OpRayQueryProceedKHR
// SPIRV: OpRayQueryTerminateKHR
RaytracingAccelerationStructure scene;
RWStructuredBuffer<int> results;

[shader("compute"), numthreads(1, 1, 1)]
void main()
{
    RayQuery<RAY_FLAG_NONE> query;
    RayDesc ray = { float3(0), 0, float3(1), 9 };
    query.TraceRayInline(scene, 0, 255, ray);
    results[0] = spirv_asm { result:$$bool = OpRayQueryProceedKHR &query };
    spirv_asm { OpRayQueryTerminateKHR $query };
}
