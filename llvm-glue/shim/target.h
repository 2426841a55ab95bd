#pragma once

#include <llvm/Analysis/TargetTransformInfo.h>

// What LLVM's passes ask of a target, answered for a GPU. Where lanes `diverge`, the passes that
// copy code to save a branch do nothing.
llvm::TargetIRAnalysis gpu_target(bool diverge);
