RWStructuredBuffer<float> output;

[shader("compute")] [numthreads(4, 1, 1)]
void main() { output[0] = ddx(output[1]); } // ERROR E38010
