// A GPU as LLVM's passes see it: what things cost, and in which values lanes may differ.

#include "target.h"

#include <llvm-c/Core.h>
#include <llvm/ADT/GenericUniformityImpl.h>
#include <llvm/Analysis/TargetTransformInfoImpl.h>
#include <llvm/Analysis/UniformityAnalysis.h>
#include <llvm/IR/CycleInfo.h>
#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace {

// In instructions after unrolling. A driver unrolls further, when it knows its registers.
constexpr unsigned UnrollThreshold = 150;

class Gpu final : public TargetTransformInfoImplCRTPBase<Gpu> {
public:
  Gpu(const Function &F, bool diverges, ArrayRef<Value *> pure = {})
      : TargetTransformInfoImplCRTPBase(F.getDataLayout()), diverges(diverges), pure(pure) {}

  bool hasBranchDivergence(const Function * /*F*/) const override { return diverges; }

  InstructionUniformity getInstructionUniformity(const Value *V) const override {
    const auto *call = dyn_cast<CallInst>(V);
    const auto *I = dyn_cast<Instruction>(V);
    const bool follows_operands = call != nullptr ? is_contained(pure, call->getCalledOperand())
                                                  : I != nullptr && !I->mayReadOrWriteMemory() && !isa<AllocaInst>(I);
    return follows_operands ? InstructionUniformity::Default : InstructionUniformity::NeverUniform;
  }

  bool isLoweredToCall(const Function *F) const override { return !F->isDeclaration(); }

  // Arithmetic is one instruction, however many operands it has. All other ops wait for something.
  InstructionCost getInstructionCost(const User *U, ArrayRef<const Value *> operands,
                                     TTI::TargetCostKind kind) const override {
    if (const auto *call = dyn_cast<CallInst>(U)) {
      return call->hasFnAttr(Attribute::Speculatable) ? TTI::TCC_Basic : TTI::TCC_Expensive;
    }
    if (isa<ExtractValueInst, BitCastInst>(U)) {
      return TTI::TCC_Free;
    }
    return TargetTransformInfoImplCRTPBase::getInstructionCost(U, operands, kind);
  }

  // A table is a load from memory, where a few selects are none.
  [[nodiscard]] bool shouldBuildLookupTables() const override { return false; }

  void getUnrollingPreferences(Loop * /*loop*/, ScalarEvolution & /*evolution*/, TTI::UnrollingPreferences &unrolling,
                               OptimizationRemarkEmitter * /*remarks*/) const override {
    unrolling.Threshold = UnrollThreshold;
    unrolling.MaxPercentThresholdBoost = 200;
  }

  void getPeelingPreferences(Loop * /*loop*/, ScalarEvolution & /*evolution*/,
                             TTI::PeelingPreferences &peeling) const override {
    peeling.AllowPeeling = false;
  }

private:
  bool diverges;
  ArrayRef<Value *> pure;
};

} // namespace

TargetIRAnalysis gpu_target(bool diverge) {
  return {[diverge](const Function &F) { return TargetTransformInfo(std::make_unique<Gpu>(F, diverge)); }};
}

struct DxilcUniformity {
  DxilcUniformity(Function &F, ArrayRef<Value *> pure) : tree(F), target(std::make_unique<Gpu>(F, true, pure)) {
    cycles.compute(F);
    values = UniformityInfo(tree, cycles, &target);
    values.compute();
  }

  DominatorTree tree;
  CycleInfo cycles;
  TargetTransformInfo target;
  UniformityInfo values;
};

extern "C" {

// `pure` is read only during this call.
DxilcUniformity *dxilc_uniformity_new(LLVMValueRef function, LLVMValueRef *pure, size_t count) {
  return new DxilcUniformity(*unwrap<Function>(function), ArrayRef(unwrap(pure), count));
}

void dxilc_uniformity_delete(DxilcUniformity *uniformity) { delete uniformity; }

bool dxilc_is_uniform(const DxilcUniformity *uniformity, LLVMValueRef instruction, uint32_t operand) {
  return !uniformity->values.isDivergentUse(unwrap<Instruction>(instruction)->getOperandUse(operand));
}

} // extern "C"
