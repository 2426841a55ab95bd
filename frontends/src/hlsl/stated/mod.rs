//! Reads what the source states about its entry point and SPIR-V cannot say: the root signature, the
//! greatest tessellation factor, and the signatures as DXC would declare them.

mod attributes;
mod numbers;
mod root_signature;
mod signatures;

pub(crate) use root_signature::{alone, define_for_dxc, define_probe};
pub(super) use signatures::Side;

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

fn is_library(stage: Stage) -> bool {
    crate::stage::profile_prefix(stage) == "lib"
}

/// Each entry point with its stage and its root signature. The tokens lose the probe for the latter.
fn entries(
    tokens: &mut Tokens<'_>,
    attributes: &[Attribute<'_>],
    options: &Options,
    stage: Stage,
    warnings: &mut Vec<SourceDiagnostic>,
) -> Result<Vec<(Stage, Stated)>> {
    let in_library = is_library(stage);
    let entries = match in_library {
        true => attributes::shaders(tokens, attributes)?,
        false => vec![(options.entry.as_deref().unwrap_or("main"), stage)],
    };
    let defined = root_signature::of_define(tokens, options, warnings)?;
    let state = |(entry, stage): (&str, Stage)| {
        // A library has no place for a root signature, and its signatures link to nothing.
        let attributed = own(attributes, entry, "RootSignature").filter(|_| !in_library);
        let attributed = attributed.map(|it| root_signature::of(it, tokens, options));
        let stated = Stated {
            entry: entry.to_owned(),
            in_library,
            root_signature: defined.clone().or(attributed.transpose()?).filter(|_| !in_library),
            max_tess_factor: None,
            signatures: (!in_library).then(|| Ok(Default::default())),
        };
        Ok((stage, stated))
    };
    entries.into_iter().map(state).collect()
}

/// Of several, DXC takes the last.
fn own<'l, 'a>(all: &'l [Attribute<'a>], entry: &str, name: &str) -> Option<&'l Attribute<'a>> {
    all.iter().rfind(|it| it.function == entry && it.name == name)
}

/// What the tokens alone tell, for the parser. It finds the factor and the signatures itself.
pub(super) fn shaders(
    tokens: &mut Tokens<'_>,
    options: &Options,
    stage: Stage,
    warnings: &mut Vec<SourceDiagnostic>,
) -> Result<Vec<(Stage, Stated)>> {
    let attributes = attributes::of_functions(tokens);
    if stage == Stage::Library {
        attributes::check_library(tokens, &attributes)?;
    }
    let found = entries(tokens, &attributes, options, stage, warnings)?;
    tokens.all.truncate(root_signature::probe(tokens, options).unwrap_or(usize::MAX));
    Ok(found)
}

/// For DXC's SPIR-V back end. Blanks the attributes that it reads, which that would refuse or warn of.
pub(super) fn read(
    tokens: &mut Tokens<'_>,
    declarations: &Declarations,
    options: &Options,
    stage: Stage,
    warnings: &mut Vec<SourceDiagnostic>,
) -> Result<Vec<Stated>> {
    let attributes = attributes::of_functions(tokens);
    if let Some(at) = tokens.all.iter().position(|it| is_library(stage) && it.text == "export") {
        let message = "a library that goes through SPIR-V loses its `export` functions";
        warnings.push(tokens.diagnostic(at, Severity::Warning, message));
    }
    let constants = Constants::new(tokens, declarations);
    let mut all = Vec::new();
    for (stage, mut stated) in entries(tokens, &attributes, options, stage, warnings)? {
        let factor =
            own(&attributes, &stated.entry, "maxtessfactor").filter(|_| stage == Stage::Hull);
        stated.max_tess_factor =
            factor.map(|it| max_tess_factor(it, tokens, &constants)).transpose()?;
        stated.signatures = (!stated.in_library)
            .then(|| signatures::of(&stated.entry, stage, declarations, &constants, options));
        all.push(stated);
    }
    for attribute in attributes {
        if ["RootSignature", "maxtessfactor"].contains(&attribute.name) {
            tokens.blank(attribute.whole);
        }
    }
    Ok(all)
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
