#pragma once

#include <llvm/IR/PassManager.h>

struct BypassEmptyWays : llvm::PassInfoMixin<BypassEmptyWays> {
  static llvm::PreservedAnalyses run(llvm::Function &F, llvm::FunctionAnalysisManager &);
};
