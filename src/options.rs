//! What a caller can choose about a compile, and the same in the words of the crates that do the work.

use dxilc_lowering as lowering;

use crate::{
    Bindings, Domain, DrawBase, Error, Flip, Ops, Printf, Result, ShaderModel, Spacing, SpecValue,
    Stage, ValidatorVersion,
};

/// How to compile. Start from the default and set fields.
///
/// ```
/// let mut options = dxilc::Options::default();
/// options.shader_model = Some(dxilc::ShaderModel::V6_2);
/// options.flip_y = dxilc::Flip::Always;
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The entry point, where the module has several. With neither this nor `stage`, a module of
    /// ray-tracing shaders becomes one library of them all.
    pub entry_point: Option<String>,
    /// The stage that the entry point must have.
    pub stage: Option<Stage>,
    /// Without one, the lowest model that the shader needs.
    pub shader_model: Option<ShaderModel>,
    /// Must not be older than the shader model: model 6.N needs validator 1.N. The default, 1.8,
    /// rises with a later model.
    pub validator_version: ValidatorVersion,
    /// Which of LLVM's passes run.
    pub optimization: Optimization,
    /// Leaves out the rewrites that only avoid a fault of dxil-spirv, of vkd3d or of a driver.
    pub no_workarounds: bool,
    /// Values for specialization constants, by their ids. Ids that the module lacks are ignored.
    pub specializations: Vec<(u32, SpecValue)>,
    /// Leaves specialization constants unfolded, so that a [`PatchTable`](crate::PatchTable) can
    /// set them in the finished container.
    pub patchable: bool,
    /// For SPIR-V that `dxilc-frontends` made of HLSL: binds as DXC's DXIL would, by the source's
    /// semantics and registers, with structured buffers and their counters.
    pub hlsl_conventions: bool,
    /// Packs the varyings of HLSL into registers as DXC does, so that the stage links with one of
    /// DXC's. Other languages ignore it.
    pub dxc_packing: bool,
    /// How descriptors become registers.
    pub bindings: Bindings,
    /// Stores the shader's own [`RootSignature`](crate::RootSignature) in the container.
    pub embed_root_signature: bool,
    /// Leaves out of the container the root signature that the input brings along.
    /// [`RootSignature::new`](crate::RootSignature::new) still gives it.
    pub strip_root_signature: bool,
    /// The pipeline has stream output, as if the shader used transform feedback: its root signature
    /// allows that, and linking keeps this stage's outputs.
    pub stream_output: bool,
    /// The semantic of vertex inputs, whose index is the location. Without one it is `TEXCOORD`,
    /// unless the shader came from HLSL and has its own.
    pub vertex_semantic: Option<String>,
    /// Turns the position's y into -y.
    pub flip_y: Flip,
    /// Turns the position's z into w - z, and so a depth d into 1 - d.
    pub flip_z: Flip,
    /// Where the first vertex and the first instance of a draw come from.
    pub draw_base: DrawBase,
    /// Takes `DrawIndex` as 0, and not from the runtime data.
    pub zero_draw_index: bool,
    /// Adds the base of `vkCmdDispatchBase`, from the runtime data, to workgroup and global ids.
    pub dispatch_base: bool,
    /// Runs a fragment shader once for each sample.
    pub force_sample_rate: bool,
    /// Reads `ViewIndex` from the runtime data, and not from Direct3D's view instancing.
    pub view_index_from_runtime_data: bool,
    /// Writes the view index to `Layer`, and reads input attachments at that layer.
    pub view_index_to_layer: bool,
    /// What a buffer device address is.
    pub device_address: DeviceAddress,
    /// Fills what a tessellation shader leaves unsaid. Other stages ignore it.
    pub tessellation: Tessellation,
    /// What becomes of debug printf.
    pub printf: Printf,
    /// The wave size that compute shaders require: 4, 8, 16, 32, 64 or 128. Needs shader model 6.6.
    /// Other stages ignore it, and a shader that states another is refused.
    pub wave_size: Option<u32>,
    /// What is recorded for a debugger. It never changes the code.
    pub debug_info: DebugInfo,
    /// Makes the STAT part, from which `ID3D12ShaderReflection` reads the names, types and offsets of
    /// variables. See [`Output::direct3d_reflection`](crate::Output::direct3d_reflection).
    pub direct3d_reflection: bool,
    /// Leaves the STAT part out of the container, whether it was made or came with the input.
    pub strip_reflection: bool,
    /// Leaves out of the container the PRIV part that the input brings along.
    pub strip_private_data: bool,
    /// Ops and rules beyond the standard ones.
    pub ops: Ops,
    /// Records the time of each step, for [`Output::timings`](crate::Output::timings).
    pub record_timings: bool,
    /// Records what the optimizer did and could not do, for [`Output::remarks`](crate::Output::remarks).
    pub record_remarks: bool,
    /// What to print between the passes, and passes of your own. They run in this order.
    pub hooks: Vec<crate::Hook>,
    pub(crate) linked: Linked,
}

/// How hard LLVM works.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Optimization {
    /// Removes only dead code.
    O0,
    /// Also removes repeated code. It does no algebra, and leaves branches and loops alone.
    O1,
    /// The default.
    #[default]
    O2,
    /// Takes longer, for shorter code.
    O3,
    /// Passes of the caller's choice.
    #[cfg(feature = "pipelines")]
    Pipeline(crate::Pipeline),
}

/// Debug information in DXC's formats. `docs/debugging.md` is its manual.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DebugInfo {
    /// With the default, the other fields mean nothing.
    pub level: DebugLevel,
    /// Stores it in the container too, and not only in [`Output::pdb`](crate::Output::pdb). Needs
    /// [`DebugLevel::Full`].
    pub embed: bool,
    /// The name of the PDB's file, which the container records. Without one, the shader's hash and `.pdb`.
    pub name: Option<String>,
    /// The macros that the source was translated with, as `NAME=VALUE`, for a debugger to show.
    pub defines: Vec<String>,
}

/// How much a debugger is told.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DebugLevel {
    /// Nothing.
    #[default]
    None,
    /// The source files, as DXC's `-Zs`.
    Sources,
    /// Also lines, inlined calls and variables, as DXC's `-Zi`.
    Full,
}

/// Direct3D 12 has no raw addresses, so a host that uses them must hand out its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DeviceAddress {
    /// A shader that uses an address is refused.
    #[default]
    Refuse,
    /// An address is `descriptor heap index << 32 | byte offset`. Needs shader model 6.6.
    Heap,
}

/// What SPIR-V may leave to the other tessellation stage or to the pipeline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tessellation {
    /// The shape that is subdivided.
    pub domain: Option<Domain>,
    /// How edges are subdivided.
    pub spacing: Option<Spacing>,
    /// The winding of the triangles.
    pub clockwise: Option<bool>,
    /// Emits points, not lines or triangles.
    pub point_mode: bool,
    /// The control points of the patch that the stage reads.
    pub input_points: Option<u32>,
    /// The control points of the patch that a control shader writes.
    pub output_points: Option<u32>,
    /// The domain has its origin at the lower left, as in OpenGL, and not at the upper left.
    pub lower_left_origin: bool,
}

impl Options {
    /// Finds what is wrong whatever the input.
    pub(crate) fn check(&self) -> Result<()> {
        self.printf.check(&self.ops)?;
        let validator = self.validator_version;
        if let Some(model) = self.shader_model.filter(|model| model.0 > validator.0)
            && validator != ValidatorVersion::default()
        {
            let needed = model.minor();
            return Err(Error::options(format_args!(
                "shader model {model} needs validator version 1.{needed} or later, not {validator}"
            )));
        }
        if let Some(name) = self.vertex_semantic.as_deref().filter(|name| !is_user_semantic(name)) {
            return Err(Error::options(format_args!(
                "the vertex semantic {name:?} must be an identifier of at most 64 characters that \
                 neither starts with SV_ nor ends in a digit"
            )));
        }
        if self.embed_root_signature && self.strip_root_signature {
            return Err(Error::options("a root signature cannot be both embedded and stripped"));
        }
        if let Some(size) = self.wave_size.filter(|size| ![4, 8, 16, 32, 64, 128].contains(size)) {
            return Err(Error::options(format_args!(
                "Direct3D has no wave size of {size}: it takes 4, 8, 16, 32, 64 or 128"
            )));
        }
        self.debug_info.check()?;
        let Tessellation { input_points, output_points, .. } = self.tessellation;
        match input_points.into_iter().chain(output_points).find(|count| !(1..=32).contains(count))
        {
            Some(count) => {
                Err(Error::options(format_args!("a patch has 1 to 32 points, not {count}")))
            }
            None => Ok(()),
        }
    }

    pub(crate) fn wants_companions(&self) -> bool {
        self.direct3d_reflection || self.debug_info.level != DebugLevel::None
    }

    pub(crate) fn packs_as_dxc(&self) -> bool {
        self.dxc_packing && self.hlsl_conventions
    }

    pub(crate) fn for_lowering(&self) -> lowering::Options<'_> {
        lowering::Options {
            entry: self.entry_point.as_deref(),
            stage: self.stage,
            library: false,
            model: self.shader_model,
            specializations: &self.specializations,
            patchable: self.patchable,
            hlsl: self.hlsl_conventions,
            draw_base: self.draw_base,
            zero_draw_index: self.zero_draw_index,
            base_group: self.dispatch_base,
            flip_y: self.flip_y,
            flip_z: self.flip_z,
            force_sample_rate: self.force_sample_rate,
            view_index_from_runtime_data: self.view_index_from_runtime_data,
            view_index_to_layer: self.view_index_to_layer,
            attachments_as_storage: self.bindings.input_attachments_as_storage,
            device_address_heap: self.device_address == DeviceAddress::Heap,
            tessellation: self.linked.tessellation.or(self.tessellation.for_lowering()),
            emulate_point_coord: self.linked.emulates_point_coord,
            neighbours: self.linked.neighbours,
            printf: self.printf.for_lowering(),
            place_code: self.record_remarks || self.debug_info.level != DebugLevel::None,
            follow_variables: self.debug_info.level == DebugLevel::Full,
            describe_buffers: self.wants_companions(),
            ops: Some(self.ops.table()),
            lower_left_domain: self.tessellation.lower_left_origin,
        }
    }
}

impl DebugInfo {
    fn check(&self) -> Result<()> {
        if self.embed && self.level == DebugLevel::Sources {
            return Err(Error::options("only full debug information can be embedded"));
        }
        // The container stores its length in 16 bits.
        let is_bad = |name: &&str| !(1..1 << 16).contains(&name.len()) || name.contains('\0');
        if self.name.as_deref().filter(is_bad).is_some() {
            return Err(Error::options("a PDB's name has 1 to 65,535 bytes, and none is NUL"));
        }
        match self.defines.iter().find(|define| define.contains('\0')) {
            Some(define) => Err(Error::options(format_args!("the macro {define:?} holds a NUL"))),
            None => Ok(()),
        }
    }
}

fn is_user_semantic(name: &str) -> bool {
    let is_letter = |letter: char| letter.is_ascii_alphabetic() || letter == '_';
    name.len() <= 64
        && name.starts_with(is_letter)
        && name.ends_with(is_letter)
        && name.chars().all(|letter| is_letter(letter) || letter.is_ascii_digit())
        && !name.to_ascii_uppercase().starts_with("SV_")
}

impl Tessellation {
    fn for_lowering(self) -> lowering::TessellationState {
        lowering::TessellationState {
            domain: self.domain,
            spacing: self.spacing,
            clockwise: self.clockwise,
            point_mode: self.point_mode,
            input_points: self.input_points,
            output_points: self.output_points,
        }
    }
}

/// What a stage learns from the others before it is lowered.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Linked {
    pub is_linked: bool,
    pub neighbours: lowering::Neighbours,
    pub tessellation: lowering::TessellationState,
    pub emulates_point_coord: bool,
}
