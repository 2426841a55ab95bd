// Removes the empty blocks that lead to a wide join, such as a loop's exit with many `break`s, all at once.
// `simplifycfg` would too, but it reads every operand of every phi for each of them.

#include "joins.h"
#include "remarks.h"

#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace {

// Below these, `simplifycfg` is quick, and may find a better use for the blocks.
constexpr unsigned many_ways = 32;
constexpr unsigned many_operands = 1024;

bool is_wide(const BasicBlock &join) {
  const auto *first = dyn_cast<PHINode>(&join.front());
  return first != nullptr && first->getNumIncomingValues() >= many_ways &&
         first->getNumIncomingValues() * range_size(join.phis()) >= many_operands;
}

bool bypass(BasicBlock &join) {
  const SmallVector<BasicBlock *> ways(predecessors(&join));
  SmallPtrSet<BasicBlock *, many_ways> taken(ways.begin(), ways.end());
  DenseMap<BasicBlock *, BasicBlock *> sources;
  for (BasicBlock *way : ways) {
    const auto *jump = dyn_cast<BranchInst>(&way->front());
    BasicBlock *source = way->getSinglePredecessor();
    // A phi has only one value for each block.
    if (jump != nullptr && jump->isUnconditional() && !jump->hasMetadataOtherThanDebugLoc() && source != nullptr &&
        taken.insert(source).second) {
      source->getTerminator()->replaceSuccessorWith(way, &join);
      sources[way] = source;
    }
  }
  for (PHINode &phi : join.phis()) {
    for (unsigned index = 0; index < phi.getNumIncomingValues(); ++index) {
      if (BasicBlock *source = sources.lookup(phi.getIncomingBlock(index))) {
        phi.setIncomingBlock(index, source);
      }
    }
  }
  for (BasicBlock *way : make_first_range(sources)) {
    way->eraseFromParent();
  }
  if (!sources.empty()) {
    remark("simplifycfg", join, "bypassed " + Twine(sources.size()) + " empty blocks at once");
  }
  return !sources.empty();
}

} // namespace

PreservedAnalyses BypassEmptyWays::run(Function &F, FunctionAnalysisManager & /*analyses*/) {
  bool changed = false;
  for (BasicBlock &block : F) {
    changed |= is_wide(block) && bypass(block);
  }
  return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
