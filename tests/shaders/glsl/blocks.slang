// INPUT uniform float 0 1: 2 3 4 5
// EXPECT float: 7 10 1 0 5 11 3 7
#version 450
precision highp float;

layout(std430, binding = 0) buffer Results { float values[]; } results;
layout(set = 0, binding = 1, std140) uniform Settings { vec4 scale; };
layout(local_size_x = 1, local_size_y = 1) in;
shared float kept;

[shader("compute")]
void main()
{
    mat2 m = mat2(1, 2, 3, 4);
    vec2 column = m * vec2(1, 2);
    results.values[0] = column.x;
    results.values[1] = column.y;
    results.values[2] = scale.xy == vec2(2, 3) ? 1 : 0;
    results.values[3] = scale.xy != vec2(2, 3) ? 1 : 0;
    vec2 row = vec2(1, 2);
    row *= m;
    results.values[4] = row.x;
    results.values[5] = row.y;
    kept = mix(scale.x, scale.z, 0.5);
    barrier();
    results.values[6 + gl_GlobalInvocationID.x] = kept;
    results.values[7] = (m * m)[0][0];
}
