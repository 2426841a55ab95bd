//! The judges accept what is right and reject what is wrong.

mod spirv_tools;
mod validators;
