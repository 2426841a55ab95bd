#pragma once

#include <llvm/IR/PassManager.h>

// Unrolls whole loops, in time that is linear in the result and within a limit on growth. LLVM's own pass
// updates the dominator tree for each block that it merges, and obeys a hint up to a million rounds.
struct UnrollWholeLoops : llvm::PassInfoMixin<UnrollWholeLoops> {
  static llvm::PreservedAnalyses run(llvm::Function &F, llvm::FunctionAnalysisManager &analyses);
};
