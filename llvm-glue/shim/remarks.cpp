// Optimization remarks.

#include "remarks.h"

#include <llvm-c/Core.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

using Receiver = void (*)(void *data, uint32_t place, const char *text, size_t length);

namespace {

class Recorder final : public DiagnosticHandler {
public:
  Recorder(std::unique_ptr<DiagnosticHandler> before, Receiver receive, void *data)
      : before(std::move(before)), receive(receive), data(data) {}

  bool handleDiagnostics(const DiagnosticInfo &info) override {
    const auto *remark = dyn_cast<DiagnosticInfoIROptimization>(&info);
    if (remark != nullptr && remark->isEnabled()) {
      const std::string text = (remark->getPassName() + ": " + remark->getMsg()).str();
      receive(data, remark->isLocationAvailable() ? remark->getLocation().getLine() : 0, text.data(), text.size());
    }
    return true;
  }

  [[nodiscard]] bool isPassedOptRemarkEnabled(StringRef /*pass*/) const override { return true; }
  [[nodiscard]] bool isMissedOptRemarkEnabled(StringRef /*pass*/) const override { return true; }
  [[nodiscard]] bool isAnyRemarkEnabled() const override { return true; }

  std::unique_ptr<DiagnosticHandler> take_the_one_before() { return std::move(before); }

private:
  std::unique_ptr<DiagnosticHandler> before;
  Receiver receive;
  void *data;
};

void remark_on(const char *pass, const Instruction &I, const Twine &text) {
  if (I.getContext().getDiagHandlerPtr()->isAnyRemarkEnabled()) {
    OptimizationRemark made(pass, "", &I);
    made << text.str();
    I.getContext().diagnose(made);
  }
}

} // namespace

void remark(const char *pass, const BasicBlock &block, const Twine &text) {
  const auto placed = find_if(block, [](const Instruction &I) { return !isa<PHINode>(I) && I.getDebugLoc(); });
  remark_on(pass, placed != block.end() ? *placed : block.back(), text);
}

extern "C" {

void dxilc_start_remarks(LLVMContextRef context, Receiver receive, void *data) {
  LLVMContext &C = *unwrap(context);
  C.setDiagnosticHandler(std::make_unique<Recorder>(C.getDiagnosticHandler(), receive, data));
}

void dxilc_end_remarks(LLVMContextRef context) {
  const std::unique_ptr<DiagnosticHandler> recorder = unwrap(context)->getDiagnosticHandler();
  unwrap(context)->setDiagnosticHandler(static_cast<Recorder &>(*recorder).take_the_one_before());
}

void dxilc_remark(LLVMValueRef instruction, const char *pass, const char *text, size_t length) {
  remark_on(pass, *unwrap<Instruction>(instruction), StringRef(text, length));
}

} // extern "C"
