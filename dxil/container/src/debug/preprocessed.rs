//! Mends the debug information that DXC makes of preprocessed text. It ignores `#line` there, and so
//! knows one file and counts that file's lines.

use dxilc_bitcode::{DebugField, MetadataId, Module};

use super::Sources;
use super::carried::debug_module;
use crate::{Container, PartName, write_container};

/// For each line of the preprocessed text, its file among the sources and its line there.
pub type Origins = Vec<(usize, u32)>;

/// `plain` with the ILDB part of `debug`, unsigned. `trace_back` is given the preprocessed text.
/// `None` if a container cannot be read.
pub fn with_debug_program(
    plain: &[u8],
    debug: &[u8],
    trace_back: impl FnOnce(&str) -> (Sources, Origins),
) -> Option<Vec<u8>> {
    let (header, mut module) = debug_module(&Container::read(debug).ok()?)?;
    let (sources, origins) = trace_back(&Sources::read(&module).files.first()?.1);
    move_lines(&mut module, &sources, &origins);
    sources.write(&mut module);
    let mut part = Vec::new();
    header.write(&dxilc_bitcode::write(&module).bytes, &mut part);
    let parts = Container::read(plain).ok()?.parts.into_iter().map(|it| (it.name, it.data));
    write_container(parts.chain([(PartName::DEBUG_PROGRAM, &part[..])])).ok()
}

fn move_lines(module: &mut Module, sources: &Sources, origins: &Origins) {
    let origin = |line: u64| origins.get((line as usize).checked_sub(1)?).copied();
    let nodes = (0..module.metadata().len() as u32).map(MetadataId);
    let file = |(name, _): &(String, String)| {
        module.md_debug("DIFile", false, &[("filename", name.as_str().into())])
    };
    let files: Vec<_> = sources.files.iter().map(file).collect();
    for node in nodes {
        let mut file = 0;
        for field in ["scopeLine", "line"] {
            if let Some(DebugField::Number(line)) = module.debug_field(node, field)
                && let Some(found) = origin(line)
            {
                module.set_debug_fields(node, &[(field, found.1.into())]);
                file = found.0;
            }
        }
        // A file is also the scope of what stands outside all functions.
        for field in ["file", "scope"] {
            if let Some(DebugField::Node(Some(old))) = module.debug_field(node, field)
                && module.debug_field(old, "filename").is_some()
            {
                module.set_debug_fields(node, &[(field, files[file].into())]);
            }
        }
    }
    let bodies = module.functions.iter_mut().filter_map(|function| function.body.as_mut());
    for (_, location) in bodies.flat_map(|body| &mut body.locations) {
        location.line = origin(location.line.into()).map_or(0, |it| it.1);
    }
}
