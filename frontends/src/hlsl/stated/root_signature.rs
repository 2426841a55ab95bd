//! The root signature of `[RootSignature("...")]`, or of the macro that an option names.
//!
//! Only the preprocessor knows a macro's value, so a line that uses it goes behind the source.

use super::attributes::Attribute;
use crate::hlsl::tokens::Tokens;
use crate::{Error, Options, Result, Severity, SourceDiagnostic};
use dxilc_container::RootSignature;
use dxilc_container::root_signature::{RootFlags, RootVersion};

/// The value follows this word, up to the end of the text.
const MARK: &str = "dxilc_root_signature";

/// What to add to the source before it is preprocessed.
pub(crate) fn define_probe(options: &Options) -> String {
    let name = options.root_signature_define.as_ref();
    name.map_or_else(String::new, |name| format!("\n\n#ifdef {name}\n{MARK} {name}\n#endif\n"))
}

/// Makes a macro of the probe in preprocessed text again. Returns DXC's flags for root signatures.
pub(crate) fn define_for_dxc(text: &mut String, options: &Options) -> Vec<String> {
    let mut flags = vec![];
    if let Some(at) = options.root_signature_define.as_ref().and_then(|_| text.rfind(MARK)) {
        let probe = text.split_off(at);
        *text += &format!("#define {MARK} \"{}\"\n", value(&Tokens::new(&probe, false), 0));
        flags.extend(["-rootsig-define", MARK]);
    }
    if options.root_signature_1_0 {
        flags.extend(["-force-rootsig-ver", "rootsig_1_0"]);
    }
    flags.into_iter().map(String::from).collect()
}

/// The token at which the probe starts.
pub(super) fn probe(tokens: &Tokens<'_>, options: &Options) -> Option<usize> {
    options.root_signature_define.as_ref()?;
    tokens.all.iter().rposition(|token| token.text == MARK)
}

pub(super) fn of_define(
    tokens: &mut Tokens<'_>,
    options: &Options,
    warnings: &mut Vec<SourceDiagnostic>,
) -> Result<Option<Vec<u8>>> {
    let Some(name) = &options.root_signature_define else { return Ok(None) };
    let Some(mark) = probe(tokens, options) else {
        warnings.push(SourceDiagnostic::new(Severity::Warning, no_macro(name)));
        return Ok(None);
    };
    let text = value(tokens, mark);
    tokens.blank(mark..tokens.all.len());
    Ok(Some(compile_macro(name, &text, options)?.to_part()))
}

/// A container of nothing but the root signature in the probe of this preprocessed text.
pub(crate) fn alone(text: &str, options: &Options) -> Result<Vec<u8>> {
    let name = options.root_signature_define.as_deref().unwrap_or_default();
    let at = text.rfind(MARK).ok_or_else(|| Error::invalid(no_macro(name)))?;
    let signature = compile_macro(name, &value(&Tokens::new(&text[at..], false), 0), options)?;
    signature.to_container().map_err(|error| Error::invalid(error.to_string()))
}

fn no_macro(name: &str) -> String {
    format!("there is no macro `{name}` to take the root signature from")
}

fn compile_macro(name: &str, text: &str, options: &Options) -> Result<RootSignature> {
    compile(text, options)
        .map_err(|(_, problem)| Error::invalid(format!("the root signature `{name}`{problem}")))
}

pub(super) fn of(attribute: &Attribute, tokens: &Tokens<'_>, options: &Options) -> Result<Vec<u8>> {
    let Attribute { arguments, .. } = attribute;
    let other = arguments.clone().find(|&at| !tokens.text(at).starts_with('"'));
    if let Some(at) = other.or(arguments.is_empty().then_some(arguments.start)) {
        let message = "`RootSignature` takes a string literal, or a macro for one";
        return Err(tokens.diagnostic(at, Severity::Error, message).into());
    }
    let (mut text, mut starts) = (String::new(), vec![]);
    for at in arguments.clone() {
        starts.push(text.len());
        text += &unquoted(tokens.text(at));
    }
    compile(&text, options).map(|it| it.to_part()).map_err(|(offset, problem)| {
        let literal = arguments.start + starts.partition_point(|&start| start <= offset) - 1;
        tokens.diagnostic(literal, Severity::Error, format!("the root signature{problem}")).into()
    })
}

/// DXC also takes the text without quotes, which a shell readily drops from `-D`.
fn value(tokens: &Tokens<'_>, mark: usize) -> String {
    tokens.all[mark + 1..].iter().map(|token| unquoted(token.text)).collect()
}

fn unquoted(token: &str) -> String {
    token.trim_matches('"').replace("\\n", " ").replace("\\t", " ")
}

/// An error has its offset, and the end of a sentence. That quotes the text, which may have come from
/// macros far from the line at fault.
fn compile(text: &str, options: &Options) -> std::result::Result<RootSignature, (usize, String)> {
    let version = if options.root_signature_1_0 { RootVersion::V1_0 } else { RootVersion::V1_1 };
    let signature = RootSignature::parse(text, version).map_err(|error| {
        let problem = match &text[error.offset..] {
            "" => format!(" is wrong: {error}"),
            rest => format!(" is wrong at \"{rest:.40}\": {error}"),
        };
        (error.offset, problem)
    })?;
    if signature.flags.contains(RootFlags::LOCAL) && !options.root_signature_alone {
        return Err((0, " of a shader cannot have the flag LOCAL_ROOT_SIGNATURE".into()));
    }
    Ok(signature)
}
