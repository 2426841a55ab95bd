//! Ways to damage SPIR-V. The fuzzer shares this.

use dxilc::{DeviceAddress, Domain, Options, Spacing};

/// One word changed, or the end cut off. A case's number is its whole seed.
pub fn damage(words: &[u32], case: u64) -> Vec<u32> {
    let mut random = fastrand::Rng::with_seed(case);
    let (mut damaged, at) = (words.to_vec(), random.usize(..words.len()));
    damaged[at] = match random.u8(..16) {
        0 => return words[..at].to_vec(),
        1 => random.u32(..),
        2 => [0, u32::MAX, 1 << 31, 1 << 16, 0x7f80_0000, 0x7fc0_0000][random.usize(..6)],
        3..6 => words[at] ^ 1 << random.u32(..32),
        // The rest are likely to be ids or opcodes that exist, which get furthest into the compiler.
        6..9 => words[at].wrapping_add_signed(random.i32(-4..=4)),
        9..11 => random.u32(..32),
        11..13 => random.u32(..words[3]),
        _ => words[random.usize(..words.len())],
    };
    damaged
}

/// One instruction dropped, repeated, moved, or given an operand more or less. Its count stays right.
pub fn rearrange(words: &[u32], case: u64) -> Vec<u32> {
    let (mut random, mut instructions) = (fastrand::Rng::with_seed(case), Vec::new());
    let (header, mut rest) = words.split_at(5);
    while let Some(first) = rest.first() {
        let (instruction, after) = rest.split_at((*first as usize >> 16).clamp(1, rest.len()));
        instructions.push(instruction.to_vec());
        rest = after;
    }
    let [at, other] = [(); 2].map(|()| random.usize(..instructions.len()));
    let near = at.saturating_add_signed(random.isize(-6..=6)).min(instructions.len() - 1);
    match random.u8(..6) {
        0 => _ = instructions.remove(at),
        1 => instructions.insert(other, instructions[at].clone()),
        2 => instructions.swap(at, other),
        3 => instructions.swap(at, near),
        kind => {
            let instruction = &mut instructions[at];
            let length = (instruction.len() + 1 - 2 * usize::from(kind == 4)).max(1);
            instruction.resize(length, random.u32(..=header[3]));
            instruction[0] = instruction[0] & 0xffff | (length as u32) << 16;
        }
    }
    [header, &instructions.concat()].concat()
}

pub fn options() -> Options {
    let mut options = Options::default();
    options.device_address = DeviceAddress::Heap;
    options.tessellation.domain = Some(Domain::Triangles);
    options.tessellation.spacing = Some(Spacing::Equal);
    options.tessellation.clockwise = Some(false);
    options.tessellation.input_points = Some(3);
    options
}
