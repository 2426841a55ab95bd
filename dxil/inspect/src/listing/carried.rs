//! What a listing holds beside its module, so that assembling it loses nothing. It is all in
//! comments, and so the listing stays LLVM's text:
//!
//! ```text
//! ; Root signature 1.1:
//! ;   CBV(b0),
//! ;   StaticSampler(s0)
//! ; Part STAT:
//! ;   YAAAAIUBAABEWElM...
//! ; Metadata kinds: dx.temp
//! ; Module hash: 6eeb0b8c751b370a3df2b478c81a3a43
//! ```

use std::fmt::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use dxilc_bitcode::Module;
use dxilc_container::root_signature::RootVersion;
use dxilc_container::{Container, Part, PartName, Program, RootSignature};
use dxilc_container::{is_order_disputed, shader_hash};
use dxilc_core::{Error, Result};

use super::place::Source;
use super::summary::hex;

const ROOT_SIGNATURES: [(RootVersion, &str); 2] =
    [(RootVersion::V1_0, "; Root signature 1.0:"), (RootVersion::V1_1, "; Root signature 1.1:")];
const PART: &str = "; Part ";
const KINDS: &str = "; Metadata kinds: ";
const MODULE_HASH: &str = "; Module hash: ";
/// Starts each line below a heading.
const INDENT: &str = ";  ";
const BYTES_ON_A_LINE: usize = 120;

/// In the order of an entry point's signatures.
pub const SIGNATURES: [PartName; 3] =
    [PartName::INPUTS, PartName::OUTPUTS, PartName::PATCH_OR_PRIMITIVE];

/// The root signature, if its text gives the same bytes again.
fn spellable_root_signature(container: &Container) -> Option<RootSignature> {
    let part = container.part(PartName::ROOT_SIGNATURE)?;
    let read = RootSignature::read(part.data).ok()?;
    let parsed = RootSignature::parse(&read.to_string(), read.version).ok()?;
    (parsed.to_part() == part.data).then_some(read)
}

pub fn write_root_signature(out: &mut impl Write, container: &Container) -> fmt::Result {
    let Some(root) = spellable_root_signature(container) else { return Ok(()) };
    let headings = ROOT_SIGNATURES.iter().filter(|(version, _)| *version == root.version);
    headings.map(|(_, heading)| heading).try_for_each(|heading| writeln!(out, ";\n{heading}"))?;
    let clauses = root.clauses();
    for (index, clause) in clauses.iter().enumerate() {
        writeln!(out, "{INDENT} {clause}{}", if index + 1 < clauses.len() { "," } else { "" })?;
    }
    Ok(())
}

/// The parts that do not follow from the rest of the listing, and the hash of the module's text.
pub fn write_end(
    out: &mut impl Write,
    container: &Container,
    program: Option<&Program>,
    module: &Module,
    module_hash: &str,
) -> fmt::Result {
    let entry = program.and_then(|program| program.entry_points.first());
    let is_root_spelled = spellable_root_signature(container).is_some();
    let is_carried =
        |part: &&Part| match (part.name, SIGNATURES.iter().position(|&it| it == part.name)) {
            (_, Some(at)) => entry.is_some_and(|entry| is_order_disputed(entry.signatures()[at])),
            (PartName::ROOT_SIGNATURE, _) => !is_root_spelled,
            (PartName::HASH, _) => !part.data.starts_with(&[0; 4]),
            (name, _) => !is_always_made(name),
        };
    writeln!(out, "\n; For `dxilc as`:")?;
    for part in container.parts.iter().filter(is_carried) {
        writeln!(out, "{PART}{}:", part.name)?;
        for line in part.data.chunks(BYTES_ON_A_LINE) {
            writeln!(out, "{INDENT} {}", BASE64_STANDARD.encode(line))?;
        }
    }
    // With these, a listing that is not edited gives the same bitcode, and so the same shader hash.
    let is_word = |kind: &&str| kind.bytes().all(|byte| byte.is_ascii_graphic());
    let kinds: Vec<_> = module.own_metadata_kinds().filter(is_word).collect();
    if !kinds.is_empty() {
        writeln!(out, "{KINDS}{}", kinds.join(" "))?;
    }
    writeln!(out, "{MODULE_HASH}{module_hash}")
}

fn is_always_made(name: PartName) -> bool {
    use PartName as P;
    matches!(
        name,
        P::FEATURES | P::PIPELINE_STATE | P::RUNTIME_DATA | P::PROGRAM | P::DEBUG_PROGRAM
    )
}

/// Tells whether a module was edited. Comments and spacing do not count, since it is printed anew.
pub fn module_hash(printed: &str) -> String {
    hex(&shader_hash(printed.as_bytes()))
}

#[derive(Default)]
pub struct Carried<'t> {
    pub parts: Vec<(PartName, Vec<u8>)>,
    pub kinds: Vec<&'t str>,
    /// A listing of DXC's has none.
    pub module_hash: Option<&'t str>,
}

impl<'t> Carried<'t> {
    pub fn read(source: Source<'t>) -> Result<Self> {
        let mut carried = Self::default();
        let mut lines = source.lines().peekable();
        while let Some((start, line)) = lines.next() {
            let heading = line.trim_end();
            let refuse = |offset, message: &dyn fmt::Display| {
                Error::invalid(message).at(|| source.location(offset))
            };
            let mut below = || {
                let below = std::iter::from_fn(|| lines.next_if(|it| it.1.starts_with(INDENT)));
                below.collect::<Vec<_>>()
            };
            let (name, bytes) = if let Some((version, _)) =
                ROOT_SIGNATURES.iter().find(|it| it.1 == heading)
            {
                // With spaces for the semicolons, offsets stay the listing's.
                let text: String = below().iter().flat_map(|(_, line)| [" ", &line[1..]]).collect();
                let root = RootSignature::parse(&text, *version)
                    .map_err(|error| refuse(start + line.len() + error.offset, &error))?;
                (PartName::ROOT_SIGNATURE, root.to_part())
            } else if let Some(name) =
                heading.strip_prefix(PART).and_then(|it| it.strip_suffix(':'))
                && let Ok(name) = name.as_bytes().try_into().map(PartName)
                && PartName::KNOWN.iter().any(|&(known, _)| known == name)
            {
                let mut bytes = Vec::new();
                for (offset, line) in below() {
                    BASE64_STANDARD
                        .decode_vec(line[1..].trim(), &mut bytes)
                        .map_err(|_| refuse(offset, &"a part's lines must be Base64"))?;
                }
                (name, bytes)
            } else {
                carried.module_hash = heading.strip_prefix(MODULE_HASH).or(carried.module_hash);
                carried
                    .kinds
                    .extend(heading.strip_prefix(KINDS).unwrap_or_default().split_whitespace());
                continue;
            };
            if is_always_made(name) {
                return Err(refuse(
                    start,
                    &format_args!("the {name} part is made from the module"),
                ));
            } else if carried.parts.iter().any(|&(other, _)| other == name) {
                return Err(refuse(start, &format_args!("the {name} part is given twice")));
            }
            carried.parts.push((name, bytes));
        }
        Ok(carried)
    }

    pub fn take(&mut self, name: PartName) -> Option<Vec<u8>> {
        let at = self.parts.iter().position(|&(other, _)| other == name)?;
        Some(self.parts.remove(at).1)
    }
}
