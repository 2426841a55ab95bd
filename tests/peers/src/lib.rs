//! Bundles Mesa 24.1's `spirv_to_dxil` in a static library, from which the harness links a shared one.
//! rustc cannot make that itself: a `cdylib` exports only functions written in Rust.

extern crate spirv_to_dxil_sys;
