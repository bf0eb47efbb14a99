// GLSL's built-in variables.
namespace __glsl
{
#define COMPUTED(T, name, value) property T name { [ForceInline] get { return value; } }
#define READ(T, BuiltIn) spirv_asm { result:$$T = OpLoad builtin(BuiltIn:T) }
#define INPUT(T, name, BuiltIn) COMPUTED(T, name, READ(T, BuiltIn))
// An output of the stages that write it, and an input of the others.
#define PASSED(name, BuiltIn, semantic, writers) \
    out int __##name : semantic; \
    property int name \
    { \
        [ForceInline] get { __stage_switch { writers return __##name; default: return READ(int, BuiltIn); } } \
        [ForceInline] set { __##name = newValue; } \
    }

#define IN_GROUPS [require(compute, mesh, amplification)]
IN_GROUPS INPUT(uint3, gl_GlobalInvocationID, GlobalInvocationId)
IN_GROUPS INPUT(uint3, gl_LocalInvocationID, LocalInvocationId)
IN_GROUPS INPUT(uint, gl_LocalInvocationIndex, LocalInvocationIndex)
IN_GROUPS INPUT(uint3, gl_WorkGroupID, WorkgroupId)
IN_GROUPS COMPUTED(uint3, gl_NumWorkGroups, WorkgroupCount())
IN_GROUPS COMPUTED(uint3, gl_WorkGroupSize, uint3(WorkgroupSize()))

COMPUTED(uint, gl_SubgroupSize, WaveGetLaneCount())
COMPUTED(uint, gl_SubgroupInvocationID, WaveGetLaneIndex())
IN_GROUPS COMPUTED(uint, gl_NumSubgroups, WaveGetNumWaves())
IN_GROUPS COMPUTED(uint, gl_SubgroupID, WaveGetWaveIndex())
#define MASK(which) COMPUTED(uint4, gl_Subgroup##which##Mask, WaveGetLane##which##Mask())
MASK(Eq) MASK(Ge) MASK(Gt) MASK(Le) MASK(Lt)

[require(vertex)] INPUT(int, gl_VertexIndex, VertexIndex)
[require(vertex)] INPUT(int, gl_InstanceIndex, InstanceIndex)
[require(vertex)] INPUT(int, gl_BaseVertex, BaseVertex)
[require(vertex)] INPUT(int, gl_BaseInstance, BaseInstance)
[require(vertex, mesh, amplification)] INPUT(int, gl_DrawID, DrawIndex)
INPUT(int, gl_DeviceIndex, DeviceIndex)
INPUT(int, gl_ViewIndex, ViewIndex)
[require(hull, geometry)] INPUT(int, gl_InvocationID, InvocationId)
[require(hull, domain)] INPUT(int, gl_PatchVerticesIn, PatchVertices)
[require(domain)] INPUT(float3, gl_TessCoord, TessCoord)
[require(geometry)] INPUT(int, gl_PrimitiveIDIn, PrimitiveId)
[require(vertex)] INPUT(int, gl_BaseVertexARB, BaseVertex)
[require(vertex)] INPUT(int, gl_BaseInstanceARB, BaseInstance)
[require(vertex, mesh, amplification)] INPUT(int, gl_DrawIDARB, DrawIndex)
PASSED(gl_PrimitiveID, PrimitiveId, SV_PrimitiveID, case geometry:)
PASSED(gl_Layer, Layer, SV_RenderTargetArrayIndex, case vertex: case domain: case geometry:)
PASSED(gl_ViewportIndex, ViewportIndex, SV_ViewportArrayIndex, case vertex: case domain: case geometry:)

[require(fragment)] INPUT(float4, gl_FragCoord, FragCoord)
[require(fragment)] INPUT(bool, gl_FrontFacing, FrontFacing)
[require(fragment)] INPUT(float2, gl_PointCoord, PointCoord)
[require(fragment)] INPUT(int, gl_SampleID, SampleId)
[require(fragment)] INPUT(float2, gl_SamplePosition, SamplePosition)
[require(fragment)] COMPUTED(bool, gl_HelperInvocation, IsHelperLane())
[require(fragment)] INPUT(int, gl_ShadingRateEXT, ShadingRateKHR)
[require(fragment)] INPUT(int2, gl_FragSizeEXT, FragSizeEXT)
[require(fragment)] INPUT(int, gl_FragInvocationCountEXT, FragInvocationCountEXT)
[require(fragment)] INPUT(float3, gl_BaryCoordEXT, BaryCoordKHR)
[require(fragment)] INPUT(float3, gl_BaryCoordNoPerspEXT, BaryCoordNoPerspKHR)
in int gl_SampleMaskIn[1] : SV_Coverage;

out float4 gl_Position : SV_Position;
out float gl_PointSize : SV_PointSize;
out float gl_FragDepth : SV_Depth;
out int gl_SampleMask[1] : SV_Coverage;
out int gl_FragStencilRefARB : SV_StencilRef;
out int gl_PrimitiveShadingRateEXT : SV_ShadingRate;

// A stage's layout declares its arrays of these, such as `gl_in`: see frontend/glsl/stages.c.
struct __PerVertex
{
    float4 gl_Position : SV_Position;
    float gl_PointSize : SV_PointSize;
}

struct __PerPrimitive
{
    int gl_PrimitiveID : SV_PrimitiveID;
    int gl_Layer : SV_RenderTargetArrayIndex;
    int gl_ViewportIndex : SV_ViewportArrayIndex;
    bool gl_CullPrimitiveEXT : SV_CullPrimitive;
}

[ForceInline] void EmitVertex() { spirv_asm { OpEmitVertex }; }
[ForceInline] void EndPrimitive() { spirv_asm { OpEndPrimitive }; }
[ForceInline] void SetMeshOutputsEXT(uint vertexCount, uint primitiveCount) { SetMeshOutputCounts(vertexCount, primitiveCount); }
[ForceInline] void EmitMeshTasksEXT(uint x, uint y, uint z) { spirv_asm { OpEmitMeshTasksEXT $x $y $z }; }
[ForceInline] bool helperInvocationEXT() { return IsHelperLane(); }

#define IN_RAY_STAGES [require(raygen, intersection, anyhit, closesthit, miss, callable)]
#define WITH_RAY [require(intersection, anyhit, closesthit, miss)]
#define WITH_HIT [require(intersection, anyhit, closesthit)]
IN_RAY_STAGES COMPUTED(uint3, gl_LaunchIDEXT, DispatchRaysIndex())
IN_RAY_STAGES COMPUTED(uint3, gl_LaunchSizeEXT, DispatchRaysDimensions())
IN_RAY_STAGES COMPUTED(uint3, gl_LaunchIDNV, DispatchRaysIndex())
IN_RAY_STAGES COMPUTED(uint3, gl_LaunchSizeNV, DispatchRaysDimensions())
[require(anyhit, closesthit)] INPUT(int, gl_ClusterIDNV, ClusterIDNV)
WITH_RAY INPUT(uint, gl_CullMaskEXT, CullMaskKHR)
property int gl_InstanceID
{
    [ForceInline] get { __stage_switch { case vertex: return gl_InstanceIndex; default: return int(InstanceIndex()); } }
}
WITH_HIT COMPUTED(int, gl_InstanceCustomIndexEXT, int(InstanceID()))
WITH_HIT COMPUTED(int, gl_GeometryIndexEXT, int(GeometryIndex()))
WITH_RAY COMPUTED(float3, gl_WorldRayOriginEXT, WorldRayOrigin())
WITH_RAY COMPUTED(float3, gl_WorldRayDirectionEXT, WorldRayDirection())
WITH_HIT COMPUTED(float3, gl_ObjectRayOriginEXT, ObjectRayOrigin())
WITH_HIT COMPUTED(float3, gl_ObjectRayDirectionEXT, ObjectRayDirection())
WITH_RAY COMPUTED(float, gl_RayTminEXT, RayTMin())
WITH_RAY COMPUTED(float, gl_RayTmaxEXT, RayTCurrent())
WITH_RAY COMPUTED(float, gl_HitTEXT, RayTCurrent())
WITH_RAY COMPUTED(float, gl_CurrentRayTimeNV, RayCurrentTime())
WITH_RAY COMPUTED(uint, gl_IncomingRayFlagsEXT, RayFlags())
[require(anyhit, closesthit)] COMPUTED(uint, gl_HitKindEXT, HitKind())
WITH_HIT COMPUTED(float4x3, gl_ObjectToWorldEXT, ObjectToWorld4x3())
WITH_HIT COMPUTED(float4x3, gl_WorldToObjectEXT, WorldToObject4x3())
WITH_HIT COMPUTED(float3x4, gl_ObjectToWorld3x4EXT, ObjectToWorld3x4())
WITH_HIT COMPUTED(float3x4, gl_WorldToObject3x4EXT, WorldToObject3x4())
}
