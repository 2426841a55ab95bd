//! What HLSL source states about its entry points and SPIR-V cannot say. The front ends leave it in notes.

use dxilc_container::stated::{PREFIX, Stated, StatedElement};
use dxilc_container::{self as dxil, Program, StageProperties};
use dxilc_spirv::{HEADER_WORDS, Op};

use crate::{Error, Options, Result, RootSignature};

/// Empty unless the module is from HLSL. A broken module is left to the lowering.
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
    values.collect::<Result<_, _>>().map_err(damaged)
}

fn damaged(problem: impl std::fmt::Display) -> Error {
    Error::invalid(format_args!("what the module states about its HLSL is damaged: {problem}"))
}

/// The elements to pack as DXC does, if that is asked for. A library's signatures link to nothing.
pub(crate) fn signatures(
    stated: &[Stated],
    options: &Options,
) -> Result<Option<[Vec<StatedElement>; 3]>> {
    if !(options.dxc_packing && options.hlsl_conventions) {
        return Ok(None);
    }
    match stated {
        _ if options.vertex_semantic.is_some() => {
            Err(Error::options("varyings that are packed as DXC's keep their semantics"))
        }
        [] => Err(Error::options("only SPIR-V from dxilc's own front ends can be packed as DXC's")),
        [Stated { in_library: false, signatures, .. }] => {
            signatures.clone().map(Some).map_err(|problem| {
                Error::unsupported(format_args!(
                    "cannot pack the varyings as DXC does, since {problem}: try `--frontend dxc`"
                ))
            })
        }
        _ => Ok(None),
    }
}

pub(crate) fn limit_tess_factors(stated: &[Stated], program: &mut Program) -> Result<()> {
    for entry in &mut program.entry_points {
        let own = stated.iter().find(|it| it.entry == entry.name).and_then(|it| it.max_tess_factor);
        if let (Some(own), StageProperties::Hull { max_tess_factor, .. }) = (own, &mut entry.stage)
        {
            if !(1.0..=*max_tess_factor).contains(&own) {
                return Err(damaged("a tessellation factor is out of range"));
            }
            *max_tess_factor = own;
        }
    }
    Ok(())
}

pub(crate) fn root_signature(stated: &[Stated]) -> Result<Option<RootSignature>> {
    let [Stated { root_signature: Some(part), .. }] = stated else { return Ok(None) };
    let signature = dxil::RootSignature::read(part).map_err(damaged)?;
    match signature.faults().first() {
        Some(fault) => Err(damaged(&fault.message)),
        None => Ok(Some(RootSignature(signature))),
    }
}
