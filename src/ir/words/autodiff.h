// The spellings that only differentiation needs.
#pragma once

// clang-format off
#define IR_AUTODIFF_NAMES(X) \
    X(MaxIters) X(NoDiffThis) X(MaybeDifferentiable) X(PreferRecompute) X(PreferCheckpoint) \
    X(IDifferentiablePtrType) X(DifferentialPtrPair) X(__derivative) X(HasTrivialForwardDerivative)
// clang-format on
