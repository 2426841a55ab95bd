//! What linking must know of a module before any stage is lowered.

use super::Binary;
use crate::{Options, TessellationState};
use dxilc_shader_ir::{Domain, Result, Spacing, Stage};
use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, Op, StorageClass};

#[derive(Clone, Debug)]
pub struct Outline {
    pub stage: Stage,
    /// What its execution modes say.
    pub tessellation: TessellationState,
    pub reads_point_coord: bool,
    pub has_transform_feedback: bool,
    /// The name of its task payload, which may be empty.
    pub payload: Option<String>,
}

pub fn outline(words: &[u32], options: &Options<'_>) -> Result<Outline> {
    let words = super::in_native_order(words);
    let binary = Binary::read(&words)?;
    let entry = super::entry_points(&binary, options)?.swap_remove(0);
    let is_point_coord = |&id: &u32| {
        binary.decorations.value(id, Decoration::BuiltIn) == Some(BuiltIn::PointCoord as u32)
    };
    let payloads: rustc_hash::FxHashSet<u32> = (binary.declarations.iter())
        .filter(|inst| inst.op == Op::Variable)
        .filter(|inst| inst.optional(3) == Some(StorageClass::TaskPayloadWorkgroupEXT as u32))
        .filter_map(|inst| inst.optional(2))
        .collect();
    let payload = entry.interface.iter().find(|id| payloads.contains(id));
    let mut outline = Outline {
        stage: entry.stage,
        tessellation: TessellationState::default(),
        reads_point_coord: entry.interface.iter().any(is_point_coord),
        has_transform_feedback: false,
        payload: payload.map(|&id| binary.decorations.name(id)),
    };
    for inst in binary.modes.iter().filter(|inst| inst.optional(1) == Some(entry.function)) {
        match ExecutionMode::from_u32(inst.word(2)?) {
            Some(ExecutionMode::Xfb) => outline.has_transform_feedback = true,
            Some(ExecutionMode::OutputVertices) if inst.op == Op::ExecutionMode => {
                outline.tessellation.output_points = Some(inst.word(3)?)
            }
            Some(mode) => _ = outline.tessellation.note(mode),
            None => {}
        }
    }
    Ok(outline)
}

impl TessellationState {
    /// Returns whether the mode is one of the tessellator's.
    pub(crate) fn note(&mut self, mode: ExecutionMode) -> bool {
        use ExecutionMode::*;
        match mode {
            Triangles => self.domain = Some(Domain::Triangles),
            Quads => self.domain = Some(Domain::Quads),
            Isolines => self.domain = Some(Domain::Isolines),
            SpacingEqual => self.spacing = Some(Spacing::Equal),
            SpacingFractionalEven => self.spacing = Some(Spacing::FractionalEven),
            SpacingFractionalOdd => self.spacing = Some(Spacing::FractionalOdd),
            VertexOrderCw | VertexOrderCcw => self.clockwise = Some(mode == VertexOrderCw),
            PointMode => self.point_mode = true,
            _ => return false,
        }
        true
    }

    /// Fills what this leaves unsaid from `other`.
    pub fn or(self, other: Self) -> Self {
        Self {
            domain: self.domain.or(other.domain),
            spacing: self.spacing.or(other.spacing),
            clockwise: self.clockwise.or(other.clockwise),
            point_mode: self.point_mode || other.point_mode,
            input_points: self.input_points.or(other.input_points),
            output_points: self.output_points.or(other.output_points),
        }
    }
}
