//! Runs jobs on all cores, with a progress bar on a terminal. Messages come in the order of the jobs.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// As much as a main thread has, so that a shader that compiles alone also compiles among others.
const STACK_BYTES: usize = 8 << 20;

/// Calls `work` for each job, with a state of its thread, and `done` on this thread for each result.
pub fn run<Job: Sync, State: Default, Outcome: Send>(
    jobs: &[Job],
    threads: Option<NonZeroUsize>,
    show_progress: bool,
    work: impl Fn(&mut State, &Job) -> Outcome + Sync,
    mut done: impl FnMut(Outcome),
) {
    if let [job] = jobs {
        return done(work(&mut State::default(), job));
    }
    let threads = threads.or_else(|| thread::available_parallelism().ok()).map_or(1, usize::from);
    let style = ProgressStyle::with_template("[{bar:30}] {pos}/{len}").expect("it is well formed");
    let bar =
        if show_progress { ProgressBar::new(jobs.len() as u64) } else { ProgressBar::hidden() };
    let bar = bar.with_style(style.progress_chars("= ")).with_finish(ProgressFinish::AndClear);
    let (next, work) = (&AtomicUsize::new(0), &work);
    let (sender, receiver) = mpsc::channel();
    let worker = move |sender: mpsc::Sender<_>| {
        let mut state = State::default();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(job) = jobs.get(index) else { break };
            let _ = sender.send((index, work(&mut state, job)));
        }
    };
    thread::scope(|scope| {
        let spawn = |_: &usize| {
            let (builder, sender) =
                (thread::Builder::new().stack_size(STACK_BYTES), sender.clone());
            builder.spawn_scoped(scope, move || worker(sender)).is_ok()
        };
        match (0..threads.min(jobs.len())).take_while(spawn).count() {
            0 => worker(sender),
            _ => drop(sender),
        }
        let mut waiting: Vec<Option<Outcome>> = jobs.iter().map(|_| None).collect();
        let mut reported = 0;
        for (index, outcome) in receiver {
            waiting[index] = Some(outcome);
            while let Some(outcome) = waiting.get_mut(reported).and_then(Option::take) {
                bar.suspend(|| done(outcome));
                reported += 1;
            }
            bar.inc(1);
        }
    });
}
