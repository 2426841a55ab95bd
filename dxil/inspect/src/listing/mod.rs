//! The text that `dxilc dis` prints: what a container declares, as comments, and then its module
//! as DXC would list it, with each op's name and operands beside its call. `dxilc as` reads it.

mod assemble;
mod carried;
mod place;
mod summary;
#[cfg(test)]
mod tests;

use std::fmt::{self, Write};

use dxilc_bitcode::{Body, ConstantKind, InstructionId, Module, Op, Value, print_annotated};
use dxilc_container::{Container, PartName, ProgramHeader, Resource};
use dxilc_container::{add_subobjects, read_declared, read_program};
use dxilc_ops::OpTable;

pub use assemble::{Assembly, assemble_listing};

/// A damaged file can name one huge constant many times. No real listing comes near this.
const MAX_LENGTH: usize = 1 << 29;

/// A file cannot be listed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ListingError {
    #[error(transparent)]
    Container(#[from] dxilc_container::ReadError),
    #[error(transparent)]
    Bitcode(#[from] dxilc_bitcode::ReadError),
    #[error("the listing would be longer than {} MiB", MAX_LENGTH >> 20)]
    TooLong,
}

/// Lists a container or bare bitcode. Of a container with debug information, the module that has
/// it is listed.
///
/// # Errors
/// If the module cannot be found or read. Metadata that makes no sense is listed as it is.
pub fn listing(bytes: &[u8], ops: &OpTable) -> Result<String, ListingError> {
    let container = (!bytes.starts_with(b"BC")).then(|| Container::read(bytes)).transpose()?;
    let bitcode = match &container {
        None => bytes,
        Some(container) => {
            let debug = container.part(PartName::DEBUG_PROGRAM);
            let part = debug.map_or_else(|| container.required_part(PartName::PROGRAM), Ok)?;
            ProgramHeader::read(part.data)?.1
        }
    };
    let module = dxilc_bitcode::read(bitcode)?;
    let mut text = Bounded(String::new());
    write(&mut text, container.as_ref(), module, ops)
        .map_err(|fmt::Error| ListingError::TooLong)?;
    Ok(text.0)
}

fn write(
    text: &mut Bounded,
    container: Option<&Container>,
    mut module: Module,
    ops: &OpTable,
) -> fmt::Result {
    let declared = container.map_or_else(|| read_program(&module), |it| read_declared(it, &module));
    summary::write(text, container, &declared, ops)?;
    container.map_or(Ok(()), |container| carried::write_root_signature(text, container))?;
    writeln!(text)?;

    let program = declared.as_ref().ok().map(|declared| &declared.program);
    if let Some(program) = program.filter(|_| module.named("dx.subobjects").is_none()) {
        add_subobjects(&mut module, &program.subobjects);
    }
    let start = text.0.len();
    write_module(text, &module, ops)?;
    let hash = carried::module_hash(&text.0[start..]);
    container
        .map_or(Ok(()), |container| carried::write_end(text, container, program, &module, &hash))
}

fn write_module(text: &mut Bounded, module: &Module, ops: &OpTable) -> fmt::Result {
    write!(text, "{}", print_annotated(module, &|body, id| comment(module, ops, body, id)))
}

struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > MAX_LENGTH { Err(fmt::Error) } else { Ok(()) }
    }
}

fn comment(module: &Module, ops: &OpTable, body: &Body, id: InstructionId) -> Option<String> {
    let place = body.location(id).map(|at| format!("line:{} col:{}", at.line, at.column));
    match (place, describe_op(module, ops, body, id)) {
        (Some(place), Some(op)) => Some(format!("{place}  ; {op}")),
        (place, op) => place.or(op),
    }
}

fn describe_op(module: &Module, ops: &OpTable, body: &Body, id: InstructionId) -> Option<String> {
    let Op::Call { callee, .. } = body[id].op else { return None };
    module[callee].name.strip_prefix("dx.op.")?;
    let arguments = body.operands(&body[id]);
    let op = ops.op(module.operand_int(*arguments.first()?)?.try_into().ok()?)?;
    let names: Vec<&str> = op.operands.iter().map(|operand| &*operand.name).collect();
    let mut text = format!("{}({})", op.name, names.join(","));
    if op.name == "AnnotateHandle"
        && let Some(resource) = annotated_resource(module, *arguments.last()?)
    {
        text = format!("{text}  resource: {}", summary::describe_resource(&resource));
    }
    Some(text)
}

fn annotated_resource(module: &Module, properties: Value) -> Option<Resource> {
    let Value::Constant(properties) = properties else { return None };
    let ConstantKind::Aggregate(words) = &module[properties].kind else { return None };
    let word = |index: usize| module.int_value(*words.get(index)?)?.try_into().ok();
    Resource::from_properties([word(0)?, word(1)?])
}
