//! The quality of emitted code, beside DXC's at shader model 6.5, and beside Mesa's.

use std::fs;
use std::process::{Command, Stdio};

use dxilc_inspect::Shader;
use dxilc_ops::OpTable;

use crate::Result;
use crate::compilers::{Compilers, Settings, Who};
use crate::inputs::{Input, Set};
use crate::measure::{Pairs, numbers};

/// A shader, a compiler's container for it, and DXC's.
type Outputs<'a> = (&'a Input, Vec<u8>, Vec<u8>);

/// Leaves out, by name, what does not give valid DXIL: a wrong shader may well be a short one.
fn outputs(set: &Set, who: Who, settings: Settings) -> Result<Vec<Outputs<'_>>> {
    let mut compilers = Compilers::at_shader_model_6_5(settings);
    let mut outputs = Vec::new();
    for input in set.inputs.iter().filter(|input| who.takes(input)) {
        let Some(hlsl) = &input.hlsl else { continue };
        // Only DXC stores reflection in the container, which would flatter the others.
        let flags = [&hlsl.flags()[..], &["-Qstrip_reflect"]].concat();
        let reference = compilers.dxc()?.compile(&hlsl.text, &flags)?;
        match compilers.compile(who, input) {
            Ok((own, _)) if compilers.dxc()?.validate(&own).is_ok() => {
                outputs.push((input, own, reference));
            }
            _ => println!("  left out: {} gives no valid DXIL for {}", who.name(), input.name),
        }
    }
    Ok(outputs)
}

pub fn compare_size(set: &Set, settings: Settings) -> Result<()> {
    for who in [Who::Mesa, Who::Dxilc] {
        let (mut counts, mut bytes) = (Pairs::default(), Pairs::default());
        for (input, own, reference) in outputs(set, who, settings)? {
            counts.add(&input.name, operations(&own)?, operations(&reference)?);
            bytes.add(&input.name, own.len() as f64, reference.len() as f64);
        }
        bytes.print("container, bytes", [who.name(), "DXC"]);
        counts.print("operations", [who.name(), "DXC"]);
        if who == Who::Dxilc {
            counts.print_worst();
        }
    }
    Ok(())
}

pub fn compare_with_mesa(set: &Set, settings: Settings) -> Result<()> {
    let (mut compilers, mut counts) = (Compilers::new(settings), Pairs::default());
    for input in set.inputs.iter().filter(|input| Who::Mesa.takes(input)) {
        let (own, mesa) =
            (compilers.compile(Who::Dxilc, input)?.0, compilers.compile(Who::Mesa, input)?.0);
        if compilers.dxc()?.validate(&own).is_ok() && compilers.dxc()?.validate(&mesa).is_ok() {
            counts.add(&input.name, operations(&own)?, operations(&mesa)?);
        }
    }
    counts.print("operations", ["dxilc", "Mesa"]);
    counts.print_worst();
    Ok(())
}

fn operations(container: &[u8]) -> Result<f64> {
    Ok(dxilc_inspect::operations(&Shader::open(container)?.module, OpTable::standard()) as f64)
}

pub fn compare_on_radv(set: &Set, settings: Settings) -> Result<()> {
    let mut figures: [Pairs; 3] = Default::default();
    let outputs = outputs(set, Who::Dxilc, settings)?;
    let statistics = ask_radv(outputs.iter().flat_map(|(_, own, reference)| [own, reference]))?;
    for ((input, ..), pair) in outputs.iter().zip(statistics.chunks(2)) {
        let [Some(ours), Some(theirs)] = pair else {
            println!("  left out: RADV gives no figures for {}", input.name);
            continue;
        };
        for (at, pairs) in figures.iter_mut().enumerate() {
            pairs.add(&input.name, ours[at] as f64, theirs[at] as f64);
        }
    }
    let [mut instructions, registers, cycles] = figures;
    registers.print("RADV registers", ["dxilc", "DXC"]);
    cycles.print("RADV cycles", ["dxilc", "DXC"]);
    instructions.print("RADV instructions", ["dxilc", "DXC"]);
    instructions.print_worst();
    Ok(())
}

/// Instructions, registers and cycles for each container, from the harness's `dxilc-radv`.
fn ask_radv<'a>(containers: impl Iterator<Item = &'a Vec<u8>>) -> Result<Vec<Option<[u64; 3]>>> {
    let scratch = tempfile::tempdir()?;
    let mut files = Vec::new();
    for (number, container) in containers.enumerate() {
        files.push(scratch.path().join(format!("{number}.dxil")));
        fs::write(&files[number], container)?;
    }
    let cargo = |action| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args([action, "-q", "-p", "dxilc-harness", "-F", "radv", "--bin", "dxilc-radv"]);
        cargo.current_dir(env!("CARGO_MANIFEST_DIR")).stderr(Stdio::inherit());
        cargo
    };
    if !cargo("build").status()?.success() {
        return Err("dxilc-radv could not be built".into());
    }
    let mut statistics = Vec::new();
    while statistics.len() < files.len() {
        let output = cargo("run").args(&files[statistics.len()..]).output()?;
        statistics.extend(String::from_utf8_lossy(&output.stdout).lines().map(numbers));
        match output.status.code() {
            // It crashed on the next file, and starts again after that.
            None => statistics.push(None),
            Some(_) if statistics.len() < files.len() => return Err("RADV did not start".into()),
            Some(_) => {}
        }
    }
    Ok(statistics)
}
