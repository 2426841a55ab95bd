// Numbers that tie code to its source. A place is the line of an instruction's location, and a piece of a variable
// is the line of a record's variable. What they stand for is the caller's to know.

#include "places.h"

#include <llvm-c/Core.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace {

constexpr StringRef ScopeName = "dxilc.scope";

// One scope serves the whole module. No function names it, so code may move between them.
DISubprogram *scope_of(Module &M) {
  NamedMDNode *known = M.getOrInsertNamedMetadata(ScopeName);
  if (known->getNumOperands() == 0) {
    DIBuilder builder(M);
    DIFile *file = builder.createFile(ScopeName, "");
    builder.createCompileUnit(DISourceLanguageName(dwarf::DW_LANG_C), file, "", true, "", 0, "",
                              DICompileUnit::NoDebug);
    DISubroutineType *type = builder.createSubroutineType(builder.getOrCreateTypeArray({}));
    known->addOperand(
        builder.createFunction(file, "", "", file, 0, type, 0, DINode::FlagZero, DISubprogram::SPFlagDefinition));
    builder.finalize();
  }
  return cast<DISubprogram>(known->getOperand(0));
}

void assign(BasicBlock &block, BasicBlock::iterator before, uint32_t piece, Value *value) {
  LLVMContext &C = block.getContext();
  DISubprogram *scope = scope_of(*block.getModule());
  auto *variable = DILocalVariable::get(C, scope, "", nullptr, piece, nullptr, 0, DINode::FlagZero, 0, nullptr);
  block.insertDbgRecordBefore(
      DbgVariableRecord::createDbgVariableRecord(value, variable, DIExpression::get(C, {}),
                                                 DILocation::get(C, 0, 0, scope)),
      before);
}

} // namespace

bool has_places(const Module &M) { return M.getNamedMetadata(ScopeName) != nullptr; }

extern "C" {

void dxilc_set_place(LLVMBuilderRef builder, LLVMModuleRef module, uint32_t place) {
  Module &M = *unwrap(module);
  unwrap(builder)->SetCurrentDebugLocation(DILocation::get(M.getContext(), place, 0, scope_of(M)));
}

uint32_t dxilc_place_of(LLVMValueRef instruction) {
  const DebugLoc &location = unwrap<Instruction>(instruction)->getDebugLoc();
  return location ? location.getLine() : 0;
}

bool dxilc_has_attachments(LLVMValueRef instruction) {
  return unwrap<Instruction>(instruction)->hasMetadataOtherThanDebugLoc();
}

void dxilc_assign(LLVMBasicBlockRef block, uint32_t piece, LLVMValueRef value) {
  BasicBlock &B = *unwrap(block);
  assign(B, B.end(), piece, value != nullptr ? unwrap(value) : PoisonValue::get(Type::getInt1Ty(B.getContext())));
}

void dxilc_assign_phi(LLVMValueRef phi, uint32_t piece) {
  BasicBlock &block = *unwrap<Instruction>(phi)->getParent();
  BasicBlock::iterator top = block.getFirstNonPHIIt();
  top.setHeadBit(true);
  assign(block, top, piece, unwrap(phi));
}

void dxilc_assignments_before(LLVMValueRef instruction, void (*receive)(void *, uint32_t, LLVMValueRef), void *data) {
  for (const DbgVariableRecord &record : filterDbgVars(unwrap<Instruction>(instruction)->getDbgRecordRange())) {
    const bool is_plain = !record.hasArgList() && !record.isKillLocation() && record.getExpression()->getNumElements() == 0;
    receive(data, record.getVariable()->getLine(), is_plain ? wrap(record.getVariableLocationOp(0)) : nullptr);
  }
}

// The context keeps the records of a block that has no terminator, and would give them to the next at its address.
void dxilc_drop_loose_assignments(LLVMModuleRef module) {
  for (Function &F : *unwrap(module)) {
    for (BasicBlock &block : F) {
      if (DbgMarker *marker = block.getTrailingDbgRecords()) {
        marker->eraseFromParent();
        block.deleteTrailingDbgRecords();
      }
    }
  }
}

void dxilc_drop_places(LLVMModuleRef module) {
  Module &M = *unwrap(module);
  if (NamedMDNode *scope = M.getNamedMetadata(ScopeName)) {
    scope->eraseFromParent();
    StripDebugInfo(M);
  }
}

} // extern "C"
