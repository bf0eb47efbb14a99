import materials;

extern struct Material : IMaterial = Gold;
extern static const int kLights = 1;
RWStructuredBuffer<float> result;

[shader("compute")] [numthreads(1, 1, 1)]
void main() { result[0] = Material.shine(kLights); }

[numthreads(1, 1, 1)]
void shade<M : IMaterial = Glass, let N : int = 1>() { result[0] = M.shine(N); }
