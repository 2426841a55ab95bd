//! Shader IR that is changed at random ends in valid DXIL or in a refusal.
//!
//! `DXILC_MUTATION_CASES=FIRST..END` makes the run longer. With `--nocapture` it names each case as it
//! starts, and a run of one case prints its module.

mod mutator;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use dxilc::{Compiler, ErrorKind, Form, Options};

use super::natural::{TWO_STAGES, clang};
use super::{ROOT, compile_ir};
use crate::damage::{campaign, own_shaders};
use crate::support::DXC;
use mutator::Mutator;

/// Longer modules take more time, and hold nothing that short ones lack.
const LONGEST_MODULE: usize = 24_000;

/// Dumps of the shaders that run, and modules in the natural form.
fn own_modules() -> Vec<String> {
    let (mut shaders, mut compiler) = (Vec::new(), Compiler::new());
    own_shaders(&Path::new(ROOT).join("tests/run"), &mut shaders);
    let options = campaign::options();
    let dump = |shader: &campaign::Original| compiler.emit(&shader.words, &options, Form::ShaderIr);
    let mut modules: Vec<_> = shaders.iter().flat_map(dump).collect();
    modules.retain(|module| module.len() <= LONGEST_MODULE);

    let (vertex, fragment) = TWO_STAGES.split_once("\n\n").unwrap();
    let pair = vertex.lines().nth(1).unwrap();
    let mut natural = vec![vertex.to_owned(), format!("{pair}\n{fragment}")];
    for file in ["examples/c-kernel/histogram.c", "tests/all/shader_ir/pointers.c"] {
        let text = |level| String::from_utf8(clang(file, &["-S", level])).unwrap();
        natural.extend(["-O0", "-O2"].map(text));
    }
    for module in modules.iter().chain(&natural) {
        compile_ir(module, &Options::default());
    }
    let share = modules.len() / 4;
    modules.extend(natural.into_iter().cycle().take(share));
    modules
}

#[test]
fn mutated_modules_give_valid_dxil_or_a_refusal() {
    let modules = own_modules();
    let mutator = Mutator::new(&modules);
    let cases = std::env::var("DXILC_MUTATION_CASES").unwrap_or_else(|_| "0..1500".to_owned());
    let (first, end) = cases.split_once("..").expect("the cases are FIRST..END");
    let cases = first.parse::<u64>().unwrap()..end.parse().unwrap();

    let (mut compiler, mut judged, mut refused) = (Compiler::new(), HashSet::new(), 0);
    // The first case and the number of cases for each message, with its digits left out.
    let mut faults = BTreeMap::<String, (String, u64)>::new();
    for case in cases.clone() {
        let module = mutator.mutate(&modules[case as usize % modules.len()], case);
        eprintln!("case {case}{}", if cases.end - cases.start == 1 { &module } else { "" });
        let fault = match compiler.compile_ir(module.as_bytes(), &Options::default()) {
            Err(error) if error.kind() == ErrorKind::Internal => error.to_string(),
            Err(_) => {
                refused += 1;
                continue;
            }
            Ok(output) if !judged.insert(output.bytes()[..20].to_vec()) => continue,
            Ok(output) => match DXC.validate(output.bytes()) {
                Ok(()) => continue,
                Err(error) => error.to_string(),
            },
        };
        let kind = fault.chars().filter(|letter| !letter.is_ascii_digit()).take(110).collect();
        faults.entry(kind).or_insert_with(|| (format!("case {case}: {fault}"), 0)).1 += 1;
    }
    println!("{} different containers, {refused} refusals", judged.len());
    assert!(faults.is_empty(), "{:#?}", faults.values());
    assert!(
        judged.len() > 1 && refused > 0,
        "the changes must be neither harmless nor always fatal"
    );
}
