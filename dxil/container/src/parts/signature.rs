//! The ISG1, OSG1 and PSG1 parts: one record for each row of each element, then the names.

use smallvec::SmallVec;

use crate::bytes::{Cursor, Put};
use crate::enums::{ComponentType, SystemValue, TessellatorDomain};
use crate::error::ReadError;
use crate::program::{Element, Program, StageProperties, Version};

const HEADER_SIZE: u32 = 8;
const RECORD_SIZE: u32 = 32;
const NO_REGISTER: u32 = u32::MAX;
/// Far more than the 64 bytes that the validator allows; it bounds the work on a damaged part.
pub(crate) const LONGEST_SEMANTIC: usize = 1024;

/// One record. Enumerations keep this part's own numbering, which is Direct3D's, not DXIL's.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SignatureRow<'a> {
    pub stream: u32,
    pub register: Option<u32>,
    pub mask: u8,
    pub semantic: &'a str,
    pub index: u32,
    /// A `D3D_NAME`.
    pub system_value: u32,
    /// A `D3D_REGISTER_COMPONENT_TYPE`.
    pub component_type: u32,
    /// For an input the columns that are read; for an output those that are never written.
    pub access_mask: u8,
    /// A `D3D_MIN_PRECISION`.
    pub min_precision: u32,
}

pub fn read_signature(part: &[u8]) -> Result<Vec<SignatureRow<'_>>, ReadError> {
    let whole = Cursor::new(part, "a signature part");
    let [count, offset] = { whole }.words()?;
    let records = whole.at(offset)?.records(count, RECORD_SIZE)?;
    records
        .map(|mut record| {
            let [stream, name, index, system_value, component_type, register, masks, min_precision] = record.words()?;
            Ok(SignatureRow {
                stream,
                register: (register != NO_REGISTER).then_some(register),
                mask: masks as u8,
                semantic: whole.at(name)?.text(LONGEST_SEMANTIC)?,
                index,
                system_value,
                component_type,
                access_mask: (masks >> 8) as u8,
                min_precision,
            })
        })
        .collect()
}

pub(crate) fn write_signature(
    program: &Program,
    stage: &StageProperties,
    elements: &[Element],
    input: bool,
    out: &mut Vec<u8>,
) {
    let start = out.len();
    let count = elements.iter().flat_map(Element::records).count() as u32;
    let shares_names = program.validator >= Version::validator(7);
    let domain = match *stage {
        StageProperties::Hull { domain, .. } | StageProperties::Domain { domain, .. } => domain,
        _ => TessellatorDomain::Undefined,
    };

    let mut names = SmallVec::<[(&Element, u32); 16]>::new();
    let mut next_name = HEADER_SIZE + RECORD_SIZE * count;
    let mut records = SmallVec::<[[u32; 8]; 16]>::new();
    for element in elements {
        let may_share = shares_names || element.system_value != SystemValue::Arbitrary;
        let known = names.iter().find(|(other, _)| {
            may_share
                && other.name() == element.name()
                && (shares_names || other.system_value == element.system_value)
        });
        let name = known.map_or(next_name, |&(_, offset)| offset);
        if name == next_name {
            names.push((element, name));
            next_name += element.name().len() as u32 + 1;
        }
        let masks = u32::from(element.mask())
            | u32::from(access_mask(element, input, program.validator)) << 8;
        records.extend((0..).zip(element.records()).map(|(row, (index, register))| {
            [
                element.stream.into(),
                name,
                index,
                system_value_number(element.system_value, domain, row),
                component_type_number(element.component_type, program.validator).into(),
                register.unwrap_or(NO_REGISTER),
                masks,
                if program.native_16_bit {
                    0
                } else {
                    min_precision_number(element.component_type)
                },
            ]
        }));
    }
    // Validators break ties in their own ways from 17 records on; `docs/spec/parts.md` has more.
    records.sort_by_key(|&[stream, name, _, _, _, register, ..]| (stream, register, name));

    out.put_words(&[count, HEADER_SIZE]);
    out.put_words(records.as_flattened());
    for (element, _) in names {
        out.put_text(element.name());
    }
    if shares_names {
        out.pad_from(start);
    }
}

fn access_mask(element: &Element, input: bool, validator: Version) -> u8 {
    let used = element.in_register(element.usage_mask);
    match (validator >= Version::validator(5), input) {
        (true, true) => used,
        (true, false) => !used & 0xf,
        (false, true) => 0,
        (false, false) => !element.mask(),
    }
}

fn system_value_number(value: SystemValue, domain: TessellatorDomain, row: u32) -> u32 {
    match (value, domain) {
        (SystemValue::Position, _) => 1,
        (SystemValue::ClipDistance, _) => 2,
        (SystemValue::CullDistance, _) => 3,
        (SystemValue::RenderTargetArrayIndex, _) => 4,
        (SystemValue::ViewportArrayIndex, _) => 5,
        (SystemValue::VertexId, _) => 6,
        (SystemValue::PrimitiveId, _) => 7,
        (SystemValue::InstanceId, _) => 8,
        (SystemValue::IsFrontFace, _) => 9,
        (SystemValue::SampleIndex, _) => 10,
        (SystemValue::TessFactor, TessellatorDomain::Quad) => 11,
        (SystemValue::InsideTessFactor, TessellatorDomain::Quad) => 12,
        (SystemValue::TessFactor, TessellatorDomain::Triangle) => 13,
        (SystemValue::InsideTessFactor, TessellatorDomain::Triangle) => 14,
        (SystemValue::TessFactor, TessellatorDomain::IsoLine) if row > 0 => 15,
        (SystemValue::TessFactor, TessellatorDomain::IsoLine) => 16,
        (SystemValue::Barycentrics, _) => 23,
        (SystemValue::ShadingRate, _) => 24,
        (SystemValue::CullPrimitive, _) => 25,
        (SystemValue::Target, _) => 64,
        (SystemValue::Depth, _) => 65,
        (SystemValue::Coverage, _) => 66,
        (SystemValue::DepthGreaterEqual, _) => 67,
        (SystemValue::DepthLessEqual, _) => 68,
        (SystemValue::StencilRef, _) => 69,
        (SystemValue::InnerCoverage, _) => 70,
        _ => 0,
    }
}

pub(crate) fn component_type_number(component_type: ComponentType, validator: Version) -> u8 {
    match component_type {
        ComponentType::I1 if validator >= Version::validator(5) => 1,
        ComponentType::U32 => 1,
        ComponentType::I32 => 2,
        ComponentType::F32 => 3,
        ComponentType::U16 => 4,
        ComponentType::I16 => 5,
        ComponentType::F16 => 6,
        ComponentType::U64 => 7,
        ComponentType::I64 => 8,
        ComponentType::F64 => 9,
        _ => 0,
    }
}

fn min_precision_number(component_type: ComponentType) -> u32 {
    match component_type {
        ComponentType::F16 => 1,
        ComponentType::I16 => 4,
        ComponentType::U16 => 5,
        _ => 0,
    }
}
