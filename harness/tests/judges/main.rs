//! The judges accept what is right and reject what is wrong.

mod corpus;
mod spirv_tools;
mod validators;
