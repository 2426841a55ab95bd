//! Shader IR that is changed at random ends in valid DXIL or in a refusal.
//!
//! With `--nocapture` it names each case as it starts, and a run of one case prints its module.

mod mutator;

use dxilc::{Compiler, Form, Options};
use dxilc_harness::suite;

use super::compile_ir;
use super::natural::{TWO_STAGES, clang};
use crate::damage::{self, OWN_SHADERS, campaign};
use mutator::Mutator;

/// Longer modules take more time, and hold nothing that short ones lack.
const LONGEST_MODULE: usize = 24_000;

/// Dumps of the shaders that run, and modules in the natural form.
fn own_modules() -> Vec<String> {
    let (mut compiler, options) = (Compiler::new(), damage::options());
    let dump = |(_, words): &(_, Vec<u32>)| compiler.emit(words, &options, Form::ShaderIr);
    let mut modules: Vec<_> = OWN_SHADERS.iter().flat_map(dump).collect();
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
    let named = modules.iter().enumerate().map(|(index, it)| (format!("module {index}"), it));
    campaign(1500, &named.collect::<Vec<_>>(), |compiler, module, case| {
        let module = mutator.mutate(module, case);
        eprintln!("case {case}{}", if suite::cases(0).count() == 1 { &module } else { "" });
        compiler.compile_ir(module.as_bytes(), &Options::default())
    });
}
