//! dxilc's shader IR: intrinsics, the shader's interface and a verifier.
