//! Which semantics a signature may hold, and how its elements may share registers.

use std::collections::{BTreeMap, BTreeSet};

use dxilc_container::{
    ComponentType, Declared, Element, EntryPoint, Interpolation, ShaderFlags, ShaderKind,
    SystemValue,
};

use super::{Faults, Rule};

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Input,
    Output,
    Third,
}

/// How an element takes its place. Within a register, columns go in the order of the variants.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Role {
    User,
    System,
    /// Made by the hardware between two stages.
    Generated,
    Unpacked,
}

/// `None` if the signature cannot hold the value.
fn role(kind: ShaderKind, side: Side, value: SystemValue) -> Option<Role> {
    use ShaderKind::{Domain, Geometry, Hull, Mesh, Pixel, Vertex};
    use Side::{Input, Output, Third};
    use SystemValue::*;
    let is_varying = matches!(
        (kind, side),
        (Vertex | Mesh, Output) | (Hull | Domain | Geometry, Input | Output) | (Pixel, Input)
    );
    Some(match (value, kind, side) {
        (Arbitrary, Vertex, Input) | (Arbitrary, Hull | Domain | Mesh, Third) => Role::User,
        (Arbitrary, ..) if is_varying => Role::User,
        (VertexId | InstanceId, Vertex, Input)
        | (TessFactor | InsideTessFactor, Hull | Domain, Third) => Role::System,
        (Position | ClipDistance | CullDistance, ..) if is_varying => Role::System,
        (RenderTargetArrayIndex | ViewportArrayIndex | ShadingRate | PrimitiveId, Mesh, Third) => {
            Role::System
        }
        (RenderTargetArrayIndex | ViewportArrayIndex | ShadingRate, ..)
            if is_varying && kind != Mesh =>
        {
            Role::System
        }
        (Target, Pixel, Output) => Role::System,
        (PrimitiveId | IsFrontFace, Geometry, Output)
        | (PrimitiveId | IsFrontFace, Pixel, Input) => Role::Generated,
        (PrimitiveId, Geometry, Input)
        | (SampleIndex | Barycentrics, Pixel, Input)
        | (CullPrimitive, Mesh, Third) => Role::Unpacked,
        (Coverage | Depth | DepthLessEqual | DepthGreaterEqual | StencilRef, Pixel, Output) => {
            Role::Unpacked
        }
        _ => return None,
    })
}

pub(super) fn check(declared: &Declared, entry: &EntryPoint, faults: &mut Faults) {
    let (program, kind) = (&declared.program, entry.stage.kind());
    if kind == ShaderKind::Pixel
        && let Some(problem) = pixel_problem(entry)
    {
        faults.add(Rule::Interpolation, format_args!("{} {problem}", entry.name));
    }
    for (side, signature) in
        [Side::Input, Side::Output, Side::Third].into_iter().zip(entry.signatures())
    {
        let mut semantics = BTreeSet::new();
        let mut registers: BTreeMap<(u8, u32), Vec<(&Element, Role)>> = BTreeMap::new();
        for element in signature {
            let label = label(side, element);
            let Some(role) = role(kind, side, element.system_value) else {
                faults.add(Rule::Semantic, format_args!("a {kind} shader cannot have {label}"));
                continue;
            };
            let problems = [
                (Rule::Semantic, semantic_problem(element)),
                (
                    if kind == ShaderKind::Mesh { Rule::Runtime } else { Rule::Semantic },
                    (!element.surplus_indices.is_empty())
                        .then_some("has more semantic indices than rows"),
                ),
                (
                    Rule::Packing,
                    placement_problem(
                        element,
                        role,
                        program.kind == ShaderKind::Geometry && side == Side::Output,
                    ),
                ),
                (Rule::Interpolation, interpolation_problem(element, kind, side)),
            ];
            for (rule, problem) in
                problems.into_iter().filter_map(|(rule, problem)| Some((rule, problem?)))
            {
                faults.add(rule, format_args!("{label} {problem}"));
            }
            let name = if element.system_value.is_depth() {
                "SV_DEPTH".into()
            } else {
                element.name().to_ascii_uppercase()
            };
            if !element
                .indices
                .iter()
                .all(|&index| semantics.insert((element.stream, name.clone(), index)))
            {
                faults.add(Rule::SemanticRepeated, format_args!("{label} is declared twice"));
            }
            for row in element
                .row
                .into_iter()
                .flat_map(|first| first..first.saturating_add(element.rows()))
            {
                let neighbours = registers.entry((element.stream, row)).or_default();
                let mut conflicts = neighbours
                    .iter()
                    .filter_map(|&other| conflict((element, role), other, program.native_16_bit));
                if let Some((rule, problem)) = conflicts.next() {
                    faults.add(rule, format_args!("{label} {problem} in register {row}"));
                }
                // Four fill a register, and more would make the work quadratic.
                neighbours.extend((neighbours.len() < 4).then_some((element, role)));
            }
        }
        let has_room = |row| {
            let mut elements = registers.get(&(0, row)).into_iter().flatten();
            elements.all(|(it, _)| {
                it.mask() < 8 && it.rows() == 1 && it.interpolation <= Interpolation::Constant
            })
        };
        let needs_room = (program.kind, side) == (ShaderKind::Pixel, Side::Input)
            && declared.flags.contains(ShaderFlags::VIEW_ID);
        if needs_room && !(0..32).any(has_room) {
            faults.add(Rule::Packing, "the inputs leave no column for the view's number");
        }
        for stream in 0..4 {
            let rows = registers.range((stream, 0)..=(stream, u32::MAX));
            if rows
                .filter(|(_, elements)| elements.iter().any(|(element, _)| is_distance(element)))
                .count()
                > 2
            {
                faults.add(Rule::Packing, "clip and cull distances take more than two registers");
            }
        }
    }
}

fn is_distance(element: &Element) -> bool {
    matches!(element.system_value, SystemValue::ClipDistance | SystemValue::CullDistance)
}

fn is_factor(element: &Element) -> bool {
    matches!(element.system_value, SystemValue::TessFactor | SystemValue::InsideTessFactor)
}

fn pixel_problem(entry: &EntryPoint) -> Option<&'static str> {
    use Interpolation::*;
    use SystemValue::{Barycentrics, DepthGreaterEqual, DepthLessEqual, Position, SampleIndex};
    let modes = |value| {
        entry.inputs.iter().filter(move |it| it.system_value == value).map(|it| it.interpolation)
    };
    let is_per_sample = entry
        .inputs
        .iter()
        .any(|it| it.system_value == SampleIndex || it.interpolation.is_per_sample());
    let is_conservative = entry
        .outputs
        .iter()
        .any(|it| matches!(it.system_value, DepthLessEqual | DepthGreaterEqual));
    let with_perspective = modes(Barycentrics)
        .filter(|it| matches!(it, Linear | LinearCentroid | LinearSample))
        .count();
    if is_conservative
        && !is_per_sample
        && modes(Position).any(|it| !matches!(it, Undefined | LinearNoPerspectiveCentroid))
    {
        Some("writes conservative depth, so it must read its position at the centroid")
    } else if modes(Barycentrics).any(|it| it <= Constant) {
        Some("has barycentrics that are not interpolated")
    } else {
        (with_perspective > 1 || modes(Barycentrics).count() - with_perspective > 1)
            .then_some("has two barycentrics with one kind of perspective")
    }
}

fn label(side: Side, element: &Element) -> String {
    let side = match side {
        Side::Input => "input",
        Side::Output => "output",
        Side::Third => "patch or primitive value",
    };
    format!("the {side} {}{}", element.semantic, element.indices.first().unwrap_or(&0))
}

fn semantic_problem(element: &Element) -> Option<&'static str> {
    use SystemValue::*;
    let Element { component_type: ty, columns, system_value, .. } = *element;
    let is_float = ty.is_float() && !ty.is_64_bit();
    let is_single = columns == 1 && element.rows() == 1;
    let has_right_type = match system_value {
        Arbitrary => is_float || (ComponentType::I1..=ComponentType::U64).contains(&ty),
        Target => is_float || (ComponentType::I1..=ComponentType::U32).contains(&ty),
        Position => is_float && (element.rows(), columns) == (1, 4),
        Barycentrics => is_float && (element.rows(), columns) == (1, 3),
        ClipDistance | CullDistance | TessFactor | InsideTessFactor => is_float,
        Depth | DepthLessEqual | DepthGreaterEqual => is_float && is_single,
        CullPrimitive => ty == ComponentType::I1 && is_single,
        IsFrontFace => matches!(ty, ComponentType::U32 | ComponentType::I32) && is_single,
        Coverage => ty == ComponentType::U32 && is_single,
        _ => matches!(ty, ComponentType::U32 | ComponentType::U16) && is_single,
    };
    let last_index = match system_value {
        Arbitrary | Target | ClipDistance | CullDistance => u32::MAX,
        Barycentrics => 1,
        _ => 0,
    };
    if element.indices.first() > Some(&last_index) {
        Some("has an index that its system value cannot have")
    } else if !(1..=64).contains(&element.semantic.len()) {
        Some("needs a name of 1 to 64 bytes")
    } else if system_value
        .semantic()
        .is_some_and(|name| !name.eq_ignore_ascii_case(&element.semantic))
    {
        Some("does not have the name of its system value")
    } else {
        (!has_right_type).then_some("has the wrong type or size")
    }
}

fn placement_problem(element: &Element, role: Role, has_streams: bool) -> Option<&'static str> {
    let is_target = element.system_value == SystemValue::Target;
    match element.row {
        _ if element.stream != 0 && !has_streams => Some("cannot be in a stream"),
        _ if u32::from(element.usage_mask) << element.column.min(4) > 15 => {
            Some("uses columns beyond its register")
        }
        Some(_) if role == Role::Unpacked => Some("takes no register"),
        None if role != Role::Unpacked => Some("needs a register"),
        Some(row) if is_target && (row > 7 || element.column != 0 || element.indices != [row]) => {
            Some("must fill the register of its own index, 0 to 7, from x")
        }
        _ => None,
    }
}

fn interpolation_problem(element: &Element, kind: ShaderKind, side: Side) -> Option<&'static str> {
    let mode = element.interpolation;
    match (kind, side) {
        (ShaderKind::Mesh, Side::Third) => {
            (mode != Interpolation::Constant).then_some("must be constant")
        }
        (ShaderKind::Vertex, Side::Input)
        | (ShaderKind::Pixel, Side::Output)
        | (_, Side::Third) => {
            (mode != Interpolation::Undefined).then_some("cannot have an interpolation mode")
        }
        _ => (mode > Interpolation::Constant && !element.component_type.is_float())
            .then_some("is an integer, so it must be constant"),
    }
}

/// Between an element and one that was placed before it.
fn conflict(
    a: (&Element, Role),
    b: (&Element, Role),
    native_16_bit: bool,
) -> Option<(Rule, &'static str)> {
    let ((left, left_role), (right, right_role)) =
        if a.0.column <= b.0.column { (a, b) } else { (b, a) };
    // An array may be indexed, which takes the other elements of its rows along.
    let span = |it: &Element| (it.row.unwrap_or(0), it.row.unwrap_or(0).saturating_add(it.rows()));
    let is_dragged = |(one, role): (&Element, Role), array: &Element| match span(one) {
        (first, end) if is_factor(one) => span(array).0 < first || span(array).1 > end,
        _ => role != Role::User && !is_distance(one) && array.rows() > 1,
    };
    let width = |it: &Element| {
        let ty = it.component_type;
        (matches!(ty, ComponentType::I64 | ComponentType::U64), native_16_bit && ty.is_16_bit())
    };
    if left.mask() & right.mask() != 0 {
        Some((Rule::ElementOverlap, "overlaps another element"))
    } else if b.0.interpolation != Interpolation::Undefined
        && a.0.interpolation != b.0.interpolation
    {
        Some((Rule::Interpolation, "meets another interpolation mode"))
    } else if is_dragged(a, b.0) || is_dragged(b, a.0) {
        Some((Rule::Packing, "puts a system value beside an array"))
    } else if left_role > right_role {
        Some((Rule::Packing, "breaks the order of user, system and generated values"))
    } else if width(a.0) != width(b.0) {
        Some((Rule::Packing, "meets an element of another width"))
    } else {
        None
    }
}
