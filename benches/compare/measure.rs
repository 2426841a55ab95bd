//! Clocks, memory readings and means.

use std::fs;
use std::time::Duration;

use crate::Result;

/// The result of `work` and the CPU time it took, which other programs on the machine barely move.
/// The clock is the whole process's, so work that is handed to another thread still counts.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = cpu_time();
    let result = work();
    (result, cpu_time() - start)
}

fn cpu_time() -> Duration {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `now` is a live timespec.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut now) };
    Duration::new(now.tv_sec as u64, now.tv_nsec as u32)
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

/// Resident memory in KiB.
#[derive(Clone, Copy, serde::Serialize, serde::Deserialize)]
pub struct Memory {
    /// Heap, stack and written globals.
    pub data: u64,
    /// The same, and the code that has run.
    pub total: u64,
}

impl Memory {
    /// `process` is a process id, or `self`.
    pub fn of(process: &str) -> Result<Self> {
        let text = fs::read_to_string(format!("/proc/{process}/smaps_rollup"))?;
        let field = |name: &str| {
            let line = text.lines().find_map(|line| line.strip_prefix(name));
            line.and_then(|line| line.split_whitespace().next()?.parse().ok())
                .ok_or_else(|| format!("smaps_rollup has no {name}"))
        };
        Ok(Self { data: field("Anonymous:")?, total: field("Rss:")? })
    }
}

/// The numbers that open a line which a child printed.
pub fn numbers<const N: usize>(line: &str) -> Option<[u64; N]> {
    let numbers = line.split_whitespace().take(N).map(|word| word.parse().ok());
    numbers.collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn geometric_mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, n), x| (sum + x.ln(), n + 1.0));
    f64::exp(sum / count)
}

/// One figure for each shader, from two compilers.
#[derive(Default)]
pub struct Pairs<'a>(Vec<(&'a str, f64, f64)>);

impl<'a> Pairs<'a> {
    pub fn add(&mut self, shader: &'a str, ours: f64, theirs: f64) {
        self.0.push((shader, ours, theirs));
    }

    /// Prints the geometric means of both sides and their ratio, if there is any shader.
    pub fn print(&self, what: &str, [we, they]: [&str; 2]) {
        if self.0.is_empty() {
            return;
        }
        let ours = geometric_mean(self.0.iter().map(|pair| pair.1));
        let theirs = geometric_mean(self.0.iter().map(|pair| pair.2));
        let worst = self.0.iter().map(|pair| pair.1 / pair.2).fold(0.0, f64::max);
        println!(
            "  {what:18} {we:5} {ours:9.3}  {they:4} {theirs:9.3}  ratio {:6.3} (1/{:.2})  \
             worst {worst:5.2}  {} shaders",
            ours / theirs,
            theirs / ours,
            self.0.len(),
        );
    }

    /// Prints the ten shaders with the highest ratio.
    pub fn print_worst(&mut self) {
        self.0.sort_by(|a, b| (b.1 / b.2).total_cmp(&(a.1 / a.2)));
        for (shader, ours, theirs) in self.0.iter().take(10) {
            println!("    {:5.2} {ours:10.2} {theirs:10.2}  {shader}", ours / theirs);
        }
    }
}
