// EXPECT float: 7 1 7
import lib.as_glsl;
import lib.as_slang;
import lib.as_glsl_again;
RWStructuredBuffer<float> output;

// Importing a GLSL module brings in neither its names nor its operators.
float mix(float x, float y, float a) { return 0; }

[numthreads(1, 1, 1)]
void main()
{
    float2x2 m = float2x2(1, 2, 3, 4);
    output[0] = first_square(m);
    output[1] = second_square(m) + mix(1, 2, 3) + (m * m)[0][0] - 1;
    output[2] = third_square(m);
}
