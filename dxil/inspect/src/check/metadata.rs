//! The named metadata, beyond what it takes to read a program from it: nothing unknown, and nothing
//! that two readers would take differently.

use std::collections::{HashMap, HashSet};

use dxilc_bitcode::{Metadata, MetadataId, Module, TypeId};
use dxilc_container::{
    Program, ResourceKind, ShaderFlags, ShaderKind, Version, element_tag, entry_tag, port_tag,
    record_tag, resource_tag,
};

use super::facts::{field, fields, resource_records};
use super::shapes::Shape::{self, *};
use super::shapes::{Expected, Matcher, expect};
use super::{Faults, Rule, annotations};
use crate::shader::Shader;

const THREE: Shape = Fields(&[Int, Int, Int]);

const NODE_ID: Shape = Fields(&[Text, Int]);
const RECORD: Shape =
    Tags(&[(record_tag::SIZE, Int), (record_tag::GRID_FIELD, THREE), (record_tag::ALIGNMENT, Int)]);
const PORTS: Shape = List(&Tags(&[
    (port_tag::TARGET, NODE_ID),
    (port_tag::FLAGS, Int),
    (port_tag::RECORD, RECORD),
    (port_tag::MAX_RECORDS, Int),
    (port_tag::SHARES_MAX_RECORDS_WITH, Int),
    (port_tag::ARRAY_SIZE, Int),
    (port_tag::ALLOWS_SPARSE_NODES, Bits(1)),
]));

const PROPERTIES: Shape = Tags(&[
    (entry_tag::SHADER_FLAGS, Int),
    (entry_tag::GEOMETRY, Fields(&[Int, Int, Bits(15), Int, Int])),
    (entry_tag::DOMAIN, Any),
    (entry_tag::HULL, Fields(&[Constant, Int, Int, Int, Int, Int, Float])),
    (entry_tag::THREADS, Any),
    (entry_tag::AUTO_BINDING_SPACE, Fields(&[Int])),
    (entry_tag::PAYLOAD_SIZE, Int),
    (entry_tag::ATTRIBUTE_SIZE, Int),
    (entry_tag::SHADER_KIND, Int),
    (entry_tag::MESH, Any),
    (entry_tag::AMPLIFICATION, Any),
    (entry_tag::WAVE_SIZE, Fields(&[Int])),
    (entry_tag::ROOT_SIGNATURE, Fields(&[Array(TypeId::I8)])),
    (entry_tag::NODE_LAUNCH, Int),
    (entry_tag::PROGRAM_ENTRY, Bits(1)),
    (entry_tag::NODE_ID, NODE_ID),
    (entry_tag::LOCAL_ROOT_ARGUMENTS, Int),
    (entry_tag::SHARES_INPUT_OF, NODE_ID),
    (entry_tag::DISPATCH_GRID, THREE),
    (entry_tag::MAX_RECURSION_DEPTH, Int),
    (entry_tag::NODE_INPUTS, PORTS),
    (entry_tag::NODE_OUTPUTS, PORTS),
    (entry_tag::MAX_DISPATCH_GRID, THREE),
    (entry_tag::WAVE_SIZE_RANGE, THREE),
]);

const ELEMENT_TAGS: Shape = Tags(&[
    (element_tag::STREAM, Int),
    (element_tag::DYNAMIC_MASK, Bits(15)),
    (element_tag::USAGE_MASK, Bits(15)),
]);
const ELEMENT: Shape =
    Fields(&[Any, Any, Any, Any, List(&Int), Any, Any, Any, Any, Any, OrNull(&ELEMENT_TAGS)]);

const SRV_TAGS: Shape = Tags(&[(resource_tag::ELEMENT_TYPE, Int), (resource_tag::STRIDE, Int)]);
const UAV_TAGS: Shape = Tags(&[
    (resource_tag::ELEMENT_TYPE, Int),
    (resource_tag::STRIDE, Int),
    (resource_tag::FEEDBACK_KIND, Int),
    (resource_tag::ATOMIC64_USE, Int),
    (resource_tag::REORDER_COHERENT, Int),
]);
const RESOURCES: Shape = Fields(&[
    OrNull(&List(&Fields(&[Any, Any, Any, Any, Any, Any, Any, Any, OrNull(&SRV_TAGS)]))),
    OrNull(&List(&Fields(&[Any, Any, Any, Any, Any, Any, Any, Any, Any, Any, OrNull(&UAV_TAGS)]))),
    OrNull(&List(&Fields(&[Any, Any, Any, Any, Any, Any, Any, Null]))),
    OrNull(&List(&Fields(&[Any, Any, Any, Any, Any, Any, OneOf(&[0, 1, 2]), Null]))),
]);

const SIGNATURES: Shape = OrNull(&List(&OrNull(&List(&ELEMENT))));
const ENTRY: Shape = Fields(&[Constant, Text, SIGNATURES, OrNull(&RESOURCES), OrNull(&PROPERTIES)]);
/// The first record of a library.
const LIBRARY: Shape = Fields(&[Null, Text, Null, OrNull(&RESOURCES), OrNull(&PROPERTIES)]);

pub(super) fn check(shader: &Shader, faults: &mut Faults) {
    let (module, program) = (&shader.module, &shader.declared.program);
    let (mut matcher, mut seen) = (Matcher::new(module), HashSet::new());
    for named in &module.named_metadata {
        let (name, nodes) = (&*named.name, &*named.operands);
        let mut each =
            |shape| nodes.iter().try_for_each(|&node| matcher.matches(Some(node), shape));
        let matched = match name {
            _ if !seen.insert(name) => Err("one list of that name"),
            "dx.version" | "dx.valver" | "dx.shaderModel" | "dx.resources" => Ok(()),
            "llvm.ident" => each(&Fields(&[Text])),
            "llvm.module.flags" => each(&Fields(&[OneOf(&[1, 2, 4]), Text, Any])),
            "dx.viewIdState" => each(&Fields(&[Array(TypeId::I32)])),
            "dx.targetTypes" if program.shader_model >= Version::model(10) => {
                each(&Fields(&[Constant, Int, Int, Int, Int, Int]))
            }
            "dx.entryPoints" => entry_points(&mut matcher, program, nodes),
            "dx.typeAnnotations" => annotations::types(&mut matcher, program, nodes),
            "dx.dxrPayloadAnnotations" => annotations::payloads(&mut matcher, program, nodes),
            _ => {
                faults.add(
                    Rule::MetadataUnknown,
                    format_args!("DXIL has no named metadata {name:?}"),
                );
                continue;
            }
        };
        if let Err(what) = matched {
            faults.add(Rule::Metadata, format_args!("{name} is malformed: expected {what}"));
        }
    }
    if has_debug_information(module) {
        faults.add(Rule::MetadataUnknown, "debug information belongs in the ILDB part");
    }
}

pub(super) fn has_debug_information(module: &Module) -> bool {
    let mut bodies = module.functions.iter().filter_map(|function| function.body.as_ref());
    module.metadata().iter().any(|node| matches!(node, Metadata::Debug { .. }))
        || bodies.any(|body| !body.locations.is_empty())
}

fn entry_points(matcher: &mut Matcher, program: &Program, records: &[MetadataId]) -> Expected {
    let module = matcher.module;
    let library = program.is_library().then_some((ShaderKind::Library, &LIBRARY));
    let entries = program.entry_points.iter().map(|entry| (entry.stage.kind(), &ENTRY));
    for (&record, (kind, shape)) in records.iter().zip(library.into_iter().chain(entries)) {
        matcher.matches(Some(record), shape)?;
        let lists = fields(module, field(module, record, 2)).iter();
        for &element in lists.flat_map(|&list| fields(module, list)) {
            let &[.., row, column, _] = fields(module, element) else { continue };
            let is_unplaced =
                [matcher.int(row)? == u64::from(u32::MAX), matcher.int(column)? == 255];
            expect(is_unplaced[0] == is_unplaced[1], "a row and a column, or neither")?;
        }
        for &[tag, value] in fields(module, field(module, record, 4)).as_chunks().0 {
            let tag = matcher.int(tag)? as u32;
            expect(has_property(program, kind, tag), "only the properties of the stage and model")?;
            let early = ShaderFlags::EARLY_DEPTH_STENCIL.bits();
            if tag == entry_tag::SHADER_FLAGS && matcher.int(value)? & early != 0 {
                let has_depth = matches!(kind, ShaderKind::Pixel | ShaderKind::Library);
                expect(has_depth, "early depth tests only in a pixel shader")?;
            }
        }
    }
    let mut known = HashMap::new();
    for (record, resource) in resource_records(module).zip(&program.resources) {
        if program.is_library() {
            let properties = resource.properties();
            let of_symbol = *known.entry(field(module, record, 1)).or_insert(properties);
            expect(of_symbol == properties, "a pointer of its own for each sort of resource")?;
        }
        let tags = fields(module, Some(record)).last().copied().flatten();
        if matches!(resource.kind, ResourceKind::AccelerationStructure | ResourceKind::TBuffer) {
            let element_type = matcher.tagged(tags, resource_tag::ELEMENT_TYPE);
            expect(matches!(matcher.int(element_type), Ok(2..=10)), "an element type")?;
        }
        let is_late = matcher.tagged(tags, resource_tag::REORDER_COHERENT).is_some();
        expect(!is_late || program.shader_model >= Version::model(9), "the tags of its model")?;
    }
    Ok(())
}

fn has_property(program: &Program, kind: ShaderKind, tag: u32) -> bool {
    use ShaderKind::*;
    let has_ranges = program.shader_model >= Version::model(8);
    match tag {
        entry_tag::SHADER_KIND => program.is_library() && kind != Library,
        entry_tag::GEOMETRY => kind == Geometry,
        entry_tag::DOMAIN => kind == Domain,
        entry_tag::HULL => kind == Hull,
        entry_tag::THREADS => matches!(kind, Compute | Node),
        entry_tag::NODE_LAUNCH..=entry_tag::MAX_DISPATCH_GRID => kind == Node,
        entry_tag::WAVE_SIZE => kind == Compute && !has_ranges,
        entry_tag::WAVE_SIZE_RANGE => matches!(kind, Compute | Node) && has_ranges,
        entry_tag::MESH => kind == Mesh,
        entry_tag::AMPLIFICATION => kind == Amplification,
        entry_tag::PAYLOAD_SIZE => matches!(kind, AnyHit | ClosestHit | Miss | Callable),
        entry_tag::ATTRIBUTE_SIZE => matches!(kind, AnyHit | ClosestHit),
        _ => true,
    }
}
