//! Tests of the op table through the crate's public interface.

mod dxc;
mod grammar;
mod mistakes;
mod mutation;
mod reference;
mod table;

const EXTENSION: &str = include_str!("../data/extension.td");
