// SPIRV: OpTraceRayKHR
// SPIRV: OpExecuteCallableKHR
// SPIRV: OpReportIntersectionKHR
// SPIRV: OpIgnoreIntersectionKHR
// SPIRV: OpTerminateRayKHR
// SPIRV: BuiltIn ObjectToWorld
struct Payload { float3 color; }
RaytracingAccelerationStructure scene;
RWTexture2D<float4> picture;

[shader("raygeneration")]
void generate()
{
    Payload payload = {};
    RayDesc ray = { float3(DispatchRaysIndex()), 0, float3(0, 0, 1), 100 };
    TraceRay(scene, RAY_FLAG_NONE, 0xFF, 0, 1, 0, ray, payload);
    CallShader(1, payload.color);
    picture[DispatchRaysIndex().xy] = float4(payload.color, 1);
}

[shader("intersection")]
void intersect()
{
    BuiltInTriangleIntersectionAttributes attributes = { ObjectRayOrigin().xy };
    ReportHit(RayTMin(), 0, attributes);
}

[shader("anyhit")]
void consider(inout Payload payload, BuiltInTriangleIntersectionAttributes attributes)
{
    payload.color = mul(ObjectToWorld3x4(), float4(attributes.barycentrics, PrimitiveIndex(), InstanceID()));
    if (payload.color.x < 0)
        IgnoreHit();
    AcceptHitAndEndSearch();
}
