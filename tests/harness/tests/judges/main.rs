//! The judges accept what is right and reject what is wrong.

mod corpus;
mod peers;
#[cfg(feature = "radv")]
mod radv;
#[cfg(feature = "execute")]
mod run;
mod spirv_tools;
mod validators;
mod vkd3d;
