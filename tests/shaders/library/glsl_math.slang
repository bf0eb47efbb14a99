// INPUT storage int 0 1: 1
// EXPECT int: 2 15 7 -2 8 1 4 1 -1 0x02 1 0 3
import glsl;
RWStructuredBuffer<int> output;
StructuredBuffer<int> input;

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    int one = input[0];
    output[0] = int(mod(vec2(-one), 3.0).x);
    output[1] = int(mix(10.0, 20.0, 0.5 * one));
    output[2] = mix(ivec2(5, 6), ivec2(7, 8), equal(ivec2(one, 0), ivec2(1))).x;
    output[3] = int(round(inverse(mat2(one, 2, 3, 4))[0][0]));
    output[4] = int(outerProduct(vec3(one, 2, 3), vec2(3, 4))[1][1]);
    uint carry;
    uaddCarry(0xFFFFFFFFu, uint(one), carry);
    output[5] = carry;
    output[6] = findMSB(16 * one);
    uint high, low;
    umulExtended(0x80000000u, 2u * one, high, low);
    output[7] = high;
    output[8] = findLSB(one - 1);
    output[9] = unpack8(0x04030200u + one).y;
    output[10] = subgroupInclusiveAdd(one);
    output[11] = gl_GlobalInvocationID.x;
    atomicAdd(output[12], 3);
}
