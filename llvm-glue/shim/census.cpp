// One walk over a module that notes what it holds, so that passes with nothing to do are skipped.
// It is here since the same walk through the C API is far slower.

#include "mirrored.h"

#include <llvm-c/Core.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace {

constexpr uint32_t bit(CensusBit position) { return 1U << position; }

inline uint32_t of_type(const Type *T) {
  switch (T->getTypeID()) {
  case Type::IntegerTyID: {
    unsigned width = T->getIntegerBitWidth();
    if (width == 32 || width == 1 || width == 64) {
      return 0;
    }
    return bit(width == 16 ? Int16 : OddIntegers);
  }
  case Type::HalfTyID:
    return bit(Half);
  case Type::FixedVectorTyID:
  case Type::ArrayTyID:
  case Type::StructTyID:
    return bit(Composites);
  case Type::PointerTyID:
    return bit(Memory);
  default:
    return 0;
  }
}

// Booleans have only logic; anything else on them counts as arithmetic on an odd integer.
uint32_t of_arithmetic(const Instruction &I) { return I.getOperand(0)->getType()->isIntegerTy(1) ? bit(OddIntegers) : 0; }

uint32_t of_call(const CallInst &call) {
  Type *result = call.getType();
  uint32_t bits = result->isStructTy() ? 0 : of_type(result);
  for (const Value *argument : call.args()) {
    // Immediates may be `i8`, and `undef` marks an operand that is not used.
    if (const auto *number = dyn_cast<ConstantInt>(argument)) {
      bits |= number->getBitWidth() == 16 ? bit(Int16) : 0;
    } else if (!argument->getType()->isFloatTy() || isa<PoisonValue>(argument)) {
      bits |= of_type(argument->getType()) | (isa<PoisonValue>(argument) ? bit(Undefined) : 0);
    }
  }
  return bits;
}

uint32_t of_instruction(const Instruction &I) {
  uint32_t bits = 0;
  switch (I.getOpcode()) {
  case Instruction::Call:
    return of_call(cast<CallInst>(I));
  case Instruction::ExtractValue:
    return of_type(I.getType()) | (isa<CallInst, AtomicCmpXchgInst>(I.getOperand(0)) ? 0 : bit(Composites));
  case Instruction::AtomicCmpXchg:
    return bit(Memory) | (isa<UndefValue>(I.getOperand(1)) || isa<UndefValue>(I.getOperand(2)) ? bit(Undefined) : 0);
  case Instruction::Load:
  case Instruction::Store:
    bits = bit(Memory);
    break;
  case Instruction::Alloca:
    bits = bit(Allocas);
    break;
  case Instruction::Unreachable:
    bits = bit(Unreachable);
    break;
  case Instruction::FRem:
    bits = bit(FloatRemainder);
    break;
  case Instruction::FNeg:
  case Instruction::Freeze:
  case Instruction::Fence:
    bits = bit(NewerInstructions);
    break;
  case Instruction::UDiv:
  case Instruction::SDiv:
  case Instruction::URem:
  case Instruction::SRem:
    bits = bit(Division) | of_arithmetic(I);
    break;
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Mul:
  case Instruction::Shl:
  case Instruction::LShr:
  case Instruction::AShr:
  case Instruction::ICmp:
  case Instruction::Switch:
    bits = of_arithmetic(I);
    break;
  case Instruction::Trunc:
    bits = I.getType()->isIntegerTy(1) ? bit(OddIntegers) : 0;
    break;
  default:
    break;
  }
  bits |= of_type(I.getType());
  for (const Value *operand : I.operands()) {
    if (isa<Constant>(operand)) {
      bits |= of_type(operand->getType()) | (isa<UndefValue>(operand) ? bit(Undefined) : 0);
    }
  }
  return bits;
}

} // namespace

extern "C" uint32_t dxilc_census(LLVMModuleRef module) {
  uint32_t bits = 0;
  for (const Function &F : *unwrap(module)) {
    if (F.empty()) {
      continue;
    }
    for (const BasicBlock &block : F) {
      for (const Instruction &I : block) {
        bits |= of_instruction(I);
      }
    }
    if (&F.front() != &F.back()) {
      SmallVector<std::pair<const BasicBlock *, const BasicBlock *>, 8> back_edges;
      FindFunctionBackedges(F, back_edges);
      bits |= bit(Branches) | (back_edges.empty() ? 0 : bit(Loops));
    }
  }
  return bits;
}
