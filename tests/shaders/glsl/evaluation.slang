// FLAGS: -entry main -stage domain
// SPIRV: Triangles
// SPIRV: SpacingFractionalOdd
// SPIRV: VertexOrderCw
// SPIRV: BuiltIn ClipDistance
// SPIRV: ImageSampleExplicitLod
#version 460
layout(triangles, fractional_odd_spacing, cw) in;
layout(location = 1) patch in float weight;
layout(binding = 0) uniform sampler2D heights;
out gl_PerVertex { invariant vec4 gl_Position; float gl_ClipDistance[2]; };

void main()
{
    gl_Position = gl_in[0].gl_Position * gl_TessCoord.x + texture(heights, gl_TessCoord.yz);
    gl_ClipDistance[0] = weight;
    gl_ClipDistance[1] = gl_TessLevelOuter[1];
}
