// What the geometry, tessellation and mesh stages read and write.
//
// Each of these types holds a buffer, which the final link replaces by the stage's variables.

#define PATCH(Name) \
    struct Name<T, let N : int> \
    { \
        StructuredBuffer<T> __points; \
        static const int Length = N; \
        __subscript<I : __BuiltinIntegerType>(I index) -> T \
        { \
            [ForceInline] get { return __points[__intCast<int>(index)]; } \
        } \
    }

PATCH(InputPatch)
PATCH(OutputPatch)

// Makes the control points that a hull shader has written visible to the whole patch.
[ForceInline] void __synchronize_patch() { spirv_asm { OpControlBarrier Workgroup Invocation None }; }

#define STREAM(Name) \
    struct Name<T> \
    { \
        RWStructuredBuffer<T> __next; \
        [ForceInline] void Append(T value) \
        { \
            __next[0] = value; \
            spirv_asm { OpEmitVertex }; \
        } \
        [ForceInline] void RestartStrip() { spirv_asm { OpEndPrimitive }; } \
    }

STREAM(PointStream)
STREAM(LineStream)
STREAM(TriangleStream)

#define MESH_OUTPUT(Name) \
    struct Name<T, let N : uint> \
    { \
        RWStructuredBuffer<T> __elements; \
        __subscript(uint index) -> T \
        { \
            [__write_only] [ForceInline] [nonmutating] ref { return __elements[index]; } \
        } \
    }

MESH_OUTPUT(OutputVertices)
MESH_OUTPUT(OutputIndices)
MESH_OUTPUT(OutputPrimitives)

[ForceInline] void SetMeshOutputCounts(uint vertexCount, uint primitiveCount)
{
    spirv_asm { OpSetMeshOutputsEXT $vertexCount $primitiveCount };
}

struct __TaskPayload<P> { [__task_payload] static P value; }

[ForceInline] void DispatchMesh<P>(uint threadGroupCountX, uint threadGroupCountY, uint threadGroupCountZ,
                                   __constref P meshPayload)
{
    spirv_asm { OpControlBarrier Workgroup Workgroup AcquireRelease | WorkgroupMemory };
    __TaskPayload<P>.value = meshPayload;
    __emitMeshTasks(threadGroupCountX, threadGroupCountY, threadGroupCountZ, __TaskPayload<P>.value);
}

[ForceInline] void __emitMeshTasks<P>(uint x, uint y, uint z, __ref P data)
{
    spirv_asm { OpEmitMeshTasksEXT $x $y $z &data };
}

// The wrapper of an entry point sets this first.
static int3 __workgroupSize;

[ForceInline] int3 WorkgroupSize() { return __workgroupSize; }

// The attribute is an input of the fragment shader, or a part of one.
__intrinsic(attribute_at_vertex) T GetAttributeAtVertex<T>(T attribute, uint vertexIndex);

// Leads from the value of a fragment shader's input back to its variable.
struct __Inputs<T> { __subscript(T value) -> T { [nonmutating] __intrinsic(input_address) ref; } }

#define INTERPOLATE(Place, PARAMETER, ARGUMENT, OPERAND) \
    [ForceInline] T __interpolateVariableAt##Place<T>(__ref T variable PARAMETER) \
    { \
        return spirv_asm { \
            OpCapability InterpolationFunction; \
            result:$$T = OpExtInst glsl450 InterpolateAt##Place &variable OPERAND \
        }; \
    } \
    [ForceInline] T __interpolateAt##Place<T>(T value PARAMETER) \
    { \
        return __interpolateVariableAt##Place(__Inputs<T>()[value] ARGUMENT); \
    }
#define WITH(...) , __VA_ARGS__

INTERPOLATE(Centroid, , , )
INTERPOLATE(Sample, WITH(int place), WITH(place), $place)
INTERPOLATE(Offset, WITH(float2 place), WITH(place), $place)

[ForceInline] T EvaluateAttributeAtCentroid<T>(T value) { return __interpolateAtCentroid(value); }
[ForceInline] T EvaluateAttributeCentroid<T>(T value) { return __interpolateAtCentroid(value); }
[ForceInline] T EvaluateAttributeAtSample<T>(T value, uint sampleIndex) { return __interpolateAtSample(value, int(sampleIndex)); }
[ForceInline] T EvaluateAttributeSnapped<T>(T value, int2 offset) { return __interpolateAtOffset(value, float2(offset) / 16); }

namespace __glsl
{
[ForceInline] T interpolateAtCentroid<T>(T value) { return __interpolateAtCentroid(value); }
[ForceInline] T interpolateAtSample<T>(T value, int sampleIndex) { return __interpolateAtSample(value, sampleIndex); }
[ForceInline] T interpolateAtOffset<T>(T value, float2 offset) { return __interpolateAtOffset(value, offset); }
}
