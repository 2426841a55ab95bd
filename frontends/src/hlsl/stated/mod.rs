//! Reads what the source states about its entry point and SPIR-V cannot say: the root signature, the
//! greatest tessellation factor, and the signatures as DXC would declare them.

mod attributes;
mod numbers;
mod root_signature;
mod signatures;

#[cfg(feature = "glslang")]
pub(crate) use attributes::library_shaders;
pub(crate) use root_signature::{alone, define_for_dxc, define_probe};

use super::declarations::Declarations;
use super::tokens::Tokens;
use crate::module::{Instruction, Module, string_words};
use crate::{Options, Result, Severity, SourceDiagnostic, Stage};
use attributes::Attribute;
use dxilc_container::stated::{PREFIX, Stated};
use numbers::Constants;
use spirv::Op;

/// An instruction has fewer than 65,536 words, and a character at most four bytes.
const CHARACTERS_IN_A_NOTE: usize = 60_000;

/// Blanks the attributes that it reads, which the front ends would refuse or warn of.
pub(super) fn read(
    tokens: &mut Tokens<'_>,
    declarations: &Declarations,
    options: &Options,
    stage: Stage,
    warnings: &mut Vec<SourceDiagnostic>,
) -> Result<Vec<Stated>> {
    let attributes = attributes::of_functions(tokens);
    let is_whole_library = crate::stage::profile_prefix(stage) == "lib";
    let entries = match is_whole_library {
        true => attributes::shaders(tokens, &attributes)?,
        false => vec![(options.entry.as_deref().unwrap_or("main"), stage)],
    };
    let in_library = is_whole_library || options.is_for_library;
    if let Some(at) = tokens.all.iter().position(|it| is_whole_library && it.text == "export") {
        let message = "a library that goes through SPIR-V loses its `export` functions";
        warnings.push(tokens.diagnostic(at, Severity::Warning, message));
    }
    let defined = root_signature::of_define(tokens, options, warnings)?;
    let constants = Constants::new(tokens, declarations);
    let mut stated = Vec::new();
    for (entry, stage) in entries {
        // Of several, DXC takes the last.
        let own =
            |name: &str| attributes.iter().rfind(|it| it.function == entry && it.name == name);
        // A library has no place for a root signature, and its signatures link to nothing.
        let attributed = own("RootSignature").filter(|_| !in_library);
        let attributed = attributed.map(|it| root_signature::of(it, tokens, options));
        let factor = own("maxtessfactor").filter(|_| stage == Stage::Hull);
        stated.push(Stated {
            entry: entry.to_owned(),
            in_library,
            root_signature: defined.clone().or(attributed.transpose()?).filter(|_| !in_library),
            max_tess_factor: factor
                .map(|it| max_tess_factor(it, tokens, &constants))
                .transpose()?,
            signatures: (!in_library)
                .then(|| signatures::of(entry, stage, declarations, &constants, options)),
        });
    }
    for attribute in attributes {
        let is_read = ["RootSignature", "maxtessfactor"].contains(&attribute.name);
        if is_read || attribute.name == "shader" && options.is_for_library {
            tokens.blank(attribute.whole);
        }
    }
    Ok(stated)
}

fn max_tess_factor(at: &Attribute, tokens: &Tokens<'_>, constants: &Constants) -> Result<f32> {
    let words: Vec<_> = at.arguments.clone().map(|at| tokens.text(at)).collect();
    let factor = constants.evaluate(&words).filter(|factor| (1.0..=64.0).contains(factor));
    let message = "`maxtessfactor` takes a number from 1 to 64";
    let mistake = || tokens.diagnostic(at.arguments.start, Severity::Error, message).into();
    factor.map(|factor| factor as f32).ok_or_else(mistake)
}

/// Puts it into the module, where the compiler looks for it.
pub(super) fn write(module: &mut Module, stated: &[Stated]) {
    let json = stated.iter().map(|it| serde_json::to_string(it).expect("it has no maps"));
    let characters: Vec<char> = json.collect::<String>().chars().collect();
    let notes = characters.chunks(CHARACTERS_IN_A_NOTE).map(|piece| {
        let text = PREFIX.to_owned() + &String::from_iter(piece);
        Instruction::new(Op::SourceExtension, string_words(&text))
    });
    let is_name = |it: &Instruction| matches!(it.op(), Op::Name | Op::MemberName);
    let at = module.preamble.iter().position(is_name).unwrap_or(module.preamble.len());
    module.preamble.splice(at..at, notes);
}
