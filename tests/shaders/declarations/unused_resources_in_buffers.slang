// EXPECT int 0 1: 4
struct Layer { float weight; Texture2D texture; }
StructuredBuffer<Layer> layers;
RWStructuredBuffer<int> output;

float firstWeight(StructuredBuffer<Layer> all) { return all[0].weight; }

[shader("compute")] [numthreads(1, 1, 1)]
void main() { output[0] = 4; }
