//! Everything that reads a container, on damaged ones: an error is fine, a panic or hang is not.

use dxilc_bitcode::{Metadata, MetadataId, Module, Value};
use dxilc_container::*;
use dxilc_harness::suite::{self, Random};
use dxilc_inspect::{
    CheckOptions, CompareOptions, Shader, check, compare, link_mismatches, pipeline_mismatches,
    reflect,
};
use dxilc_ops::OpTable;

use crate::damage::{with_module, with_parts};
use crate::samples::SAMPLES;

const EDGES: [u32; 12] = [0, 1, 2, 4, 5, 31, 32, 33, 255, 1 << 31, u32::MAX - 1, u32::MAX];

fn number(random: &mut Random) -> u32 {
    if random.below(2) == 0 { EDGES[random.below(EDGES.len())] } else { random.below(300) as u32 }
}

fn damage_bytes(random: &mut Random, bytes: &mut Vec<u8>) {
    for _ in 0..=random.below(3) {
        let at = random.below(bytes.len());
        match random.below(12) {
            _ if bytes.len() < 8 => bytes.push(0xff),
            0 => bytes.truncate(at),
            1..6 => bytes[at] ^= 1 << random.below(8),
            _ => {
                let word = at.min(bytes.len() - 4) & !3;
                bytes[word..word + 4].copy_from_slice(&number(random).to_le_bytes());
            }
        }
    }
}

/// A copy of a tuple with one operand changed, somewhere below it.
fn damage_node(random: &mut Random, module: &mut Module, node: MetadataId) -> Option<MetadataId> {
    let mut operands = match &module[node] {
        Metadata::Tuple { operands, .. } if !operands.is_empty() && random.below(12) != 0 => {
            operands.to_vec()
        }
        _ => {
            return match random.below(8) {
                0 => None,
                1 => Some(MetadataId(random.below(module.metadata().len()) as u32)),
                _ => Some(module.md_i32(number(random))),
            };
        }
    };
    let at = random.below(operands.len());
    operands[at] = damage_node(random, module, operands[at].unwrap_or(MetadataId(0)));
    Some(module.md_tuple(&operands))
}

fn damage_metadata(random: &mut Random, module: &mut Module) {
    // The entry points come last, and hold most of what there is to read.
    let count = module.named_metadata.len();
    let list = random.below(4 * count).min(count - 1);
    let at = random.below(module.named_metadata[list].operands.len());
    let node = damage_node(random, module, module.named_metadata[list].operands[at]);
    if let Some(node) = node.filter(|&node| module.as_tuple(node).is_some()) {
        module.named_metadata[list].operands[at] = node;
    }
}

/// Replaces operands with others of their type, so that the bitcode still reads.
fn damage_code(random: &mut Random, module: &mut Module) {
    for index in 0..module.functions.len() {
        let Some(mut body) = module.functions[index].body.take() else { continue };
        let blocks = body.block_count() as usize;
        let operands = body.all_operands_mut();
        for _ in 0..operands.len().min(4) {
            let operand = &mut operands[random.below(operands.len())];
            *operand = match *operand {
                Value::Constant(id) if module.int_value(id).is_some() => {
                    module.const_int(module[id].ty, number(random).into()).into()
                }
                Value::Constant(id) => module.const_undef(module[id].ty).into(),
                Value::Block(_) => crate::damage::block(random.below(blocks) as u32),
                other => other,
            };
        }
        module.functions[index].body = Some(body);
    }
}

fn damaged(random: &mut Random, sound: &[u8]) -> Vec<u8> {
    match random.below(8) {
        0 => {
            let mut bytes = sound.to_vec();
            damage_bytes(random, &mut bytes);
            bytes
        }
        1..4 => with_parts(sound, |parts| {
            let at = random.below(parts.len());
            damage_bytes(random, &mut parts[at].1);
        }),
        4..7 => with_module(sound, |module| damage_metadata(random, module)),
        _ => with_module(sound, |module| damage_code(random, module)),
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
    suite::mutate(1500, |random| {
        let sound = &SAMPLES[random.below(SAMPLES.len())].bytes;
        read_in_every_way(sound, damaged(random, sound))
    });
}
