//! Turns an LLVM 22 module into an LLVM 3.7 module.
