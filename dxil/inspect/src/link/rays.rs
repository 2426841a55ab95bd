//! A hit, miss or callable shader takes the data that its caller sends. Which shader a call reaches is
//! the host's choice, so all that can be known is whether any call fits.

use std::collections::BTreeSet;

use dxilc_bitcode::Module;
use dxilc_container::{ShaderKind, TypeSizes};

use super::{Member, Mismatch};

pub(super) fn mismatches(libraries: &[Member]) -> Vec<Mismatch> {
    let [traced, called] = ["dx.op.traceRay.", "dx.op.callShader."].map(|op| {
        let sizes = libraries.iter().flat_map(|library| sent_sizes(&library.shader.module, op));
        sizes.collect::<BTreeSet<_>>()
    });
    let mut mismatches = Vec::new();
    for library in libraries {
        for entry in &library.shader.declared.program.entry_points {
            let Some(taken) = entry.stage.ray_sizes().0 else { continue };
            let (sent, call) = match entry.stage.kind() {
                ShaderKind::Callable => (&called, "call"),
                _ => (&traced, "trace"),
            };
            if !sent.is_empty() && !sent.contains(&taken.into()) {
                mismatches.push(Mismatch {
                    semantic: Some(entry.name.clone()),
                    problem: format!(
                        "takes {taken} bytes, and no {call} of the pipeline sends as many"
                    ),
                    container: library.index,
                });
            }
        }
    }
    mismatches
}

/// The size of what the last parameter points to, for each overload of an op.
fn sent_sizes(module: &Module, op: &str) -> Vec<u64> {
    let sizes = TypeSizes::of(module);
    let overloads = module.functions.iter().filter(|function| function.name.starts_with(op));
    let pointees = overloads.filter_map(|it| module.pointee(*module.signature(it.ty)?.1.last()?));
    pointees.map(|(ty, _)| sizes.size(ty)).collect()
}
