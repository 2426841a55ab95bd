//! Changes one layer of a container, and mends the layers around it.

use dxilc_bitcode::Module;
use dxilc_container::*;
use dxilc_inspect::Shader;
use dxilc_ops::OpTable;

pub type Parts = Vec<(PartName, Vec<u8>)>;

/// Changes the parts, and signs again.
pub fn with_parts(bytes: &[u8], change: impl FnOnce(&mut Parts)) -> Vec<u8> {
    let mut parts = Container::read(bytes)
        .unwrap()
        .parts
        .iter()
        .map(|part| (part.name, part.data.to_vec()))
        .collect();
    change(&mut parts);
    let mut bytes = write_container(parts.iter().map(|(name, data)| (*name, &**data))).unwrap();
    let digest = digest(&bytes);
    bytes[4..20].copy_from_slice(&digest);
    bytes
}

pub fn with_part(bytes: &[u8], name: PartName, change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    with_parts(bytes, |parts| change(&mut parts.iter_mut().find(|part| part.0 == name).unwrap().1))
}

/// Changes the module, and leaves its metadata and the other parts as they were.
pub fn with_module(bytes: &[u8], change: impl FnOnce(&mut Module)) -> Vec<u8> {
    let part = Container::read(bytes).unwrap().part(PartName::PROGRAM).unwrap();
    let (header, bitcode) = ProgramHeader::read(part.data).unwrap();
    let mut module = dxilc_bitcode::read(bitcode).unwrap();
    change(&mut module);
    let mut bytes = with_part(bytes, PartName::PROGRAM, |part| {
        part.clear();
        header.write(&dxilc_bitcode::write(&module).bytes, part);
    });
    sign(&mut bytes).unwrap();
    bytes
}

/// Makes the program header and the derived parts agree with the module, if it can be read.
pub fn with_parts_renewed(bytes: &[u8]) -> Option<Vec<u8>> {
    let Shader { container, module, declared: Declared { program, .. }, .. } =
        Shader::open(bytes).ok()?;
    let derived = derived_parts(&module, &program, OpTable::standard()).ok()?;
    let derived = Container::read(&derived).ok()?;
    let (_, bitcode) = ProgramHeader::read(container.part(PartName::PROGRAM)?.data).ok()?;
    Some(with_parts(bytes, |parts| {
        for (name, data) in parts {
            if let Some(renewed) = derived.part(*name) {
                *data = renewed.data.to_vec();
            } else if *name == PartName::PROGRAM {
                data.clear();
                ProgramHeader::of(&program).write(bitcode, data);
            }
        }
    }))
}

/// Writes the metadata anew too, so that the shader flags agree with the code.
pub fn reassembled(bytes: &[u8]) -> Option<Vec<u8>> {
    let Shader { container, mut module, declared: Declared { program, .. }, .. } =
        Shader::open(bytes).ok()?;
    let root_signature = RootSignature::of_container(&container).ok()?;
    let options = AssembleOptions { root_signature: root_signature.as_ref(), ..Default::default() };
    let program = Program { view_id_state: None, ..program };
    Some(assemble(&mut module, &program, OpTable::standard(), options).ok()?.bytes)
}
