// A loop's rounds are counted by running its counter, so counters of any type and step will do.

#include "unroll.h"
#include "remarks.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace {

constexpr uint64_t MostRounds = 4096;
// What one function may spend on copies and on counting. Past it, loops are left to the driver.
constexpr int64_t FunctionBudget = 200000;
// The most that the copies of a loop without a hint may cost, which is about where DXC stops.
constexpr uint64_t SmallCost = 150;
// The same at -O3.
constexpr uint64_t CountedCost = 300;
constexpr unsigned ExpressionDepth = 8;

bool is_hinted(const Loop &loop) { return findOptionMDForLoop(&loop, "llvm.loop.unroll.full") != nullptr; }

// The header's phis that are constants in one round.
class Counters {
public:
  Counters(const Loop &loop, int64_t &budget) : loop(loop), budget(budget), has_hint(is_hinted(loop)) {
    if (BasicBlock *before = loop.getLoopPredecessor()) {
      for (PHINode &phi : loop.getHeader()->phis()) {
        if (auto *start = dyn_cast<Constant>(phi.getIncomingValueForBlock(before))) {
          values[&phi] = start;
        }
      }
    }
  }

  Constant *evaluate(Value *value, unsigned depth = ExpressionDepth) {
    auto *I = dyn_cast<Instruction>(value);
    if (I == nullptr || isa<PHINode>(I)) {
      return I == nullptr ? dyn_cast<Constant>(value) : values.lookup(I);
    }
    const bool is_followed = isa<BinaryOperator, CmpInst>(I) || (has_hint && isa<CastInst, SelectInst>(I));
    if (depth == 0 || --budget < 0 || !is_followed) {
      return nullptr;
    }
    SmallVector<Constant *, 3> operands;
    for (Value *operand : I->operands()) {
      if (operands.emplace_back(evaluate(operand, depth - 1)) == nullptr) {
        return nullptr;
      }
    }
    return ConstantFoldInstOperands(I, operands, I->getDataLayout());
  }

  void advance() {
    Values next;
    for (PHINode &phi : loop.getHeader()->phis()) {
      if (values.lookup(&phi) != nullptr) {
        next[&phi] = evaluate(phi.getIncomingValueForBlock(loop.getLoopLatch()));
      }
    }
    values = std::move(next);
  }

private:
  using Values = SmallDenseMap<Value *, Constant *, 4>;
  const Loop &loop;
  int64_t &budget;
  // Without one, only plain arithmetic is followed.
  bool has_hint;
  Values values;
};

// A call counts its operands, so a loop of texture samples is small only if it has few rounds.
uint64_t cost_of(const BasicBlock &block) {
  uint64_t cost = 0;
  for (const Instruction &I : block) {
    if (!isa<PHINode, BranchInst, ExtractValueInst, BitCastInst>(I)) {
      cost += isa<CallInst>(I) ? I.getNumOperands() : 1;
    }
  }
  return cost;
}

// For a header that tests, with at most one more block and no hint: the most rounds that are cheap. Else 0.
uint64_t cheap_rounds(const BasicBlock &header) {
  if (!isa<PHINode>(header.front()) || !isa<BranchInst>(header.getTerminator())) {
    return 0;
  }
  for (const BasicBlock *latch : successors(&header)) {
    const bool is_body = latch->getSinglePredecessor() == &header && latch->getSingleSuccessor() == &header;
    if ((latch == &header || is_body) && !latch->getTerminator()->hasMetadata(LLVMContext::MD_loop)) {
      return 1 + (SmallCost / std::max<uint64_t>(cost_of(header) + (is_body ? cost_of(*latch) : 0), 1));
    }
  }
  return 0;
}

// How often the header runs at most, if that is known and within the limit; else 0.
uint64_t count_rounds(const Loop &loop, const DominatorTree &tree, uint64_t limit, int64_t &budget) {
  SmallVector<BranchInst *, 2> tests;
  for (BasicBlock *block : loop.blocks()) {
    auto *branch = dyn_cast<BranchInst>(block->getTerminator());
    if (branch != nullptr && loop.isLoopExiting(block) && tree.dominates(block, loop.getLoopLatch())) {
      tests.push_back(branch);
    }
  }
  Counters counters(loop, budget);
  for (uint64_t round = 1; round <= limit; ++round, counters.advance()) {
    bool is_counted = false;
    for (BranchInst *test : tests) {
      auto *condition = dyn_cast_or_null<ConstantInt>(counters.evaluate(test->getCondition()));
      if (condition != nullptr && !loop.contains(test->getSuccessor(condition->isOne() ? 0 : 1))) {
        return round;
      }
      is_counted |= condition != nullptr;
    }
    if (!is_counted) {
      break;
    }
  }
  return 0;
}

// How many copies to make of a loop; 0 to leave it.
uint64_t plan(const Loop &loop, const DominatorTree &tree, uint64_t limit, int64_t &budget) {
  if (limit == 0 || !loop.isInnermost() || loop.getLoopLatch() == nullptr || !loop.isSafeToClone()) {
    return 0;
  }
  uint64_t size = 0;
  for (const BasicBlock *block : loop.blocks()) {
    size += block->size();
  }
  const uint64_t rounds = count_rounds(loop, tree, limit, budget);
  const auto growth = static_cast<int64_t>(rounds * size);
  if (growth > budget) {
    return 0;
  }
  budget -= growth;
  return rounds;
}

// Makes one round's copy of a loop at a time. The loop itself is left with no way in.
class Copier {
public:
  explicit Copier(const Loop &loop) : loop(loop), header(loop.getHeader()), next_header(new_block()) {
    for (PHINode &phi : header->phis()) {
      auto *entering = cast<PHINode>(phi.clone());
      entering->insertInto(next_header, next_header->end());
      entering->removeIncomingValueIf([&](unsigned edge) { return loop.contains(entering->getIncomingBlock(edge)); });
      copies[&phi] = folded(entering);
    }
    for (BasicBlock *before : SmallVector<BasicBlock *, 4>(predecessors(header))) {
      if (!loop.contains(before)) {
        before->getTerminator()->replaceSuccessorWith(header, next_header);
      }
    }
  }

  void copy_round() {
    for (BasicBlock *block : loop.blocks()) {
      copies[block] = block == header ? next_header : new_block();
    }
    next_header = new_block();
    // They come in reverse postorder, so operands are copied before their users.
    for (BasicBlock *block : loop.blocks()) {
      copy_block(*block);
    }
    SmallVector<std::pair<Value *, Value *>, 8> carried;
    for (PHINode &phi : header->phis()) {
      carried.emplace_back(&phi, copy_of(phi.getIncomingValueForBlock(loop.getLoopLatch())));
    }
    for (auto [phi, value] : carried) {
      copies[phi] = value;
    }
  }

  // The last round leaves by a constant branch before it gets here.
  void finish() { IRBuilder<>(next_header).CreateUnreachable(); }

private:
  [[nodiscard]] BasicBlock *new_block() const {
    return BasicBlock::Create(header->getContext(), "", header->getParent(), header);
  }

  Value *copy_of(Value *value) const { return copies.lookup_or(value, value); }

  static Value *folded(Instruction *I) {
    Constant *constant = ConstantFoldInstruction(I, I->getDataLayout());
    if (constant == nullptr || isa<UndefValue>(constant)) {
      return I;
    }
    I->eraseFromParent();
    return constant;
  }

  void copy_block(BasicBlock &block) {
    auto *into = cast<BasicBlock>(copies[&block]);
    for (Instruction &I : make_range(&block == header ? block.getFirstNonPHIIt() : block.begin(), block.end())) {
      Instruction *copy = I.clone();
      copy->insertInto(into, into->end());
      copy->setMetadata(LLVMContext::MD_loop, nullptr);
      for (Use &operand : copy->operands()) {
        operand = operand == header ? next_header : copy_of(operand);
      }
      if (auto *phi = dyn_cast<PHINode>(copy)) {
        for (unsigned edge = 0; edge < phi->getNumIncomingValues(); ++edge) {
          phi->setIncomingBlock(edge, cast<BasicBlock>(copy_of(phi->getIncomingBlock(edge))));
        }
      }
      copies[&I] = copy->getType()->isVoidTy() ? copy : folded(copy);
    }
    for (BasicBlock *exit : successors(&block)) {
      if (!loop.contains(exit)) {
        for (PHINode &phi : exit->phis()) {
          phi.addIncoming(copy_of(phi.getIncomingValueForBlock(&block)), into);
        }
      }
    }
  }

  const Loop &loop;
  BasicBlock *header;
  BasicBlock *next_header;
  DenseMap<Value *, Value *> copies;
};

struct Outcome {
  bool changed = false;
  // Whether an outer loop may have become innermost.
  bool has_parents = false;
};

Outcome unroll_innermost(Function &F, function_ref<uint64_t(const Loop &)> limit, int64_t &budget) {
  const DominatorTree tree(F);
  const LoopInfo loops(tree);
  SmallVector<std::pair<Loop *, uint64_t>, 8> chosen;
  for (Loop *loop : loops.getLoopsInPreorder()) {
    if (const uint64_t rounds = plan(*loop, tree, limit(*loop), budget)) {
      // Values then leave the loop only through phis at its exits, to which each copy adds its own.
      formLCSSA(*loop, tree, &loops, nullptr);
      chosen.emplace_back(loop, rounds);
    }
  }
  if (chosen.empty()) {
    return {};
  }
  bool has_parents = false;
  for (auto [loop, rounds] : chosen) {
    remark("unroll", *loop->getHeader(), "unrolled a loop whose test runs " + Twine(rounds) + " times");
    Copier copier(*loop);
    for (uint64_t round = 0; round < rounds; ++round) {
      copier.copy_round();
    }
    copier.finish();
    has_parents |= !loop->isOutermost();
  }
  removeUnreachableBlocks(F);
  return {true, has_parents};
}

} // namespace

PreservedAnalyses UnrollHintedLoops::run(Function &F, FunctionAnalysisManager & /*analyses*/) {
  int64_t budget = FunctionBudget;
  removeUnreachableBlocks(F);
  const auto limit = [](const Loop &loop) { return is_hinted(loop) ? MostRounds : 0; };
  while (unroll_innermost(F, limit, budget).has_parents) {
  }
  return PreservedAnalyses::none();
}

PreservedAnalyses UnrollSmallLoops::run(Function &F, FunctionAnalysisManager & /*analyses*/) {
  int64_t budget = FunctionBudget;
  const auto limit = [](const Loop &loop) { return cheap_rounds(*loop.getHeader()); };
  const bool changed = any_of(F, cheap_rounds) && unroll_innermost(F, limit, budget).changed;
  return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

PreservedAnalyses UnrollCountedLoops::run(Function &F, FunctionAnalysisManager & /*analyses*/) {
  int64_t budget = FunctionBudget;
  const auto limit = [](const Loop &loop) -> uint64_t {
    // Copies of several exits would cross, which dxil-spirv cannot always nest again.
    if (!loop.isInnermost() || loop.getExitingBlock() == nullptr || loop.getLoopID() != nullptr) {
      return 0;
    }
    uint64_t cost = 1;
    for (const BasicBlock *block : loop.blocks()) {
      cost += cost_of(*block);
    }
    return 1 + (CountedCost / cost);
  };
  const bool was_tidied = removeUnreachableBlocks(F);
  const bool changed = unroll_innermost(F, limit, budget).changed || was_tidied;
  return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}
