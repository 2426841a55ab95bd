//! Says in other words what a front end refuses, or takes to mean something that it does not in DXIL.
//!
//! Types are not known here. Where one matters, the words call overloads from a *prelude*, which
//! goes in front of the source.

mod assignments;
mod calls;
mod constants;
mod swizzles;
mod words;

#[cfg(feature = "glslang")]
pub(crate) use words::THIN_MATRICES;

use super::declarations::Declarations;
use super::tokens::{Tokens, is_name};
use super::{Program, Type};
use crate::{HlslFrontend, Options, Result};
use std::collections::{BTreeSet, HashSet};

/// The words after which a name is used, and not declared.
const KEYWORDS: &[&str] = &["if", "else", "for", "while", "do", "switch", "case", "return"];

struct Respeller<'t, 'a> {
    tokens: &'t mut Tokens<'a>,
    sixteen_bit: bool,
    /// Each declaration once.
    prelude: BTreeSet<String>,
    /// The functions and methods that the source declares, which hide HLSL's own.
    own_functions: HashSet<&'a str>,
    /// The global `RWByteAddressBuffer`s and `ByteAddressBuffer`s, and parameters of those types.
    raw_buffers: HashSet<&'a str>,
}

/// Returns the prelude.
pub(super) fn respell(
    tokens: &mut Tokens<'_>,
    declarations: &Declarations,
    program: &mut Program,
    options: &Options,
) -> Result<String> {
    let is_declared = |at: usize| {
        let before = tokens.text(at - 1);
        is_name(before) && !KEYWORDS.contains(&before)
    };
    let names = || (1..tokens.all.len()).filter(|&at| is_name(tokens.text(at)));
    let functions = names().filter(|&at| tokens.text(at + 1) == "(" && is_declared(at));
    let is_raw = |ty: &Type| matches!(ty, Type::Resource(kind, _) if kind.is_raw_buffer());
    let globals = declarations.globals.iter().filter(|global| is_raw(&global.field.ty));
    let raw_buffers = names().filter(|&at| tokens.text(at - 1).ends_with("ByteAddressBuffer"));
    let raw_buffers = raw_buffers.chain(globals.map(|global| global.name_at));
    let mut respeller = Respeller {
        own_functions: functions.map(|at| tokens.text(at)).collect(),
        raw_buffers: raw_buffers.map(|at| tokens.text(at)).collect(),
        prelude: BTreeSet::new(),
        sixteen_bit: options.enable_16bit_types,
        tokens,
    };
    respeller.replace_lit();
    if options.hlsl_frontend == HlslFrontend::Glslang {
        // In this order, since the later ones put words around those of the earlier ones.
        respeller.words(program)?;
        respeller.calls(program);
        let integers = assignments::integer_names(respeller.tokens);
        respeller.matrix_casts(&integers);
        respeller.float_remainders();
        respeller.matrix_swizzles();
        respeller.compound_assignments(declarations, &integers);
    }
    Ok(respeller.prelude.into_iter().map(|declaration| declaration + "\n").collect())
}
