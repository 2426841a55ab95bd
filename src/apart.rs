//! Warnings for what Direct3D asks of two stages together, where a stage is compiled without its
//! neighbour and cannot see to it alone.

use dxilc_container::{Element, Program, ShaderFlags, ShaderKind, SystemValue};
use dxilc_passes::FIRST_SYSTEM_ROW;

use crate::{Diagnostic, Options};

pub(crate) fn warnings(
    program: &Program,
    flags: ShaderFlags,
    options: &Options,
) -> Vec<Diagnostic> {
    use ShaderKind::{Domain, Geometry, Hull, Pixel, Vertex};
    let Some(entry) = program.entry_points.first() else { return Vec::new() };
    let (kind, linked) = (program.kind, options.linked.neighbours);
    let open_inputs = matches!(kind, Hull | Domain | Geometry | Pixel) && linked.before.is_none();
    let open_outputs = matches!(kind, Vertex | Hull | Domain | Geometry) && linked.after.is_none();
    let inputs = if open_inputs { &entry.inputs[..] } else { &[] };
    let outputs = if open_outputs { &entry.outputs[..] } else { &[] };
    let is_users = |element: &&Element| element.system_value == SystemValue::Arbitrary;

    let mut warnings = Vec::new();
    let mut warn =
        |rule: &str| warnings.push(Diagnostic::new(format!("{rule}, or link the stages")));
    if flags.contains(ShaderFlags::VIEW_ID) && (open_inputs || open_outputs) {
        warn(
            "with several views, Direct3D pairs the varyings of two stages by their order: declare \
             all of them alike in both",
        );
    }
    let mut users = inputs.iter().chain(outputs).filter(is_users);
    if let Some(Element { semantic, indices, .. }) =
        users.find(|it| !options.packs_as_dxc() && it.row >= Some(FIRST_SYSTEM_ROW))
    {
        warn(&format!(
            "{semantic}{} takes a register that another stage may give to a built-in: use locations \
             below {}",
            indices[0],
            FIRST_SYSTEM_ROW - 1
        ));
    }
    // HLSL is written for these rules.
    if options.hlsl_conventions {
        return warnings;
    }
    let is_optional = |element: &Element| {
        use SystemValue::{InsideTessFactor, Position, TessFactor};
        !matches!(element.system_value, Position | TessFactor | InsideTessFactor)
    };
    if kind == Hull
        && open_outputs
        && outputs.iter().chain(&entry.patch_or_primitive).any(is_optional)
    {
        warn(
            "Direct3D wants every output of a control shader declared alike in the evaluation \
             shader: declare even those that it does not read",
        );
    }
    let is_routing = |element: &&Element| {
        use SystemValue::{RenderTargetArrayIndex, ViewportArrayIndex};
        matches!(element.system_value, RenderTargetArrayIndex | ViewportArrayIndex)
    };
    for element in inputs.iter().filter(is_routing) {
        warn(&format!(
            "Direct3D has no default for the input {}: write it in the stage before",
            element.name()
        ));
    }
    warnings
}
