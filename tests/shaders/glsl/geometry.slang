// FLAGS: -entry main -stage geometry
// SPIRV: InputLinesAdjacency
// SPIRV: OutputLineStrip
// SPIRV: OutputVertices 6
// SPIRV: Invocations 2
// SPIRV: BuiltIn Layer
// SPIRV-NOT: Triangle|PointSize
#version 460
layout(lines_adjacency, invocations = 2) in;
layout(line_strip, max_vertices = 2 * 3) out;
layout(location = 0) in vec3 normals[];
layout(location = 1) in Extra { vec2 place; } extras[];
layout(location = 0) out vec3 color;

void main()
{
    for (int i = 0; i < gl_in.length(); i++) {
        gl_Position = gl_in[i].gl_Position + vec4(extras[i].place, 0, 0);
        gl_Layer = gl_InvocationID;
        gl_PrimitiveID = gl_PrimitiveIDIn + gl_Layer;
        color = normals[i];
        EmitVertex();
    }
    EndPrimitive();
}
