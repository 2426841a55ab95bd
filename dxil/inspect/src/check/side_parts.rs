//! The parts that only tools read, and the validator passes over: reflection and the debug name.

use dxilc_bitcode::DataLayout;
use dxilc_container::{PartName, Program, ProgramHeader, Resource, read_resources};

use super::shapes::Matcher;
use super::{Faults, Rule, annotations};
use crate::shader::Shader;

pub(super) fn check(shader: &Shader, faults: &mut Faults) {
    let part = |name| shader.container.part(name).map(|part| part.data);
    if part(PartName::DEBUG_NAME).is_some_and(|it| !is_debug_name(it)) {
        faults.add(Rule::SidePart, "the ILDN part is malformed");
    }
    if let Some(Err(problem)) = part(PartName::STATISTICS).map(|it| check_reflection(it, shader)) {
        faults.add(Rule::SidePart, format_args!("in the STAT part: {problem}"));
    }
}

/// No flags, a length, and a name that one to four zeros pad to a whole word.
fn is_debug_name(part: &[u8]) -> bool {
    let Some((&[0, 0, low, high], rest)) = part.split_first_chunk() else { return false };
    let length = usize::from(u16::from_le_bytes([low, high]));
    rest.len() == (length + 1).next_multiple_of(4)
        && rest.iter().enumerate().all(|(at, &byte)| (byte == 0) == (at >= length))
}

fn check_reflection(part: &[u8], shader: &Shader) -> Result<(), Box<dyn std::error::Error>> {
    let module = dxilc_bitcode::read(ProgramHeader::read(part)?.1)?;
    let (resources, program) = (read_resources(&module)?, &shader.declared.program);
    let range = |it: &Resource| (it.class, it.kind, it.space, it.register, it.count);
    if !resources.iter().map(range).eq(program.resources.iter().map(range)) {
        return Err("its resources are not the shader's".into());
    }
    let lists = module.named("dx.typeAnnotations").unwrap_or_default();
    // A buffer may hold 16-bit types that no code reads.
    let native_16_bit =
        program.native_16_bit || module.data_layout == DataLayout::Native16Bit.as_str();
    let program = Program { native_16_bit, ..program.clone() };
    annotations::types(&mut Matcher::new(&module), &program, lists)
        .map_err(|what| format!("dx.typeAnnotations is malformed: expected {what}").into())
}
