#include "rotate.h"
#include "remarks.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopRotationUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace {

// The most that the copy of a test may cost. LLVM copies none that is convergent.
constexpr unsigned TestCost = 12;
// Each rotation takes time for each block of the function. Past this product, loops stay as they are.
constexpr size_t FunctionBudget = 100000;
// Of a texel.
constexpr unsigned StatusField = 4;

// With several exit blocks, the way around the loop would cross paths that dxil-spirv cannot always nest.
bool has_plain_shape(const Loop &loop) {
  const BasicBlock *latch = loop.getLoopLatch();
  return latch != nullptr && loop.getLoopPredecessor() != nullptr && !loop.isLoopExiting(latch) &&
         loop.getUniqueExitBlock() != nullptr && loop.isLoopExiting(loop.getHeader()) &&
         isa<BranchInst>(loop.getHeader()->getTerminator());
}

// What the test hands on becomes a phi. A status, a pointer or a ray query must be seen where it is used.
bool hands_on_numbers(const Loop &loop) {
  return none_of(*loop.getHeader(), [&](const Instruction &I) {
    const bool is_hoisted = loop.hasLoopInvariantOperands(&I) && !I.mayReadOrWriteMemory();
    const bool is_status = isa<ExtractValueInst>(I) && cast<ExtractValueInst>(I).getIndices().front() == StatusField;
    const bool is_number = (I.getType()->isIntegerTy() || I.getType()->isFloatingPointTy()) && !is_status;
    return (I.mayWriteToMemory() || !is_number) && !is_hoisted && I.isUsedOutsideOfBlock(loop.getHeader());
  });
}

// Rotation needs blocks and phis on a loop's edges, and leaves them behind.
void tidy(Function &F, const SmallPtrSetImpl<BasicBlock *> &kept_blocks) {
  for (BasicBlock &block : make_early_inc_range(F)) {
    if (block.getSinglePredecessor() != nullptr) {
      FoldSingleEntryPHINodes(&block);
    }
    const bool is_empty = block.getSingleSuccessor() != nullptr && block.getFirstNonPHIIt()->isTerminator();
    if (!kept_blocks.contains(&block) && is_empty && !block.getTerminator()->hasMetadataOtherThanDebugLoc()) {
      TryToSimplifyUncondBranchFromEmptyBlock(&block);
    }
  }
}

} // namespace

PreservedAnalyses RotateSmallTests::run(Function &F, FunctionAnalysisManager &analyses) {
  DominatorTree tree(F);
  LoopInfo loops(tree);
  auto chosen = loops.getLoopsInPreorder();
  erase_if(chosen, [](const Loop *loop) { return !has_plain_shape(*loop) || !hands_on_numbers(*loop); });
  chosen.truncate(std::min(chosen.size(), FunctionBudget / F.size()));
  if (chosen.empty()) {
    return PreservedAnalyses::all();
  }
  // Handles, since a new block may get the address of one that is gone.
  SmallVector<WeakVH, 32> kept(make_pointer_range(F));
  SmallPtrSet<Loop *, 8> closed;
  for (Loop *loop : chosen) {
    if (closed.insert(loop->getOutermostLoop()).second) {
      formLCSSARecursively(*loop->getOutermostLoop(), tree, &loops, nullptr);
    }
  }
  const TargetTransformInfo &target = analyses.getResult<TargetIRAnalysis>(F);
  AssumptionCache assumptions(F);
  for (Loop *loop : reverse(chosen)) {
    if (loop->getLoopPreheader() == nullptr) {
      InsertPreheaderForLoop(loop, &tree, &loops, nullptr, true);
    }
    // The block after the test becomes the header, so it must not be that of an inner loop.
    for (BasicBlock *next : successors(loop->getHeader())) {
      if (loop->contains(next) && next->getSinglePredecessor() == nullptr) {
        kept.emplace_back(SplitBlockPredecessors(next, loop->getHeader(), "", &tree, &loops, nullptr, true));
      }
    }
    formDedicatedExitBlocks(loop, &tree, &loops, nullptr, true);
    const SimplifyQuery query(F.getDataLayout());
    if (LoopRotation(loop, &loops, &target, &assumptions, &tree, nullptr, nullptr, query, true, TestCost, false)) {
      remark("loop-rotate", *loop->getHeader(), "moved the loop's test to its end");
    }
  }
  SmallPtrSet<BasicBlock *, 32> kept_blocks;
  for (const WeakVH &block : kept) {
    kept_blocks.insert(cast_or_null<BasicBlock>(block));
  }
  tidy(F, kept_blocks);
  return PreservedAnalyses::none();
}
