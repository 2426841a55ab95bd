//! What a host needs to know about a compiled shader, as values and as JSON.

use dxilc_container as dxil;
use dxilc_shader_ir as ir;
use serde::Serialize;

use crate::description::Description;
use crate::{RegisterClass, Scalar, ShaderModel, Stage, ValidatorVersion};

/// The `version` of [`Reflection::to_json`]. Fields may be added without a new version.
const JSON_VERSION: u32 = 1;

/// A compiled shader's interface, with the names that its source gave.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reflection {
    /// The model that the container is for.
    pub shader_model: ShaderModel,
    /// The validator that the container is for.
    pub validator_version: ValidatorVersion,
    /// One, except in a library.
    pub entry_points: Vec<EntryPoint>,
    /// The resources that the code uses. A combined image sampler is two; aliases share a register.
    pub resources: Vec<Resource>,
    /// Whether the host must fill and bind the runtime data.
    pub requires_runtime_data: bool,
    /// The module's specialization constants.
    pub spec_constants: Vec<SpecConstant>,
    /// What the device must support, such as `wave_ops`. `docs/library.md` lists the names.
    pub required_features: Vec<String>,
}

/// One shader of a container.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EntryPoint {
    /// The name that Direct3D knows it by.
    pub name: String,
    /// Its stage.
    pub stage: Stage,
    /// For compute, task and mesh shaders.
    pub workgroup_size: Option<[u32; 3]>,
    /// The input signature.
    pub inputs: Vec<SignatureElement>,
    /// The output signature.
    pub outputs: Vec<SignatureElement>,
    /// The patch constants of tessellation shaders, or a mesh shader's outputs for each primitive.
    pub patch_or_primitive: Vec<SignatureElement>,
}

/// One row of a signature.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SignatureElement {
    /// The variable's name; empty for a system value, and where the module has no names.
    pub name: String,
    /// The `Location`, for all but system values.
    pub location: Option<u32>,
    /// Such as `TEXCOORD` or `SV_Position`.
    pub semantic: String,
    /// The number after the semantic.
    pub semantic_index: u32,
    /// `None` for the values that take no register, such as `SV_Depth`.
    pub register: Option<u32>,
    /// The components of the register that it covers; bit 0 is x.
    pub mask: u8,
    /// The type of a component.
    pub scalar: Scalar,
    /// The geometry stream.
    pub stream: u32,
}

/// One range of registers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Resource {
    /// The variable's name; empty where the module has no names.
    pub name: String,
    /// What it is in the source.
    #[serde(flatten)]
    pub origin: Origin,
    /// The class of its registers.
    pub class: RegisterClass,
    /// The view that the host must create.
    pub kind: ResourceKind,
    /// The space, after all rules of [`Bindings`](crate::Bindings).
    pub space: u32,
    /// The first register, likewise.
    pub register: u32,
    /// How many descriptors it has; `None` for an unsized array.
    pub count: Option<u32>,
    /// The bytes of a constant buffer, or of one element of a structured buffer.
    pub size: Option<u32>,
    /// Whether a structured buffer needs a counter.
    pub has_counter: bool,
}

/// What a [`Resource`] is in the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "origin", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Origin {
    /// A descriptor with a set and a binding.
    #[allow(missing_docs)]
    Descriptor { set: u32, binding: u32 },
    /// An HLSL resource without `register`, which took the first that was free.
    Unassigned,
    /// The push constants.
    PushConstants,
    /// What Vulkan gives a shader and Direct3D does not. `docs/bindings.md` has its layout.
    RuntimeData,
    /// A ray-tracing shader's record, which a local root signature binds.
    ShaderRecord,
    /// The buffer that debug printf appends to. `docs/printf.md` has its layout.
    PrintfBuffer,
}

/// The shape of a resource, as HLSL names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ResourceKind {
    ConstantBuffer,
    RawBuffer,
    StructuredBuffer,
    TypedBuffer,
    #[serde(rename = "texture_1d")]
    Texture1D,
    #[serde(rename = "texture_1d_array")]
    Texture1DArray,
    #[serde(rename = "texture_2d")]
    Texture2D,
    #[serde(rename = "texture_2d_array")]
    Texture2DArray,
    #[serde(rename = "texture_2d_ms")]
    Texture2DMs,
    #[serde(rename = "texture_2d_ms_array")]
    Texture2DMsArray,
    #[serde(rename = "texture_3d")]
    Texture3D,
    TextureCube,
    TextureCubeArray,
    Sampler,
    ComparisonSampler,
    AccelerationStructure,
    TextureBuffer,
    #[serde(rename = "feedback_texture_2d")]
    FeedbackTexture2D,
    #[serde(rename = "feedback_texture_2d_array")]
    FeedbackTexture2DArray,
}

/// One specialization constant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SpecConstant {
    /// Its `SpecId`.
    pub id: u32,
    /// Empty where the module has no names.
    pub name: String,
    /// The kind of its type.
    pub scalar: Scalar,
    /// The width of its type; 32 for a boolean.
    pub bits: u32,
    /// The bit pattern that was compiled in.
    pub value: u64,
    /// Whether a [`PatchTable`](crate::PatchTable) can set it. That takes
    /// [`Options::patchable`](crate::Options::patchable), and a constant that decides no size or layout.
    pub patchable: bool,
}

impl Reflection {
    /// An object with the same fields, and a `version`.
    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct Versioned<'a> {
            version: u32,
            #[serde(flatten)]
            reflection: &'a Reflection,
        }
        let versioned = Versioned { version: JSON_VERSION, reflection: self };
        serde_json::to_string_pretty(&versioned).expect("a reflection has only string keys") + "\n"
    }

    pub(crate) fn new(description: &Description, ops: &dxilc_ops::OpTable) -> Self {
        let Description { program, interface, flags, .. } = description;
        let features = flags.features_in(ops);
        let entries = program.entry_points.iter().zip(&interface.entries);
        Self {
            shader_model: ShaderModel(program.shader_model.minor),
            validator_version: ValidatorVersion(program.validator.minor),
            entry_points: entries.map(|(dxil, source)| EntryPoint::new(dxil, source)).collect(),
            resources: description.resources().filter_map(Resource::new).collect(),
            requires_runtime_data: description.requires_runtime_data(),
            spec_constants: interface.spec_constants.iter().map(SpecConstant::new).collect(),
            required_features: features.iter_names().map(|(name, _)| name.to_lowercase()).collect(),
        }
    }
}

impl EntryPoint {
    fn new(entry: &dxil::EntryPoint, source: &ir::Entry) -> Self {
        let signature = |elements: &[dxil::Element], direction: Option<ir::Direction>| {
            let belongs = |varying: &&ir::Varying| match direction {
                Some(direction) => varying.direction == direction,
                None => varying.rate != ir::Rate::Vertex,
            };
            let varyings: Vec<_> = source.varyings.iter().filter(belongs).collect();
            let rows = elements
                .iter()
                .flat_map(|element| (0..element.rows()).map(move |row| (element, row)));
            rows.map(|(element, row)| SignatureElement::new(element, row, &varyings)).collect()
        };
        Self {
            name: entry.name.clone(),
            stage: source.stage,
            workgroup_size: entry.stage.threads(),
            inputs: signature(&entry.inputs, Some(ir::Direction::Input)),
            outputs: signature(&entry.outputs, Some(ir::Direction::Output)),
            patch_or_primitive: signature(&entry.patch_or_primitive, None),
        }
    }
}

impl SignatureElement {
    fn new(element: &dxil::Element, row: u32, varyings: &[&ir::Varying]) -> Self {
        let index = element.indices[row as usize];
        let source = varyings.iter().find_map(|varying| {
            let (location, is_this) = match (varying.meaning, element.system_value) {
                (ir::Meaning::Target(location), dxil::SystemValue::Target) => {
                    (location, location == index)
                }
                (ir::Meaning::Location(location), dxil::SystemValue::Arbitrary) => match &varying
                    .semantic
                {
                    Some((name, own)) => {
                        (location, name.eq_ignore_ascii_case(&element.semantic) && *own == index)
                    }
                    None => (location, location == index),
                },
                _ => return None,
            };
            is_this.then_some((&varying.name, location))
        });
        use dxil::ComponentType::{I1, I16, I32, I64};
        Self {
            name: source.map(|(name, _)| name.clone()).unwrap_or_default(),
            location: source.map(|(_, location)| location),
            semantic: element.semantic.to_string(),
            semantic_index: index,
            register: element.row.map(|first| first + row),
            mask: element.mask(),
            scalar: match element.component_type {
                I1 => Scalar::Bool,
                I16 | I32 | I64 => Scalar::Int,
                other if other.is_float() => Scalar::Float,
                _ => Scalar::Uint,
            },
            stream: element.stream.into(),
        }
    }
}

impl Resource {
    fn new((source, resource): (&ir::Resource, &dxil::Resource)) -> Option<Self> {
        let kind = ResourceKind::of(resource)?;
        Some(Self {
            name: source.name.clone(),
            origin: match source.binding {
                ir::Binding::Descriptor { set, binding } => Origin::Descriptor { set, binding },
                ir::Binding::Declared(_) if resource.is_bound() => {
                    Origin::Descriptor { set: resource.space, binding: resource.register }
                }
                ir::Binding::Declared(_) | ir::Binding::Unassigned { .. } => Origin::Unassigned,
                ir::Binding::PushConstants => Origin::PushConstants,
                ir::Binding::RuntimeData => Origin::RuntimeData,
                ir::Binding::ShaderRecord => Origin::ShaderRecord,
                ir::Binding::Printf => Origin::PrintfBuffer,
                ir::Binding::Heap => return None,
            },
            class: RegisterClass::from_dxil(resource.class),
            kind,
            space: resource.space,
            register: resource.register,
            count: resource.count,
            size: match kind {
                ResourceKind::ConstantBuffer => Some(resource.cbuffer_size),
                ResourceKind::StructuredBuffer => Some(resource.stride),
                _ => None,
            },
            has_counter: resource.has_counter,
        })
    }
}

impl ResourceKind {
    fn of(resource: &dxil::Resource) -> Option<Self> {
        use dxil::ResourceKind::*;
        Some(match resource.kind {
            CBuffer => Self::ConstantBuffer,
            RawBuffer => Self::RawBuffer,
            StructuredBuffer => Self::StructuredBuffer,
            TypedBuffer => Self::TypedBuffer,
            Texture1D => Self::Texture1D,
            Texture1DArray => Self::Texture1DArray,
            Texture2D => Self::Texture2D,
            Texture2DArray => Self::Texture2DArray,
            Texture2DMS => Self::Texture2DMs,
            Texture2DMSArray => Self::Texture2DMsArray,
            Texture3D => Self::Texture3D,
            TextureCube => Self::TextureCube,
            TextureCubeArray => Self::TextureCubeArray,
            Sampler if resource.comparison_sampler => Self::ComparisonSampler,
            Sampler => Self::Sampler,
            AccelerationStructure => Self::AccelerationStructure,
            TBuffer => Self::TextureBuffer,
            FeedbackTexture2D => Self::FeedbackTexture2D,
            FeedbackTexture2DArray => Self::FeedbackTexture2DArray,
            Invalid => return None,
        })
    }
}

impl SpecConstant {
    pub(crate) fn new(constant: &ir::SpecConstant) -> Self {
        Self {
            id: constant.id,
            name: constant.name.clone(),
            scalar: constant.kind,
            bits: constant.bits.into(),
            value: constant.value,
            patchable: constant.patchable,
        }
    }
}
