// Reading modules that another front end made, and clearing them of what is meant for other targets.

#include "places.h"

#include <llvm-c/Core.h>
#include <llvm/AsmParser/LLParser.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace {

// Debug information that is broken or of another version is dropped: it is only used in messages.
Error check(Module &M) {
  std::string problems;
  raw_string_ostream stream(problems);
  bool broken_debug_info = false;
  if (verifyModule(M, nullptr, &broken_debug_info)) {
    verifyModule(M, &stream, &broken_debug_info);
    return createStringError(problems);
  }
  if (broken_debug_info) {
    StripDebugInfo(M);
  }
  return Error::success();
}

// LLVM's usual readers end the process over a broken module that has debug information.
Expected<std::unique_ptr<Module>> read_bitcode(LLVMContext &C, MemoryBufferRef buffer) {
  auto module = getLazyBitcodeModule(buffer, C);
  if (!module) {
    return module;
  }
  Module &M = **module;
  for (Function &F : M) {
    if (Error error = F.materialize()) {
      return error;
    }
  }
  if (getDebugMetadataVersionFromModule(M) == DEBUG_METADATA_VERSION) {
    if (Error error = check(M)) {
      return error;
    }
  }
  if (Error error = M.materializeAll()) {
    return error;
  }
  return module;
}

Expected<std::unique_ptr<Module>> read_text(LLVMContext &C, StringRef text, uint32_t *line_and_column) {
  SourceMgr sources;
  sources.setDiagHandler([](const SMDiagnostic &, void *) {});
  unsigned copy = sources.AddNewSourceBuffer(MemoryBuffer::getMemBufferCopy(text), SMLoc());
  SMDiagnostic problem;
  auto module = std::make_unique<Module>("", C);
  if (LLParser(sources.getMemoryBuffer(copy)->getBuffer(), sources, problem, module.get(), nullptr, C).Run(false)) {
    line_and_column[0] = std::max(problem.getLineNo(), 0);
    line_and_column[1] = std::max(problem.getColumnNo() + 1, 0);
    return createStringError(problem.getMessage());
  }
  return module;
}

bool lies_alike(Type *T, const DataLayout &ours, const DataLayout &theirs, SmallPtrSetImpl<Type *> &seen) {
  if (!T->isSized() || T->isPtrOrPtrVectorTy() || !seen.insert(T).second) {
    return true;
  }
  if (auto *S = dyn_cast<StructType>(T)) {
    if (ours.getStructLayout(S)->getMemberOffsets() != theirs.getStructLayout(S)->getMemberOffsets()) {
      return false;
    }
  }
  return ours.getTypeAllocSize(T) == theirs.getTypeAllocSize(T) &&
         all_of(T->subtypes(), [&](Type *member) { return lies_alike(member, ours, theirs, seen); });
}

void collect_laid_out_types(User *user, SmallVectorImpl<Type *> &types) {
  if (auto *gep = dyn_cast<GEPOperator>(user)) {
    types.push_back(gep->getSourceElementType());
  } else if (auto *variable = dyn_cast<AllocaInst>(user)) {
    types.push_back(variable->getAllocatedType());
  } else if (isa<LoadInst, StoreInst>(user) && getLoadStoreType(user)->isAggregateType()) {
    types.push_back(getLoadStoreType(user));
  }
  for (Value *operand : user->operands()) {
    if (auto *expression = dyn_cast<ConstantExpr>(operand)) {
      collect_laid_out_types(expression, types);
    }
  }
}

} // namespace

extern "C" {

LLVMModuleRef dxilc_read_foreign(LLVMContextRef context, const char *bytes, size_t length, char **message,
                                 uint32_t *line_and_column) {
  LLVMContext &C = *unwrap(context);
  // The default handler prints warnings, and exits on errors.
  C.setDiagnosticHandlerCallBack([](const DiagnosticInfo *, void *) {});
  StringRef input(bytes, length);
  auto module = length >= 4 && isBitcode(input.bytes_begin(), input.bytes_end())
                    ? read_bitcode(C, MemoryBufferRef(input, ""))
                    : read_text(C, input, line_and_column);
  if (Error error = module ? check(**module) : module.takeError()) {
    *message = LLVMCreateMessage(toString(std::move(error)).c_str());
    return nullptr;
  }
  return wrap(module->release());
}

bool dxilc_inline_calls(LLVMValueRef function) {
  Function &F = *unwrap<Function>(function);
  SmallVector<CallBase *> calls;
  for (Instruction &I : instructions(F)) {
    if (auto *call = dyn_cast<CallInst>(&I)) {
      calls.push_back(call);
    }
  }
  while (!calls.empty()) {
    CallBase *call = calls.pop_back_val();
    Function *callee = call->getCalledFunction();
    if (callee == nullptr || callee->isDeclaration()) {
      continue;
    }
    // One outside the entry block would bring `llvm.stacksave` with it.
    for (Instruction &I : make_early_inc_range(instructions(*callee))) {
      if (isa<AllocaInst>(I) && !I.getParent()->isEntryBlock()) {
        I.moveBefore(callee->front().begin());
      }
    }
    InlineFunctionInfo inlined;
    if (!InlineFunction(*call, inlined, false, nullptr, false).isSuccess()) {
      return false;
    }
    append_range(calls, inlined.InlinedCallSites);
  }
  return true;
}

void dxilc_keep_only(LLVMModuleRef module, const LLVMValueRef *kept, size_t count) {
  Module &M = *unwrap(module);
  for (Function &F : M) {
    if (!is_contained(ArrayRef(kept, count), wrap(&F)) && !F.isDeclaration()) {
      F.deleteBody();
    }
  }
  auto erase_unused = [](auto &&values) {
    bool changed = false;
    for (GlobalValue &value : make_early_inc_range(values)) {
      value.removeDeadConstantUsers();
      if (value.use_empty() && (!isa<Function>(value) || value.isDeclaration())) {
        value.eraseFromParent();
        changed = true;
      }
    }
    return changed;
  };
  while (erase_unused(M.aliases()) || erase_unused(M.ifuncs()) || erase_unused(M.globals())) {
  }
  erase_unused(M.functions());
}

void dxilc_drop_host_details(LLVMModuleRef module) {
  Module &M = *unwrap(module);
  LLVMContext &C = M.getContext();
  M.setModuleInlineAsm("");
  for (GlobalObject &object : M.global_objects()) {
    object.setComdat(nullptr);
    object.setVisibility(GlobalValue::DefaultVisibility);
    object.setDLLStorageClass(GlobalValue::DefaultStorageClass);
    object.setThreadLocal(false);
  }
  const unsigned hints[] = {LLVMContext::MD_loop, C.getMDKindID("dx.controlflow.hints")};
  for (Function &F : M) {
    F.setCallingConv(CallingConv::C);
    if (!F.isDeclaration()) {
      F.setLinkage(GlobalValue::ExternalLinkage);
      F.setSection("");
      F.setAttributes(F.getAttributes().removeFnAttributes(C));
      F.setDoesNotThrow();
      F.setConvergent();
    }
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      I.dropUnknownNonDebugMetadata(hints);
      if (I.isLifetimeStartOrEnd() || isa<AssumeInst, NoAliasScopeDeclInst>(I)) {
        I.eraseFromParent();
      } else if (auto *call = dyn_cast<CallInst>(&I); call != nullptr && !isa<IntrinsicInst>(call)) {
        call->setCallingConv(CallingConv::C);
        call->setTailCall(false);
        call->setAttributes({});
      }
    }
  }
}

void dxilc_drop_debug_info(LLVMModuleRef module) {
  Module &M = *unwrap(module);
  const bool is_ours = has_places(M);
  if (!is_ours) {
    StripDebugInfo(M);
  }
  for (NamedMDNode &node : make_early_inc_range(M.named_metadata())) {
    const StringRef name = node.getName();
    if (!name.starts_with("shader.") && !(is_ours && (name.starts_with("dxilc.") || name == "llvm.dbg.cu"))) {
      M.eraseNamedMetadata(&node);
    }
  }
}

LLVMTypeRef dxilc_type_laid_out_otherwise(LLVMModuleRef module, LLVMTargetDataRef layout) {
  Module &M = *unwrap(module);
  SmallVector<Type *> types;
  for (GlobalVariable &global : M.globals()) {
    types.push_back(global.getValueType());
  }
  for (Function &F : M) {
    for (Instruction &I : instructions(F)) {
      collect_laid_out_types(&I, types);
    }
  }
  SmallPtrSet<Type *, 16> seen;
  auto *found = find_if(types, [&](Type *T) { return !lies_alike(T, *unwrap(layout), M.getDataLayout(), seen); });
  return found == types.end() ? nullptr : wrap(*found);
}

void dxilc_expand_constant_users(LLVMValueRef global) { convertUsersOfConstantsToInstructions(unwrap<Constant>(global)); }

} // extern "C"
