//! `--stats`: what optimizing did to a shader.

use std::collections::BTreeMap;
use std::fmt::Write;

use dxilc_inspect::Shader;
use dxilc_ops::OpTable;

use crate::failure::{Failure, Result};

/// Operations by kind and memory, of a container without optimization and of one with it.
pub fn table(containers: [&[u8]; 2], ops: &OpTable) -> Result<String> {
    let (mut kinds, mut totals) = (BTreeMap::<_, [u64; 2]>::new(), [[0; 2]; 4]);
    for (column, container) in containers.into_iter().enumerate() {
        let module = Shader::open(container).map_err(Failure::refused)?.module;
        for (kind, count) in dxilc_inspect::op_counts(&module, ops) {
            kinds.entry(kind).or_default()[column] = count;
        }
        let memory = dxilc_inspect::memory(&module);
        let operations = dxilc_inspect::operations(&module, ops);
        let figures = [operations, memory.private, memory.constant, memory.group_shared];
        totals.iter_mut().zip(figures).for_each(|(row, figure)| row[column] = figure);
    }
    let names = ["operations", "private bytes", "table bytes", "group-shared bytes"];
    let kinds = kinds.iter().map(|(kind, counts)| (&**kind, *counts));
    let mut table = format!("{:>10}{:>10}", "before", "after");
    for (name, [before, after]) in kinds.chain(names.into_iter().zip(totals)) {
        let _ = write!(table, "\n{before:>10}{after:>10}  {name}");
    }
    Ok(table)
}
