#pragma once

#include <llvm/IR/Module.h>

// Whether the module's debug information is numbers of places.cpp, and not a front end's own.
bool has_places(const llvm::Module &M);
