#pragma once

#include <llvm/IR/PassManager.h>

// Unrolls the loops that ask for it, in linear time and within a limit on growth. LLVM's own pass
// updates the dominator tree for each block that it merges, and obeys a hint up to a million rounds.
struct UnrollHintedLoops : llvm::PassInfoMixin<UnrollHintedLoops> {
  static llvm::PreservedAnalyses run(llvm::Function &F, llvm::FunctionAnalysisManager &analyses);
};

// The same for the innermost loops without a hint, if they are short and have no branch inside.
struct UnrollSmallLoops : llvm::PassInfoMixin<UnrollSmallLoops> {
  static llvm::PreservedAnalyses run(llvm::Function &F, llvm::FunctionAnalysisManager &analyses);
};

// The same for innermost loops with one exit and any branches, up to a greater cost.
struct UnrollCountedLoops : llvm::PassInfoMixin<UnrollCountedLoops> {
  static llvm::PreservedAnalyses run(llvm::Function &F, llvm::FunctionAnalysisManager &analyses);
};
