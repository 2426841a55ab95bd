//! Seeded damage to a container, at every layer. What lies around the damage is mostly mended, so
//! that it gets past the digest, the hash and the comparison of parts. The `dxilc` crate's tests
//! share this.

mod code;
pub mod edits;
mod metadata;
mod symbols;

use dxilc_container::{Container, PartName, sign};
use dxilc_harness::suite::Random;
use edits::{reassembled, with_module, with_parts, with_parts_renewed};

/// A damaged copy of a sound container.
pub fn damaged(random: &mut Random, sound: &[u8]) -> Vec<u8> {
    let has_code = Container::read(sound).unwrap().part(PartName::PROGRAM).is_some();
    let changed = match random.below(if has_code { 20 } else { 3 }) {
        0 => {
            let mut bytes = sound.to_vec();
            damage_bytes(random, &mut bytes);
            return signed(bytes);
        }
        1..3 => return signed(with_parts(sound, |parts| damage_parts(random, parts))),
        3..8 => signed(edits::with_part(sound, PartName::PROGRAM, |it| damage_bytes(random, it))),
        8..12 => with_module(sound, |module| metadata::damage(random, module)),
        12 => with_module(sound, |module| symbols::damage(random, module)),
        _ => with_module(sound, |module| code::damage(random, module)),
    };
    let mended = match random.below(8) {
        0 => None,
        1..5 => with_parts_renewed(&changed),
        _ => reassembled(&changed),
    };
    mended.unwrap_or(changed)
}

/// What is too damaged to be signed stays as it is.
fn signed(mut bytes: Vec<u8>) -> Vec<u8> {
    let _ = sign(&mut bytes);
    bytes
}

fn pick<T: Copy>(random: &mut Random, choices: &[T]) -> Option<T> {
    choices.get(random.below(choices.len())).copied()
}

fn one_of<T: Copy, const N: usize>(random: &mut Random, choices: [T; N]) -> T {
    choices[random.below(N)]
}

/// Small numbers and neighbours are likely to mean something, and so get furthest.
fn number(random: &mut Random, old: u32) -> u32 {
    match random.below(8) {
        0 => one_of(random, [31, 32, 33, 64, 255, 1 << 16, 1 << 31, u32::MAX - 1, u32::MAX]),
        1 => random.below(300) as u32,
        2 => old ^ 1 << random.below(16),
        3..5 => old.wrapping_add(one_of(random, [1, 2, u32::MAX])),
        5 => random.below(20) as u32,
        _ => random.below(6) as u32,
    }
}

fn damage_bytes(random: &mut Random, bytes: &mut Vec<u8>) {
    for _ in 0..one_of(random, [1, 1, 1, 2, 3]) {
        let at = random.below(bytes.len());
        match random.below(16) {
            _ if bytes.len() < 8 => bytes.push(0xff),
            0 => bytes.truncate(at),
            1..11 => bytes[at] ^= 1 << random.below(8),
            11..13 => bytes[at] = random.bits() as u8,
            _ => {
                let (words, _) = bytes.as_chunks_mut();
                let word = &mut words[(at / 4).min(words.len() - 1)];
                *word = number(random, u32::from_le_bytes(*word)).to_le_bytes();
            }
        }
    }
}

fn damage_parts(random: &mut Random, parts: &mut edits::Parts) {
    // Few containers have a root signature, and it has many rules.
    let rooted = parts.iter().position(|part| part.0 == PartName::ROOT_SIGNATURE);
    let at = rooted.filter(|_| random.below(2) == 0).unwrap_or(random.below(parts.len()));
    match random.below(16) {
        0 => _ = parts.remove(at),
        1 => parts[at].0 = PartName::KNOWN[random.below(PartName::KNOWN.len())].0,
        _ => damage_bytes(random, &mut parts[at].1),
    }
}
