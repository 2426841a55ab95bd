//! The root signature of `[RootSignature("...")]`, or of the macro that an option names.
//!
//! Only the preprocessor knows a macro's value, so a line that uses it goes behind the source.

use super::attributes::Attribute;
use crate::hlsl::tokens::Tokens;
use crate::{Options, Result, Severity, SourceDiagnostic};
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
        text.insert_str(at, "#define ");
        flags.extend(["-rootsig-define", MARK]);
    }
    if options.root_signature_1_0 {
        flags.extend(["-force-rootsig-ver", "rootsig_1_0"]);
    }
    flags.into_iter().map(String::from).collect()
}

pub(super) fn of_define(
    tokens: &mut Tokens<'_>,
    options: &Options,
    warnings: &mut Vec<SourceDiagnostic>,
) -> Result<Option<Vec<u8>>> {
    let Some(name) = &options.root_signature_define else { return Ok(None) };
    let Some(mark) = tokens.all.iter().rposition(|token| token.text == MARK) else {
        let message = format!("there is no macro `{name}` to take the root signature from");
        warnings.push(SourceDiagnostic::new(Severity::Warning, message));
        return Ok(None);
    };
    let end = tokens.all.len();
    // DXC also takes the text without quotes, which a shell readily drops from `-D`.
    let text: String = (mark + 1..end).map(|at| unquoted(tokens.text(at))).collect();
    tokens.blank(mark..end);
    let part = compile(&text, options).map_err(|(_, problem)| {
        SourceDiagnostic::new(Severity::Error, format!("the root signature `{name}`{problem}"))
    })?;
    Ok(Some(part))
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
    compile(&text, options).map_err(|(offset, problem)| {
        let literal = arguments.start + starts.partition_point(|&start| start <= offset) - 1;
        tokens.diagnostic(literal, Severity::Error, format!("the root signature{problem}")).into()
    })
}

fn unquoted(token: &str) -> String {
    token.trim_matches('"').replace("\\n", " ").replace("\\t", " ")
}

/// An error has its offset, and the end of a sentence. That quotes the text, which may have come from
/// macros far from the line at fault.
fn compile(text: &str, options: &Options) -> std::result::Result<Vec<u8>, (usize, String)> {
    let version = if options.root_signature_1_0 { RootVersion::V1_0 } else { RootVersion::V1_1 };
    let signature = RootSignature::parse(text, version).map_err(|error| {
        let problem = match &text[error.offset..] {
            "" => format!(" is wrong: {error}"),
            rest => format!(" is wrong at \"{rest:.40}\": {error}"),
        };
        (error.offset, problem)
    })?;
    if signature.flags.contains(RootFlags::LOCAL) {
        return Err((0, " of a shader cannot have the flag LOCAL_ROOT_SIGNATURE".into()));
    }
    Ok(signature.to_part())
}
