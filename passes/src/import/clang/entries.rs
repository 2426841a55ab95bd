//! The entry points that Clang's attributes declare.

use dxilc_llvm_glue::{FunctionExt, FunctionValue, Module};
use dxilc_shader_ir::{Entry, Error, Interface, Modes, Result, Stage};

/// `None` for a module that Clang did not make of HLSL.
pub fn clang_interface(module: &Module<'_>) -> Result<Option<Interface>> {
    let stages =
        module.definitions().filter_map(|it| Some((it, it.string_attribute("hlsl.shader")?)));
    let entries =
        stages.map(|(function, stage)| entry(function, &stage)).collect::<Result<Vec<_>>>()?;
    let interface = Interface { entries, packs_vectors: true, ..Interface::default() };
    Ok((!interface.entries.is_empty()).then_some(interface))
}

fn entry(function: FunctionValue<'_>, stage: &str) -> Result<Entry> {
    let name = function.name().to_owned();
    if stage != "compute" {
        return Err(Error::unsupported(format!(
            "`{name}` is a {stage} shader, and Clang 22's IR does not tell such a shader's inputs and outputs apart: pass the HLSL itself"
        )));
    }
    let numbers = |key: &str| {
        let read = |text: String| {
            let numbers = text.split(',').map(|it| it.parse().ok()).collect::<Option<Vec<u32>>>();
            let three = numbers.and_then(|it| <[u32; 3]>::try_from(it).ok());
            three
                .ok_or_else(|| Error::invalid(format!("`{key}` of `{name}` must be three numbers")))
        };
        function.string_attribute(key).map(read).transpose()
    };
    let wave_size = match numbers("hlsl.wavesize")? {
        Some([_, most, _]) if most > 0 => {
            return Err(Error::unsupported("dxilc takes no range of wave sizes from Clang"));
        }
        size => size.map(|[only, ..]| only),
    };
    let modes =
        Modes { workgroup_size: numbers("hlsl.numthreads")?, wave_size, ..Modes::default() };
    Ok(Entry { name, stage: Stage::Compute, varyings: Vec::new(), modes })
}
