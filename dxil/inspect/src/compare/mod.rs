//! How two containers differ: in what the host sees, and in how much code they hold.

mod bindings;
mod code;
mod operations;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use dxilc_container::RootSignature;
use dxilc_core::with_default_floats;
use dxilc_ops::OpTable;
pub use operations::{Memory, memory, op_counts, operations};
use serde::Serialize;

use crate::reflect::{Reflection, properties_text};
use crate::shader::{Error, Shader};
use crate::text::{columns, write_table};

/// Rises when a field of the JSON changes its meaning or goes away. New fields do not raise it.
pub const COMPARISON_VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct CompareOptions {
    pub code_diff: bool,
}

impl CompareOptions {
    pub fn code_diff(mut self, wanted: bool) -> Self {
        self.code_diff = wanted;
        self
    }
}

/// What a difference is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Topic {
    /// The profile, the entry points and their properties.
    Stage,
    Signatures,
    Bindings,
    Flags,
}

impl Topic {
    pub const ALL: &[Self] = &[Self::Stage, Self::Signatures, Self::Bindings, Self::Flags];

    pub fn name(self) -> &'static str {
        ["stage", "signatures", "bindings", "flags"][self as usize]
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    pub topic: Topic,
    /// Such as `input TEXCOORD0` or `t3 space1`.
    pub subject: String,
    /// `None` where that container lacks the subject.
    pub first: Option<String>,
    pub second: Option<String>,
    /// False where a host could not tell the two apart. Such a difference crosses no threshold.
    pub noticeable: bool,
}

/// What came of running both containers on the same inputs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "verdict", content = "detail", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Execution {
    Same,
    /// With the first values that differ.
    Different(String),
    /// With the reason.
    NotRun(String),
}

impl fmt::Display for Execution {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Same => write!(out, "the results are the same"),
            Self::Different(values) => write!(out, "the results differ: {values}"),
            Self::NotRun(reason) => write!(out, "the results were not compared: {reason}"),
        }
    }
}

/// One number for each container.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Pair {
    pub first: u64,
    pub second: u64,
}

impl Pair {
    /// The second over the first.
    pub fn ratio(self) -> f64 {
        let Self { first, second } = self;
        with_default_floats(|| if first == second { 1.0 } else { second as f64 / first as f64 })
    }
}

/// `Display` gives the table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    pub version: u32,
    pub differences: Vec<Difference>,
    /// The measure that [`operations`] defines.
    pub operations: Pair,
    pub container_bytes: Pair,
    pub op_counts: BTreeMap<String, Pair>,
    /// A unified diff with normalized value names, if it was asked for.
    pub code_diff: Option<String>,
    /// For a caller that can run shaders to fill in. All but `Same` is a violation.
    pub execution: Option<Execution>,
}

/// What a comparison may show and still pass. The default passes everything.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Thresholds {
    /// Topics in which any difference that a host could notice fails.
    pub must_match: Vec<Topic>,
    /// The most operations that the second may have, as a multiple of the first's.
    pub max_operations_ratio: Option<f64>,
    /// The same for the size of the container.
    pub max_size_ratio: Option<f64>,
}

/// Compares a container with a reference, which comes first.
pub fn compare(
    first: &[u8],
    second: &[u8],
    ops: &OpTable,
    options: CompareOptions,
) -> Result<Comparison, Error> {
    let (first, second) = (Shader::open(first)?, Shader::open(second)?);
    let reflections = [Reflection::of(&first)?, Reflection::of(&second)?];
    let declared =
        [(&first, &reflections[0]), (&second, &reflections[1])].map(|(shader, reflection)| {
            let mut by_place = BTreeMap::<_, Vec<_>>::new();
            for (named, resource) in
                reflection.resources.iter().zip(&shader.declared.program.resources)
            {
                by_place.entry(named.place()).or_default().push(resource);
            }
            by_place
        });
    let look_alike = |place: &String| match declared.each_ref().map(|it| it.get(place)) {
        [Some(a), Some(b)] => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| bindings::look_alike(a, b))
        }
        _ => false,
    };
    let mut differences: Vec<_> = side_by_side(facts(&reflections[0]), facts(&reflections[1]))
        .filter(|(_, first, second)| first != second)
        .map(|((topic, subject), first, second)| {
            let noticeable = !(topic == Topic::Bindings && look_alike(&subject));
            Difference { topic, subject, first, second, noticeable }
        })
        .collect();
    if RootSignature::of_container(&first.container)?
        != RootSignature::of_container(&second.container)?
    {
        let [first, second] = reflections.map(|it| it.root_signature.map(|lines| lines.join("; ")));
        let (topic, subject) = (Topic::Bindings, "root signature".into());
        differences.push(Difference { topic, subject, first, second, noticeable: true });
    }
    let counts = side_by_side(op_counts(&first.module, ops), op_counts(&second.module, ops)).map(
        |(name, first, second)| {
            (name, Pair { first: first.unwrap_or(0), second: second.unwrap_or(0) })
        },
    );
    Ok(Comparison {
        version: COMPARISON_VERSION,
        differences,
        operations: Pair {
            first: operations(&first.module, ops),
            second: operations(&second.module, ops),
        },
        container_bytes: Pair {
            first: first.container.bytes.len() as u64,
            second: second.container.bytes.len() as u64,
        },
        op_counts: counts.collect(),
        code_diff: options.code_diff.then(|| code::diff(&first.module, &second.module, ops)),
        execution: None,
    })
}

/// The geometric mean of the second's operations over the first's, as for two folders.
pub fn mean_operations_ratio<'a>(
    comparisons: impl IntoIterator<Item = &'a Comparison>,
) -> Option<f64> {
    with_default_floats(|| {
        let logarithms: Vec<f64> =
            comparisons.into_iter().map(|comparison| comparison.operations.ratio().ln()).collect();
        (!logarithms.is_empty())
            .then(|| (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp())
    })
}

fn side_by_side<K: Ord + Clone, V>(
    mut first: BTreeMap<K, V>,
    mut second: BTreeMap<K, V>,
) -> impl Iterator<Item = (K, Option<V>, Option<V>)> {
    let keys: BTreeSet<K> = first.keys().chain(second.keys()).cloned().collect();
    keys.into_iter().map(move |key| {
        let values = (first.remove(&key), second.remove(&key));
        (key, values.0, values.1)
    })
}

/// Everything that a container tells its host, by subject. Names of resources do not count.
fn facts(reflection: &Reflection) -> BTreeMap<(Topic, String), String> {
    let mut facts = BTreeMap::new();
    let mut add = |topic, subject: String, value: String| {
        // A library's resources may share a register.
        let known: &mut String = facts.entry((topic, subject)).or_default();
        known.extend([if known.is_empty() { "" } else { "; " }, value.trim_end()]);
    };
    add(Topic::Stage, "profile".into(), reflection.profile.clone());
    for flag in &reflection.shader_flags {
        add(Topic::Flags, flag.clone(), "set".into());
    }
    for resource in &reflection.resources {
        let value = format!(
            "{} [{}] {}",
            resource.kind,
            resource.count_text(),
            properties_text(&resource.properties)
        );
        add(Topic::Bindings, resource.place(), value);
    }
    for entry in &reflection.entry_points {
        let owner = if reflection.profile.starts_with("lib") {
            format!("{} ", entry.name)
        } else {
            String::new()
        };
        let mut properties = entry.properties.clone();
        properties.remove("patch_function");
        add(
            Topic::Stage,
            format!("{owner}entry point"),
            format!("{} {}", entry.stage, properties_text(&properties)),
        );
        for (side, signature) in entry.signatures() {
            for row in signature {
                let stream = if row.stream == 0 {
                    String::new()
                } else {
                    format!(" of stream {}", row.stream)
                };
                let subject = format!(
                    "{owner}{side} {}{}{stream}",
                    row.semantic.to_ascii_uppercase(),
                    row.index
                );
                let value = format!(
                    "register {} {} {} {}",
                    row.register_text(),
                    columns(row.mask),
                    row.component_type,
                    row.interpolation
                );
                add(Topic::Signatures, subject, value);
            }
        }
    }
    facts
}

impl Comparison {
    pub fn to_json(&self) -> String {
        crate::text::json(self)
    }

    /// One line for each threshold that is crossed; none if the comparison passes.
    pub fn violations(&self, thresholds: &Thresholds) -> Vec<String> {
        let differs = |topic: &&Topic| {
            self.differences
                .iter()
                .any(|difference| difference.noticeable && difference.topic == **topic)
        };
        let topics = thresholds
            .must_match
            .iter()
            .filter(differs)
            .map(|topic| format!("the containers differ in {}", topic.name()));
        let ratios = [
            ("operations", self.operations, thresholds.max_operations_ratio),
            ("bytes", self.container_bytes, thresholds.max_size_ratio),
        ];
        let ratios = ratios.into_iter().filter_map(|(what, pair, most)| {
            let (ratio, most) = (pair.ratio(), most?);
            (ratio > most).then(|| {
                format!(
                    "the second has {ratio:.3} times the {what} of the first; {most} is allowed"
                )
            })
        });
        let execution = self.execution.iter().filter(|execution| **execution != Execution::Same);
        topics.chain(ratios).chain(execution.map(ToString::to_string)).collect()
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (what, pair) in [("Operations:", self.operations), ("Bytes:", self.container_bytes)] {
            writeln!(
                out,
                "{what:11} {} and {} (ratio {:.3})",
                pair.first,
                pair.second,
                pair.ratio()
            )?;
        }
        let verdict = self.execution.as_ref().map(|execution| match execution {
            Execution::Same => "the same",
            Execution::Different(_) => "different",
            Execution::NotRun(_) => "not compared",
        });
        verdict.iter().try_for_each(|verdict| writeln!(out, "Results:    {verdict}"))?;
        if self.differences.is_empty() {
            writeln!(out, "Stage, signatures, bindings and flags are the same.")?;
        }
        let side = |value: &Option<String>| value.clone().unwrap_or_else(|| "-".into());
        for (title, noticeable) in
            [("Differences", true), ("Differences that no host could notice", false)]
        {
            let differences = self.differences.iter().filter(|it| it.noticeable == noticeable);
            let rows = differences.map(|it| {
                [it.topic.name().into(), it.subject.clone(), side(&it.first), side(&it.second)]
            });
            write_table(out, title, ["Topic", "Subject", "First", "Second"], rows)?;
        }
        let counts = self.op_counts.iter().filter(|(_, pair)| pair.first != pair.second).map(
            |(name, pair)| {
                let change = format!("{:+}", i128::from(pair.second) - i128::from(pair.first));
                [name.clone(), pair.first.to_string(), pair.second.to_string(), change]
            },
        );
        write_table(out, "Op counts that differ", ["Op", "First", "Second", "Change"], counts)?;
        match self.code_diff.as_deref() {
            Some("") => writeln!(out, "\nThe code is the same."),
            Some(diff) => write!(out, "\nCode\n{diff}"),
            None => Ok(()),
        }
    }
}
