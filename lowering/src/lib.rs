//! Lowers SPIR-V to dxilc's shader IR.
