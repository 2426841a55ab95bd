// What inkwell and LLVM's C API lack for reading and editing IR.

#include "mirrored.h"

#include <llvm-c/Core.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Support/ModRef.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace {

const std::pair<AttributeBit, Attribute::AttrKind> PlainAttributes[] = {
    {NoUnwind, Attribute::NoUnwind},         {WillReturn, Attribute::WillReturn},
    {Convergent, Attribute::Convergent},     {NoMerge, Attribute::NoMerge},
    {NoDuplicate, Attribute::NoDuplicate},   {NoReturn, Attribute::NoReturn},
    {Speculatable, Attribute::Speculatable},
};

} // namespace

extern "C" {

// The result is an `AttributeList`, which is one pointer into the context.
void *dxilc_attribute_list(LLVMTypeRef in_context_of, uint32_t bits) {
  LLVMContext &C = unwrap(in_context_of)->getContext();
  auto has = [bits](AttributeBit bit) { return (bits >> bit & 1U) != 0; };
  AttrBuilder builder(C);
  for (auto [bit, kind] : PlainAttributes) {
    if (has(bit)) {
      builder.addAttribute(kind);
    }
  }
  ModRefInfo access = has(ReadsMemory) ? ModRefInfo::Ref : ModRefInfo::ModRef;
  if (has(NoMemory)) {
    builder.addMemoryAttr(MemoryEffects::none());
  } else if (has(OnlyHiddenMemory)) {
    builder.addMemoryAttr(MemoryEffects::inaccessibleMemOnly(access));
  } else if (has(ReadsMemory)) {
    builder.addMemoryAttr(MemoryEffects::readOnly());
  }
  return AttributeList::get(C, AttributeList::FunctionIndex, builder).getRawPointer();
}

void dxilc_set_attribute_list(LLVMValueRef function, void *list) {
  static_assert(std::is_trivially_copyable_v<AttributeList> && sizeof(AttributeList) == sizeof(void *));
  AttributeList attributes;
  std::memcpy(static_cast<void *>(&attributes), static_cast<const void *>(&list), sizeof(void *));
  unwrap<Function>(function)->setAttributes(attributes);
}

uint32_t dxilc_get_attributes(LLVMValueRef function) {
  auto *F = unwrap<Function>(function);
  uint32_t bits = 0;
  for (auto [bit, kind] : PlainAttributes) {
    bits |= F->hasFnAttribute(kind) ? 1U << bit : 0;
  }
  MemoryEffects effects = F->getMemoryEffects();
  if (effects.doesNotAccessMemory()) {
    return bits | 1U << NoMemory;
  }
  bits |= effects.onlyReadsMemory() ? 1U << ReadsMemory : 0;
  return bits | (effects.onlyAccessesInaccessibleMem() ? 1U << OnlyHiddenMemory : 0);
}

LLVMValueRef dxilc_add_function(LLVMModuleRef module, const char *name, size_t length, LLVMTypeRef type) {
  return wrap(Function::Create(unwrap<FunctionType>(type), GlobalValue::ExternalLinkage, StringRef(name, length),
                               unwrap(module)));
}

LLVMValueRef dxilc_const_float(LLVMTypeRef type, uint64_t bits) {
  Type *T = unwrap(type);
  APInt pattern(T->getPrimitiveSizeInBits(), bits, false, true);
  return wrap(ConstantFP::get(T->getContext(), APFloat(T->getFltSemantics(), pattern)));
}

bool dxilc_get_float_bits(LLVMValueRef value, uint64_t *bits) {
  auto *C = dyn_cast<ConstantFP>(unwrap(value));
  if (C == nullptr || C->getType()->isVectorTy()) {
    return false;
  }
  *bits = C->getValueAPF().bitcastToAPInt().getLimitedValue();
  return true;
}

int32_t dxilc_scalar_width(LLVMTypeRef type) {
  const Type *T = unwrap(type);
  switch (T->getTypeID()) {
  case Type::IntegerTyID:
    return static_cast<int32_t>(T->getIntegerBitWidth());
  case Type::HalfTyID:
    return -16;
  case Type::FloatTyID:
    return -32;
  case Type::DoubleTyID:
    return -64;
  default:
    return 0;
  }
}

bool dxilc_get_int(LLVMValueRef value, uint64_t *bits) {
  auto *C = dyn_cast<ConstantInt>(unwrap(value));
  if (C == nullptr || C->getType()->isVectorTy() || C->getValue().getActiveBits() > 64) {
    return false;
  }
  *bits = C->getZExtValue();
  return true;
}

Type *const *dxilc_subtypes(LLVMTypeRef type, size_t *count) {
  *count = unwrap(type)->getNumContainedTypes();
  return unwrap(type)->subtype_begin();
}

LLVMValueRef dxilc_prepend_phi(LLVMBasicBlockRef block, LLVMTypeRef type, uint32_t edges) {
  PHINode *phi = PHINode::Create(unwrap(type), edges);
  phi->insertInto(unwrap(block), unwrap(block)->begin());
  return wrap(phi);
}

void dxilc_move_before(LLVMValueRef instruction, LLVMValueRef position) {
  unwrap<Instruction>(instruction)->moveBefore(unwrap<Instruction>(position)->getIterator());
}

bool dxilc_comes_before(LLVMValueRef first, LLVMValueRef second) {
  return unwrap<Instruction>(first)->comesBefore(unwrap<Instruction>(second));
}

LLVMBasicBlockRef dxilc_split_block(LLVMValueRef first_of_tail) {
  auto *I = unwrap<Instruction>(first_of_tail);
  return wrap(I->getParent()->splitBasicBlock(I));
}

void dxilc_drop_dead_constant_users(LLVMValueRef constant) { unwrap<Constant>(constant)->removeDeadConstantUsers(); }

uint64_t dxilc_argument_alignment(LLVMValueRef call, uint32_t position) {
  return unwrap<CallInst>(call)->getParamAlign(position).valueOrOne().value();
}

size_t dxilc_operand_count(LLVMValueRef value) {
  auto *U = dyn_cast<User>(unwrap(value));
  return U != nullptr ? U->getNumOperands() : 0;
}

LLVMValueRef dxilc_operand(LLVMValueRef value, size_t index) {
  auto *U = dyn_cast<User>(unwrap(value));
  return U != nullptr && index < U->getNumOperands() ? wrap(U->getOperand(index)) : nullptr;
}

size_t dxilc_argument_count(LLVMValueRef value) {
  auto *call = dyn_cast<CallInst>(unwrap(value));
  return call != nullptr ? call->arg_size() : 0;
}

// The builder's own method also looks at names, bundles, flags and other metadata, none of which is ever set.
LLVMValueRef dxilc_build_call(LLVMBuilderRef builder, LLVMValueRef function, LLVMValueRef *arguments, size_t count) {
  BasicBlock *block = unwrap(builder)->GetInsertBlock();
  if (block == nullptr) {
    return nullptr;
  }
  CallInst *call = CallInst::Create(unwrap<Function>(function), ArrayRef(unwrap(arguments), count));
  call->setDebugLoc(unwrap(builder)->getCurrentDebugLocation());
  call->insertInto(block, unwrap(builder)->GetInsertPoint());
  return wrap(call);
}

// As above. Null for any other operation, and where the operands fold.
LLVMValueRef dxilc_build_float_arithmetic(LLVMBuilderRef builder, LLVMOpcode opcode, LLVMValueRef left,
                                          LLVMValueRef right) {
  BasicBlock *block = unwrap(builder)->GetInsertBlock();
  const bool folds = isa<Constant>(unwrap(left)) && isa<Constant>(unwrap(right));
  if (block == nullptr || folds || (opcode != LLVMFAdd && opcode != LLVMFSub && opcode != LLVMFMul)) {
    return nullptr;
  }
  const auto sum = opcode == LLVMFAdd ? Instruction::FAdd : Instruction::FSub;
  auto *made = BinaryOperator::Create(opcode == LLVMFMul ? Instruction::FMul : sum, unwrap(left), unwrap(right));
  made->setDebugLoc(unwrap(builder)->getCurrentDebugLocation());
  made->insertInto(block, unwrap(builder)->GetInsertPoint());
  return wrap(made);
}

LLVMValueRef dxilc_callee(LLVMValueRef value) {
  auto *call = dyn_cast<CallInst>(unwrap(value));
  return call != nullptr ? wrap(dyn_cast<Function>(call->getCalledOperand())) : nullptr;
}

uint64_t dxilc_expression_hash(LLVMValueRef instruction) {
  auto *I = unwrap<Instruction>(instruction);
  if (I->getType()->isVoidTy() || isa<PHINode, AllocaInst>(I) || I->isTerminator()) {
    return 0;
  }
  if (auto *call = dyn_cast<CallInst>(I); call != nullptr ? !call->doesNotAccessMemory() : I->mayReadOrWriteMemory()) {
    return 0;
  }
  auto mix = [](uint64_t hash, uint64_t more) { return (rotl(hash, 26) ^ more) * 0x9e3779b97f4a7c15U; };
  auto address = [](const void *pointer) { return reinterpret_cast<uintptr_t>(pointer); };
  uint64_t hash = mix(I->getOpcode(), address(I->getType()));
  if (isa<BinaryOperator>(I) && I->isCommutative()) {
    const uint64_t first = address(I->getOperand(0));
    const uint64_t second = address(I->getOperand(1));
    return mix(mix(hash, std::min(first, second)), std::max(first, second)) | 1U;
  }
  for (const Value *operand : I->operands()) {
    hash = mix(hash, address(operand));
  }
  if (auto *field = dyn_cast<ExtractValueInst>(I)) {
    hash = mix(hash, field->getIndices().back());
  } else if (auto *comparison = dyn_cast<CmpInst>(I)) {
    hash = mix(hash, comparison->getPredicate());
  }
  return hash | 1U;
}

bool dxilc_stand_in_for(LLVMValueRef kept, LLVMValueRef other) {
  auto *A = unwrap<Instruction>(kept);
  auto *B = unwrap<Instruction>(other);
  const bool is_swapped = isa<BinaryOperator>(A) && A->isCommutative() && A->getOpcode() == B->getOpcode() &&
                          A->getOperand(0) == B->getOperand(1) && A->getOperand(1) == B->getOperand(0);
  // In another block, other lanes may take part.
  auto *call = dyn_cast<CallInst>(A);
  const bool may_differ = call != nullptr && call->isConvergent() && A->getParent() != B->getParent();
  if (may_differ || (!is_swapped && !A->isIdenticalToWhenDefined(B))) {
    return false;
  }
  A->andIRFlags(B);
  return true;
}

uint32_t dxilc_block_number(LLVMBasicBlockRef block) { return unwrap(block)->getNumber(); }

bool dxilc_is_removable(LLVMValueRef instruction) {
  return wouldInstructionBeTriviallyDead(unwrap<Instruction>(instruction));
}

bool dxilc_is_speculatable(LLVMValueRef instruction) {
  return isSafeToSpeculativelyExecute(unwrap<Instruction>(instruction));
}

void dxilc_make_convergent(LLVMValueRef call) { unwrap<CallInst>(call)->setConvergent(); }

bool dxilc_may_write(LLVMValueRef instruction) { return unwrap<Instruction>(instruction)->mayWriteToMemory(); }

LLVMValueRef dxilc_simplify(LLVMValueRef instruction) {
  auto *I = unwrap<Instruction>(instruction);
  return wrap(simplifyInstruction(I, SimplifyQuery(I->getDataLayout(), I)));
}

uint64_t dxilc_unsigned_max(LLVMValueRef value, LLVMModuleRef module) {
  Value *V = unwrap(value);
  uint64_t by_bits = computeKnownBits(V, unwrap(module)->getDataLayout()).getMaxValue().getLimitedValue();
  return std::min(by_bits, computeConstantRange(V, false).getUnsignedMax().getLimitedValue());
}

uint64_t dxilc_known_zero_bits(LLVMValueRef value, LLVMModuleRef module) {
  return computeKnownBits(unwrap(value), unwrap(module)->getDataLayout()).Zero.getLimitedValue();
}

bool dxilc_remove_unreachable_blocks(LLVMValueRef function) {
  return removeUnreachableBlocks(*unwrap<Function>(function));
}

bool dxilc_is_relaxed(LLVMValueRef value) {
  auto *I = dyn_cast<Instruction>(unwrap(value));
  return I != nullptr && isa<FPMathOperator>(I) && cast<FPMathOperator>(I)->hasAllowContract();
}

void dxilc_set_relaxed(LLVMValueRef value, bool relaxed) {
  auto *I = dyn_cast<Instruction>(unwrap(value));
  if (I != nullptr && isa<FPMathOperator>(I)) {
    FastMathFlags flags;
    flags.setAllowContract(relaxed);
    I->copyFastMathFlags(flags);
  }
}

// A distinct copy of a tuple, with itself as the first item.
LLVMValueRef dxilc_self_tuple(LLVMValueRef rest) {
  auto *items = cast<MDNode>(unwrap<MetadataAsValue>(rest)->getMetadata());
  SmallVector<Metadata *> operands{nullptr};
  append_range(operands, items->operands());
  MDNode *tuple = MDNode::getDistinct(items->getContext(), operands);
  tuple->replaceOperandWith(0, tuple);
  return wrap(MetadataAsValue::get(tuple->getContext(), tuple));
}

void dxilc_free_struct_name(LLVMTypeRef type) { unwrap<StructType>(type)->setName(""); }

void dxilc_erase_named_metadata(LLVMModuleRef module, const char *name, size_t length) {
  if (NamedMDNode *node = unwrap(module)->getNamedMetadata(StringRef(name, length))) {
    node->eraseFromParent();
  }
}

} // extern "C"
