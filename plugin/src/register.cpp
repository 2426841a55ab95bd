// Teaches `opt` the names `dxilc-*`. The passes themselves are in lib.rs.

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>

using namespace llvm;

extern "C" {
bool dxilc_plugin_has_pass(const char *name);
void dxilc_plugin_run(void *module, const char *name);
}

namespace {

struct DxilcPass : PassInfoMixin<DxilcPass> {
  std::string step;

  PreservedAnalyses run(Module &M, ModuleAnalysisManager & /*unused*/) const {
    dxilc_plugin_run(&M, step.c_str());
    return PreservedAnalyses::none();
  }

  static bool isRequired() { return true; }
};

bool parse(StringRef name, ModulePassManager &passes, ArrayRef<PassBuilder::PipelineElement> inner) {
  if (!inner.empty() || !name.consume_front("dxilc-") || !dxilc_plugin_has_pass(name.str().c_str())) {
    return false;
  }
  passes.addPass(DxilcPass{{}, name.str()});
  return true;
}

} // namespace

extern "C" {

void dxilc_plugin_describe(PassPluginLibraryInfo *info, const char *version) {
  *info = {LLVM_PLUGIN_API_VERSION, "dxilc", version,
           [](PassBuilder &builder) { builder.registerPipelineParsingCallback(parse); }};
  static_assert(sizeof(*info) == 5 * sizeof(void *), "`PluginInfo` in lib.rs has this size");
}

void dxilc_plugin_report(void *module, const char *message, bool is_error) {
  static_cast<Module *>(module)->getContext().diagnose(DiagnosticInfoGeneric(message, is_error ? DS_Error : DS_Warning));
}

} // extern "C"
