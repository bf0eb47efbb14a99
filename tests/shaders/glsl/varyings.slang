// FLAGS: -allow-glsl -entry main -stage vertex
// SPIRV: BuiltIn Position
// SPIRV: Location 3
layout(location = 3) in highp vec3 position;
layout(location = 0) out Shading { vec2 uv; } shading;
layout(push_constant) uniform Camera { mat4 view; } camera;
out gl_PerVertex { vec4 gl_Position; };

void main()
{
    shading.uv = position.xy;
    gl_Position = camera.view * vec4(position, 1);
}
