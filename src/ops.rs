//! Op files that are added at run time.

use std::fmt;
use std::sync::Arc;

use dxilc_ops::OpTable;
use dxilc_shader_ir::OP_TABLE;

use crate::{Error, Location, Result};

/// The ops and rules that a compile knows: by default, those of `dxil-ops.td`. Clones share one
/// table. `docs/op-files.md` describes the files.
#[derive(Clone, Default)]
pub struct Ops(Option<Arc<OpTable>>);

impl Ops {
    /// Adds an op file, which sees those added before it. `name` is what errors call it. After an
    /// error, nothing has changed.
    pub fn add(&mut self, name: &str, text: &str) -> Result<()> {
        let table = self.table().extended(name, text).map_err(|error| {
            let [line, column] = [error.line, error.column].map(|it| it.try_into().unwrap_or(0));
            Error::invalid(error.message).at(|| Location::in_file(&error.file, line, column))
        })?;
        self.0 = Some(Arc::new(table));
        Ok(())
    }

    pub(crate) fn table(&self) -> &OpTable {
        self.0.as_deref().unwrap_or(&OP_TABLE)
    }
}

impl fmt::Debug for Ops {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let files: Vec<_> = self.table().extensions.iter().map(|file| &file.name).collect();
        f.debug_tuple("Ops").field(&files).finish()
    }
}
