//! Checks, lists and compares DXIL containers.

mod listing;

pub use listing::{ListingError, listing};
