//! What a Direct3D host gives shaders that were compiled with dxilc's default conventions.

use super::plan::{Action, Data, Pass, Plan, Slot};
use super::request::{Class, Placement, Stage};

pub const SHADER_RECORD_SPACE: u32 = 29;
pub const PUSH_CONSTANT_SPACE: u32 = 30;
pub const RUNTIME_DATA_SPACE: u32 = 31;

/// What a range of registers holds.
pub enum Content {
    Bound(Slot),
    PushConstants,
    RuntimeData,
}

impl Content {
    /// Of the range that starts at this register.
    pub fn at(placements: &[Placement], class: Class, space: u32, register: u32) -> Self {
        let here = |p: &&Placement| (p.class, p.space, p.register) == (class, space, register);
        match (placements.iter().find(here), class, space, register) {
            (Some(placement), ..) => Self::Bound((placement.set, placement.binding)),
            (_, Class::Cbv, PUSH_CONSTANT_SPACE, 0) => Self::PushConstants,
            (_, Class::Cbv, RUNTIME_DATA_SPACE, 0) => Self::RuntimeData,
            _ => Self::Bound((space, register)),
        }
    }
}

/// The constant buffer at b0 space31, in the layout of Mesa's `spirv_to_dxil.h`.
pub fn runtime_data(plan: &Plan, pass: &Pass) -> Data {
    let mut words = [0; 12];
    match &pass.action {
        Action::Dispatch { groups, base } => {
            words[..3].copy_from_slice(groups);
            words[4..7].copy_from_slice(base);
        }
        Action::Draw(draw) if pass.shaders.iter().any(|shader| shader.stage == Stage::Mesh) => {
            words[..3].copy_from_slice(&draw.count);
        }
        Action::Draw(draw) => {
            let [width, height, _] = plan.first_attachment(draw).map_or([1; 3], |t| t.extent);
            words[0] = draw.first_vertex;
            words[1] = draw.first_instance;
            words[2] = (!draw.indices.is_empty()).into();
            words[5] = ((width / draw.viewports) as f32).to_bits();
            words[6] = (height as f32).to_bits();
        }
        Action::Trace(_) => {}
    }
    words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>().into()
}
