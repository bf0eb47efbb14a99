// What pipelines and queries share: rays, their flags, and the structures that they are traced in.

// The argument is an IrHandleKind.
__magic(handle) struct __Handle<let kind : int> {}
typealias RaytracingAccelerationStructure = __Handle<0>;

extension RaytracingAccelerationStructure
{
    __init(uint64_t address)
    {
        return spirv_asm { result:$$RaytracingAccelerationStructure = OpConvertUToAccelerationStructureKHR $address };
    }

    __init(uint2 address)
    {
        return spirv_asm { result:$$RaytracingAccelerationStructure = OpConvertUToAccelerationStructureKHR $address };
    }
}

struct RayDesc
{
    float3 Origin;
    float TMin;
    float3 Direction;
    float TMax;
}

struct BuiltInTriangleIntersectionAttributes { float2 barycentrics; }

typealias RAY_FLAG = uint;
static const RAY_FLAG RAY_FLAG_NONE = 0;
static const RAY_FLAG RAY_FLAG_FORCE_OPAQUE = 0x1;
static const RAY_FLAG RAY_FLAG_FORCE_NON_OPAQUE = 0x2;
static const RAY_FLAG RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH = 0x4;
static const RAY_FLAG RAY_FLAG_SKIP_CLOSEST_HIT_SHADER = 0x8;
static const RAY_FLAG RAY_FLAG_CULL_BACK_FACING_TRIANGLES = 0x10;
static const RAY_FLAG RAY_FLAG_CULL_FRONT_FACING_TRIANGLES = 0x20;
static const RAY_FLAG RAY_FLAG_CULL_OPAQUE = 0x40;
static const RAY_FLAG RAY_FLAG_CULL_NON_OPAQUE = 0x80;
static const RAY_FLAG RAY_FLAG_SKIP_TRIANGLES = 0x100;
static const RAY_FLAG RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES = 0x200;
static const RAY_FLAG RAY_FLAG_FORCE_OMM_2_STATE = 0x400;

static const uint HIT_KIND_TRIANGLE_FRONT_FACE = 254;
static const uint HIT_KIND_TRIANGLE_BACK_FACE = 255;
