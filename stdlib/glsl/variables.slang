// GLSL's built-in variables.
namespace __glsl
{
#define COMPUTED(T, name, value) property T name { [ForceInline] get { return value; } }
#define INPUT(T, name, BuiltIn) COMPUTED(T, name, spirv_asm { result:$$T = OpLoad builtin(BuiltIn:T) })

INPUT(uint3, gl_GlobalInvocationID, GlobalInvocationId)
INPUT(uint3, gl_LocalInvocationID, LocalInvocationId)
INPUT(uint, gl_LocalInvocationIndex, LocalInvocationIndex)
INPUT(uint3, gl_WorkGroupID, WorkgroupId)
COMPUTED(uint3, gl_NumWorkGroups, WorkgroupCount())
COMPUTED(uint3, gl_WorkGroupSize, uint3(WorkgroupSize()))

COMPUTED(uint, gl_SubgroupSize, WaveGetLaneCount())
COMPUTED(uint, gl_SubgroupInvocationID, WaveGetLaneIndex())
[require(compute, mesh, amplification)] COMPUTED(uint, gl_NumSubgroups, WaveGetNumWaves())
[require(compute, mesh, amplification)] COMPUTED(uint, gl_SubgroupID, WaveGetWaveIndex())
#define MASK(which) COMPUTED(uint4, gl_Subgroup##which##Mask, WaveGetLane##which##Mask())
MASK(Eq) MASK(Ge) MASK(Gt) MASK(Le) MASK(Lt)

INPUT(int, gl_VertexIndex, VertexIndex)
INPUT(int, gl_InstanceIndex, InstanceIndex)
INPUT(int, gl_BaseVertex, BaseVertex)
INPUT(int, gl_BaseInstance, BaseInstance)
INPUT(int, gl_DrawID, DrawIndex)
INPUT(int, gl_DeviceIndex, DeviceIndex)
INPUT(int, gl_ViewIndex, ViewIndex)
INPUT(int, gl_InvocationID, InvocationId)
INPUT(int, gl_PatchVerticesIn, PatchVertices)
INPUT(float3, gl_TessCoord, TessCoord)
COMPUTED(int, gl_PrimitiveID, int(PrimitiveIndex()))

INPUT(float4, gl_FragCoord, FragCoord)
INPUT(bool, gl_FrontFacing, FrontFacing)
INPUT(float2, gl_PointCoord, PointCoord)
INPUT(int, gl_SampleID, SampleId)
INPUT(float2, gl_SamplePosition, SamplePosition)
COMPUTED(bool, gl_HelperInvocation, IsHelperLane())

out float4 gl_Position : SV_Position;
out float gl_PointSize : SV_PointSize;
out float gl_FragDepth : SV_Depth;
out int gl_Layer : SV_RenderTargetArrayIndex;
out int gl_ViewportIndex : SV_ViewportArrayIndex;

COMPUTED(uint3, gl_LaunchIDEXT, DispatchRaysIndex())
COMPUTED(uint3, gl_LaunchSizeEXT, DispatchRaysDimensions())
COMPUTED(int, gl_InstanceID, int(InstanceIndex()))
COMPUTED(int, gl_InstanceCustomIndexEXT, int(InstanceID()))
COMPUTED(int, gl_GeometryIndexEXT, int(GeometryIndex()))
COMPUTED(float3, gl_WorldRayOriginEXT, WorldRayOrigin())
COMPUTED(float3, gl_WorldRayDirectionEXT, WorldRayDirection())
COMPUTED(float3, gl_ObjectRayOriginEXT, ObjectRayOrigin())
COMPUTED(float3, gl_ObjectRayDirectionEXT, ObjectRayDirection())
COMPUTED(float, gl_RayTminEXT, RayTMin())
COMPUTED(float, gl_RayTmaxEXT, RayTCurrent())
COMPUTED(float, gl_HitTEXT, RayTCurrent())
COMPUTED(float, gl_CurrentRayTimeNV, RayCurrentTime())
COMPUTED(uint, gl_IncomingRayFlagsEXT, RayFlags())
COMPUTED(uint, gl_HitKindEXT, HitKind())
COMPUTED(float4x3, gl_ObjectToWorldEXT, ObjectToWorld4x3())
COMPUTED(float4x3, gl_WorldToObjectEXT, WorldToObject4x3())
COMPUTED(float3x4, gl_ObjectToWorld3x4EXT, ObjectToWorld3x4())
COMPUTED(float3x4, gl_WorldToObject3x4EXT, WorldToObject3x4())
}
