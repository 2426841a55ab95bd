#pragma once

#include <llvm/IR/PassManager.h>

// Moves the test of a loop from its top to its bottom, with a copy before the loop. This is LLVM's
// rotation without the loop pass manager, whose analyses take longer than the work.
struct RotateSmallTests : llvm::PassInfoMixin<RotateSmallTests> {
  static llvm::PreservedAnalyses run(llvm::Function &F, llvm::FunctionAnalysisManager &analyses);
};
