//! The table of subobjects in the RDAT part. A record is a kind, a name and four words of details.

use super::runtime_sections::{Pools, Section, Sections};
use crate::bytes::Cursor;
use crate::error::ReadError;
use crate::subobject::SubobjectKind::*;
use crate::subobject::*;

pub(super) fn add_subobjects<'a>(subobjects: &'a [Subobject], pools: &mut Pools<'a>) {
    for Subobject { name, kind } in subobjects {
        let start = [kind.number(), pools.string(name)];
        let details = match *kind {
            StateObjectConfig { flags } => [flags, 0, 0, 0],
            GlobalRootSignature { ref bytes } | LocalRootSignature { ref bytes } => {
                [pools.bytes(bytes), bytes.len() as u32, 0, 0]
            }
            Association { ref subobject, ref exports } => {
                let subobject = pools.string(subobject);
                let exports = exports.iter().map(|name| pools.string(name)).collect();
                [subobject, pools.stored_list(exports), 0, 0]
            }
            ShaderConfig { max_payload_size, max_attribute_size } => {
                [max_payload_size, max_attribute_size, 0, 0]
            }
            PipelineConfig { max_recursion_depth } => [max_recursion_depth, 0, 0, 0],
            HitGroup { procedural, ref any_hit, ref closest_hit, ref intersection } => [
                procedural.into(),
                pools.string(any_hit),
                pools.string(closest_hit),
                pools.string(intersection),
            ],
            PipelineConfig1 { max_recursion_depth, flags } => [max_recursion_depth, flags, 0, 0],
        };
        pools.record(Section::Subobjects, &[&start[..], &details].concat());
    }
}

pub(crate) fn read_subobjects(part: &[u8]) -> Result<Vec<Subobject>, ReadError> {
    let mut sections = Sections::read(part)?;
    sections
        .table(Section::Subobjects)?
        .map(|record| read_subobject(&mut sections, record))
        .collect()
}

fn read_subobject(sections: &mut Sections, mut record: Cursor) -> Result<Subobject, ReadError> {
    let [number, name, first, second, third, fourth] = record.words()?;
    let kind = match number {
        STATE_OBJECT_CONFIG => StateObjectConfig { flags: first },
        GLOBAL_ROOT_SIGNATURE => {
            GlobalRootSignature { bytes: sections.bytes(first, second)?.into() }
        }
        LOCAL_ROOT_SIGNATURE => LocalRootSignature { bytes: sections.bytes(first, second)?.into() },
        ASSOCIATION => Association {
            subobject: sections.string(first)?.into(),
            exports: (sections.list(second)?.into_iter())
                .map(|name| sections.string(name).map(String::from))
                .collect::<Result<_, _>>()?,
        },
        SHADER_CONFIG => ShaderConfig { max_payload_size: first, max_attribute_size: second },
        PIPELINE_CONFIG => PipelineConfig { max_recursion_depth: first },
        HIT_GROUP if first < 2 => HitGroup {
            procedural: first == 1,
            any_hit: sections.string(second)?.into(),
            closest_hit: sections.string(third)?.into(),
            intersection: sections.string(fourth)?.into(),
        },
        PIPELINE_CONFIG_1 => PipelineConfig1 { max_recursion_depth: first, flags: second },
        _ => return Err(record.malformed("a subobject is of no known kind")),
    };
    Ok(Subobject { name: sections.string(name)?.into(), kind })
}
