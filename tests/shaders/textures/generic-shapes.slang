// Code can be generic in the shape of a texture.
// EXPECT int: 1 3 2 3
RWStructuredBuffer<int> output;

extension<T : ITexelElement, Shape : __ITextureShape, let isArray : int> _Texture<T, Shape, isArray, 0, 0, 0, 0, 1, 0>
{
    static int sizeCount() { return Shape.planeDimensions + isArray; }
}

[shader("compute")] void main()
{
    output[0] = Sampler1D<float4>.sizeCount();
    output[1] = Sampler2DArray<float4>.sizeCount();
    output[2] = SamplerCube<float4>.sizeCount();
    output[3] = Sampler3D<float4>.sizeCount();
}
