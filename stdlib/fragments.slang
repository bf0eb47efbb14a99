// What a fragment can learn about its surroundings: derivatives, and inputs at other places.

// SPIR-V has these only for 32-bit floats.
#define DERIVATIVE(name, Instruction) \
    vector<T, N> name<T : __BuiltinFloatingPointType, let N : int>(vector<T, N> x) \
    { \
        return __convert<T>(spirv_asm { result:$$vector<float, N> = Instruction $(__convert<float>(x)) }); \
    } \
    T name<T : __BuiltinFloatingPointType>(T x) \
    { \
        return __convert<T>(spirv_asm { result:$$float = Instruction $(__convert<float>(x)) }); \
    } \
    matrix<T, R, C> name<T : __BuiltinFloatingPointType, let R : int, let C : int>(matrix<T, R, C> x) \
    { \
        [ForceUnroll] for (int row = 0; row < R; row++) \
            x[row] = name(x[row]); \
        return x; \
    }
DERIVATIVE(ddx, OpDPdx) DERIVATIVE(ddx_coarse, OpDPdxCoarse) DERIVATIVE(ddx_fine, OpDPdxFine)
DERIVATIVE(ddy, OpDPdy) DERIVATIVE(ddy_coarse, OpDPdyCoarse) DERIVATIVE(ddy_fine, OpDPdyFine)
DERIVATIVE(fwidth, OpFwidth) DERIVATIVE(fwidth_coarse, OpFwidthCoarse) DERIVATIVE(fwidth_fine, OpFwidthFine)

// An input's value at another place in the pixel. An offset is in sixteenths of a pixel.
#define EVALUATE(...) \
    [ForceInline] Type EvaluateAttributeAtCentroid<T : __BuiltinArithmeticType __VA_ARGS__>(Type x) \
    { \
        return spirv_asm { result:$$Type = __interpolate $x GLSLstd450InterpolateAtCentroid }; \
    } \
    [ForceInline] Type EvaluateAttributeAtSample<T : __BuiltinArithmeticType __VA_ARGS__>(Type x, uint sample) \
    { \
        return spirv_asm { result:$$Type = __interpolate $x GLSLstd450InterpolateAtSample $sample }; \
    } \
    [ForceInline] Type EvaluateAttributeSnapped<T : __BuiltinArithmeticType __VA_ARGS__>(Type x, int2 offset) \
    { \
        return spirv_asm { result:$$Type = __interpolate $x GLSLstd450InterpolateAtOffset $(float2(offset) / 16) }; \
    }
#define Type T
EVALUATE()
#undef Type
#define Type vector<T, N>
EVALUATE(, let N : int)
