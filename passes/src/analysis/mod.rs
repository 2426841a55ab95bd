//! Questions about a module, which any pass may ask. Nothing here changes it.

pub(crate) mod aliasing;
pub(crate) mod cfg;
pub(crate) mod convergence;
pub(crate) mod descriptors;
pub(crate) mod loops;
pub(crate) mod mesh;
pub(crate) mod pointers;
pub(crate) mod survey;
