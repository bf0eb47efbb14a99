// EXPECT int: 25 1
import glsl;
RWStructuredBuffer<int> output;

struct Share
{
    static const int mix = 1;
    ::vec2 ends;
    float quarter() { return ::mix(ends.x, ends.y, 0.25); }
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    output[0] = int(Share(vec2(0, 100)).quarter());
    output[1] = ::gl_NumWorkGroups.x;
}
