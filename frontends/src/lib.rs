//! Turns GLSL, HLSL and WGSL into SPIR-V for dxilc.
