// FLAGS: -entry main -stage hull
// SPIRV: OutputVertices 3
// SPIRV: %weight Patch
// SPIRV: OpControlBarrier
// SPIRV: BuiltIn TessLevelInner
#version 460
layout(vertices = 3) out;
in gl_PerVertex { vec4 gl_Position; } gl_in[];
layout(location = 0) in vec3 normals[];
layout(location = 0) out vec3 passed[];
layout(location = 1) patch out float weight;

void main()
{
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    passed[gl_InvocationID] = normals[gl_InvocationID];
    barrier();
    weight = passed[2].x;
    gl_TessLevelInner[0] = gl_out[1].gl_Position.x;
    for (int i = 0; i < 3; i++)
        gl_TessLevelOuter[i] = 2;
}
