//! What a caller can choose about the lowering.

use dxilc_ops::OpTable;
pub use dxilc_shader_ir::printf::Printf;
use dxilc_shader_ir::{Domain, OP_TABLE, ShaderModel, Spacing, Stage};

#[derive(Clone, Debug, Default)]
pub struct Options<'a> {
    /// The entry point, where the module has several. With neither this nor `stage`, a module of
    /// ray-tracing shaders gives them all.
    pub entry: Option<&'a str>,
    pub stage: Option<Stage>,
    /// Takes every entry point that fits, whatever their stages.
    pub library: bool,
    /// A fixed model. Without one, whatever has an exact emulation on 6.0 is emulated.
    pub model: Option<ShaderModel>,
    pub specializations: &'a [(u32, SpecValue)],
    /// Keeps specialization constants as calls of `shader.spec.constant`, where they decide no size.
    pub patchable: bool,
    /// The module came from HLSL and is to bind as DXC's DXIL would: `UserSemantic`, `UserTypeGOOGLE` and
    /// `CounterBuffer` are honoured, and a `Binding` of all ones means that the source gave no register.
    pub hlsl: bool,
    /// Where the first vertex and first instance come from.
    pub draw_base: DrawBase,
    /// Takes `DrawIndex` as 0, for hosts whose runtime data has no such field.
    pub zero_draw_index: bool,
    /// Adds the base of `vkCmdDispatchBase`, from the runtime data, to workgroup and global ids.
    pub base_group: bool,
    pub flip_y: Flip,
    pub flip_z: Flip,
    /// Runs a fragment shader for each sample.
    pub force_sample_rate: bool,
    /// Reads `ViewIndex` from the runtime data, not from Direct3D's view instancing.
    pub view_index_from_runtime_data: bool,
    /// Writes the view index to `Layer`, and reads input attachments at that layer.
    pub view_index_to_layer: bool,
    /// Declares input attachments of one sample as read-only storage images.
    pub attachments_as_storage: bool,
    /// Takes a buffer device address as `heap index << 32 | byte offset`. Without it they are refused.
    pub device_address_heap: bool,
    /// Fills what a tessellation shader leaves unsaid.
    pub tessellation: TessellationState,
    /// The tessellation domain has its origin at the lower left, as in OpenGL.
    pub lower_left_domain: bool,
    /// Passes each point's centre to the fragment shader, for `PointCoord`. Both stages must be linked.
    pub emulate_point_coord: bool,
    pub neighbours: Neighbours,
    pub printf: Printf,
    /// Gives each instruction the number of its place in [`Described::map`](crate::Described::map).
    pub place_code: bool,
    /// With that, also notes each value that a named variable gets.
    pub follow_variables: bool,
    /// Fills [`Described::buffers`](crate::Described::buffers).
    pub describe_buffers: bool,
    /// The standard table by default. Its bindings take the place of the lowering's own code.
    pub ops: Option<&'a OpTable>,
}

impl<'a> Options<'a> {
    pub(crate) fn table(&self) -> &'a OpTable {
        self.ops.unwrap_or(&OP_TABLE)
    }
}

/// The stages next to this one that are linked with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Neighbours {
    pub before: Option<Stage>,
    pub after: Option<Stage>,
}

/// The value of a specialization constant. A number that does not fit the constant's type is refused.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum SpecValue {
    /// The bit pattern, as Vulkan passes it, cut to the constant's width.
    Bits(u64),
    /// For a boolean.
    Bool(bool),
    /// For an integer of either sign, or a float.
    Int(i128),
    /// For a float.
    Float(f64),
}

macro_rules! spec_value_from {
    ($($variant:ident: $($number:ty)+;)+) => {$($(
        impl From<$number> for SpecValue {
            fn from(value: $number) -> Self {
                Self::$variant(value.into())
            }
        }
    )+)+};
}

spec_value_from! { Bool: bool; Int: i32 u32 i64 u64; Float: f64; }

impl From<f32> for SpecValue {
    fn from(value: f32) -> Self {
        Self::Float(dxilc_core::with_default_floats(|| value.into()))
    }
}

/// When a stage that writes the position flips one of its axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flip {
    /// The default.
    #[default]
    Never,
    /// For every viewport.
    Always,
    /// For the viewports whose bits are set here.
    Viewports(u16),
    /// For the viewports whose bits are set in the runtime data.
    RuntimeData,
}

/// Vulkan's vertex and instance indices count from the draw's first, and Direct3D's from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DrawBase {
    /// `Zero` for HLSL, `Native` if the shader model is fixed at 6.8 or later, and else `RuntimeData`.
    #[default]
    Automatic,
    /// Nothing is added.
    Zero,
    /// The host stores both in the runtime data.
    RuntimeData,
    /// The system values of shader model 6.8.
    Native,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TessellationState {
    pub domain: Option<Domain>,
    pub spacing: Option<Spacing>,
    pub clockwise: Option<bool>,
    pub point_mode: bool,
    /// The points of the patch that the stage reads.
    pub input_points: Option<u32>,
    pub output_points: Option<u32>,
}
