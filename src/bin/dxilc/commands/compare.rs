//! `dxilc compare A [B]`: two containers, or DXC's and ours for one HLSL file; or folders of either.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use dxilc::{Compiler, Options};
use dxilc_inspect::{COMPARISON_VERSION, CompareOptions, Comparison, Execution, Thresholds, Topic};
use dxilc_ops::OpTable;
use serde_json::json;

use crate::failure::{Failure, Message, Result, Status};
use crate::files;
use crate::input::Reader;
use crate::options::CompileFlags;
use crate::report::{Reporter, printable};

#[derive(Args)]
#[group(skip)]
pub struct Arguments {
    /// The reference container, or a folder of them. Alone: HLSL, or a folder of it, for both DXC and dxilc
    first: PathBuf,
    /// The container to compare with it, or a folder with the same names
    second: Option<PathBuf>,
    /// Also shows how the code differs, whatever its values' numbers
    #[arg(long)]
    diff: bool,
    /// Prints JSON, not tables
    #[arg(long)]
    json: bool,
    /// Also runs both on the same made-up inputs, and fails unless they give the same results
    #[cfg(feature = "run")]
    #[arg(long)]
    execute: bool,
    /// Fails on any difference in these that a host could notice
    #[arg(long, value_name = "TOPICS", value_delimiter = ',', value_parser = topic_parser())]
    must_match: Vec<Topic>,
    /// Fails if the second has more than this many times the operations of the first
    #[arg(long, value_name = "RATIO", value_parser = ratio)]
    max_operations_ratio: Option<f64>,
    /// Fails if the second is more than this many times as large
    #[arg(long, value_name = "RATIO", value_parser = ratio)]
    max_size_ratio: Option<f64>,
    #[command(flatten)]
    flags: CompileFlags,
}

fn topic_parser() -> impl TypedValueParser<Value = Topic> {
    let named = |name: String| {
        Topic::ALL.iter().copied().find(|topic| topic.name() == name).ok_or("no such topic")
    };
    PossibleValuesParser::new(Topic::ALL.iter().map(|topic| topic.name())).try_map(named)
}

fn ratio(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|ratio: &f64| *ratio > 0.0).ok_or("expected a number above 0")
}

pub fn run(arguments: &Arguments, reporter: &Reporter) -> Result<()> {
    let options = arguments.flags.to_options()?;
    let reader = arguments.flags.to_reader(&options);
    let table = arguments.flags.op_files.to_table()?;
    let mut thresholds = Thresholds::default();
    thresholds.must_match.clone_from(&arguments.must_match);
    thresholds.max_operations_ratio = arguments.max_operations_ratio;
    thresholds.max_size_ratio = arguments.max_size_ratio;

    let (mut compiler, mut results) = (Compiler::new(), Vec::new());
    #[cfg(feature = "run")]
    let mut runner = arguments
        .execute
        .then(dxilc_harness::run::Runner::new)
        .transpose()
        .map_err(Failure::refused)?;
    let is_folder = arguments.first.is_dir();
    let outcome = reporter.for_each(&arguments.pairs(&reader)?, |(first, second)| {
        let containers = match second {
            Some(second) => Ok([files::read(first)?, files::read(second)?]),
            None => compile_with_both(&mut compiler, &reader, &options, first),
        };
        let comparison = containers.and_then(|containers| {
            let comparison = arguments.compare(&containers, &table).map_err(|failure| {
                // The error does not say which of the two cannot be read.
                let is_first_sound = dxilc_inspect::reflect(&containers[0]).is_ok();
                failure.in_file(second.as_ref().filter(|_| is_first_sound).unwrap_or(first))
            });
            #[cfg(feature = "run")]
            let comparison = comparison.map(|mut comparison| {
                let containers = containers.each_ref().map(Vec::as_slice);
                comparison.execution = runner.as_mut().map(|it| it.run_side_by_side(containers));
                comparison
            });
            comparison
        });
        let comparison = comparison.map_err(|failure| failure.in_file(first))?;
        let messages: Vec<_> =
            comparison.violations(&thresholds).iter().map(Message::new).collect();
        if !arguments.json {
            let title = if is_folder {
                format!("== {}\n", printable(&files::name_of(first)))
            } else {
                String::new()
            };
            files::print(format!("{title}{comparison}"))?;
        }
        results.push((files::name_of(first), comparison));
        if messages.is_empty() {
            Ok(())
        } else {
            Err(Failure { status: Status::Refused, messages }.in_file(first))
        }
    });

    let mean =
        dxilc_inspect::mean_operations_ratio(results.iter().map(|(_, comparison)| comparison));
    match (arguments.json, is_folder, mean) {
        (true, true, _) => {
            let all = results
                .iter()
                .map(|(file, comparison)| json!({ "file": file, "comparison": comparison }));
            let all: Vec<_> = all.collect();
            let summary = json!({ "version": COMPARISON_VERSION, "mean_operations_ratio": mean, "files": all });
            files::print(format!("{summary:#}\n"))?;
        }
        (true, false, _) => {
            results.iter().try_for_each(|(_, comparison)| files::print(comparison.to_json()))?
        }
        (false, true, Some(mean)) => {
            let count = results.len();
            files::print(format!(
                "{count} compared; the second has {mean:.3} times the operations (geometric mean)\n"
            ))?;
            files::print(executions(results.iter().filter_map(|(_, it)| it.execution.as_ref())))?;
        }
        (false, ..) => {}
    }
    outcome
}

/// A line of counts, if anything was to be run.
fn executions<'a>(all: impl Iterator<Item = &'a Execution>) -> String {
    let (mut same, mut different, mut not_run) = (0, 0, 0);
    for execution in all {
        *match execution {
            Execution::Same => &mut same,
            Execution::Different(_) => &mut different,
            _ => &mut not_run,
        } += 1;
    }
    if same + different + not_run == 0 {
        return String::new();
    }
    format!("results: {same} the same, {different} different, {not_run} not compared\n")
}

impl Arguments {
    /// A container that only one folder has makes a pair too, which fails to be read.
    fn pairs(&self, reader: &Reader) -> Result<Vec<(PathBuf, Option<PathBuf>)>> {
        let Some(second) = &self.second else {
            let is_source = |path: &Path| {
                reader.is_shader(path) && !files::has_extension(path, &["spv", "wgsl"])
            };
            let sources = files::expand_folders(std::slice::from_ref(&self.first), is_source)?;
            return Ok(sources.into_iter().map(|(path, _)| (path, None)).collect());
        };
        match (self.first.is_dir(), second.is_dir()) {
            (false, false) => Ok(vec![(self.first.clone(), Some(second.clone()))]),
            (true, true) => {
                let found = files::expand_folders(
                    &[self.first.clone(), second.clone()],
                    files::is_container,
                )?;
                let names: BTreeSet<_> = found.into_iter().map(|(_, name)| name).collect();
                Ok(names
                    .iter()
                    .map(|name| (self.first.join(name), Some(second.join(name))))
                    .collect())
            }
            _ => {
                Err(Failure::wrong_call("compare takes two files or two folders, not one of each"))
            }
        }
    }

    fn compare(&self, [first, second]: &[Vec<u8>; 2], table: &OpTable) -> Result<Comparison> {
        let options = CompareOptions::default().code_diff(self.diff);
        dxilc_inspect::compare(first, second, table, options).map_err(Failure::refused)
    }
}

/// Without a profile, DXC is given the shader model that dxilc found the shader to need.
fn compile_with_both(
    compiler: &mut Compiler,
    reader: &Reader,
    options: &Options,
    path: &Path,
) -> Result<[Vec<u8>; 2]> {
    let bytes = files::read(path)?;
    if bytes.starts_with(b"DXBC") {
        return Err(Failure::wrong_call("a container needs a second one to be compared with"));
    }
    let ours = reader.translate(path, bytes.clone())?.compile(compiler, options)?;
    let (mut for_dxc, model) = (reader.options.clone(), ours.reflection().shader_model);
    for_dxc.model = Some((model.major() as u8, model.minor() as u8));
    Ok([reader.translator.compile_with_dxc(path, &bytes, &for_dxc)?, ours.into_bytes()])
}
