RWStructuredBuffer<float> result;

[shader("compute")] [numthreads(1, 1, 1)]
void shade() { result[0] = sqrt(result[1]); }
