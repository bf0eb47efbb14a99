// One function samples textures of any shape.
// SPIRV: OpTypeImage %float Cube
// SPIRV: OpTypeImage %float 1D . 1
// SPIRV: OpImageDrefGather
SamplerCube cube;
Sampler1DArray strips;
Sampler2DShadow depths;

float4 middle<Shape : __ITextureShape, let isArray : int>(_Texture<float4, Shape, isArray, 0, 0, 0, 0, 1, 0> texture)
{
    return texture.Sample(vector<float, Shape.dimensions + isArray>(0.5));
}

[shader("fragment")] float4 main() : SV_Target { return middle(cube) + middle(strips) + depths.GatherCmpGreen(0.5, 1); }
