//! Time and memory to compile.

use std::process::Command;
use std::time::{Duration, Instant};

use dxilc_harness::tools;

use crate::compilers::{Compilers, Settings, Who};
use crate::inputs::Set;
use crate::measure::{Pairs, milliseconds};
use crate::plot::Point;
use crate::{Result, worker};

/// Few enough that all compilers meet the same load on the machine.
const SHADERS_PER_TURN: usize = 8;
const STARTS: usize = 200;

pub fn compare_time(set: &Set, compilers: &mut Compilers, rounds: u32) -> Result<Vec<Point>> {
    let mut best = vec![[None::<Duration>; 3]; set.inputs.len()];
    for round in 0..rounds as usize {
        let mut order: Vec<_> = set.inputs.iter().zip(&mut best).collect();
        // The first shader of a turn finds cold caches, so it is another one in each round.
        order.rotate_left(round % set.inputs.len());
        for turn in order.chunks_mut(SHADERS_PER_TURN) {
            for who in Who::ALL {
                for (input, best) in turn.iter_mut().filter(|(input, _)| who.takes(input)) {
                    let (_, time) = compilers.compile(who, input)?;
                    let best = &mut best[who as usize];
                    *best = Some(best.map_or(time, |best| best.min(time)));
                }
            }
        }
    }

    let mut points = Vec::new();
    let mut pairs: [Pairs; 3] = Default::default();
    for (input, best) in set.inputs.iter().zip(best) {
        let ours = best[Who::Dxilc as usize].map_or(f64::NAN, milliseconds);
        for (who, time) in Who::ALL.into_iter().zip(best) {
            let Some(milliseconds) = time.map(milliseconds) else { continue };
            pairs[who as usize].add(&input.name, ours, milliseconds);
            points.push(Point { who, words: input.spirv.len(), milliseconds });
        }
    }
    let [_, mut mesa, dxc] = pairs;
    dxc.print("time, ms", ["dxilc", "DXC"]);
    mesa.print("time, ms", ["dxilc", "Mesa"]);
    mesa.print_worst();
    Ok(points)
}

pub fn compare_memory(set: &Set, settings: Settings) -> Result<()> {
    for who in [Who::Mesa, Who::Dxc] {
        let (mut data, mut total) = (Pairs::default(), Pairs::default());
        for input in set.inputs.iter().filter(|input| who.takes(input)) {
            let theirs = match who {
                Who::Mesa => input.mesa,
                _ => worker::peak_memory(who, input, settings)?,
            };
            if let (Some(ours), Some(theirs)) = (input.dxilc, theirs) {
                data.add(&input.name, ours.data as f64, theirs.data as f64);
                total.add(&input.name, ours.total as f64, theirs.total as f64);
            }
        }
        data.print("peak data, KiB", ["dxilc", who.name()]);
        total.print("with code, KiB", ["dxilc", who.name()]);
    }
    Ok(())
}

pub fn stages(set: &Set, settings: Settings, rounds: u32) -> Result<()> {
    let mut compilers = Compilers::new(settings);
    let mut totals: Vec<(String, f64, f64)> = Vec::new();
    for input in &set.inputs {
        let sum = |stages: &Vec<(String, Duration)>| stages.iter().map(|s| s.1).sum::<Duration>();
        let runs: Result<Vec<_>> = (0..rounds).map(|_| compilers.time_stages(input)).collect();
        let best = runs?.into_iter().min_by_key(sum).unwrap_or_default();
        let whole = sum(&best);
        for (stage, time) in best {
            let at = totals.iter().position(|total| total.0 == stage).unwrap_or_else(|| {
                totals.push((stage, 0.0, 0.0));
                totals.len() - 1
            });
            totals[at].1 += milliseconds(time);
            totals[at].2 += time.div_duration_f64(whole);
        }
    }
    totals.sort_by(|a, b| b.2.total_cmp(&a.2));
    let count = set.inputs.len() as f64;
    println!("  {:32} {:>9} {:>11}", "stage", "mean ms", "mean share");
    for (stage, time, share) in totals {
        println!("  {stage:32} {:9.4} {:10.1}%", time / count, 100.0 * share / count);
    }
    Ok(())
}

pub fn startup(set: &Set) -> Result<()> {
    let smallest = set.inputs.iter().min_by_key(|input| input.spirv.len()).ok_or("no shader")?;
    let scratch = tempfile::tempdir()?;
    let mut dxilc = Command::new(env!("CARGO_BIN_EXE_dxilc"));
    dxilc.arg(&smallest.file).arg("-o").arg(scratch.path().join("output.dxil"));
    let mut commands = [(dxilc, Vec::new()), (Command::new(tools::on_path("true")?), Vec::new())];
    for _ in 0..STARTS {
        for (command, times) in &mut commands {
            let start = Instant::now();
            tools::run(command)?;
            times.push(start.elapsed());
        }
    }
    let [dxilc, nothing] =
        commands.map(|(_, mut times)| milliseconds(*times.select_nth_unstable(STARTS / 2).1));
    println!(
        "  start-up, median ms by the clock: dxilc {dxilc:.2}, true {nothing:.2}, {:.2} more ({})",
        dxilc - nothing,
        smallest.name,
    );
    Ok(())
}
