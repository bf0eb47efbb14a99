// What only Direct3D and OptiX have. A module that has code for those may name it; reaching it is an error.

#define ONLY(Target) static_assert(false, "only " #Target " has this function; it must not be reached on other targets")
#define PROCEDURE(Target, ...) [ForceInline] void __VA_ARGS__ { ONLY(Target); }
#define FUNCTION(Target, ...) [ForceInline] __VA_ARGS__ { ONLY(Target); return {}; }

FUNCTION(Direct3D, uint GetRenderTargetSampleCount())
FUNCTION(Direct3D, float2 GetRenderTargetSamplePosition(int index))

#define FACTORS_BY(name, Edges, Scale, Inside) \
    PROCEDURE(Direct3D, name(Edges rawEdges, Scale insideScale, out Edges edges, out Inside inside, out Inside unroundedInside))
#define FACTORS(Shape, ...) \
    FACTORS_BY(Process##Shape##TessFactorsAvg, __VA_ARGS__) \
    FACTORS_BY(Process##Shape##TessFactorsMax, __VA_ARGS__) \
    FACTORS_BY(Process##Shape##TessFactorsMin, __VA_ARGS__)
FACTORS(Tri, float3, float, float)
FACTORS(Quad, float4, float, float2)
FACTORS(2DQuad, float4, float2, float2)
PROCEDURE(Direct3D, ProcessIsolineTessFactors(float rawDetail, float rawDensity, out float detail, out float density))

interface __BuiltinSamplerFeedbackType {}
struct SAMPLER_FEEDBACK_MIN_MIP : __BuiltinSamplerFeedbackType {}
struct SAMPLER_FEEDBACK_MIP_REGION_USED : __BuiltinSamplerFeedbackType {}

#define WRITE(name, Sampled, ...) \
    PROCEDURE(Direct3D, WriteSamplerFeedback##name<S : ITexelElement>(Sampled<S> texture, SamplerState sampler, __VA_ARGS__))
#define WRITE_CLAMPED(...) WRITE(__VA_ARGS__) WRITE(__VA_ARGS__, float clamp)
#define FEEDBACK(Sampled, Location) \
    struct Feedback##Sampled<T : __BuiltinSamplerFeedbackType> \
    { \
        RW##Sampled<uint> __map; \
        WRITE_CLAMPED(, Sampled, Location location) \
        WRITE_CLAMPED(Bias, Sampled, Location location, float bias) \
        WRITE_CLAMPED(Grad, Sampled, Location location, Location gradX, Location gradY) \
        WRITE(Level, Sampled, Location location, float level) \
    }
FEEDBACK(Texture2D, float2)
FEEDBACK(Texture2DArray, float3)

extension HitObject
{
    FUNCTION(Direct3D, uint LoadLocalRootTableConstant(uint offset))
    FUNCTION(Direct3D, static HitObject FromRayQuery<let flags : uint>(RayQuery<flags> query))
    FUNCTION(Direct3D, static HitObject FromRayQuery<let flags : uint, A>(RayQuery<flags> query, uint hitKind, A attributes))
}

[UnscopedEnum] enum TRAVERSABLE_TRANSFORM_TYPE : uint
{
    TRAVERSABLE_TRANSFORM_TYPE_NONE,
    TRAVERSABLE_TRANSFORM_TYPE_STATIC,
    TRAVERSABLE_TRANSFORM_TYPE_MATRIX_MOTION,
    TRAVERSABLE_TRANSFORM_TYPE_SRT_MOTION,
    TRAVERSABLE_TRANSFORM_TYPE_INSTANCE,
}

FUNCTION(OptiX, bool ReportHitOptix<each T : __BuiltinIntegerType>(float t, uint hitKind, expand each T attributes))
FUNCTION(OptiX, uint GetTransformListSize())
FUNCTION(OptiX, uint64_t GetTransformListHandle(uint index))
FUNCTION(OptiX, uint64_t GetInstanceTraversable(uint64_t scene, uint index))
FUNCTION(OptiX, uint64_t GetTraversableChild(uint64_t handle))
FUNCTION(OptiX, uint GetTraversableInstanceId(uint64_t handle))
FUNCTION(OptiX, float3x4 GetTraversableObjectToWorld(uint64_t handle))
FUNCTION(OptiX, float3x4 GetTraversableWorldToObject(uint64_t handle))
FUNCTION(OptiX, TRAVERSABLE_TRANSFORM_TYPE GetTraversableTransformType(uint64_t handle))
