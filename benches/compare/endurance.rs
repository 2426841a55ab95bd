//! dxilc under an engine's load: several threads, and very many compiles.

use std::thread;
use std::time::{Duration, Instant};

use crate::Result;
use crate::compilers::{Compilers, Settings, Who};
use crate::inputs::Set;
use crate::measure::Memory;

const COMPILES: usize = 100_000;
const READINGS: usize = 10;

/// Needs two idle cores, since throughput is by the clock.
pub fn threads(set: &Set, settings: Settings, rounds: u32) -> Result<()> {
    let compile_set = |passes: u32| -> Result<()> {
        let mut compilers = Compilers::new(settings);
        for input in (0..passes).flat_map(|_| &set.inputs) {
            compilers.compile(Who::Dxilc, input)?;
        }
        Ok(())
    };
    let time = |threads: usize, passes: u32| -> Result<Duration> {
        let start = Instant::now();
        thread::scope(|scope| {
            let all: Vec<_> = (0..threads).map(|_| scope.spawn(|| compile_set(passes))).collect();
            all.into_iter().try_for_each(|thread| thread.join().expect("a thread panicked"))
        })?;
        Ok(start.elapsed())
    };

    // Enough passes over the set that starting a thread does not count.
    let passes = time(1, 1)?.as_secs_f64().recip().ceil() as u32;
    let (mut one, mut two) = (Duration::MAX, Duration::MAX);
    for _ in 0..rounds {
        one = one.min(time(1, passes)?);
        two = two.min(time(2, passes)?);
    }
    let compiles = f64::from(passes) * set.inputs.len() as f64;
    let (one, two) = (compiles / one.as_secs_f64(), 2.0 * compiles / two.as_secs_f64());
    println!("  compiles a second: one thread {one:.0}, two {two:.0}, ratio {:.2}", two / one);
    Ok(())
}

pub fn memory_over_time(set: &Set, compilers: &mut Compilers) -> Result<()> {
    let mut readings = Vec::new();
    for (count, input) in (1..=COMPILES).zip(set.inputs.iter().cycle()) {
        compilers.compile(Who::Dxilc, input)?;
        if count % (COMPILES / READINGS) == 0 {
            readings.push(Memory::of("self")?.data);
        }
    }
    println!("  data in KiB after each {} compiles: {readings:?}", COMPILES / READINGS);
    Ok(())
}
