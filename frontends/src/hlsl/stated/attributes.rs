//! Finds the attributes in front of functions.

use crate::hlsl::tokens::{Tokens, is_name};
use crate::{Result, Severity, Stage};
use std::collections::HashSet;
use std::ops::Range;

/// `[name(arguments)]`. The ranges are of tokens.
pub(super) struct Attribute<'a> {
    pub name: &'a str,
    pub arguments: Range<usize>,
    pub whole: Range<usize>,
    pub function: &'a str,
}

const STAGES: [(&str, Stage); 15] = [
    ("vertex", Stage::Vertex),
    ("hull", Stage::Hull),
    ("domain", Stage::Domain),
    ("geometry", Stage::Geometry),
    ("pixel", Stage::Pixel),
    ("compute", Stage::Compute),
    ("amplification", Stage::Amplification),
    ("mesh", Stage::Mesh),
    ("raygeneration", Stage::RayGeneration),
    ("intersection", Stage::Intersection),
    ("anyhit", Stage::AnyHit),
    ("closesthit", Stage::ClosestHit),
    ("miss", Stage::Miss),
    ("callable", Stage::Callable),
    ("node", Stage::Node),
];

/// Those of prototypes count too, and those of methods do not.
pub(super) fn of_functions<'a>(tokens: &Tokens<'a>) -> Vec<Attribute<'a>> {
    let (mut all, mut waiting, mut at) = (Vec::new(), Vec::new(), 0);
    let mut opens_namespace = false;
    while at < tokens.all.len() {
        let mut next = tokens.skip(at);
        match tokens.text(at) {
            "[" if is_name(tokens.text(at + 1)) && tokens.text(at + 2) == "(" => {
                let arguments = at + 3..next.saturating_sub(2);
                let (name, whole) = (tokens.text(at + 1), at..next);
                waiting.push(Attribute { name, arguments, whole, function: "" });
            }
            "(" => {
                let function = tokens.text(at.wrapping_sub(1));
                all.extend(waiting.drain(..).map(|it| Attribute { function, ..it }));
            }
            "namespace" => opens_namespace = true,
            "{" if std::mem::take(&mut opens_namespace) => next = at + 1,
            "{" | ";" => (waiting, opens_namespace) = (Vec::new(), false),
            _ => {}
        }
        at = next;
    }
    all
}

/// The functions that have `[shader("...")]`, each once.
pub(super) fn shaders<'a>(
    tokens: &Tokens<'a>,
    attributes: &[Attribute<'a>],
) -> Result<Vec<(&'a str, Stage)>> {
    let mut seen = HashSet::new();
    let shaders = attributes.iter().filter(|it| it.name == "shader" && seen.insert(it.function));
    let shader = |attribute: &Attribute<'a>| {
        let at = attribute.arguments.start;
        let name = tokens.text(at).trim_matches('"');
        let (_, stage) =
            STAGES.iter().find(|it| it.0.eq_ignore_ascii_case(name)).ok_or_else(|| {
                tokens.diagnostic(at, Severity::Error, format!("there is no stage `{name}`"))
            })?;
        Ok((attribute.function, *stage))
    };
    shaders.map(shader).collect()
}

/// Refuses a library that only DXC can compile.
pub(super) fn check_library<'a>(tokens: &Tokens<'a>, attributes: &[Attribute<'a>]) -> Result<()> {
    let refuse = |at, what: &str| {
        let message = format!("{what} needs `--frontend dxc`");
        Err(tokens.diagnostic(at, Severity::Error, message).into())
    };
    if let Some(at) = tokens.all.iter().position(|token| token.text == "export") {
        return refuse(at, "a library that has an `export` function");
    }
    let found = shaders(tokens, attributes)?;
    if found.is_empty() {
        return refuse(usize::MAX, "a library without a `[shader]` function");
    }
    for &(name, stage) in &found {
        use Stage::{Compute, Domain, Geometry, Hull, Pixel, Vertex};
        if !matches!(stage, Vertex | Hull | Domain | Geometry | Pixel | Compute) {
            let own = attributes.iter().find(|it| it.function == name && it.name == "shader");
            let at = own.map_or(0, |it| it.arguments.start);
            return refuse(
                at,
                &format!("the {} shader `{name}`", tokens.text(at).trim_matches('"')),
            );
        }
    }
    Ok(())
}
