//! What a test asks of the device: resources, and the passes that use them.
//! A plan holds no shader code, so that one plan runs the SPIR-V and each DXIL made from it.

use serde::{Deserialize, Serialize};

use super::format::Format;
use super::request::Stage;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Plan {
    pub resources: Vec<Resource>,
    pub passes: Vec<Pass>,
}

// Vulkan's enumerations appear in a plan as their numbers.
pub const TRIANGLE_LIST: i32 = 3;
pub const PATCH_LIST: i32 = 10;
pub const LESS: i32 = 1;
pub const ALWAYS: i32 = 7;

/// A descriptor set and a binding in it.
pub type Slot = (u32, u32);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Resource {
    pub name: String,
    /// Resources of one kind that share a slot form an array, in their order.
    pub slots: Vec<Slot>,
    pub kind: Kind,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Kind {
    Buffer { data: Data, format: Option<Format> },
    Texture(Texture),
    Sampler(Sampler),
    Geometry(Geometry),
    Scene(Vec<Instance>),
}

/// Bytes, some of which are addresses that are known only on the device.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Data {
    pub bytes: Vec<u8>,
    pub addresses: Vec<Address>,
}

impl From<Vec<u8>> for Data {
    fn from(bytes: Vec<u8>) -> Self {
        Self { bytes, addresses: Vec::new() }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Address {
    pub at: usize,
    pub resource: usize,
    pub offset: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Texture {
    pub format: Format,
    pub dimensions: usize,
    pub extent: [u32; 3],
    pub layers: u32,
    pub mips: u32,
    pub samples: u32,
    /// Each mip level in turn; in a level, each layer in turn.
    pub texels: Vec<u8>,
}

impl Texture {
    pub fn mip_extent(&self, mip: u32) -> [u32; 3] {
        self.extent.map(|length| (length >> mip).max(1))
    }

    /// Where a mip level starts; for the level after the last, the size of the whole.
    pub fn mip_offset(&self, mip: u32) -> usize {
        let texels = |mip| self.mip_extent(mip).iter().map(|&n| n as usize).product::<usize>();
        (0..mip).map(texels).sum::<usize>() * self.layers as usize * self.format.size()
    }

    pub fn size(&self) -> usize {
        self.mip_offset(self.mips)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Sampler {
    pub minify: i32,
    pub magnify: i32,
    pub mip: i32,
    pub address: i32,
    pub compare: Option<i32>,
}

/// A bottom-level acceleration structure.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Geometry {
    /// Boxes of six floats, or else triangles of nine.
    pub boxes: bool,
    pub opaque: bool,
    pub floats: Vec<u8>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Instance {
    pub geometry: usize,
    pub transform: [f32; 12],
    pub custom_index: u32,
    pub mask: u8,
    pub hit_group: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pass {
    pub shaders: Vec<PlannedShader>,
    pub push: Data,
    /// Specialization constants: the id, and the value's bytes.
    pub constants: Vec<(u32, Vec<u8>)>,
    pub action: Action,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PlannedShader {
    pub stage: Stage,
    pub hit_group: u32,
    /// The shader record buffer.
    pub record: Data,
}

impl From<Stage> for PlannedShader {
    fn from(stage: Stage) -> Self {
        Self { stage, hit_group: 0, record: Data::default() }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    Dispatch { groups: [u32; 3], base: [u32; 3] },
    Draw(Box<Draw>),
    Trace([u32; 3]),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Draw {
    /// Vertices or indices, 1, 1; or the groups of a mesh draw.
    pub count: [u32; 3],
    pub first_vertex: u32,
    pub instances: u32,
    pub first_instance: u32,
    pub attributes: Vec<Attribute>,
    pub indices: Vec<u8>,
    pub topology: i32,
    pub patch_points: u32,
    pub lower_left_domain: bool,
    pub cull: u32,
    pub front_face: i32,
    pub targets: Vec<usize>,
    pub depth: Option<usize>,
    pub depth_test: i32,
    pub blend: Blend,
    pub views: u32,
    /// The target is cut into this many columns, each a viewport.
    pub viewports: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Blend {
    #[default]
    Replace,
    Add,
    /// The first output plus the target times the second output.
    DualSource,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attribute {
    pub location: u32,
    /// In upper case, with its index. Without one, an input whose index is the location reads it.
    pub semantic: Option<(String, u32)>,
    pub format: Format,
    pub per_instance: bool,
    pub bytes: Vec<u8>,
}

impl Plan {
    pub fn texture(&self, resource: usize) -> Option<&Texture> {
        match &self.resources[resource].kind {
            Kind::Texture(texture) => Some(texture),
            _ => None,
        }
    }

    /// Whether a run that left `contents` changed nothing.
    pub fn is_untouched_in(&self, contents: &[Vec<u8>]) -> bool {
        self.resources.iter().zip(contents).all(|(resource, now)| match &resource.kind {
            Kind::Buffer { data, .. } => data.bytes == *now,
            Kind::Texture(texture) => texture.texels == *now,
            _ => true,
        })
    }

    /// The texture that gives a draw its size.
    pub fn first_attachment(&self, draw: &Draw) -> Option<&Texture> {
        self.texture(*draw.targets.first().or(draw.depth.as_ref())?)
    }
}
