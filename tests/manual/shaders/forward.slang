import materials;

extern struct Material : IMaterial;
extern static const int kLights;
RWStructuredBuffer<float> result;

[shader("compute")] [numthreads(1, 1, 1)]
void shade() { result[0] = Material.shine(kLights); }
