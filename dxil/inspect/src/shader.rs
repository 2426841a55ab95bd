//! A container opened all the way down: parts, bitcode and metadata.

use dxilc_bitcode::{Module, Op, Value};
use dxilc_container::{Container, Declared, PartName, ProgramHeader, ReadError, read_declared};
use dxilc_ops::OpTable;

/// Why a container could not be opened.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Container(#[from] ReadError),
    #[error("cannot read the bitcode: {}", crate::text::escaped(&.0.to_string()))]
    Bitcode(#[from] dxilc_bitcode::ReadError),
}

pub struct Shader<'a> {
    pub container: Container<'a>,
    pub header: ProgramHeader,
    pub module: Module,
    pub declared: Declared,
}

impl<'a> Shader<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Error> {
        let container = Container::read(bytes)?;
        let (header, bitcode) =
            ProgramHeader::read(container.required_part(PartName::PROGRAM)?.data)?;
        let module = dxilc_bitcode::read(bitcode)?;
        let declared = read_declared(&container, &module)?;
        Ok(Self { container, header, module, declared })
    }
}

pub(crate) fn is_op_function(name: &str) -> bool {
    name.starts_with("dx.op.")
}

/// The DXIL op that an instruction calls, if the table has it.
pub(crate) fn called_op<'t>(
    module: &Module,
    ops: &'t OpTable,
    op: Op,
    operands: &[Value],
) -> Option<&'t dxilc_ops::Op> {
    let Op::Call { callee, .. } = op else { return None };
    let opcode =
        module.operand_int(*operands.first()?).filter(|_| is_op_function(&module[callee].name))?;
    ops.op(opcode.try_into().ok()?)
}
