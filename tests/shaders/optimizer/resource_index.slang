// Elements of one array share one copy of a callee, and a non-uniform index keeps its mark.
// SPIRV: OpDecorate %\S+ NonUniform
// SPIRV-NOT: (?s)(OpImageFetch.*){3}
RWStructuredBuffer<float> result;

struct Material
{
    Texture2D<float> map;
    float scale;
    [noinline] float read() { return map.Load(0) * scale; }
}

struct Scene { Material materials[8]; }
ParameterBlock<Scene> scene;

[shader("compute")]
[numthreads(8, 1, 1)]
void main(uint index : SV_GroupIndex, uint3 group : SV_GroupID)
{
    result[0] = scene.materials[1u].read() + scene.materials[2u].read() +
                scene.materials[group.x].read() +
                scene.materials[NonUniformResourceIndex(index)].read();
}
