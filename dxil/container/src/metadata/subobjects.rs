//! `dx.subobjects`. A finished container has its subobjects in the RDAT part alone; a module holds
//! them where it stands for the whole library, as a debug module and a listing do.

use dxilc_bitcode::{MetadataId, Module};

use super::SUBOBJECTS;
use super::field::Field;
use super::write::byte_array;
use crate::error::ReadError;
use crate::subobject::*;

/// Nodes can be shared, so this bounds what a small module can describe.
const MOST_BYTES: usize = 1 << 26;

/// Gives the module these subobjects, in place of any that it has.
pub fn add_subobjects(module: &mut Module, subobjects: &[Subobject]) {
    module.named_metadata.retain(|named| named.name != SUBOBJECTS);
    for Subobject { name, kind } in subobjects {
        let mut fields = vec![module.md_string(name), module.md_i32(kind.number())];
        fields.extend(details(module, kind));
        let node = module.md_tuple(&fields);
        module.add_named_metadata(SUBOBJECTS, &[node]);
    }
}

fn details(module: &mut Module, kind: &SubobjectKind) -> Vec<MetadataId> {
    use SubobjectKind::*;
    match *kind {
        StateObjectConfig { flags: word } | PipelineConfig { max_recursion_depth: word } => {
            vec![module.md_i32(word)]
        }
        ShaderConfig { max_payload_size: first, max_attribute_size: second }
        | PipelineConfig1 { max_recursion_depth: first, flags: second } => {
            vec![module.md_i32(first), module.md_i32(second)]
        }
        // The string is for the source text, which nothing reads.
        GlobalRootSignature { ref bytes } | LocalRootSignature { ref bytes } => {
            vec![byte_array(module, bytes), module.md_string("")]
        }
        Association { ref subobject, ref exports } => {
            let exports: Vec<_> = exports.iter().map(|name| module.md_string(name)).collect();
            vec![module.md_string(subobject), module.md_tuple(&exports)]
        }
        HitGroup { procedural, ref any_hit, ref closest_hit, ref intersection } => vec![
            module.md_i32(procedural.into()),
            module.md_string(intersection),
            module.md_string(any_hit),
            module.md_string(closest_hit),
        ],
    }
}

pub(super) fn read_subobjects(module: &Module) -> Result<Vec<Subobject>, ReadError> {
    let mut bytes = 0;
    let mut subobjects = Vec::new();
    for record in Field::all_of(module, SUBOBJECTS) {
        let subobject = read_subobject(record)?;
        bytes += match &subobject.kind {
            SubobjectKind::GlobalRootSignature { bytes }
            | SubobjectKind::LocalRootSignature { bytes } => bytes.len(),
            other => other.references().iter().map(|name| name.len() + 1).sum(),
        };
        bytes += subobject.name.len();
        if bytes > MOST_BYTES {
            return Err(record.expected("fewer subobjects"));
        }
        subobjects.push(subobject);
    }
    Ok(subobjects)
}

fn read_subobject(record: Field) -> Result<Subobject, ReadError> {
    use SubobjectKind::*;
    let fields: Vec<Field> = record.short_list(6)?.collect();
    let Some((&[name, number], details)) = fields.split_first_chunk() else {
        return Err(record.expected("a name and a kind"));
    };
    let kind = match (number.word()?, details) {
        (STATE_OBJECT_CONFIG, [flags]) => StateObjectConfig { flags: flags.word()? },
        (GLOBAL_ROOT_SIGNATURE, [bytes, _]) => GlobalRootSignature { bytes: bytes.byte_array()? },
        (LOCAL_ROOT_SIGNATURE, [bytes, _]) => LocalRootSignature { bytes: bytes.byte_array()? },
        (ASSOCIATION, [subobject, exports]) => Association {
            subobject: subobject.text()?,
            exports: exports.short_list(1 << 16)?.map(Field::text).collect::<Result<_, _>>()?,
        },
        (SHADER_CONFIG, [payload, attributes]) => ShaderConfig {
            max_payload_size: payload.word()?,
            max_attribute_size: attributes.word()?,
        },
        (PIPELINE_CONFIG, [depth]) => PipelineConfig { max_recursion_depth: depth.word()? },
        (HIT_GROUP, [shape, intersection, any_hit, closest_hit]) if shape.word()? < 2 => HitGroup {
            procedural: shape.word()? == 1,
            any_hit: any_hit.text()?,
            closest_hit: closest_hit.text()?,
            intersection: intersection.text()?,
        },
        (PIPELINE_CONFIG_1, [depth, flags]) => {
            PipelineConfig1 { max_recursion_depth: depth.word()?, flags: flags.word()? }
        }
        _ => return Err(record.expected("a kind of subobject, with the fields that it has")),
    };
    Ok(Subobject { name: name.text()?, kind })
}
