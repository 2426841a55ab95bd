//! Changes that keep most of a format's structure. All but `text` are those of the seeded tests.

use std::fs;
use std::sync::LazyLock;

use dxilc_harness::suite::Random;
use dxilc_harness::tools;

use crate::ir_mutator::Mutator;
use crate::{FOLDER, container_mutator, spirv};

pub fn spirv(bytes: &[u8], seed: u64) -> Vec<u8> {
    let change = if seed.is_multiple_of(3) { spirv::rearrange } else { spirv::damage };
    tools::bytes(&change(&tools::words(bytes).unwrap(), seed))
}

pub fn ir(bytes: &[u8], seed: u64) -> Vec<u8> {
    static MUTATOR: LazyLock<Mutator> = LazyLock::new(|| {
        let seeds = fs::read_dir(FOLDER.as_ref().unwrap().join("seeds")).unwrap();
        Mutator::new(&Vec::from_iter(seeds.flatten().flat_map(|it| fs::read_to_string(it.path()))))
    });
    MUTATOR.mutate(str::from_utf8(bytes).unwrap(), seed).into()
}

pub fn container(bytes: &[u8], seed: u64) -> Vec<u8> {
    container_mutator::damaged(&mut Random(seed), bytes)
}

/// Drops, repeats or replaces a line, a clause, a word or a number.
pub fn text(bytes: &[u8], seed: u64) -> Vec<u8> {
    const NUMBERS: [i64; 8] = [-1, 64, 255, 1 << 16, 1 << 31, (1 << 32) - 1, 1 << 32, i64::MAX];
    let random = &mut Random(seed);
    let separator = ["\n", ",", " ", " ", "!", "%", "(", "<", "i32 "][random.below(9)];
    let text = str::from_utf8(bytes).unwrap();
    let mut pieces: Vec<_> = text.split(separator).map(String::from).collect();
    assert!(pieces.len() > 1);
    let [at, other] = [(); 2].map(|()| random.below(pieces.len()));
    let rest = pieces[at].trim_start_matches(|it: char| it.is_ascii_digit());
    let is_number = rest.len() < pieces[at].len();
    match random.below(6) {
        0..3 if is_number => pieces[at] = format!("{}{rest}", random.below(24)),
        3..5 if is_number => pieces[at] = format!("{}{rest}", NUMBERS[random.below(NUMBERS.len())]),
        0 => _ = pieces.remove(at),
        1 => pieces.insert(at, pieces[other].clone()),
        _ => pieces[at] = pieces[other].clone(),
    }
    pieces.join(separator).into()
}
