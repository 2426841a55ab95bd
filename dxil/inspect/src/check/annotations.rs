//! What metadata says about structs, functions and ray payloads, and the layouts of constant buffers.

use std::collections::{BTreeMap, BTreeSet};

use dxilc_bitcode::{Constant, ConstantKind, MetadataId, Type, TypeId};
use dxilc_container::{ComponentType, Program, ResourceClass, Version};

use super::facts::{field, fields, resource_records, without_arrays};
use super::shapes::Shape::{self, *};
use super::shapes::{Expected, Matcher, expect};

const MATRIX: u32 = 2;
const OFFSET: u32 = 3;
const COMPONENT_TYPE: u32 = 7;

const BIT_FIELD: Shape =
    Tags(&[(OFFSET, Int), (6, Text), (COMPONENT_TYPE, Int), (9, Int), (12, Int)]);
/// The other tags: semantic, interpolation, name, precise, used, resource, bit fields, width, lanes.
const FIELD: Shape = Tags(&[
    (MATRIX, Fields(&[Int, Int, Int])),
    (OFFSET, Int),
    (4, Text),
    (5, Int),
    (6, Text),
    (COMPONENT_TYPE, Int),
    (8, Int),
    (9, Int),
    (10, Properties),
    (11, List(&BIT_FIELD)),
    (12, Int),
    (13, Int),
]);
const TEMPLATE: Shape = OrNull(&Tags(&[(0, List(&Tagged(&[Constant, Int])))]));
const PARAMETERS: Shape = List(&Fields(&[Int, FIELD, List(&Int)]));
/// Whether each of four stages reads and writes a field.
const PAYLOAD: Shape = List(&Tags(&[(0, Bits(0x3333))]));

type Node = Option<MetadataId>;
type Pairs<'a> = Vec<(&'a Constant, Node)>;

/// The tag that opens a list, and each constant in it with its annotation.
fn annotated<'a>(
    matcher: &Matcher<'a>,
    list: MetadataId,
) -> Result<(u64, Pairs<'a>), &'static str> {
    let module = matcher.module;
    let (&tag, rest) = matcher.tuple(Some(list))?.split_first().ok_or("a tag")?;
    let (pairs @ [_, ..], []) = rest.as_chunks() else { return Err("pairs after the tag") };
    let pair =
        |&[key, annotation]: &[Node; 2]| Some((&module[module.as_constant(key?)?], annotation));
    Ok((matcher.int(tag)?, pairs.iter().map(pair).collect::<Option<_>>().ok_or("a constant")?))
}

fn members<'a>(matcher: &Matcher<'a>, ty: TypeId) -> Result<&'a [TypeId], &'static str> {
    match &matcher.module[ty] {
        Type::Struct { fields, .. } => Ok(fields),
        _ => Err("a struct"),
    }
}

pub(super) fn payloads(matcher: &mut Matcher, program: &Program, lists: &[MetadataId]) -> Expected {
    expect(program.shader_model >= Version::model(6), "shader model 6.6")?;
    for &list in lists.iter().collect::<BTreeSet<_>>() {
        let (0, payloads) = annotated(matcher, list)? else { return Err("a known tag") };
        for (key, annotation) in payloads {
            let count = members(matcher, key.ty)?.len();
            expect(matcher.tuple(annotation)?.len() == count, "an entry for each field")?;
            matcher.matches(annotation, &PAYLOAD)?;
        }
    }
    Ok(())
}

pub(super) fn types(matcher: &mut Matcher, program: &Program, lists: &[MetadataId]) -> Expected {
    let module = matcher.module;
    expect(lists.len() <= 2, "at most two lists")?;
    let mut structs = BTreeMap::new();
    for &list in lists {
        let (tag, pairs) = annotated(matcher, list)?;
        for (key, annotation) in pairs {
            let entries = matcher.tuple(annotation)?;
            match (tag, &key.kind) {
                (0, _) => {
                    let (&size, entries) = entries.split_first().ok_or("a size")?;
                    // An empty struct has one member in LLVM, and no entry.
                    let count =
                        if entries.is_empty() { 0 } else { members(matcher, key.ty)?.len() };
                    let (entries, more) = entries.split_at_checked(count).ok_or("more fields")?;
                    expect(members(matcher, key.ty).is_ok() && more.len() <= 1, "fewer fields")?;
                    let is_new = structs.insert(key.ty, (matcher.int(size)?, entries)).is_none();
                    expect(is_new, "each struct once")?;
                    entries.iter().try_for_each(|&entry| matcher.matches(entry, &FIELD))?;
                    more.iter().try_for_each(|&entry| matcher.matches(entry, &TEMPLATE))?;
                }
                (1, &ConstantKind::Function(id)) => {
                    let count = module.signature(module[id].ty).map_or(0, |it| it.1.len());
                    expect(entries.len() == count + 1, "an entry for each parameter")?;
                    matcher.matches(annotation, &PARAMETERS)?;
                }
                _ => return Err("structs or functions, as the tag says"),
            }
        }
    }

    let buffers = resource_records(module).zip(&program.resources);
    let buffers = buffers.filter(|(_, resource)| resource.class == ResourceClass::Cbv);
    let pointee =
        |record| module.pointee(module[module.as_constant(field(module, record, 1)?)?].ty);
    let mut pending: Vec<_> = buffers.filter_map(|(record, _)| Some(pointee(record)?.0)).collect();
    let (layouts, mut seen) = (Layouts { matcher, program, structs }, BTreeSet::new());
    while let Some(ty) = pending.pop().map(|ty| without_arrays(module, ty)) {
        if layouts.structs.contains_key(&ty) && seen.insert(ty) {
            layouts.check(ty)?;
            pending.extend(members(layouts.matcher, ty)?);
        }
    }
    Ok(())
}

struct Layouts<'a> {
    matcher: &'a Matcher<'a>,
    program: &'a Program,
    /// The size of each annotated struct in a constant buffer, and the entries of its fields.
    structs: BTreeMap<TypeId, (u64, &'a [Node])>,
}

impl Layouts<'_> {
    fn check(&self, ty: TypeId) -> Expected {
        let (matcher, module, (size, entries)) =
            (self.matcher, self.matcher.module, self.structs[&ty]);
        let mut spans = Vec::with_capacity(entries.len());
        for (&member, &entry) in members(matcher, ty)?.iter().zip(entries) {
            let offset = matcher.int(matcher.tagged(entry, OFFSET)).or(Err("an offset"))?;
            let (mut element, mut count) = (member, 1u64);
            while let Type::Array { element: inner, length } = module[element] {
                (element, count) = (inner, count.saturating_mul(length));
            }
            expect(element == member || offset.is_multiple_of(16), "arrays that start a row")?;
            let one = self.element_size(element, entry).min(u32::MAX.into());
            let before_last = count.saturating_sub(1).saturating_mul(one.next_multiple_of(16));
            let end = offset.saturating_add(before_last).saturating_add(one);
            expect(end <= size, "fields that lie within their constant buffer")?;
            spans.extend((end > offset).then_some((offset, end)));
        }
        spans.sort_unstable();
        expect(spans.windows(2).all(|it| it[0].1 <= it[1].0), "fields that do not overlap")
    }

    fn element_size(&self, ty: TypeId, entry: Node) -> u64 {
        let matcher = self.matcher;
        let number = |node| matcher.int(node).unwrap_or(0) & u64::from(u32::MAX);
        let scalar = match ComponentType::from_number(
            number(matcher.tagged(entry, COMPONENT_TYPE)) as u32
        ) {
            Some(it) if it.is_64_bit() => 8,
            Some(it) if it.is_16_bit() && self.program.native_16_bit => 2,
            _ => 4,
        };
        let matrix = fields(matcher.module, matcher.tagged(entry, MATRIX));
        match (&matcher.module[ty], self.structs.get(&ty), matrix) {
            (_, Some(&(size, _)), _) => size,
            (Type::Struct { .. }, _, &[rows, columns, orientation]) => {
                let is_column_major = number(orientation) == 2;
                let (rows, columns) =
                    if is_column_major { (columns, rows) } else { (rows, columns) };
                number(rows).wrapping_sub(1).saturating_mul(16).saturating_add(number(columns) * 4)
            }
            (Type::Struct { .. }, ..) => 0,
            (&Type::Vector { length, .. }, ..) => scalar * u64::from(length),
            _ => scalar,
        }
    }
}
