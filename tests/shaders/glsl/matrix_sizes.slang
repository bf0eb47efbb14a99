// A larger matrix is filled from the identity.
// FLAGS: -entry main -stage compute
// EXPECT float: 2 3 0 1 0 3
#version 460
layout(binding = 0) buffer Results { float results[]; };

void main()
{
    mat4 large = mat4(mat2(1, 2, 3, 4));
    results[0] = large[0][1];
    results[1] = large[1][0];
    results[2] = large[1][2];
    results[3] = large[3][3];
    results[4] = large[3][2];
    results[5] = vec3(1).length();
}
