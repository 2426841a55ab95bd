//! Keeps a STAT part readable when its shader changes to another model.

use super::{SHADER_MODEL, VERSION};
use crate::parts::ProgramHeader;
use crate::program::Program;

/// A STAT part that states the program's model, since a reader refuses one that it does not know.
/// `None` if the part does so already, or cannot be read.
pub fn with_model_of(program: &Program, part: &[u8]) -> Option<Vec<u8>> {
    let header = ProgramHeader::of(program);
    let (_, bitcode) = ProgramHeader::read(part).ok().filter(|(old, _)| *old != header)?;
    let mut module = dxilc_bitcode::read(bitcode).ok()?;
    let [major, minor] = [header.shader_model.major, header.shader_model.minor].map(u32::from);
    let profile = module.md_string(program.kind.profile()?);
    let model = [profile, module.md_i32(major), module.md_i32(minor)];
    let nodes =
        [(SHADER_MODEL, module.md_tuple(&model)), (VERSION, module.md_i32_tuple(&[1, minor]))];
    for (name, node) in nodes {
        module.named_metadata.iter_mut().find(|it| it.name == name)?.operands = vec![node];
    }
    let mut restated = Vec::new();
    header.write(&dxilc_bitcode::write(&module).bytes, &mut restated);
    Some(restated)
}
