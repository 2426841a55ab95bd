//! Runs the `dxilc` command over many shaders, one child process each, and judges what it writes.

mod likeness;
mod pipelines;
mod report;
mod shader;

use std::ffi::{OsStr, OsString};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use wait_timeout::ChildExt;

pub use likeness::Likeness;
pub use pipelines::{Linkage, PipelineOutcome, PipelineReport};
pub use report::Report;
pub use shader::{Input, STAGES, find_containers, find_files, find_shaders, first_entry_point};

use crate::{Conversion, Dxc, Error, Result, Vkd3d, Wine};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// Every validator that was asked accepts the output.
    Valid,
    /// The command ended with status 1, a message and no output.
    Refused,
    /// A validator rejects the output, or crashes on it.
    Invalid,
    /// The command failed in any other way, or ran out of time.
    Crashed,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome {
    pub shader: Input,
    pub verdict: Verdict,
    /// What the command or the validator said against the shader.
    pub message: String,
    /// What a valid output needs and vkd3d does not have, if vkd3d was asked.
    pub vkd3d_lacks: Option<String>,
    /// How a valid output compares with the container that it was compiled from.
    pub likeness: Option<Likeness>,
    /// How long the command ran, by the clock.
    pub time: Duration,
}

#[non_exhaustive]
pub struct Runner {
    /// Called as `COMMAND SHADER -o OUTPUT FLAGS...`.
    pub command: PathBuf,
    /// Whether containers are compiled. Otherwise they are only signed.
    pub recompile: bool,
    pub flags: Vec<OsString>,
    pub time_limit: Duration,
    pub threads: usize,
    /// Also asks Microsoft's validator, and compares digests.
    pub microsoft: bool,
    /// Also has vkd3d convert each output.
    pub vkd3d: bool,
    /// A folder that receives each output, as the shader's name with `.dxil` for `.spv`.
    pub keep: Option<PathBuf>,
}

struct Judges {
    dxc: Dxc,
    wine: Option<Wine>,
    vkd3d: Option<Vkd3d>,
}

impl Runner {
    pub fn new(command: impl Into<PathBuf>) -> Self {
        Self {
            command: command.into(),
            recompile: false,
            flags: Vec::new(),
            time_limit: Duration::from_secs(20),
            threads: 1,
            microsoft: false,
            vkd3d: false,
            keep: None,
        }
    }

    pub fn run(&self, shaders: &[Input]) -> Result<Report> {
        let judges = Judges {
            dxc: Dxc::new()?,
            wine: self.microsoft.then(Wine::new).transpose()?,
            vkd3d: self.vkd3d.then(Vkd3d::new).transpose()?,
        };
        let next = AtomicUsize::new(0);
        let work = || -> Result<Vec<Outcome>> {
            std::iter::from_fn(|| shaders.get(next.fetch_add(1, Ordering::Relaxed)))
                .map(|shader| self.judge(shader, &judges))
                .collect()
        };
        let mut outcomes = Vec::new();
        thread::scope(|scope| -> Result<()> {
            let workers: Vec<_> = (0..self.threads.max(1)).map(|_| scope.spawn(work)).collect();
            for worker in workers {
                outcomes.extend(worker.join().expect("a worker panicked")?);
            }
            Ok(())
        })?;
        outcomes.sort_by(|a, b| a.shader.path.cmp(&b.shader.path));
        Ok(Report { asked_vkd3d: self.vkd3d, outcomes })
    }

    fn judge(&self, shader: &Input, judges: &Judges) -> Result<Outcome> {
        let scratch = tempfile::tempdir()?;
        let path = scratch.path().join("output.dxil");
        let start = Instant::now();
        let ending = self.compile(shader, &path)?;
        let time = start.elapsed();
        let output = fs::read(&path).ok();
        self.keep(shader, output.as_deref())?;

        let mut vkd3d_lacks = None;
        let (verdict, mut message) = match (ending, output.as_deref()) {
            (None, _) => (Verdict::Crashed, "no answer within the time limit".into()),
            (Some((status, said)), output) => match (status.code(), output) {
                (Some(0), Some(container)) => judges.verdict(container, &mut vkd3d_lacks)?,
                (Some(0), None) => (Verdict::Crashed, "success, but no output".into()),
                (Some(1), Some(_)) => (Verdict::Crashed, "refused, but left an output".into()),
                (Some(1), None) if !said.is_empty() => (Verdict::Refused, said),
                _ => (Verdict::Crashed, format!("{said}\n{status}").trim().into()),
            },
        };
        let compared = output.filter(|_| self.recompile && verdict == Verdict::Valid);
        let likeness = compared.map(|output| {
            Likeness::of(&fs::read(&shader.path)?, &output).map_err(io::Error::other)
        });
        let likeness = likeness.transpose()?;
        if let Some(difference) = likeness.as_ref().and_then(|it| it.difference.as_ref()) {
            message.clone_from(difference);
        }
        Ok(Outcome { shader: shader.clone(), verdict, message, vkd3d_lacks, likeness, time })
    }

    fn compile(&self, shader: &Input, output: &Path) -> Result<Option<(ExitStatus, String)>> {
        let files = [shader.path.as_os_str(), "-o".as_ref(), output.as_os_str()];
        let sign =
            (shader::is_container(&shader.path) && !self.recompile).then_some("sign".as_ref());
        self.call(sign.into_iter().chain(files).chain(self.flags.iter().map(|flag| &**flag)))
    }

    /// The command's status and messages, or `None` if it had to be stopped.
    fn call(
        &self,
        arguments: impl Iterator<Item = impl AsRef<OsStr>>,
    ) -> Result<Option<(ExitStatus, String)>> {
        let log = tempfile::NamedTempFile::new()?;
        let mut child = Command::new(&self.command)
            .args(arguments)
            .env("RUST_BACKTRACE", "0")
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(log.reopen()?)
            .spawn()
            .map_err(|error| io::Error::other(format!("{}: {error}", self.command.display())))?;
        let Some(status) = child.wait_timeout(self.time_limit)? else {
            child.kill()?;
            child.wait()?;
            return Ok(None);
        };
        Ok(Some((status, String::from_utf8_lossy(&fs::read(log)?).trim().to_owned())))
    }

    fn keep(&self, shader: &Input, output: Option<&[u8]>) -> io::Result<()> {
        let Some(folder) = &self.keep else { return Ok(()) };
        let path = folder.join(&shader.name).with_extension("dxil");
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        match output {
            Some(container) => fs::write(path, container),
            // An earlier run's output would pass for this run's.
            None if path.exists() => fs::remove_file(path),
            None => Ok(()),
        }
    }
}

impl Judges {
    fn verdict(&self, container: &[u8], lacks: &mut Option<String>) -> Result<(Verdict, String)> {
        let microsoft = |()| self.wine.as_ref().map_or(Ok(()), |wine| wine.validate(container));
        let vkd3d = |()| self.vkd3d.as_ref().map(|vkd3d| vkd3d.convert(container)).transpose();
        let skips_dxc = self.wine.is_some() && Dxc::is_too_old_for(container);
        let verdict = if skips_dxc { Ok(()) } else { self.dxc.validate(container) };
        match verdict.and_then(microsoft).and_then(vkd3d) {
            Ok(Some(Conversion::Lacks(lack))) => {
                Ok((Verdict::Valid, format!("vkd3d lacks {}", lacks.insert(lack))))
            }
            Ok(_) => Ok((Verdict::Valid, String::new())),
            Err(Error::Rejected { judge, message }) => {
                Ok((Verdict::Invalid, format!("{judge}: {message}")))
            }
            Err(crash @ Error::Crashed { .. }) => Ok((Verdict::Invalid, crash.to_string())),
            Err(error) => Err(error),
        }
    }
}
