//! The DXIL side of a shader, described once. Metadata, container parts and reflection all derive
//! from a [`Program`].

use std::borrow::Cow;

pub use dxilc_core::Version;
use serde::{Deserialize, Serialize};

use crate::enums::*;
use crate::node::Node;
use crate::resource::Resource;
use crate::subobject::Subobject;
pub use crate::wave_size::WaveSize;

/// One shader or library.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Program {
    /// The stage of the one entry point, or `Library`.
    pub kind: ShaderKind,
    pub shader_model: Version,
    /// 1.0 to 1.9, with a minor number no lower than the shader model's.
    pub validator: Version,
    /// Whether `half` and `i16` are true 16-bit types (from 6.2), not minimum-precision hints.
    pub native_16_bit: bool,
    /// Whether two UAVs may view the same memory. From model 6.7, drivers are told if they cannot.
    pub uavs_may_alias: bool,
    /// Classes may mix. A resource's ID, which `createHandle` takes, is its rank within its class.
    pub resources: Vec<Resource>,
    /// Exactly one, unless this is a library.
    pub entry_points: Vec<EntryPoint>,
    /// The words of `dx.viewIdState`. With `None`, they are worked out from the code.
    pub view_id_state: Option<Vec<u32>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub chosen_flags: Vec<ChosenFlag>,
    /// The space in which a linker places the resources that have no binding.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub auto_binding_space: Option<u32>,
    /// Only a library has any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub subobjects: Vec<Subobject>,
}

impl Program {
    /// An empty program for validator 1.8.
    pub fn new(kind: ShaderKind, shader_model: Version) -> Self {
        Self {
            kind,
            shader_model,
            validator: Version::validator(8),
            native_16_bit: false,
            uavs_may_alias: true,
            resources: Vec::new(),
            entry_points: Vec::new(),
            view_id_state: None,
            chosen_flags: Vec::new(),
            auto_binding_space: None,
            subobjects: Vec::new(),
        }
    }

    pub fn is_library(&self) -> bool {
        self.kind == ShaderKind::Library
    }

    /// The resources of one class, in the order of their IDs.
    pub fn resources_of(&self, class: ResourceClass) -> impl Iterator<Item = &Resource> + Clone {
        self.resources.iter().filter(move |resource| resource.class == class)
    }

    /// Each resource with its ID, in the order that the PSV0 and RDAT parts list them.
    pub fn resources_in_part_order(&self) -> impl Iterator<Item = (u32, &Resource)> {
        [ResourceClass::Cbv, ResourceClass::Sampler, ResourceClass::Srv, ResourceClass::Uav]
            .into_iter()
            .flat_map(|class| (0..).zip(self.resources_of(class)))
    }

    /// Lowers the validator to 1.6, if the model allows, where later validators would disagree on
    /// the order of a signature's records. Each accepts only its own.
    pub fn settle_validator(&mut self) {
        let is_disputed =
            |entry: &EntryPoint| entry.signatures().into_iter().any(is_order_disputed);
        if !self.is_library()
            && self.shader_model <= Version::model(6)
            && self.entry_points.iter().any(is_disputed)
        {
            self.validator = self.validator.min(Version::validator(6));
        }
    }

    /// Such as `ps_6_0`.
    pub fn profile(&self) -> String {
        let Version { major, minor } = self.shader_model;
        format!("{}_{major}_{minor}", self.kind.profile().unwrap_or("?"))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EntryPoint {
    /// The name that the host sees.
    pub name: String,
    /// The name of the function in the module.
    pub function: String,
    pub stage: StageProperties,
    /// An element's ID, which `loadInput` and the like take, is its index in its signature.
    pub inputs: Vec<Element>,
    pub outputs: Vec<Element>,
    /// Patch constants of hull and domain shaders; per-primitive outputs of mesh shaders.
    pub patch_or_primitive: Vec<Element>,
    /// In a library, the RTS0 part that the shader gets when it is linked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root_signature: Option<Vec<u8>>,
}

impl EntryPoint {
    /// An entry point with empty signatures, whose function has the same name.
    pub fn new(name: impl Into<String>, stage: StageProperties) -> Self {
        let name = name.into();
        Self {
            function: name.clone(),
            name,
            stage,
            inputs: Vec::new(),
            outputs: Vec::new(),
            patch_or_primitive: Vec::new(),
            root_signature: None,
        }
    }

    /// Inputs, outputs, and patch constants or primitive outputs.
    pub fn signatures(&self) -> [&[Element]; 3] {
        [&self.inputs, &self.outputs, &self.patch_or_primitive]
    }
}

/// A stage with the properties that belong to it. Sizes are in bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum StageProperties {
    Vertex,
    Pixel {
        early_depth_stencil: bool,
    },
    Compute {
        threads: [u32; 3],
        wave_size: Option<WaveSize>,
    },
    Geometry {
        input: InputPrimitive,
        topology: PrimitiveTopology,
        max_vertices: u32,
        /// At least 1.
        instances: u32,
        /// Bit n is set when stream n is written.
        stream_mask: u8,
    },
    Hull {
        /// The name of the patch-constant function in the module.
        patch_function: String,
        input_control_points: u32,
        output_control_points: u32,
        domain: TessellatorDomain,
        partitioning: TessellatorPartitioning,
        output: TessellatorOutput,
        /// From 1 to 64.
        max_tess_factor: f32,
    },
    Domain {
        domain: TessellatorDomain,
        input_control_points: u32,
    },
    Mesh {
        threads: [u32; 3],
        max_vertices: u32,
        max_primitives: u32,
        topology: MeshTopology,
        payload_size: u32,
    },
    Amplification {
        threads: [u32; 3],
        payload_size: u32,
    },
    RayGeneration,
    Intersection,
    AnyHit {
        payload_size: u32,
        attribute_size: u32,
    },
    ClosestHit {
        payload_size: u32,
        attribute_size: u32,
    },
    Miss {
        payload_size: u32,
    },
    Callable {
        parameter_size: u32,
    },
    Node(Box<Node>),
}

impl StageProperties {
    pub fn kind(&self) -> ShaderKind {
        match self {
            Self::Vertex => ShaderKind::Vertex,
            Self::Pixel { .. } => ShaderKind::Pixel,
            Self::Compute { .. } => ShaderKind::Compute,
            Self::Geometry { .. } => ShaderKind::Geometry,
            Self::Hull { .. } => ShaderKind::Hull,
            Self::Domain { .. } => ShaderKind::Domain,
            Self::Mesh { .. } => ShaderKind::Mesh,
            Self::Amplification { .. } => ShaderKind::Amplification,
            Self::RayGeneration => ShaderKind::RayGeneration,
            Self::Intersection => ShaderKind::Intersection,
            Self::AnyHit { .. } => ShaderKind::AnyHit,
            Self::ClosestHit { .. } => ShaderKind::ClosestHit,
            Self::Miss { .. } => ShaderKind::Miss,
            Self::Callable { .. } => ShaderKind::Callable,
            Self::Node(_) => ShaderKind::Node,
        }
    }

    /// The size of a thread group, for the stages that have one.
    pub fn threads(&self) -> Option<[u32; 3]> {
        match *self {
            Self::Compute { threads, .. }
            | Self::Mesh { threads, .. }
            | Self::Amplification { threads, .. } => Some(threads),
            Self::Node(ref node) => Some(node.threads),
            _ => None,
        }
    }

    pub fn wave_size(&self) -> Option<WaveSize> {
        match self {
            Self::Compute { wave_size, .. } => *wave_size,
            Self::Node(node) => node.wave_size,
            _ => None,
        }
    }

    /// The sizes of a ray-tracing shader's payload (or callable parameter) and of its attributes.
    pub fn ray_sizes(&self) -> (Option<u32>, Option<u32>) {
        match *self {
            Self::AnyHit { payload_size, attribute_size }
            | Self::ClosestHit { payload_size, attribute_size } => {
                (Some(payload_size), Some(attribute_size))
            }
            Self::Miss { payload_size: size } | Self::Callable { parameter_size: size } => {
                (Some(size), None)
            }
            _ => (None, None),
        }
    }
}

/// One packed element of a signature: a rectangle of rows and columns.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Element {
    /// Without an index: `TEXCOORD`, `SV_Position`.
    pub semantic: Cow<'static, str>,
    /// The semantic index of each row, and so also the number of rows.
    pub indices: Vec<u32>,
    /// Indices beyond the rows, which DXC 1.8 gives a mesh shader's output that has its semantic on
    /// the parameter. Each has a record in the signature's part.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub surplus_indices: Vec<u32>,
    pub system_value: SystemValue,
    pub component_type: ComponentType,
    pub interpolation: Interpolation,
    /// The first row. `None` for the values that take no register, such as `SV_Depth`.
    pub row: Option<u32>,
    /// The first column, 0 to 3.
    pub column: u8,
    /// The number of columns, 1 to 4.
    pub columns: u8,
    /// The geometry stream of an output.
    pub stream: u8,
    /// The columns that the code reads or writes. Bit 0 is the element's own first column.
    pub usage_mask: u8,
    /// The columns that are reached with a row index that is not constant, counted likewise.
    pub dynamic_mask: u8,
}

impl Element {
    pub fn rows(&self) -> u32 {
        self.indices.len() as u32
    }

    /// The semantic index and the register of each record in the signature's part.
    pub(crate) fn records(&self) -> impl Iterator<Item = (u32, Option<u32>)> {
        let step = u32::from(self.surplus_indices.is_empty());
        let indices = (0..).zip(self.indices.iter().chain(&self.surplus_indices));
        indices
            .map(move |(at, &index)| (index, self.row.map(|first| first.wrapping_add(at * step))))
    }

    /// The name that is stored: a system value always goes by its own.
    pub fn name(&self) -> &str {
        self.system_value.semantic().unwrap_or(&self.semantic)
    }

    /// Whether a pixel shader with this input runs for each sample.
    pub(crate) fn is_per_sample(&self) -> bool {
        self.interpolation.is_per_sample() || self.system_value == SystemValue::SampleIndex
    }

    /// The columns of a register that the element covers.
    pub fn mask(&self) -> u8 {
        self.in_register((1u8 << self.columns.min(4)) - 1)
    }

    /// Moves a mask that counts from the element's first column to its place in the register.
    pub fn in_register(&self, mask: u8) -> u8 {
        if self.row.is_some() { (mask << self.column.min(4)) & 0xf } else { mask & 0xf }
    }
}

/// The number of registers that one stream of a signature reaches.
pub fn registers_used(signature: &[Element], stream: u8) -> u32 {
    let ends = signature.iter().filter(|element| element.stream == stream);
    ends.filter_map(|element| Some(element.row?.saturating_add(element.rows()))).max().unwrap_or(0)
}

/// Whether, from validator 1.7, two records tie in a sort that is too long to be stable.
pub fn is_order_disputed(signature: &[Element]) -> bool {
    const LONGEST_STABLE_SORT: usize = 16;
    let rows = signature.iter().flat_map(|element| {
        element.records().map(|(_, register)| (element.stream, register, element.name()))
    });
    let mut keys: Vec<_> = rows.collect();
    keys.sort_unstable();
    keys.len() > LONGEST_STABLE_SORT && keys.windows(2).any(|pair| pair[0] == pair[1])
}

/// The name in a symbol that is mangled as DXC does it, `\x01?name@@...`; any other symbol itself.
pub(crate) fn unmangled(symbol: &str) -> &str {
    symbol
        .strip_prefix("\x01?")
        .map_or(symbol, |rest| rest.split_once('@').map_or(rest, |(name, _)| name))
}
