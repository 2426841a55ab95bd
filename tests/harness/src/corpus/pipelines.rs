//! Asks `dxilc check --pipeline` about the pipelines of a folder, linked and compiled apart.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fmt::{self, Display, Formatter};
use std::path::{Path, PathBuf};

use super::{Input, Runner, find_files};
use crate::Result;

/// How a message of dxilc's points to `dxilc link` or `dxilc library`.
const POINTER: &str = "link the stages";
const MIDDLE_STAGES: [&str; 3] = ["tess-control", "tess-evaluation", "geometry"];
const RAY_STAGES: [&str; 6] =
    ["ray-generation", "intersection", "any-hit", "closest-hit", "miss", "callable"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Linkage {
    /// It passes the check.
    Links,
    /// It does not, and the compile of a stage said to link them.
    Warned,
    /// A compile ended with status 1 for another reason.
    Refused,
    /// It fails the check without such a warning, or a command crashed.
    Broken,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct PipelineOutcome {
    pub name: String,
    /// Linked, then compiled apart, each with what was said against it.
    pub ways: [(Linkage, String); 2],
}

/// Displays as a line for each failure, then counts.
#[derive(Debug)]
#[non_exhaustive]
pub struct PipelineReport {
    pub outcomes: Vec<PipelineOutcome>,
}

impl Runner {
    /// A pipeline is the graphics stages whose names differ only in their last extension before `.spv`,
    /// or all ray-tracing shaders of one folder. Stages that fail by themselves are tried with each
    /// group of tessellation or geometry shaders in their folder, which may belong between them.
    pub fn run_pipelines(&self, shaders: &[Input]) -> Result<PipelineReport> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for shader in shaders.iter().filter(|it| !matches!(it.stage, "compute" | "unknown")) {
            let (name, traces) = (Path::new(&shader.name), RAY_STAGES.contains(&shader.stage));
            let name = match traces {
                true => name.with_file_name("*"),
                false => name.with_extension("").with_extension(""),
            };
            groups.entry((name, traces)).or_default().push(shader);
        }
        let lies_between =
            |group: &[&Input]| group.iter().all(|it| MIDDLE_STAGES.contains(&it.stage));
        let mut outcomes = Vec::new();
        for ((name, traces), group) in groups.iter().filter(|group| group.1.len() > 1) {
            let outcome = self.try_both_ways(name.display().to_string(), *traces, group)?;
            let has_failed =
                outcome.ways.iter().any(|way| matches!(way.0, Linkage::Refused | Linkage::Broken));
            let has_room =
                !traces && group.iter().all(|it| matches!(it.stage, "vertex" | "fragment"));
            let before = outcomes.len();
            for ((other, _), middle) in groups.iter().filter(|_| has_failed && has_room) {
                if other.parent() == name.parent() && lies_between(middle) {
                    let name = format!(
                        "{}+{}",
                        name.display(),
                        other.file_name().unwrap_or_default().display()
                    );
                    outcomes.push(self.try_both_ways(
                        name,
                        false,
                        &[&group[..], middle].concat(),
                    )?);
                }
            }
            if outcomes.len() == before {
                outcomes.push(outcome);
            }
        }
        Ok(PipelineReport { outcomes })
    }

    fn try_both_ways(
        &self,
        name: String,
        traces: bool,
        group: &[&Input],
    ) -> Result<PipelineOutcome> {
        let files: Vec<_> = group.iter().map(|shader| shader.path.as_os_str()).collect();
        let together = OsStr::new(if traces { "library" } else { "link" });
        let ways = [self.try_pipeline(Some(together), &files)?, self.try_pipeline(None, &files)?];
        Ok(PipelineOutcome { name, ways })
    }

    fn try_pipeline(
        &self,
        subcommand: Option<&OsStr>,
        files: &[&OsStr],
    ) -> Result<(Linkage, String)> {
        let scratch = tempfile::tempdir()?;
        let output = scratch.path().join("output");
        let compile = subcommand.into_iter().chain(files.iter().copied());
        let compile = compile.chain(["-o".as_ref(), output.as_os_str()]);
        let Some((status, said)) = self.call(compile.chain(self.flags.iter().map(|it| &**it)))?
        else {
            return Ok((Linkage::Broken, "no answer within the time limit".into()));
        };
        let is_warned = subcommand.is_none() && said.contains(POINTER);
        match status.code() {
            Some(0) => {}
            Some(1) if is_warned => return Ok((Linkage::Warned, said)),
            Some(1) => return Ok((Linkage::Refused, said)),
            _ => return Ok((Linkage::Broken, format!("{said}\n{status}"))),
        }
        let containers = find_files(scratch.path())?;
        let check = ["check", "--pipeline"].map(PathBuf::from).into_iter().chain(containers);
        Ok(match self.call(check)? {
            Some((status, _)) if status.success() => (Linkage::Links, String::new()),
            Some((status, said)) => {
                let is_excused = is_warned && status.code() == Some(1);
                let said = said.replace(&format!("{}/", output.display()), "");
                (if is_excused { Linkage::Warned } else { Linkage::Broken }, said)
            }
            None => (Linkage::Broken, "no answer within the time limit".into()),
        })
    }
}

impl PipelineReport {
    /// How many pipelines came out so when linked, and when compiled apart.
    pub fn count(&self, linkage: Linkage) -> [usize; 2] {
        [0, 1].map(|way| self.outcomes.iter().filter(|it| it.ways[way].0 == linkage).count())
    }
}

impl Display for PipelineReport {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        const WAYS: [&str; 2] = ["linked", "apart"];
        for PipelineOutcome { name, ways } in &self.outcomes {
            for ((linkage, said), way) in
                ways.iter().zip(WAYS).filter(|it| it.0.0 != Linkage::Links)
            {
                let cause = said.lines().find(|line| line.contains("error:")).unwrap_or(said);
                writeln!(out, "{}\t{way}\t{name}\t{cause}", format!("{linkage:?}").to_lowercase())?;
            }
        }
        writeln!(out, "\n{:8} pipelines      link    warned   refused    broken", "")?;
        for (way, name) in WAYS.into_iter().enumerate() {
            write!(out, "{name:8}{:10}", self.outcomes.len())?;
            for linkage in [Linkage::Links, Linkage::Warned, Linkage::Refused, Linkage::Broken] {
                write!(out, "{:10}", self.count(linkage)[way])?;
            }
            writeln!(out)?;
        }
        Ok(())
    }
}
