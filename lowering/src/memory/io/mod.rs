//! Declaring inputs and outputs, and reading inputs, which happens where the shader loads them.

mod builtin;
mod input;
mod layout;
mod point;
pub mod ray;
