//! The ops that reach an entry point's signatures, against that entry point.

use std::collections::BTreeMap;

use dxilc_container::{
    Element, EntryPoint, InputPrimitive, Interpolation, ShaderKind, StageProperties, SystemValue,
    TessellatorDomain,
};
use dxilc_ops::semantics::Role;

use super::calls::{Call, Report};
use super::{Code, Faults, Rule};

/// What one function has done with the signatures so far.
#[derive(Default)]
pub(super) struct Accesses {
    /// The columns that it has stored, by signature and element.
    written: BTreeMap<(usize, u64), u8>,
    /// Whether it has read the coverage, and the inner coverage.
    coverages: [bool; 2],
}

impl Accesses {
    pub fn check(&mut self, call: Call, fault: Report) {
        let name = &*call.op.name;
        let element = call.roles.iter().enumerate().find_map(|(at, role)| match *role {
            Role::Element(signature) => Some((at, usize::from(signature))),
            _ => None,
        });
        let is_stream = matches!(name, "EmitStream" | "CutStream" | "EmitThenCutStream");
        let is_system_value = matches!(
            name,
            "DomainLocation" | "OutputControlPointID" | "Coverage" | "InnerCoverage" | "ViewID"
        );
        if element.is_none() && !is_stream && !is_system_value {
            return;
        }
        let Some(entry) = call.code.entry else {
            return fault(Rule::ElementAccess, format!("{name} is outside an entry point"));
        };
        let mut found = None;
        if let Some((at, signature)) = element {
            let Some((id, column)) = call.int(at).zip(call.int(at + 2)) else {
                return fault(
                    Rule::OperandConstant,
                    format!("the element and column of {name} must be constants"),
                );
            };
            let holds = |element: &&Element| {
                column < element.columns.min(4).into()
                    && call.int(at + 1).is_none_or(|row| row < element.rows().into())
            };
            found = entry.signatures()[signature].get(id as usize).filter(holds);
            if found.is_none() {
                return fault(
                    Rule::ElementAccess,
                    format!("{name} reaches outside element {id} or its signature"),
                );
            } else if call.op.result == dxilc_ops::Type::Void {
                *self.written.entry((signature, id)).or_default() |= 1 << column;
            }
        }
        self.coverages[0] |= name == "Coverage";
        self.coverages[1] |= name == "InnerCoverage";
        if let Some(problem) = problem(call, entry, found, is_stream) {
            fault(Rule::ElementAccess, format!("{name} {problem}"));
        }
    }

    /// Every column of a system value needs a store, since fixed hardware reads it.
    pub fn finish(self, code: Code, faults: &mut Faults) {
        let Some(entry) = code.entry else { return };
        if self.coverages == [true; 2] {
            faults.add(
                Rule::ElementAccess,
                format_args!("{} reads both kinds of coverage", entry.name),
            );
        }
        let signature = match code.stage {
            ShaderKind::Hull if entry.function == code.function.name => return,
            ShaderKind::Hull => 2,
            _ => 1,
        };
        for (id, element) in (0..).zip(entry.signatures()[signature]) {
            let is_optional =
                matches!(element.system_value, SystemValue::Arbitrary | SystemValue::Target);
            let all = (1u8 << element.columns.min(4)) - 1;
            if !is_optional && self.written.get(&(signature, id)) != Some(&all) {
                let message =
                    format_args!("{} does not store all of {}", entry.name, element.semantic);
                faults.add(Rule::OutputUnwritten, message);
            }
        }
    }
}

fn problem(
    call: Call,
    entry: &EntryPoint,
    element: Option<&Element>,
    is_stream: bool,
) -> Option<&'static str> {
    let is_patch_function = entry.function != call.code.function.name;
    let (holds, problem) = match (&*call.op.name, &entry.stage) {
        ("LoadInput", stage) => match vertex_count(stage) {
            Some(count) => {
                (call.int(3).is_none_or(|it| it < count.into()), "reads a vertex that is not there")
            }
            None => (!call.is_defined(3), "names a vertex in a stage that has one"),
        },
        ("EvalCentroid" | "EvalSampleIndex" | "EvalSnapped", _) => (
            element?.interpolation > Interpolation::Constant
                && element?.system_value != SystemValue::Position,
            "needs an interpolated input other than the position",
        ),
        ("AttributeAtVertex", _) => {
            (element?.interpolation == Interpolation::Constant, "needs a constant input")
        }
        ("DomainLocation", StageProperties::Domain { domain, .. }) => {
            let count = if *domain == TessellatorDomain::Quad { 2 } else { 3 };
            (call.int(0) < Some(count), "reads a coordinate that the domain lacks")
        }
        ("OutputControlPointID", _) => {
            (!is_patch_function, "cannot be in a patch-constant function")
        }
        ("StorePatchConstant" | "LoadOutputControlPoint", _) => {
            (is_patch_function, "must be in a patch-constant function")
        }
        (_, &StageProperties::Geometry { stream_mask, .. }) if is_stream => (
            call.int(0).is_some_and(|stream| stream < 4 && stream_mask >> stream & 1 != 0),
            "needs the constant number of a declared stream",
        ),
        _ => return None,
    };
    (!holds).then_some(problem)
}

/// For the stages that see several vertices.
fn vertex_count(stage: &StageProperties) -> Option<u32> {
    Some(match *stage {
        StageProperties::Hull { input_control_points, .. }
        | StageProperties::Domain { input_control_points, .. } => input_control_points,
        StageProperties::Geometry { input, .. } => match input {
            InputPrimitive::LineWithAdjacency => 4,
            InputPrimitive::TriangleWithAdjacency => 6,
            InputPrimitive::Patch(points) => points.into(),
            plain => plain.number(),
        },
        _ => return None,
    })
}
