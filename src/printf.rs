//! Debug printf: what becomes of a shader's calls, and the text of what it printed.

use dxilc_lowering as lowering;
pub use dxilc_printf::Message as PrintfMessage;

use crate::{Error, Ops, Result};

/// What becomes of `NonSemantic.DebugPrintf`. `docs/printf.md` is the manual.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Printf {
    /// The calls are removed.
    #[default]
    Strip,
    /// Messages are appended to a UAV at [`Bindings::printf_buffer`](crate::Bindings::printf_buffer).
    Buffer,
    /// Messages go to ops that an op file defines, such as `examples/ops/printf.td`.
    Op,
}

impl Printf {
    pub(crate) fn check(self, ops: &Ops) -> Result<()> {
        let is_missing = |name: &&str| self == Self::Op && ops.table().rules_for(name).is_empty();
        match dxilc_shader_ir::printf::INTRINSICS.into_iter().find(is_missing) {
            Some(name) => Err(Error::options(format_args!(
                "--printf op needs a rule for `{name}`: pass --ops with a file such as dxilc's \
                 examples/ops/printf.td"
            ))),
            None => Ok(()),
        }
    }

    pub(crate) fn for_lowering(self) -> lowering::Printf {
        match self {
            Self::Strip => lowering::Printf::Strip,
            Self::Buffer => lowering::Printf::Buffer,
            Self::Op => lowering::Printf::Op,
        }
    }
}

/// The formats that shaders print with. A format has the same id in every shader, so one table
/// can serve a whole collection.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PrintfTable(pub(crate) dxilc_printf::Table);

impl PrintfTable {
    /// Adds the formats of another table.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        self.0.merge(&other.0).map_err(Error::invalid)
    }

    /// The stored form, which has a version.
    pub fn to_json(&self) -> String {
        self.0.to_json()
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    pub fn from_json(json: &str) -> Result<Self> {
        dxilc_printf::Table::from_json(json).map(Self).map_err(Error::invalid)
    }

    /// Reads a printf buffer that has been copied back from the GPU.
    pub fn decode<'a>(&'a self, buffer: &'a [u8]) -> Result<PrintfLog<'a>> {
        dxilc_printf::Log::new(&self.0, buffer).map(PrintfLog).map_err(Error::invalid)
    }
}

/// The messages of a buffer, in the order in which they got their room. One whose format the table
/// lacks is an error, and the others still follow.
#[derive(Clone, Debug)]
pub struct PrintfLog<'a>(dxilc_printf::Log<'a>);

impl PrintfLog<'_> {
    /// How many messages did not fit.
    pub fn dropped(&self) -> u32 {
        self.0.dropped()
    }

    /// The size of a buffer that would have held them all. The count stops at about 4 GiB.
    pub fn needed_bytes(&self) -> u64 {
        self.0.needed_bytes()
    }
}

impl Iterator for PrintfLog<'_> {
    type Item = Result<PrintfMessage>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.0.next()?.map_err(Error::invalid))
    }
}
