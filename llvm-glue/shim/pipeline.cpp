// Pipelines by name. This is a file of its own, since `PassBuilder` links every pass of LLVM's.

#include "target.h"

#include <llvm-c/Core.h>
#include <llvm-c/Error.h>
#include <llvm/Passes/PassBuilder.h>

using namespace llvm;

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

  ModulePassManager passes;
  if (Error error = builder.parsePassPipeline(passes, pipeline)) {
    return wrap(std::move(error));
  }
  passes.run(*unwrap(module), modules);
  return nullptr;
}
