// Which texels sampling would read.

struct __TextureFootprintData<let ND : int>
{
    typealias Anchor = vector<uint, ND>;
    typealias Offset = vector<uint, ND>;
    typealias Mask = uint2;
    typealias LOD = uint;
    typealias Granularity = uint;

    bool _isSingleLevel;
    Anchor anchor;
    Offset offset;
    Mask mask;
    LOD lod;
    Granularity granularity;

    property isSingleLevel : bool { get { return _isSingleLevel; } }
}

typealias TextureFootprint<let ND : int> = __TextureFootprintData<ND>;
typealias TextureFootprint2D = TextureFootprint<2>;
typealias TextureFootprint3D = TextureFootprint<3>;

#define QUERY(name, isCoarse, operands, ...) \
    Footprint queryFootprint##name(FootprintGranularity granularity, SamplerState sampler, __VA_ARGS__) \
    { \
        return spirv_asm { \
            %bound : __sampledImageType(this) = OpSampledImage $this $sampler; \
            result : $$Footprint = OpImageSampleFootprintNV %bound $coords $granularity $(isCoarse) operands \
        }; \
    }
#define QUERIES(Which, isCoarse) \
    QUERY(Which, isCoarse, , Coords coords) \
    QUERY(Which##Bias, isCoarse, Bias $lodBias, Coords coords, float lodBias) \
    QUERY(Which##Clamp, isCoarse, MinLod $lodClamp, Coords coords, float lodClamp) \
    QUERY(Which##BiasClamp, isCoarse, Bias|MinLod $lodBias $lodClamp, Coords coords, float lodBias, float lodClamp) \
    QUERY(Which##Level, isCoarse, Lod $lod, Coords coords, float lod) \
    QUERY(Which##Grad, isCoarse, Grad $dx $dy, Coords coords, Coords dx, Coords dy) \
    QUERY(Which##GradClamp, isCoarse, Grad|MinLod $dx $dy $lodClamp, Coords coords, Coords dx, Coords dy, float lodClamp)

extension<T : ITexelElement, Shape, let sampleCount : int, let isShadow : int, let format : int>
    _Texture<T, Shape, 0, 0, sampleCount, 0, isShadow, 0, format>
{
    typealias Coords = __Direction;
    typealias Footprint = TextureFootprint<__dimensions>;
    typealias FootprintGranularity = uint;
    QUERIES(Coarse, true)
    QUERIES(Fine, false)
}
