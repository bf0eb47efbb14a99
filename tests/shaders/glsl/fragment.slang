// FLAGS: -entry main -stage fragment
// SPIRV: DepthGreater
// SPIRV: BuiltIn Layer
// SPIRV: BuiltIn SampleMask[\s\S]*BuiltIn SampleMask
// SPIRV: BuiltIn BaryCoord
#version 460
layout(origin_upper_left) in vec4 gl_FragCoord;
layout(depth_greater) out float gl_FragDepth;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D picture;

void main()
{
    color = vec4(gl_Layer, gl_ViewportIndex, gl_PrimitiveID, gl_BaryCoordEXT.x);
    color += texture2D(picture, vec2(gl_FragSizeEXT));
    gl_SampleMask[0] = gl_SampleMaskIn[0] & 3;
    gl_FragDepth = gl_FragCoord.z + 0.1;
}
