//! Reads the PSV0 part of any version, with its offsets resolved, so that two parts which order
//! their tables differently compare equal.

use super::pipeline_state::INFO_SIZES;
use super::signature::LONGEST_SEMANTIC;
use crate::bytes::Cursor;
use crate::enums::{Interpolation, ResourceKind, ShaderKind, SystemValue};
use crate::error::ReadError;

/// Fields that the part's version lacks are `None`, zero or empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PipelineState<'a> {
    /// 0 to 4. A newer part reads as 4.
    pub version: u8,
    /// The first 16 bytes, whose meaning depends on the stage.
    pub stage_words: [u32; 4],
    /// The least and the greatest.
    pub wave_sizes: [u32; 2],
    pub kind: Option<ShaderKind>,
    pub uses_view_id: bool,
    /// A geometry shader's vertex count; else the registers of the third signature, and a mesh's topology.
    pub stage_bytes: [u8; 2],
    pub input_registers: u8,
    pub output_registers: [u8; 4],
    pub threads: [u32; 3],
    pub entry_name: Option<&'a str>,
    pub group_shared_bytes: u32,
    pub bindings: Vec<PipelineBinding>,
    pub signatures: [Vec<PipelineElement<'a>>; 3],
    /// The view ID masks and dependency tables that end the part.
    pub dependencies: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PipelineBinding {
    /// 1 sampler; 2 CBV; 3 to 5 typed, raw and structured SRV; 6 to 8 the same UAVs; 9 with a counter.
    pub binding_type: u32,
    pub space: u32,
    pub register: u32,
    pub upper_bound: u32,
    pub kind: Option<ResourceKind>,
    /// 1 if a 64-bit atomic works on it.
    pub flags: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PipelineElement<'a> {
    /// Empty for a system value.
    pub semantic: &'a str,
    pub indices: Vec<u32>,
    /// The first row and column, if the element takes registers.
    pub start: Option<(u8, u8)>,
    pub columns: u8,
    pub system_value: SystemValue,
    /// A `D3D_REGISTER_COMPONENT_TYPE`.
    pub component_type: u8,
    pub interpolation: Interpolation,
    pub dynamic_mask: u8,
    pub stream: u8,
}

const PLACE: &str = "the PSV0 part";

impl<'a> PipelineState<'a> {
    pub fn read(part: &'a [u8]) -> Result<Self, ReadError> {
        let mut rest = Cursor::new(part, PLACE);
        let info_size = rest.word()?;
        let mut info = Cursor::new(rest.take(info_size as usize)?, PLACE);
        let mut state =
            Self { stage_words: info.words()?, wave_sizes: info.words()?, ..Self::default() };
        state.version = INFO_SIZES[1..].iter().filter(|&&size| info_size >= size).count() as u8;
        state.bindings = read_bindings(&mut rest)?;
        if state.version == 0 {
            return Ok(state);
        }

        let [kind, uses_view_id] = info.array()?;
        state.kind = Some(info.member(kind.into(), "shader kind", ShaderKind::from_number)?);
        state.uses_view_id = uses_view_id != 0;
        state.stage_bytes = info.array()?;
        let element_counts: [u8; 3] = info.array()?;
        [state.input_registers] = info.array()?;
        state.output_registers = info.array()?;
        if state.version >= 2 {
            state.threads = info.words()?;
        }

        let size = rest.word()?;
        let strings = Cursor::new(rest.take(size as usize)?, PLACE);
        let count = rest.word()?;
        let indices = rest.word_list(count)?;
        if state.version >= 3 {
            state.entry_name = Some(strings.at(info.word()?)?.text(part.len())?);
        }
        if state.version >= 4 {
            state.group_shared_bytes = info.word()?;
        }
        if element_counts != [0; 3] {
            let stride = rest.word()?;
            for (signature, count) in state.signatures.iter_mut().zip(element_counts) {
                let records = rest.records(count.into(), stride)?;
                *signature = records
                    .map(|record| read_element(record, strings, &indices))
                    .collect::<Result<_, _>>()?;
            }
        }
        state.dependencies = rest.word_list(rest.rest.len().div_ceil(4) as u32)?;
        Ok(state)
    }
}

fn read_bindings(rest: &mut Cursor) -> Result<Vec<PipelineBinding>, ReadError> {
    let count = rest.word()?;
    let stride = if count == 0 { 0 } else { rest.word()? };
    let read = |mut record: Cursor| {
        let [binding_type, space, register, upper_bound] = record.words()?;
        let newer = record.words::<2>().ok();
        let kind = newer
            .map(|[kind, _]| record.member(kind, "resource kind", ResourceKind::from_number))
            .transpose()?;
        let flags = newer.map_or(0, |[_, flags]| flags);
        Ok(PipelineBinding { binding_type, space, register, upper_bound, kind, flags })
    };
    rest.records(count, stride)?.map(read).collect()
}

fn read_element<'a>(
    mut record: Cursor,
    strings: Cursor<'a>,
    indices: &[u32],
) -> Result<PipelineElement<'a>, ReadError> {
    let [name, first_index] = record.words()?;
    let [rows, row, columns, system_value, component_type, interpolation, mask_and_stream, _] =
        record.array()?;
    let indices = indices.get(first_index as usize..).and_then(|rest| rest.get(..rows.into()));
    Ok(PipelineElement {
        semantic: strings.at(name)?.text(LONGEST_SEMANTIC)?,
        indices: indices
            .ok_or_else(|| record.malformed("semantic indices lie outside their table"))?
            .to_vec(),
        start: (columns & 0x40 != 0).then_some((row, columns >> 4 & 3)),
        columns: columns & 0xf,
        system_value: record.member(
            system_value.into(),
            "system value",
            SystemValue::from_number,
        )?,
        component_type,
        interpolation: record.member(
            interpolation.into(),
            "interpolation mode",
            Interpolation::from_number,
        )?,
        dynamic_mask: mask_and_stream & 0xf,
        stream: mask_and_stream >> 4 & 3,
    })
}
