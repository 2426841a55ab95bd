//! The op table that `build.rs` made of `dxil-ops.td`.

use dxilc_ops::OpTable;

/// Equal to `OpTable::standard()`, but constant data.
pub(crate) static OP_TABLE: OpTable = include!(concat!(env!("OUT_DIR"), "/op_table.rs"));

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_generated_table_is_the_standard_one() {
        assert!(OP_TABLE == *OpTable::standard());
    }
}
