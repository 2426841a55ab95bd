//! What a device says that it supports, and whether a plan and its containers need more.

use std::io;

use dxilc_container::{Features, ResourceClass, ResourceKind};

use super::Opened;
use crate::run::format::Format;
use crate::run::plan::{Action, PATCH_LIST, Plan};
use crate::{tools, vkd3d};

const JOB_VERSION: u32 = 1;

/// The features that `describe_device` answers for, in its order.
const ASKED: [Features; 14] = [
    Features::DOUBLES.union(Features::DOUBLE_EXTENSIONS),
    Features::TILED_RESOURCES,
    Features::STENCIL_REF,
    Features::INNER_COVERAGE,
    Features::TYPED_UAV_LOAD_FORMATS,
    Features::RASTERIZER_ORDERED_VIEWS,
    Features::LAYER_OR_VIEWPORT_FROM_ANY_STAGE,
    Features::WAVE_OPS,
    Features::INT64_OPS,
    Features::BARYCENTRICS,
    Features::NATIVE_16_BIT,
    Features::ATOMIC64_ON_TYPED,
    Features::ATOMIC64_ON_GROUP_SHARED,
    Features::ADVANCED_TEXTURE_OPS,
];
/// What every device that takes DXIL has.
const GRANTED: Features = Features::MANY_UAVS
    .union(Features::MINIMUM_PRECISION)
    .union(Features::MODEL_4_RAW_BUFFERS)
    .union(Features::MSAD)
    .union(Features::UAVS_AT_EVERY_STAGE);

pub(super) struct Device {
    /// As `D3D_SHADER_MODEL` has it: 0x62 is 6.2.
    highest_model: u32,
    inverts_viewports: bool,
    is_vkd3d: bool,
    /// One that this back end cannot set up, such as a heap to index, is never among them.
    features: Features,
}

impl Device {
    pub fn read(description: &[u8], is_vkd3d: bool) -> crate::Result<Self> {
        let words = tools::words(description)?;
        let [JOB_VERSION, model, inverts, ref answers @ ..] = words[..] else {
            let message = "the program in DXILC_DIRECT3D was built from another release";
            return Err(io::Error::other(message).into());
        };
        let supported = ASKED.into_iter().zip(answers).filter(|&(_, &answer)| answer != 0);
        let features = supported.fold(GRANTED, |all, (feature, _)| all | feature);
        // vkd3d does more than it says: it takes any model whose ops it reads, and any viewport.
        let highest_model = if is_vkd3d { u32::MAX } else { model };
        Ok(Self { highest_model, inverts_viewports: is_vkd3d || inverts != 0, is_vkd3d, features })
    }

    /// The first thing that these passes need and this device does not have.
    pub fn lack(&self, plan: &Plan, passes: &[Vec<Opened>]) -> Option<String> {
        let shaders = || passes.iter().flatten().map(|opened| &opened.shader.declared);
        let model = || {
            let model = shaders().map(|shader| shader.program.shader_model).max()?;
            let number = u32::from(model.major) << 4 | u32::from(model.minor);
            (number > self.highest_model).then(|| format!("shader model {model}"))
        };
        let state = |action: &Action| match action {
            Action::Draw(draw) if draw.views > 0 => Some("view instancing".into()),
            Action::Draw(_) if !self.inverts_viewports => Some("inverted viewports".into()),
            _ => None,
        };
        let needed = shaders().map(|shader| shader.flags.features()).collect::<Features>();
        shaders()
            .find_map(|shader| vkd3d::later_stage(shader.program.kind))
            .or_else(|| plan.passes.iter().find_map(|pass| state(&pass.action)))
            .or_else(|| vkd3d::first_name(needed - self.features))
            .or_else(model)
            .or_else(|| lack_of_vkd3d(plan, passes).filter(|_| self.is_vkd3d).map(Into::into))
    }
}

/// What Direct3D requires of every device, so that none can be asked, and vkd3d 2.1 does not have.
fn lack_of_vkd3d(plan: &Plan, passes: &[Vec<Opened>]) -> Option<&'static str> {
    let programs = passes.iter().flatten().map(|opened| &opened.shader.declared.program);
    let mut uavs = programs.flat_map(|program| program.resources_of(ResourceClass::Uav));
    let mut textures = (0..plan.resources.len()).filter_map(|index| plan.texture(index));
    let has_adjacency = |action: &Action| matches!(action, Action::Draw(draw) if (6..PATCH_LIST).contains(&draw.topology));
    if uavs.any(|uav| uav.kind == ResourceKind::Texture1DArray) {
        Some("UAVs of 1D arrays")
    } else if plan.passes.iter().any(|pass| has_adjacency(&pass.action)) {
        Some("topologies with adjacency")
    } else {
        textures.any(|texture| texture.format == Format::STENCIL).then_some("copies of stencil")
    }
}
