//! What HLSL source states about its entry points and SPIR-V cannot say. The front ends leave it in notes.

use dxilc_container::stated::{PREFIX, Stated};
use dxilc_spirv::{HEADER_WORDS, Op};

use crate::{Error, Options, Result};

/// What matters under these options; nothing unless the module is from HLSL. A broken module is left
/// to the lowering.
pub(crate) fn read(spirv: &[u32], options: &Options) -> Result<Vec<Stated>> {
    if !options.hlsl_conventions {
        return Ok(Vec::new());
    }
    let words = dxilc_spirv::in_native_order(spirv);
    let all = dxilc_spirv::instructions(&words, HEADER_WORDS..words.len());
    let notes =
        all.take_while(|it| it.op != Op::Function).filter(|it| it.op == Op::SourceExtension);
    let texts: Vec<_> = notes.map(|note| dxilc_spirv::string(note.rest(1))).collect();
    let json: String = texts.iter().filter_map(|text| text.strip_prefix(PREFIX)).collect();
    let values = serde_json::Deserializer::from_str(&json).into_iter();
    let mut stated: Vec<Stated> = values.collect::<Result<_, _>>().map_err(|problem| {
        Error::invalid(format_args!("what the module states about its HLSL is damaged: {problem}"))
    })?;
    if !options.dxc_packing {
        stated.iter_mut().for_each(|it| it.signatures = None);
    } else if stated.is_empty() {
        return Err(Error::options("only SPIR-V from dxilc's front ends can be packed as DXC's"));
    } else if options.vertex_semantic.is_some() {
        return Err(Error::options("varyings that are packed as DXC's keep their semantics"));
    }
    stated.retain(|it| *it != Stated { entry: it.entry.clone(), ..Stated::default() });
    Ok(stated)
}
