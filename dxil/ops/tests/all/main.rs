//! Tests of the op table through the crate's public interface.

mod dxc;
mod grammar;
mod mistakes;
mod mutation;
mod reference;
mod table;

const EXTENSION: &str = include_str!("../data/extension.td");

/// The set, number and intrinsic of each SPIR-V instruction that a table binds.
fn bindings(table: &dxilc_ops::OpTable) -> Vec<(Option<&str>, u32, &str)> {
    table.spirv_bindings.iter().map(|it| (it.set.as_deref(), it.number, &*it.intrinsic)).collect()
}
