//! The parts of LLVM that dxilc uses, behind safe wrappers.
