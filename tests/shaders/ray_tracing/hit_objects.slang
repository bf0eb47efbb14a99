// FLAGS: -capability spvShaderInvocationReorderNV
// SPIRV: OpHitObjectTraceRayNV (%\w+)[\s\S]*OpReorderThreadWithHitObjectNV \1[\s\S]*OpHitObjectExecuteShaderNV \1
// SPIRV: OpHitObjectGetAttributesNV
RaytracingAccelerationStructure scene;
RWStructuredBuffer<float2> output;

[shader("raygeneration")]
void main()
{
    float2 payload = 0;
    RayDesc ray = { float3(0), 0, float3(0, 0, 1), 100 };
    HitObject hit = HitObject.TraceRay(scene, RAY_FLAG_NONE, 0xFF, 0, 1, 0, ray, payload);
    ReorderThread(hit, 1, 2);
    if (hit.IsHit())
        HitObject.Invoke(scene, hit, payload);
    output[0] = payload + hit.GetAttributes<BuiltInTriangleIntersectionAttributes>().barycentrics;
}
