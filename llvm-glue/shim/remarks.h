#pragma once

#include <llvm/ADT/Twine.h>
#include <llvm/IR/BasicBlock.h>

// Tells what a pass did to the code that starts with this block, if anyone listens.
void remark(const char *pass, const llvm::BasicBlock &block, const llvm::Twine &text);
