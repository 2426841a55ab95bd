//! The time that each step of a compile takes.

use std::time::{Duration, Instant};

/// One step of a compile.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Timing {
    /// A stage such as `lower`, or a stage and one of its passes, such as `optimize/sroa`. The names
    /// are for people, and change between releases.
    pub step: String,
    /// Wall-clock time.
    pub duration: Duration,
}

/// Reads no clock unless timings are wanted.
pub(crate) struct Stopwatch {
    last: Option<Instant>,
    pub laps: Vec<Timing>,
}

impl Stopwatch {
    pub fn new(running: bool) -> Self {
        Self { last: running.then(Instant::now), laps: Vec::new() }
    }

    pub fn is_running(&self) -> bool {
        self.last.is_some()
    }

    /// Charges the time since the last lap to `step`.
    pub fn lap(&mut self, step: impl std::fmt::Display) {
        if let Some(last) = &mut self.last {
            let duration = last.elapsed();
            self.laps.push(Timing { step: step.to_string(), duration });
            *last = Instant::now();
        }
    }
}
