//! Damaged bitcode gives an error or a module, and any module that is read can be printed, written
//! and read again.

use dxilc_bitcode::{ConstantKind, DataLayout, Global, Module, TypeId, read, read_strictly, write};
use dxilc_harness::suite::{self, Random};

use crate::SAMPLES;
use crate::judge::modules;

/// Mostly single bits: anything coarser nearly always loses the record boundaries.
fn mutate(bytes: &mut [u8], random: &mut Random) {
    for _ in 0..=random.below(4).saturating_sub(1) {
        let at = random.below(bytes.len());
        let length = random.below(16).min(bytes.len() - at);
        match random.below(12) {
            0 => bytes[at] = random.below(256) as u8,
            1 => bytes[at..at + length].fill([0, 0xFF][random.below(2)]),
            2 => {
                let to = random.below(bytes.len() - length + 1);
                bytes.copy_within(at..at + length, to);
            }
            _ => bytes[at] ^= 1 << random.below(8),
        }
    }
}

/// Whether the bytes were still a module.
fn exercise(bytes: &[u8]) -> bool {
    let Ok(module) = read(bytes) else { return false };
    let text = module.to_string();
    let again = read(&write(&module).bytes).unwrap().to_string();
    let difference = text.lines().zip(again.lines()).find(|(before, after)| before != after);
    assert!(text == again, "writing changed {difference:?}");
    true
}

#[test]
fn mutations_never_panic() {
    let originals = SAMPLES.iter().flat_map(|sample| modules(&sample.bytes).unwrap());
    let both_writers = |bitcode: &[u8]| [bitcode.to_vec(), write(&read(bitcode).unwrap()).bytes];
    let originals: Vec<_> = originals.flat_map(both_writers).collect();
    let mut readable = 0;
    suite::mutate(2000, |random| {
        let mut bytes = originals[random.below(originals.len())].clone();
        mutate(&mut bytes, random);
        let was_read = exercise(&bytes);
        readable += u64::from(was_read);
        was_read
    });
    assert!(readable >= suite::cases(2000).count() as u64 / 50);
}

#[test]
fn every_truncation_is_an_error() {
    let bitcode = modules(&SAMPLES[0].bytes).unwrap()[0];
    assert!((0..bitcode.len()).all(|length| read(&bitcode[..length]).is_err()));
}

fn reason(bytes: &[u8]) -> String {
    read(bytes).unwrap_err().reason.into()
}

/// A module block with three-bit ids that holds these fields, each a value and its width.
fn module_of(fields: &[(u64, u32)]) -> Vec<u8> {
    let bits = fields.iter().flat_map(|&(value, width)| (0..width).map(move |i| value >> i & 1));
    let bits: Vec<_> = bits.collect();
    let words = bits.chunks(32).map(|word| word.iter().rfold(0, |w, &bit| w << 1 | bit as u32));
    let header = [u32::from_le_bytes(*b"BC\xC0\xDE"), 0x0C21, words.len() as u32];
    header.into_iter().chain(words).flat_map(u32::to_le_bytes).collect()
}

#[test]
fn an_array_of_literals_cannot_ask_for_unbounded_memory() {
    let definition = [(2, 3), (3, 5), (1, 1), (2, 8), (6, 4), (1, 1), (65, 8)];
    let record = [(4, 3), (u64::MAX, 48), (1, 6)];
    assert!(reason(&module_of(&[&definition[..], &record].concat())).contains("far more"));
}

#[test]
fn types_and_constants_that_double_at_each_level_are_refused() {
    let doubled = |levels, named: bool| {
        let mut module = Module::new(DataLayout::default());
        let (mut ty, mut value) = (TypeId::I32, module.const_i32(1));
        for level in 0..levels {
            ty = match named {
                true => module.struct_type(&format!("level{level}"), &[ty, ty]),
                false => module.literal_struct_type(&[ty, ty]),
            };
            value = module.intern_constant(ty, ConstantKind::Aggregate([value, value].into()));
        }
        module.add_global(Global { initializer: Some(value), ..Global::new("g", ty) });
        write(&module).bytes
    };
    assert!(read(&doubled(8, false)).is_ok());
    assert!(reason(&doubled(40, false)).contains("too many parts"));
    assert!(reason(&doubled(40, true)).contains("too many parts"));
    assert!(reason(&doubled(100, true)).contains("too deeply"));
}

#[test]
fn only_the_strict_reader_minds_what_follows_the_module() {
    let bitcode = modules(&SAMPLES[0].bytes).unwrap()[0];
    let longer = [bitcode, &[0; 4]].concat();
    assert!(read_strictly(bitcode).is_ok() && read(&longer).is_ok());
    assert_eq!(read_strictly(&longer).unwrap_err().reason, "something follows the module");
}

#[test]
fn other_files_are_named_as_such() {
    assert!(reason(b"DXBC").contains("does not start with"));
    // An identification block, with which LLVM has opened its bitcode since 3.8.
    assert!(reason(b"BC\xC0\xDE\x35\x14\0\0\0\0\0\0").contains("not an LLVM 3.7 module"));
}
