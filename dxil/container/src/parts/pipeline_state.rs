//! Writes the PSV0 part, in the version that goes with the program's validator.

use smallvec::SmallVec;

use super::signature::component_type_number;
use crate::bytes::Put;
use crate::enums::{ResourceClass, ResourceKind, ShaderKind, SystemValue};
use crate::flags::ShaderFlags;
use crate::program::{Element, EntryPoint, Program, StageProperties, Version, registers_used};
use crate::resource::Resource;
use crate::view_id::Tables;

/// The size of the opening record in each version.
pub(super) const INFO_SIZES: [u32; 5] = [24, 36, 48, 52, 56];
pub(super) const ELEMENT_SIZE: u32 = 16;

fn part_version(validator: Version) -> usize {
    [1, 6, 8, 10].into_iter().filter(|&minor| validator >= Version::validator(minor)).count()
}

pub(crate) fn write_pipeline_state(
    program: &Program,
    entry: &EntryPoint,
    flags: ShaderFlags,
    group_shared_bytes: u32,
    dependencies: &[Tables],
    out: &mut Vec<u8>,
) {
    let version = part_version(program.validator);
    let uses_view_id = flags.contains(ShaderFlags::VIEW_ID);
    let registers = Registers::of(entry);

    out.put_word(INFO_SIZES[version]);
    out.put_words(&stage_words(entry, group_shared_bytes));
    out.put_words(&match entry.stage {
        StageProperties::Compute { wave_size: Some(size), .. } => {
            [size.min, size.max.max(size.min)]
        }
        _ => [0, u32::MAX],
    });
    if version >= 1 {
        out.extend_from_slice(&[program.kind as u8, uses_view_id.into()]);
        out.extend_from_slice(&match entry.stage {
            StageProperties::Geometry { max_vertices, .. } => (max_vertices as u16).to_le_bytes(),
            StageProperties::Mesh { topology, .. } => [registers.third, topology as u8],
            _ => [registers.third, 0],
        });
        out.extend(entry.signatures().map(|signature| signature.len() as u8));
        out.push(registers.inputs);
        out.extend_from_slice(&registers.outputs);
    }
    if version >= 2 {
        out.put_words(&entry.stage.threads().unwrap_or_default());
    }
    let entry_name_slot = out.len();
    if version >= 3 {
        out.put_word(0);
    }
    if version >= 4 {
        out.put_word(group_shared_bytes);
    }

    write_bindings(program, version, out);
    if version >= 1 {
        write_elements(program, entry, (version >= 3).then_some(entry_name_slot), out);
        registers.write_dependencies(program.kind, uses_view_id, dependencies, out);
    }
}

/// The first 16 bytes, whose meaning depends on the stage.
fn stage_words(entry: &EntryPoint, group_shared_bytes: u32) -> [u32; 4] {
    let position =
        entry.outputs.iter().any(|element| element.system_value == SystemValue::Position).into();
    match entry.stage {
        StageProperties::Vertex => [position, 0, 0, 0],
        StageProperties::Hull {
            input_control_points,
            output_control_points,
            domain,
            output,
            ..
        } => [input_control_points, output_control_points, domain as u32, output as u32],
        StageProperties::Domain { domain, input_control_points } => {
            [input_control_points, position, domain as u32, 0]
        }
        StageProperties::Geometry { input, topology, stream_mask, .. } => {
            [input.number(), topology as u32, stream_mask.max(1).into(), position]
        }
        StageProperties::Pixel { .. } => {
            let depth = entry.outputs.iter().any(|element| element.system_value.is_depth());
            let per_sample = entry.inputs.iter().any(Element::is_per_sample);
            [u32::from(depth) | u32::from(per_sample) << 8, 0, 0, 0]
        }
        StageProperties::Mesh { max_vertices, max_primitives, payload_size, .. } => {
            [group_shared_bytes, 0, payload_size, max_vertices & 0xffff | max_primitives << 16]
        }
        StageProperties::Amplification { payload_size, .. } => [payload_size, 0, 0, 0],
        _ => [0; 4],
    }
}

fn write_bindings(program: &Program, version: usize, out: &mut Vec<u8>) {
    out.put_word(program.resources.len() as u32);
    if program.resources.is_empty() {
        return;
    }
    let words = if version >= 2 { 6 } else { 4 };
    out.put_word(4 * words as u32);
    for (_, resource) in program.resources_in_part_order() {
        let Resource { space, register, kind, atomic64_use, .. } = *resource;
        let record = [
            binding_type(resource),
            space,
            register,
            resource.upper_bound(),
            kind as u32,
            atomic64_use.into(),
        ];
        out.put_words(&record[..words]);
    }
}

fn binding_type(resource: &Resource) -> u32 {
    let typed = match resource.class {
        ResourceClass::Sampler => return 1,
        ResourceClass::Cbv => return 2,
        ResourceClass::Srv => 3,
        ResourceClass::Uav => 6,
    };
    match resource.kind {
        ResourceKind::RawBuffer | ResourceKind::AccelerationStructure => typed + 1,
        ResourceKind::StructuredBuffer => typed + 2 + u32::from(resource.has_counter),
        _ => typed,
    }
}

/// The string table, the table of semantic indices, and the elements that point into both.
fn write_elements(
    program: &Program,
    entry: &EntryPoint,
    entry_name_slot: Option<usize>,
    out: &mut Vec<u8>,
) {
    out.put_word(0);
    let strings = out.len();
    out.push(0);
    let mut indices = SmallVec::<[u32; 32]>::new();
    let mut records = SmallVec::<[[u32; 4]; 24]>::new();
    for element in entry.signatures().into_iter().flatten() {
        let mut name = 0;
        if element.system_value == SystemValue::Arbitrary && !element.semantic.is_empty() {
            name = (out.len() - strings) as u32;
            out.put_text(&element.semantic);
        }
        let known =
            indices.windows(element.indices.len().max(1)).position(|run| run == element.indices);
        let first_index = known.unwrap_or_else(|| {
            let start = indices.len();
            indices.extend(element.records().map(|(index, _)| index));
            start
        });
        let [placement, format] = element_words(element, program.validator);
        records.push([name, first_index as u32, placement, format]);
    }
    if let Some(slot) = entry_name_slot {
        out.set_word(slot, (out.len() - strings) as u32);
        out.put_text(&entry.name);
    }
    out.pad_from(strings);
    out.set_word(strings - 4, (out.len() - strings) as u32);

    out.put_word(indices.len() as u32);
    out.put_words(&indices);
    if !records.is_empty() {
        out.put_word(ELEMENT_SIZE);
        out.put_words(records.as_flattened());
    }
}

fn element_words(element: &Element, validator: Version) -> [u32; 2] {
    let start = if element.row.is_some() { 0x40 | element.column << 4 } else { 0 };
    let placement = [
        element.rows() as u8,
        element.row.unwrap_or(0) as u8,
        element.columns | start,
        element.system_value as u8,
    ];
    let format = [
        component_type_number(element.component_type, validator),
        element.interpolation as u8,
        element.dynamic_mask & 0xf | element.stream << 4,
        0,
    ];
    [placement, format].map(u32::from_le_bytes)
}

/// How many registers each signature takes.
struct Registers {
    inputs: u8,
    outputs: [u8; 4],
    third: u8,
}

impl Registers {
    fn of(entry: &EntryPoint) -> Self {
        Self {
            inputs: registers_used(&entry.inputs, 0) as u8,
            outputs: [0, 1, 2, 3].map(|stream| registers_used(&entry.outputs, stream) as u8),
            third: registers_used(&entry.patch_or_primitive, 0) as u8,
        }
    }

    fn write_dependencies(
        &self,
        kind: ShaderKind,
        uses_view_id: bool,
        tables: &[Tables],
        out: &mut Vec<u8>,
    ) {
        // Each group is (input registers, output registers), in the order of `tables`.
        let mut groups = SmallVec::<[(u8, u8); 4]>::new();
        let streams = if kind == ShaderKind::Geometry { 4 } else { 1 };
        groups.extend(self.outputs[..streams].iter().map(|&outputs| (self.inputs, outputs)));
        match kind {
            ShaderKind::Hull | ShaderKind::Mesh => groups.push((self.inputs, self.third)),
            ShaderKind::Domain => groups.push((self.third, self.outputs[0])),
            _ => {}
        }
        let mut put_padded = |words: &[u32], count: usize| {
            let end = out.len() + 4 * count;
            out.put_words(words);
            out.resize(end, 0);
        };
        let tables_of = |group: usize| tables.get(group).copied().unwrap_or_default();
        if uses_view_id {
            let with_outputs_of_their_own =
                if kind == ShaderKind::Domain { 1 } else { groups.len() };
            for (group, &(_, outputs)) in groups[..with_outputs_of_their_own].iter().enumerate() {
                put_padded(tables_of(group).on_view_id, outputs.div_ceil(8).into());
            }
        }
        for (group, &(inputs, outputs)) in groups.iter().enumerate() {
            put_padded(
                tables_of(group).on_inputs,
                4 * usize::from(inputs) * usize::from(outputs.div_ceil(8)),
            );
        }
    }
}
