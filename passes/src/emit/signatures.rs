//! Packs varyings into signatures, so that stages compiled apart link.
//!
//! Direct3D links two stages only if each element lies in the same register on both sides. So between
//! stages the register follows from what a varying means, and never from what else is there:
//!
//! | Row | Holds |
//! |---|---|
//! | 0 | the position |
//! | n + 1 | Location n |
//! | 28 | primitive ID, front-facing |
//! | 29 | layer, viewport, shading rate |
//! | 30, 31 | clip distances from row 30 on; cull distances from row 31 back |
//!
//! A location keeps its row, and a system value that finds its own taken moves.
//!
//! View instancing also pairs inputs with outputs by their places in the two lists. So both have one
//! order, with what the rasterizer can make up last, and no input is left out before one that stays.
//!
//! Patch constants have the outer factors from row 0, the inner from row 4, and Location n in row n + 6.

use super::registers::component_type;
use super::rows::{FIRST_SYSTEM_ROW, ROWS, pack_densely, settle, too_many};
use dxilc_container::{ComponentType, Element, Interpolation as Mode, SystemValue};
use dxilc_shader_ir::{
    Component, Diagnostic, Direction, Domain, Entry, Error, Interpolation, Meaning, Rate, Result,
    Sampling, Stage, Varying,
};
use std::borrow::Cow;

const GENERATED_ROW: u32 = FIRST_SYSTEM_ROW;
const ROUTING_ROW: u32 = 29;
pub(super) const CLIP_ROW: u32 = 30;
const CULL_ROW: u32 = 31;
const INNER_FACTOR_ROW: u32 = 4;
const FIRST_PATCH_ROW: u32 = 6;

/// Which of an entry point's three signatures.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Inputs,
    Outputs,
    PatchOrPrimitive,
}

impl Side {
    pub fn of(varying: &Varying) -> Self {
        match (varying.direction, varying.rate) {
            (_, Rate::Patch) | (Direction::Output, Rate::Primitive) => Side::PatchOrPrimitive,
            (Direction::Input, _) => Side::Inputs,
            (Direction::Output, _) => Side::Outputs,
        }
    }
}

/// Where a varying went. Each four components take an element, unless they are rows of one.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub side: Side,
    element: u32,
    /// The varying's row in its element, and how many that has.
    pub row: u32,
    pub rows: u32,
    in_rows: bool,
    components: u32,
    /// Where each component went, if the fields above give it no place.
    scattered: [Option<[u32; 3]>; 8],
}

impl Place {
    pub fn scattered(side: Side) -> Self {
        Self {
            side,
            element: 0,
            row: 0,
            rows: 1,
            in_rows: false,
            components: 0,
            scattered: [None; 8],
        }
    }

    pub fn in_element(side: Side, id: u32, element: &Element, row: u32) -> Self {
        Self {
            element: id,
            row,
            rows: element.rows(),
            components: element.columns.into(),
            ..Self::scattered(side)
        }
    }

    pub fn put(&mut self, component: u8, at: [u32; 3]) {
        self.scattered[usize::from(component)] = Some(at);
    }

    /// The element, row and column of a component; `None` for a factor that the domain lacks.
    pub fn of(self, component: u32) -> Option<[u32; 3]> {
        if component >= self.components {
            return *self.scattered.get(component as usize)?;
        }
        Some(if self.in_rows {
            [self.element, component, 0]
        } else {
            [self.element + component / 4, self.row, component % 4]
        })
    }
}

/// A component of an output that no call writes. The validator wants a store of each system value, and
/// the runtime refuses to link a reader to what is never written.
pub(super) struct Unwritten {
    pub side: Side,
    /// In a mesh shader, the varying whose stores it joins. Without one, it is stored once.
    pub varying: Option<usize>,
    pub at: [u32; 3],
    pub is_float: bool,
    pub bits: u32,
}

#[derive(Default)]
pub(super) struct Signatures {
    pub elements: [Vec<Element>; 3],
    /// For each varying; `None` if it was dropped.
    pub places: Vec<Option<Place>>,
    pub unwritten: Vec<Unwritten>,
}

pub(super) fn pack(
    entry: &Entry,
    used: &[u8],
    keep_unread: bool,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Signatures> {
    let mut packed = Signatures { places: vec![None; used.len()], ..Signatures::default() };
    let kept = kept_varyings(entry, used, keep_unread);

    // Both tessellation stages must declare the factors of their domain, used or not.
    let domain = entry.modes.tessellation.as_ref().map(|mode| mode.domain);
    let direction = match entry.stage {
        Stage::TessellationControl => Some(Direction::Output),
        Stage::TessellationEvaluation => Some(Direction::Input),
        _ => None,
    };
    if let (Some(domain), Some(direction)) = (domain, direction) {
        let counts = match domain {
            Domain::Isolines => [2, 0],
            Domain::Triangles => [3, 1],
            Domain::Quads => [4, 2],
            other => unreachable!("DXIL has no domain {other:?}"),
        };
        for (meaning, count) in
            [Meaning::OuterTessellation, Meaning::InnerTessellation].into_iter().zip(counts)
        {
            let index = entry.varyings.iter().position(|it| it.meaning == meaning);
            let factors = Varying {
                rate: Rate::Patch,
                ..Varying::new("", direction, meaning, Component::F32, count)
            };
            packed.add(entry, &factors, index, index.map_or(0, |index| used[index]))?;
        }
    }
    for index in kept {
        packed.add(entry, &entry.varyings[index], Some(index), used[index])?;
    }

    settle_all(&mut packed.elements, entry.stage, warnings)?;
    Ok(packed)
}

/// Gives each element the row that it asks for, or another.
pub(super) fn settle_all(
    [inputs, outputs, extra]: &mut [Vec<Element>; 3],
    stage: Stage,
    warnings: &mut Vec<Diagnostic>,
) -> Result<()> {
    let has_moved = |it: &Element| {
        it.system_value == SystemValue::CullDistance && it.row == Some(CULL_ROW) && it.column > 0
    };
    if outputs.iter().any(has_moved) {
        warnings.push(Diagnostic::new("the cull distances share a register with clip distances: a later stage that reads them must read those too"));
    }
    if stage == Stage::Mesh {
        // Mesh outputs link by semantic, and both of their signatures share the 32 rows.
        pack_densely(extra);
        let rows = |elements: &[Element]| dxilc_container::registers_used(elements, 0);
        if rows(outputs).saturating_add(rows(extra)) > ROWS {
            pack_densely(outputs);
        }
        if rows(outputs) + rows(extra) > ROWS {
            return Err(too_many());
        }
    }
    // Vertex inputs link by semantic too, so a move needs no warning.
    settle(inputs, if stage == Stage::Vertex { None } else { Some(warnings) })?;
    settle(outputs, Some(warnings))?;
    settle(extra, Some(warnings))
}

/// In the order of their elements.
fn kept_varyings(entry: &Entry, used: &[u8], keep_unread: bool) -> Vec<usize> {
    let (stage, varyings) = (entry.stage, &entry.varyings);
    let stays = |at: usize| is_kept(stage, &varyings[at], used[at], keep_unread);
    let is_paired = |varying: &Varying| {
        let is_certain = matches!(varying.meaning, Meaning::Location(_) | Meaning::Position);
        // GLSL declares a vertex's distances whether the stage before has them or not.
        varying.direction == Direction::Input
            && rank(varying.meaning) < UNPACKED
            && (stage == Stage::Fragment || is_certain && stage != Stage::Vertex)
    };
    let paired = (0..used.len()).filter(|&at| is_paired(&varyings[at]) && stays(at));
    let last = paired.map(|at| match varyings[at].meaning {
        // System values may have to make way for it, and then do so alike in both stages.
        Meaning::Location(number) if number >= FIRST_SYSTEM_ROW - 1 => UNPACKED,
        meaning => rank(meaning),
    });
    let last = last.max();
    let leads = |varying: &Varying| is_paired(varying) && Some(rank(varying.meaning)) < last;
    let mut kept: Vec<_> =
        (0..used.len()).filter(|&at| stays(at) || leads(&varyings[at])).collect();
    kept.sort_by_key(|&at| (varyings[at].stream, rank(varyings[at].meaning)));
    kept
}

pub(super) fn is_kept(stage: Stage, varying: &Varying, used: u8, keep_unread: bool) -> bool {
    use Meaning::*;
    match (varying.meaning, varying.direction) {
        (OuterTessellation | InnerTessellation, _) => false,
        _ if used != 0 => true,
        // Declaring these changes how the pipeline runs, and no later stage needs them.
        (
            Depth | DepthGreaterEqual | DepthLessEqual | SampleMask | StencilReference
            | CullPrimitive | ShadingRate,
            _,
        ) => false,
        (_, Direction::Output) | (SampleIndex, _) => true,
        (Location(_) | Position | VertexId | InstanceId | FrontFacing, _) if keep_unread => true,
        // Direct3D wants all that the control shader writes declared again.
        _ if stage == Stage::TessellationEvaluation => true,
        (meaning, _) => varying.sampling == Sampling::Sample && meaning != Barycentrics,
    }
}

/// The rank of what has no register between stages.
const UNPACKED: (u8, u32) = (5, 0);

/// The order of elements.
fn rank(meaning: Meaning) -> (u8, u32) {
    match meaning {
        Meaning::Position => (0, 0),
        Meaning::Location(number) | Meaning::Target(number) => (1, number),
        Meaning::ClipDistance => (2, 0),
        Meaning::CullDistance => (2, 1),
        Meaning::Layer => (3, 0),
        Meaning::Viewport => (3, 1),
        Meaning::ShadingRate => (3, 2),
        Meaning::PrimitiveId => (4, 0),
        Meaning::FrontFacing => (4, 1),
        _ => UNPACKED,
    }
}

impl Signatures {
    pub fn add(
        &mut self,
        entry: &Entry,
        varying: &Varying,
        index: Option<usize>,
        used: u8,
    ) -> Result<()> {
        if !varying.belongs_in(entry.stage) {
            let Varying { name, direction, rate, meaning, .. } = varying;
            return Err(Error::invalid(format!(
                "a {} shader cannot have `{name}`, an {direction:?} of {meaning:?} for each {rate:?}",
                entry.stage.name()
            )));
        }
        let side = Side::of(varying);
        let components = u32::from(varying.components);
        let is_distance = matches!(varying.meaning, Meaning::ClipDistance | Meaning::CullDistance);
        if components > if is_distance { 8 } else { 4 } {
            return Err(Error::limit(format!(
                "`{}` has more components than Direct3D allows",
                varying.name
            )));
        }
        let in_rows =
            matches!(varying.meaning, Meaning::OuterTessellation | Meaning::InnerTessellation);
        let elements = &mut self.elements[side as usize];
        let place =
            Place { element: elements.len() as u32, in_rows, components, ..Place::scattered(side) };
        if let Some(index) = index {
            self.places[index] = Some(place);
        }

        let must_write = varying.direction == Direction::Output
            && !matches!(varying.meaning, Meaning::Target(_));
        let joins_stores = used != 0 && !matches!(varying.meaning, Meaning::Location(_));
        for component in
            (0..components).filter(|component| must_write && used >> component & 1 == 0)
        {
            let at = place.of(component).expect("the component is in range");
            self.unwritten.push(Unwritten {
                side,
                varying: index.filter(|_| joins_stores),
                at,
                is_float: varying.scalar == Component::F32,
                bits: 32,
            });
        }
        let used = if must_write { u8::MAX } else { used };

        for part in 0..components.div_ceil(4) {
            let mut element = element(entry.stage, varying)?;
            element.columns = (components - 4 * part).min(4) as u8;
            element.usage_mask = used >> (4 * part) & ((1 << element.columns) - 1);
            if in_rows {
                element.indices = (0..components).collect();
                (element.columns, element.usage_mask) = (1, u8::from(used != 0));
            } else if is_distance {
                let (row, column) = distance_place(entry, varying, part, elements)?;
                (element.indices[0], element.row, element.column) = (part, Some(row), column);
            } else if varying.meaning == Meaning::Barycentrics {
                element.indices[0] =
                    elements.iter().filter(|it| it.system_value == element.system_value).count()
                        as u32;
            }
            elements.push(element);
        }
        Ok(())
    }
}

fn distance_place(
    entry: &Entry,
    varying: &Varying,
    part: u32,
    before: &[Element],
) -> Result<(u32, u8)> {
    if varying.meaning == Meaning::ClipDistance {
        return Ok((CLIP_ROW + part, 0));
    }
    let beside = |it: &&Varying| {
        (it.meaning, it.direction, it.stream)
            == (Meaning::ClipDistance, varying.direction, varying.stream)
    };
    let clips = entry.varyings.iter().find(beside).map_or(0, |it| it.components);
    // GLSL's inputs declare one clip distance, whether the stage before has it or not.
    let is_kept = before.iter().any(|it| it.system_value == SystemValue::ClipDistance);
    if (is_kept || clips > 4) && clips.saturating_add(varying.components) > 8 {
        return Err(Error::limit("Direct3D allows 8 clip and cull distances together"));
    }
    Ok(if part == 0 {
        (CULL_ROW, clips.saturating_sub(4))
    } else {
        (CLIP_ROW, 8 - varying.components)
    })
}

/// The element of a varying, in the row that it asks for.
pub(super) fn element(stage: Stage, varying: &Varying) -> Result<Element> {
    use SystemValue as S;
    let is_attribute = stage == Stage::Vertex && varying.direction == Direction::Input;
    let (system_value, index, row, column) = match varying.meaning {
        Meaning::Location(number) => {
            let first = match varying.rate {
                Rate::Patch => FIRST_PATCH_ROW,
                _ => u32::from(!is_attribute),
            };
            (S::Arbitrary, number, Some(number.saturating_add(first)), 0)
        }
        Meaning::Target(number @ ..8) => (S::Target, number, Some(number), 0),
        Meaning::Target(number) => {
            return Err(Error::limit(format!(
                "`{}` goes to colour target {number}, and Direct3D has 8",
                varying.name
            )));
        }
        Meaning::Position => (S::Position, 0, Some(0), 0),
        Meaning::ClipDistance => (S::ClipDistance, 0, None, 0),
        Meaning::CullDistance => (S::CullDistance, 0, None, 0),
        // Any row that the attributes leave free.
        Meaning::VertexId => (S::VertexId, 0, Some(ROWS), 0),
        Meaning::InstanceId => (S::InstanceId, 0, Some(ROWS), 0),
        Meaning::PrimitiveId => (S::PrimitiveId, 0, Some(GENERATED_ROW), 0),
        Meaning::FrontFacing => (S::IsFrontFace, 0, Some(GENERATED_ROW), 1),
        Meaning::Layer => (S::RenderTargetArrayIndex, 0, Some(ROUTING_ROW), 0),
        Meaning::Viewport => (S::ViewportArrayIndex, 0, Some(ROUTING_ROW), 1),
        Meaning::ShadingRate => (S::ShadingRate, 0, Some(ROUTING_ROW), 2),
        Meaning::OuterTessellation => (S::TessFactor, 0, Some(0), 0),
        Meaning::InnerTessellation => (S::InsideTessFactor, 0, Some(INNER_FACTOR_ROW), 0),
        Meaning::SampleIndex => (S::SampleIndex, 0, None, 0),
        Meaning::SampleMask => (S::Coverage, 0, None, 0),
        Meaning::Depth => (S::Depth, 0, None, 0),
        Meaning::DepthGreaterEqual => (S::DepthGreaterEqual, 0, None, 0),
        Meaning::DepthLessEqual => (S::DepthLessEqual, 0, None, 0),
        Meaning::StencilReference => (S::StencilRef, 0, None, 0),
        Meaning::Barycentrics => (S::Barycentrics, 0, None, 0),
        Meaning::CullPrimitive => (S::CullPrimitive, 0, None, 0),
    };
    // A vertex input keeps even a name such as `SV_Position`, since the input layout has it too.
    let is_own = |name: &str| !name.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("SV_"));
    let (semantic, index) = match (system_value.semantic(), &varying.semantic) {
        (Some(name), _) => (Cow::Borrowed(name), index),
        (None, Some((name, index))) if is_own(name) || is_attribute => {
            (Cow::Owned(name.clone()), *index)
        }
        (None, _) => (Cow::Borrowed("TEXCOORD"), index),
    };
    let component_type = match (system_value, varying.scalar) {
        (S::CullPrimitive, _) => ComponentType::I1,
        (S::Arbitrary | S::Target, scalar) | (_, scalar @ Component::F32) => component_type(scalar),
        _ => ComponentType::U32,
    };
    let is_target_side = stage == Stage::Fragment && varying.direction == Direction::Output;
    let has_mode = !(is_attribute || is_target_side || varying.rate == Rate::Patch);
    Ok(Element {
        semantic,
        indices: vec![index],
        system_value,
        component_type,
        interpolation: if has_mode { interpolation(varying) } else { Mode::Undefined },
        row,
        column,
        stream: varying.stream,
        ..Element::default()
    })
}

fn interpolation(varying: &Varying) -> Mode {
    let (interpolation, sampling) = match varying.meaning {
        Meaning::Position => (Interpolation::NoPerspective, varying.sampling),
        // They may share a row, which has one mode.
        Meaning::ClipDistance | Meaning::CullDistance => {
            (Interpolation::Perspective, Sampling::Center)
        }
        _ if varying.scalar != Component::F32 || varying.rate == Rate::Primitive => {
            return Mode::Constant;
        }
        _ => (varying.interpolation, varying.sampling),
    };
    match (interpolation, sampling) {
        (Interpolation::Flat, _) => Mode::Constant,
        (Interpolation::Perspective, Sampling::Center) => Mode::Linear,
        (Interpolation::Perspective, Sampling::Centroid) => Mode::LinearCentroid,
        (Interpolation::Perspective, Sampling::Sample) => Mode::LinearSample,
        (Interpolation::NoPerspective, Sampling::Center) => Mode::LinearNoPerspective,
        (Interpolation::NoPerspective, Sampling::Centroid) => Mode::LinearNoPerspectiveCentroid,
        (Interpolation::NoPerspective, Sampling::Sample) => Mode::LinearNoPerspectiveSample,
    }
}
