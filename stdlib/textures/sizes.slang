// The sizes of textures.

extension<T : ITexelElement, Shape, let isArray : int, let isMS : int, let sampleCount : int, let access : int,
          let isShadow : int, let isCombined : int, let format : int>
    _Texture<T, Shape, isArray, isMS, sampleCount, access, isShadow, isCombined, format>
{
    static const bool __hasLevels = access == 0 && isMS == 0 && __flavor != __ShapeBuffer.flavor;

    __Size __size(uint level)
    {
        if (__hasLevels)
            return spirv_asm { result:$$__Size = OpImageQuerySizeLod __image(this) $level };
        else
            return spirv_asm { result:$$__Size = OpImageQuerySize __image(this) };
    }

    uint __levelCount()
    {
        if (__hasLevels)
            return spirv_asm { result:$$uint = OpImageQueryLevels __image(this) };
        else
            return 1;
    }

    uint __sampleCount() { return spirv_asm { result:$$uint = OpImageQuerySamples __image(this) }; }
}

#define OUT1(U) out U width
#define OUT2(U) out U width, out U height
#define OUT3(U) out U width, out U height, out U depth
#define SET1(U) width = U(size[0]);
#define SET2(U) SET1(U) height = U(size[1]);
#define SET3(U) SET2(U) depth = U(size[2]);

#define LEVELED(N, U) \
    void GetDimensions(OUT##N(U)) { let size = __size(0); SET##N(U) } \
    void GetDimensions(uint mipLevel, OUT##N(U), out U numberOfLevels) \
    { \
        let size = __size(mipLevel); \
        SET##N(U) \
        numberOfLevels = U(__levelCount()); \
    }
#define SAMPLED(N, U) \
    void GetDimensions(OUT##N(U), out U numberOfSamples) \
    { \
        let size = __size(0); \
        SET##N(U) \
        numberOfSamples = U(__sampleCount()); \
    }

#define SIZES(Shape, isArray, isMS, METHODS, N) \
    extension<T : ITexelElement, let sampleCount : int, let access : int, let isShadow : int, let isCombined : int, \
              let format : int> _Texture<T, Shape, isArray, isMS, sampleCount, access, isShadow, isCombined, format> \
    { \
        METHODS(N, uint) METHODS(N, int) METHODS(N, float) \
    }
SIZES(__Shape1D, 0, 0, LEVELED, 1) SIZES(__Shape1D, 1, 0, LEVELED, 2)
SIZES(__Shape2D, 0, 0, LEVELED, 2) SIZES(__Shape2D, 1, 0, LEVELED, 3)
SIZES(__Shape2D, 0, 1, SAMPLED, 2) SIZES(__Shape2D, 1, 1, SAMPLED, 3)
SIZES(__ShapeCube, 0, 0, LEVELED, 2) SIZES(__ShapeCube, 1, 0, LEVELED, 3)
SIZES(__Shape3D, 0, 0, LEVELED, 3)

extension<T : ITexelElement, let access : int, let format : int> _Texture<T, __ShapeBuffer, 0, 0, 0, access, 0, 0, format>
{
    void GetDimensions(out uint count) { count = __size(0)[0]; }
}

// Vulkan's standard sample locations, in sixteenths of a pixel from its centre: those for N samples
// start at index N.
static const int2 __samplePositions[32] = {
    {0, 0}, {0, 0}, {4, 4}, {-4, -4}, {-2, -6}, {6, -2}, {-6, 2}, {2, 6},
    {1, -3}, {-1, 3}, {5, 1}, {-3, -5}, {-5, 5}, {-7, -1}, {3, 7}, {7, -7},
    {1, 1}, {-1, -3}, {-3, 2}, {4, -1}, {-5, -2}, {2, 5}, {5, 3}, {3, -5},
    {-2, 6}, {0, -7}, {-4, -6}, {-6, 4}, {-8, 0}, {7, -4}, {6, 7}, {-7, -8},
};

extension<T : ITexelElement, let isArray : int, let sampleCount : int, let access : int, let isShadow : int,
          let isCombined : int, let format : int> _Texture<T, __Shape2D, isArray, 1, sampleCount, access, isShadow, isCombined, format>
{
    float2 GetSamplePosition(int sample)
    {
        uint count = __sampleCount();
        return float2(__samplePositions[count <= 16 && uint(sample) < count ? count + sample : 0]) / 16;
    }
}
