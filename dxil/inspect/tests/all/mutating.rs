//! Damaged containers: nothing that reads one panics or hangs, and `check` passes none that DXC's
//! validator refuses.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};
use std::{env, fs, path::Path};

use dxilc_container::*;
use dxilc_harness::suite::{self, DXC, Random};
use dxilc_inspect::{
    CheckOptions, CompareOptions, Shader, check, compare, link_mismatches, pipeline_mismatches,
    reflect,
};
use dxilc_ops::OpTable;

use crate::mutator::damaged;
use crate::samples::SAMPLES;

/// Tells whether the container still opened.
fn read_in_every_way(sound: &[u8], mut bytes: Vec<u8>) -> bool {
    let ops = OpTable::standard();
    let faults = check(&bytes, ops, CheckOptions::default());
    assert!(faults.iter().all(|fault| !fault.message.contains(char::is_control)));
    let _ = (link_mismatches(sound, &bytes), link_mismatches(&bytes, sound));
    let _ = pipeline_mismatches(&[&bytes], Some(2));
    let _ = reflect(&bytes).map(|reflection| (reflection.to_string(), reflection.to_json()));
    let _ = compare(sound, &bytes, ops, CompareOptions::default().code_diff(true))
        .map(|comparison| comparison.to_string());
    let opened = Shader::open(&bytes).map(
        |Shader { mut module, declared: Declared { program, flags, .. }, .. }| {
            let _ = RootSignature::derive(&[(&program, flags)], Default::default());
            let _ = assemble(
                &mut module,
                &Program { view_id_state: None, ..program },
                ops,
                AssembleOptions::default(),
            );
        },
    );
    assert!(opened.is_ok() || !faults.is_empty(), "what cannot be opened must have a fault");
    let _ = sign(&mut bytes);
    opened.is_ok()
}

#[test]
fn damaged_containers_are_read_safely() {
    suite::mutate(1500, |random| {
        let sound = &SAMPLES[random.below(SAMPLES.len())].bytes;
        read_in_every_way(sound, damaged(random, sound))
    });
}

type Validator = fn(&[u8]) -> dxilc_harness::Result<()>;

/// `None` if `check` refuses the container, or else the validator that can judge it. Neither takes
/// a root signature on its own, and each only its own order where builds dispute one.
fn passes(bytes: &[u8]) -> Option<Option<Validator>> {
    let faults = check(bytes, OpTable::standard(), CheckOptions::default());
    let judge = |Shader { declared: Declared { program, .. }, .. }| -> Option<Validator> {
        let mut signatures = program.entry_points.iter().flat_map(EntryPoint::signatures);
        match (program.shader_model.minor, program.validator.minor) {
            _ if signatures.any(is_order_disputed) => None,
            (_, ..=8) => Some(|bytes| DXC.validate(bytes)),
            (9, 9) => Some(|bytes| suite::WINE.validate(bytes)),
            _ => None,
        }
    };
    faults.iter().all(|it| !it.rule.is_fatal()).then(|| Shader::open(bytes).ok().and_then(judge))
}

#[test]
fn check_passes_nothing_that_the_validator_refuses() {
    let (mut counts, mut slowest) = (BTreeMap::<&str, u64>::new(), (Duration::ZERO, 0));
    // The cases for each of the validator's messages, with its digits left out.
    let mut misses = BTreeMap::<String, Vec<u64>>::new();
    for case in suite::cases(3000) {
        let random = &mut Random(case);
        let sound = &SAMPLES[random.below(SAMPLES.len())].bytes;
        let (bytes, start) = (damaged(random, sound), Instant::now());
        let passed = passes(&bytes);
        slowest = slowest.max((start.elapsed(), case));
        let outcome = match passed.map(|judge| judge.map(|validate| validate(&bytes))) {
            None => "refused",
            Some(None) => "beyond the validator",
            Some(Some(Ok(()))) => "valid",
            Some(Some(Err(error))) => {
                let kind = error.to_string().replace(|it: char| it.is_ascii_digit(), "");
                misses.entry(kind.chars().take(140).collect()).or_default().push(case);
                if let Some(folder) = env::var_os("DXILC_KEEP_MISSES") {
                    fs::write(Path::new(&folder).join(format!("{case}.dxil")), &bytes).unwrap();
                    fs::write(Path::new(&folder).join(format!("{case}.sound")), sound).unwrap();
                }
                "missed"
            }
        };
        *counts.entry(outcome).or_default() += 1;
    }
    println!("{counts:?}, slowest {slowest:?}");
    let misses: Vec<_> =
        misses.iter().map(|(kind, cases)| format!("{cases:?}: {kind:?}")).collect();
    assert!(misses.is_empty(), "{}", misses.join("\n"));
    let is_mixed = counts.contains_key("valid") && counts.contains_key("refused");
    assert!(is_mixed || suite::cases(3000).count() < 100, "the damage is harmless or always fatal");
}
