// FLAGS: -entry main -stage mesh
// SPIRV: OutputVertices 3
// SPIRV: OutputPrimitives\w+ 1
// SPIRV: BuiltIn PrimitiveTriangleIndicesEXT
// SPIRV: %tint PerPrimitive
#version 460
layout(local_size_x = 3) in;
layout(triangles, max_vertices = 3, max_primitives = 1) out;
layout(location = 0) out vec2 places[];
layout(location = 1) perprimitiveEXT out vec3 tint[];

void main()
{
    SetMeshOutputsEXT(3, 1);
    gl_MeshVerticesEXT[gl_LocalInvocationIndex].gl_Position = vec4(gl_LocalInvocationID, 1);
    places[gl_LocalInvocationIndex] = vec2(1);
    tint[0] = vec3(1);
    gl_MeshPrimitivesEXT[0].gl_PrimitiveID = 4;
    gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
}
