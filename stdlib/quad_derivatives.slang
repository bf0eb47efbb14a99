// Derivatives across the threads of a quad.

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
