// Names in Slang's library that shc does not implement. The error for using one says so.
namespace __unimplemented
{
#define NAME(name) struct name {}
NAME(linalg) NAME(CoopVec) NAME(CoopMat) NAME(ICoopElement) NAME(IFloatingPointCoopElement)
NAME(CoopVecComponentType) NAME(CoopVecMatrixLayout)
NAME(coopVecLoad) NAME(coopVecLoadCoherent) NAME(coopVecLoadGroupshared)
NAME(coopVecMatMul) NAME(coopVecMatMulPacked) NAME(coopVecMatMulAdd) NAME(coopVecMatMulAddPacked)
NAME(coopVecOuterProductAccumulate) NAME(coopVecReduceSumAccumulate)
NAME(BFloat16) NAME(FloatE4M3) NAME(FloatE5M2)
NAME(TorchTensor) NAME(syncTorchCudaStream)
NAME(saturated_cooperation)
NAME(CoopMatClampMode) NAME(CoopMatMatrixLayout) NAME(CoopMatMatrixUse)
}
