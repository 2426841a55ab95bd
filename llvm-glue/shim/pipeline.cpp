// Pipelines by name. This is a file of its own, since `PassBuilder` links every pass of LLVM's.

#include "target.h"

#include <llvm-c/Core.h>
#include <llvm-c/Error.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace {

bool is_unroller(StringRef pass) { return pass == "LoopFullUnrollPass" || pass == "LoopUnrollPass"; }

// LLVM peels a loop's last round too, and lanes that leave in different rounds would then run it together.
// No option of the target's stops that, but a loop that has been peeled often is left alone.
void forbid_peeling(Loop &loop) {
  auto is_convergent = [](const Instruction &I) { return isa<CallInst>(I) && cast<CallInst>(I).isConvergent(); };
  if (any_of(loop.blocks(), [&](const BasicBlock *block) { return any_of(*block, is_convergent); })) {
    addStringMetadataToLoop(&loop, "llvm.loop.peeled.count", INT16_MAX);
  }
}

} // namespace

// LLVM's C API takes a cost model only from a target machine, and distributions have none for DXIL.
extern "C" LLVMErrorRef dxilc_run_pipeline(LLVMModuleRef module, const char *text, size_t length) {
  PipelineTuningOptions tuning;
  tuning.LoopVectorization = tuning.LoopInterleaving = tuning.SLPVectorization = false;
  PassInstrumentationCallbacks callbacks;
  PassBuilder builder(nullptr, tuning, std::nullopt, &callbacks);
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  // The first to be registered counts. Whoever names `jump-threading` wants it to run.
  const StringRef pipeline(text, length);
  functions.registerPass([&] { return gpu_target(pipeline.contains("default<")); });
  builder.registerLoopAnalyses(loops);
  builder.registerFunctionAnalyses(functions);
  builder.registerCGSCCAnalyses(components);
  builder.registerModuleAnalyses(modules);
  builder.crossRegisterProxies(loops, functions, components, modules);

  // Our own unrolling and rotation have run before a standard pipeline. LLVM's would follow a hint at
  // any cost, and rotate loops that dxil-spirv then cannot structure.
  auto runs = [&](StringRef name) { return !pipeline.starts_with("default<") || pipeline.contains(name); };
  callbacks.registerShouldRunOptionalPassCallback([&](StringRef pass, const Any & /*unit*/) {
    return is_unroller(pass) ? runs("loop-unroll") : pass != "LoopRotatePass" || runs("loop-rotate");
  });
  callbacks.registerBeforeNonSkippedPassCallback([&](StringRef pass, const Any &unit) {
    if (!is_unroller(pass)) {
      return;
    }
    if (const auto *loop = any_cast<const Loop *>(&unit)) {
      forbid_peeling(const_cast<Loop &>(**loop));
      return;
    }
    auto &function = const_cast<Function &>(*any_cast<const Function *>(unit));
    for (Loop *loop : functions.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
      forbid_peeling(*loop);
    }
  });

  ModulePassManager passes;
  if (Error error = builder.parsePassPipeline(passes, pipeline)) {
    return wrap(std::move(error));
  }
  passes.run(*unwrap(module), modules);
  return nullptr;
}
