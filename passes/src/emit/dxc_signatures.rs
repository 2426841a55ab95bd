//! Packs the elements that HLSL declares as DXC does by default, so that stages of both compilers link.
//!
//! Every declared element stays, read or not. In the order of declaration, each takes the first place
//! where it fits beside those before it, so a stage may leave out the end of a struct. A vertex input
//! has rows of its own, and the clip and cull distances share two rows with nothing else.

use super::rows::too_many;
use super::signatures::{Place, Side, Signatures, Unwritten, element, is_kept};
use dxilc_container::stated::StatedElement;
use dxilc_container::{ComponentType, Element, Interpolation, SystemValue, registers_used};
use dxilc_shader_ir::{Component, Direction, Entry, Error, Meaning, Result, Stage, Varying};
use std::ops::Range;

const ADVICE: &str = "try `--frontend dxc`, on the stage by itself";
const ROWS: u32 = 32;
const SIDES: [Side; 3] = [Side::Inputs, Side::Outputs, Side::PatchOrPrimitive];

pub(super) fn pack(
    entry: &Entry,
    used: &[u8],
    stated: &Result<[Vec<StatedElement>; 3], String>,
) -> Result<Signatures> {
    let stated = stated.as_ref().map_err(|problem| {
        Error::unsupported(format!(
            "cannot pack the varyings as DXC does, since {problem}: {ADVICE}"
        ))
    })?;
    let mut packed = Signatures { places: vec![None; used.len()], ..Signatures::default() };
    for (side, elements) in SIDES.into_iter().zip(stated) {
        elements.iter().try_for_each(|stated| declare(&mut packed, entry, used, side, stated))?;
    }
    // What takes no register, a pixel shader's outputs, and the built-ins that options add.
    for (index, varying) in entry.varyings.iter().enumerate() {
        let must_be_declared = match varying.meaning {
            Meaning::Location(_) | Meaning::ClipDistance | Meaning::CullDistance => true,
            meaning => meaning == Meaning::Position && entry.stage != Stage::Fragment,
        };
        if packed.places[index].is_some() {
            continue;
        }
        if must_be_declared && used[index] != 0 {
            return Err(undeclared(varying));
        }
        if !must_be_declared && is_kept(entry.stage, varying, used[index], false) {
            packed.add(entry, varying, Some(index), used[index])?;
        }
    }
    for (side, elements) in SIDES.into_iter().zip(&mut packed.elements) {
        match (entry.stage, side) {
            (Stage::Fragment, Side::Outputs) => {}
            (Stage::Vertex, Side::Inputs) => stack(elements)?,
            _ => (0..4).try_for_each(|stream| allocate(elements, stream, entry.stage))?,
        }
    }
    let [inputs, outputs, extra] = &mut packed.elements;
    if entry.stage == Stage::Fragment {
        keep_sampling(inputs, entry, &packed.places)?;
    }
    if entry.stage == Stage::Mesh && registers_used(outputs, 0) + registers_used(extra, 0) > ROWS {
        return Err(too_many());
    }
    Ok(packed)
}

fn undeclared(varying: &Varying) -> Error {
    Error::unsupported(format!("cannot tell where DXC would put `{}`: {ADVICE}", varying.name))
}

/// Adds an element, and points the components of the varyings that feed it to their places in it.
fn declare(
    packed: &mut Signatures,
    entry: &Entry,
    used: &[u8],
    side: Side,
    StatedElement { element, sources }: &StatedElement,
) -> Result<()> {
    use ComponentType::{F32, I32, U32};
    let (columns, id) = (u32::from(element.columns), packed.elements[side as usize].len() as u32);
    if element.rows() > ROWS || id >= 4 * 4 * ROWS {
        return Err(too_many());
    }
    if !(1..=4).contains(&columns)
        || sources.is_empty()
        || sources.len() as u32 != element.rows() * columns
        || sources.iter().any(|source| source.1 >= 8)
        || element.stream >= 4
        || !matches!(element.component_type, F32 | I32 | U32)
    {
        return Err(Error::invalid(format!("the module misstates the element {}", element.name())));
    }
    let is_float = element.component_type == F32;
    let is_written = match side {
        Side::PatchOrPrimitive => entry.stage != Stage::TessellationEvaluation,
        _ => side == Side::Outputs,
    };
    let mut declared = Element { row: Some(0), usage_mask: 0, ..element.clone() };
    if !is_float && element.system_value != SystemValue::Arbitrary {
        declared.component_type = U32;
    }
    // Found before any is taken, since a varying feeds several of the scalars.
    let feeders = sources.iter().map(|source| feeder(packed, entry, side, element, source.0));
    let mut feeders: Vec<_> = feeders.collect();
    // A variable is declared whole or not at all, so what fits only a part is another's.
    match feeders[0] {
        None => feeders.fill(None),
        Some(first) if feeders.contains(&None) => return Err(undeclared(&entry.varyings[first])),
        Some(_) => {}
    }
    for ((scalar, &(_, component)), feeder) in (0..).zip(sources).zip(feeders) {
        let at = [id, scalar / columns, scalar % columns];
        if let Some(index) = feeder {
            if is_float != (entry.varyings[index].scalar == Component::F32) {
                return Err(undeclared(&entry.varyings[index]));
            }
            packed.places[index].get_or_insert(Place::scattered(side)).put(component, at);
        }
        let is_used = feeder.is_some_and(|index| used[index] >> component & 1 != 0);
        declared.usage_mask |= u8::from(is_used || is_written) << at[2];
        if is_written && !is_used {
            let joins = |&index: &usize| used[index] != 0 && rank(element, entry.stage) != 0;
            packed.unwritten.push(Unwritten {
                side,
                varying: feeder.filter(joins),
                at,
                is_float,
                bits: 32,
            });
        }
    }
    packed.elements[side as usize].push(declared);
    Ok(())
}

/// The varying that has this semantic index of an element. A matrix may take more indices in SPIR-V
/// than in DXIL, and so repeat one of a later element: then the first that is free is meant.
fn feeder(
    packed: &Signatures,
    entry: &Entry,
    side: Side,
    wanted: &Element,
    index: u32,
) -> Option<usize> {
    let feeds = |&at: &usize| {
        let varying = &entry.varyings[at];
        let is_named = match (varying.meaning, &varying.semantic) {
            (Meaning::Location(_), Some((name, own))) => {
                packed.places[at].is_none()
                    && *own == index
                    && name.eq_ignore_ascii_case(&wanted.semantic)
            }
            (Meaning::Location(_), None) => false,
            _ => {
                element(entry.stage, varying).is_ok_and(|it| it.system_value == wanted.system_value)
            }
        };
        is_named && Side::of(varying) == side && varying.stream == wanted.stream
    };
    (0..entry.varyings.len()).filter(feeds).min_by_key(|&at| match entry.varyings[at].meaning {
        Meaning::Location(location) => location,
        _ => 0,
    })
}

/// The compiler may have moved an input to the centroid or to each sample, and a row has one mode.
fn keep_sampling(inputs: &mut [Element], entry: &Entry, places: &[Option<Place>]) -> Result<()> {
    use Interpolation::*;
    let mut forces_samples = false;
    for (varying, place) in entry.varyings.iter().zip(places) {
        let Some([id, ..]) = place.and_then(|it| it.of(0)) else { continue };
        if varying.direction == Direction::Input {
            let declared = &mut inputs[id as usize].interpolation;
            match (varying.meaning, *declared, element(entry.stage, varying)?.interpolation) {
                (Meaning::Position, LinearNoPerspective, moved @ LinearNoPerspectiveCentroid) => {
                    *declared = moved
                }
                (Meaning::Location(_), own, new @ (LinearSample | LinearNoPerspectiveSample)) => {
                    forces_samples |= own != new
                }
                _ => {}
            }
        }
    }
    for input in inputs.iter_mut().filter(|it| forces_samples && !is_distance(it)) {
        input.interpolation = match input.interpolation {
            Linear | LinearCentroid => LinearSample,
            LinearNoPerspective | LinearNoPerspectiveCentroid => LinearNoPerspectiveSample,
            other => other,
        };
    }
    Ok(())
}

fn stack(elements: &mut [Element]) -> Result<()> {
    let mut end = 0;
    for element in elements {
        (element.row, element.column, end) = (Some(end), 0, end + element.rows());
    }
    if end > ROWS { Err(too_many()) } else { Ok(()) }
}

/// Places the elements of one stream that take a register.
fn allocate(elements: &mut [Element], stream: u8, stage: Stage) -> Result<()> {
    let (mut placed, mut distance_rows) = (Vec::<Element>::new(), Vec::new());
    for element in elements.iter_mut().filter(|it| it.stream == stream && it.row.is_some()) {
        let (end, height) = (registers_used(&placed, stream), element.rows());
        // The factors keep to the right, which leaves their rows to the user's values.
        let first_column = if is_factor(element) && height > 1 { 3 } else { 0 };
        let columns = first_column..5 - element.columns;
        let starts = (0..=end).filter(|start| start + height <= ROWS);
        let mut spots = starts.flat_map(|row| columns.clone().map(move |column| (row, column)));
        let found = spots.find(|&(row, column)| {
            (element.row, element.column) = (Some(row), column);
            let new_rows = rows(element).filter(|row| !distance_rows.contains(row)).count();
            let has_room = !is_distance(element) || distance_rows.len() + new_rows <= 2;
            has_room && placed.iter().all(|other| may_meet(element, other, stage))
        });
        match (found, is_distance(element)) {
            (None, true) => {
                return Err(Error::limit("the clip and cull distances do not fit two registers"));
            }
            (None, false) => return Err(too_many()),
            (Some(_), true) => {
                distance_rows.extend(rows(element));
                distance_rows.sort_unstable();
                distance_rows.dedup();
            }
            (Some(_), false) => {}
        }
        placed.push(element.clone());
    }
    Ok(())
}

fn rows(element: &Element) -> Range<u32> {
    let first = element.row.unwrap_or_default();
    first..first + element.rows()
}

fn is_distance(element: &Element) -> bool {
    matches!(element.system_value, SystemValue::ClipDistance | SystemValue::CullDistance)
}

fn is_factor(element: &Element) -> bool {
    matches!(element.system_value, SystemValue::TessFactor | SystemValue::InsideTessFactor)
}

/// In a row the user's values come first, and what the rasterizer can make up comes last.
fn rank(element: &Element, stage: Stage) -> u8 {
    match element.system_value {
        SystemValue::Arbitrary => 0,
        SystemValue::PrimitiveId | SystemValue::IsFrontFace if stage != Stage::Mesh => 2,
        _ => 1,
    }
}

/// Whether two elements may lie where they do.
fn may_meet(a: &Element, b: &Element, stage: Stage) -> bool {
    let (left, right) = if a.column <= b.column { (a, b) } else { (b, a) };
    // Rows can be indexed as a range, and no such range may reach past a system value's own.
    let confines = |system: &Element, other: &Element| {
        let (own, others) = (rows(system), rows(other));
        rank(system, stage) == 0
            || is_distance(system)
            || own.start <= others.start && others.end <= own.end
    };
    rows(a).end <= rows(b).start
        || rows(b).end <= rows(a).start
        || left.column + left.columns <= right.column
            && rank(left, stage) <= rank(right, stage)
            && a.interpolation == b.interpolation
            && is_distance(a) == is_distance(b)
            && confines(a, b)
            && confines(b, a)
}
