// LLVM's passes with managers that outlive a compile. `PassBuilder` is avoided on purpose: it links
// every pass and registers some fifty analyses each time that it is used.

#include "joins.h"
#include "mirrored.h"
#include "rotate.h"
#include "target.h"
#include "unroll.h"

#include <llvm-c/Core.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/LazyValueInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/MemoryDependenceAnalysis.h>
#include <llvm/Analysis/MemorySSA.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ProfileSummaryInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/TypeBasedAliasAnalysis.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Support/ManagedStatic.h>
#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/GVN.h>
#include <llvm/Transforms/Scalar/LICM.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>
#include <llvm/Transforms/Scalar/SCCP.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/FixIrreducible.h>
#include <llvm/Transforms/Utils/LowerSwitch.h>
#include <llvm/Transforms/Utils/UnifyLoopExits.h>

using namespace llvm;

// LLVM frees its registry of options only when it is told to, and a library may be loaded many times.
static const llvm_shutdown_obj on_unloading; // NOLINT(cert-err58-cpp,bugprone-throwing-static-initialization)

struct DxilcOptimizer {
  TargetLibraryInfoImpl library{Triple("dxil-pc-shadermodel6.0-compute")};
  // Declared inner to outer, since an outer manager's proxy clears the inner one as it goes.
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  ModuleAnalysisManager modules;
  FunctionPassManager passes[PassKindCount];

  template <typename... Analyses> void register_analyses() {
    (functions.registerPass([] { return Analyses(); }), ...);
  }

  DxilcOptimizer() {
    library.disableAllFunctions();
    register_analyses<AssumptionAnalysis, BasicAA, BlockFrequencyAnalysis, BranchProbabilityAnalysis, CycleAnalysis,
                      LazyValueAnalysis, DominatorTreeAnalysis, LoopAnalysis, MemoryDependenceAnalysis, MemorySSAAnalysis,
                      OptimizationRemarkEmitterAnalysis, PassInstrumentationAnalysis, PostDominatorTreeAnalysis,
                      ScalarEvolutionAnalysis, TypeBasedAA>();
    functions.registerPass([] { return gpu_target(true); });
    functions.registerPass([this] { return TargetLibraryAnalysis(library); });
    functions.registerPass([] {
      AAManager aliases;
      aliases.registerFunctionAnalysis<BasicAA>();
      aliases.registerFunctionAnalysis<TypeBasedAA>();
      return aliases;
    });
    functions.registerPass([this] { return ModuleAnalysisManagerFunctionProxy(modules); });
    functions.registerPass([this] { return LoopAnalysisManagerFunctionProxy(loops); });
    loops.registerPass([this] { return FunctionAnalysisManagerLoopProxy(functions); });
    loops.registerPass([] { return PassInstrumentationAnalysis(); });
    modules.registerPass([] { return ProfileSummaryAnalysis(); });

    passes[Sroa].addPass(SROAPass(SROAOptions::PreserveCFG));
    passes[EarlyCse].addPass(EarlyCSEPass());
    passes[SimplifyCfg].addPass(BypassEmptyWays());
    passes[SimplifyCfg].addPass(SimplifyCFGPass());
    passes[Sccp].addPass(SCCPPass());
    passes[Gvn].addPass(GVNPass(GVNOptions().setPRE(false).setLoadPRE(false)));
    passes[Licm].addPass(createFunctionToLoopPassAdaptor(LICMPass(LICMOptions()), true));
    passes[RotateLoops].addPass(RotateSmallTests());
    passes[UnrollLoops].addPass(UnrollHintedLoops());
    passes[UnrollSmall].addPass(UnrollSmallLoops());
    passes[UnrollCounted].addPass(UnrollCountedLoops());
    passes[Adce].addPass(ADCEPass());
    passes[LowerSwitch].addPass(LowerSwitchPass());
    passes[FixIrreducible].addPass(FixIrreduciblePass());
    passes[UnifyLoopExits].addPass(UnifyLoopExitsPass());
  }
};

extern "C" {

DxilcOptimizer *dxilc_optimizer_new() { return new DxilcOptimizer(); }

void dxilc_optimizer_delete(DxilcOptimizer *optimizer) { delete optimizer; }

bool dxilc_optimizer_run(DxilcOptimizer *optimizer, LLVMValueRef function, uint8_t pass) {
  return !optimizer->passes[pass].run(*unwrap<Function>(function), optimizer->functions).areAllPreserved();
}

void dxilc_optimizer_forget(DxilcOptimizer *optimizer) {
  optimizer->loops.clear();
  optimizer->functions.clear();
}

} // extern "C"
