//! Everything that reads a container, on damaged ones: an error is fine, a panic or hang is not.
//! `DXILC_MUTATION_SECONDS` runs for that long instead of for a fixed number of cases, and
//! `DXILC_MUTATION_SEED` chooses other cases.

use std::time::{Duration, Instant};

use dxilc_bitcode::{Metadata, MetadataId, Module, Value};
use dxilc_container::*;
use dxilc_inspect::{
    CheckOptions, CompareOptions, Shader, check, compare, link_mismatches, pipeline_mismatches,
    reflect,
};
use dxilc_ops::OpTable;

use crate::damage::{with_module, with_parts};
use crate::samples::SAMPLES;

const CASES: u64 = 1500;
const EDGES: [u32; 12] = [0, 1, 2, 4, 5, 31, 32, 33, 255, 1 << 31, u32::MAX - 1, u32::MAX];

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % bound.max(1) as u64) as usize
    }

    fn number(&mut self) -> u32 {
        if self.below(2) == 0 { EDGES[self.below(EDGES.len())] } else { self.below(300) as u32 }
    }

    fn damage_bytes(&mut self, bytes: &mut Vec<u8>) {
        for _ in 0..=self.below(3) {
            let at = self.below(bytes.len());
            match self.below(12) {
                _ if bytes.len() < 8 => bytes.push(0xff),
                0 => bytes.truncate(at),
                1..6 => bytes[at] ^= 1 << self.below(8),
                _ => {
                    let word = at.min(bytes.len() - 4) & !3;
                    bytes[word..word + 4].copy_from_slice(&self.number().to_le_bytes());
                }
            }
        }
    }

    /// A copy of a tuple with one operand changed, somewhere below it.
    fn damage_node(&mut self, module: &mut Module, node: MetadataId) -> Option<MetadataId> {
        let mut operands = match &module[node] {
            Metadata::Tuple { operands, .. } if !operands.is_empty() && self.below(12) != 0 => {
                operands.to_vec()
            }
            _ => {
                return match self.below(8) {
                    0 => None,
                    1 => Some(MetadataId(self.below(module.metadata().len()) as u32)),
                    _ => Some(module.md_i32(self.number())),
                };
            }
        };
        let at = self.below(operands.len());
        operands[at] = self.damage_node(module, operands[at].unwrap_or(MetadataId(0)));
        Some(module.md_tuple(&operands))
    }

    fn damage_metadata(&mut self, module: &mut Module) {
        // The entry points come last, and hold most of what there is to read.
        let count = module.named_metadata.len();
        let list = self.below(4 * count).min(count - 1);
        let at = self.below(module.named_metadata[list].operands.len());
        let node = self.damage_node(module, module.named_metadata[list].operands[at]);
        if let Some(node) = node.filter(|&node| module.as_tuple(node).is_some()) {
            module.named_metadata[list].operands[at] = node;
        }
    }

    /// Replaces operands with others of their type, so that the bitcode still reads.
    fn damage_code(&mut self, module: &mut Module) {
        for index in 0..module.functions.len() {
            let Some(mut body) = module.functions[index].body.take() else { continue };
            let blocks = body.block_count() as usize;
            let operands = body.all_operands_mut();
            for _ in 0..operands.len().min(4) {
                let operand = &mut operands[self.below(operands.len())];
                *operand = match *operand {
                    Value::Constant(id) if module.int_value(id).is_some() => {
                        module.const_int(module[id].ty, self.number().into()).into()
                    }
                    Value::Constant(id) => module.const_undef(module[id].ty).into(),
                    Value::Block(_) => crate::damage::block(self.below(blocks) as u32),
                    other => other,
                };
            }
            module.functions[index].body = Some(body);
        }
    }

    fn damaged(&mut self, sound: &[u8]) -> Vec<u8> {
        match self.below(8) {
            0 => {
                let mut bytes = sound.to_vec();
                self.damage_bytes(&mut bytes);
                bytes
            }
            1..4 => with_parts(sound, |parts| {
                let at = self.below(parts.len());
                self.damage_bytes(&mut parts[at].1);
            }),
            4..7 => with_module(sound, |module| self.damage_metadata(module)),
            _ => with_module(sound, |module| self.damage_code(module)),
        }
    }
}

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
    let setting = |name| std::env::var(name).ok().map(|value| value.parse::<u64>().expect(name));
    let first = setting("DXILC_MUTATION_SEED").unwrap_or(0);
    let end = setting("DXILC_MUTATION_SECONDS")
        .map(|seconds| Instant::now() + Duration::from_secs(seconds));
    let (mut cases, mut opened) = (0, 0);
    while end.map_or(cases < CASES, |end| Instant::now() < end) {
        let seed = first.wrapping_add(cases);
        let mut random = Random(seed);
        let sample = &SAMPLES[random.below(SAMPLES.len())];
        let bytes = random.damaged(&sample.bytes);
        let result = std::panic::catch_unwind(|| read_in_every_way(&sample.bytes, bytes));
        opened +=
            u64::from(result.unwrap_or_else(|_| panic!("seed {seed} fails, on {}", sample.name)));
        cases += 1;
    }
    println!("{cases} cases, of which {opened} opened");
    assert!(
        0 < opened && opened < cases,
        "the damage should be neither always fatal nor always harmless"
    );
}
