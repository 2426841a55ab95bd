//! The `dx.*` named metadata: a [`Program`](crate::Program) as the module itself holds it.

mod annotations;
mod field;
mod nodes;
mod read;
mod resource_type;
mod restate;
mod subobjects;
mod write;

pub(crate) use annotations::annotate_functions;
pub use read::{Declared, read_declared, read_program, read_resources};
pub(crate) use resource_type::component_count;
pub use resource_type::resource_type;
pub use restate::with_model_of;
pub use subobjects::add_subobjects;
pub(crate) use write::{rewrite_metadata, write_metadata};

const PRODUCER: &str = "llvm.ident";
const VERSION: &str = "dx.version";
const VALIDATOR_VERSION: &str = "dx.valver";
const SHADER_MODEL: &str = "dx.shaderModel";
pub(crate) const RESOURCES: &str = "dx.resources";
pub(crate) const VIEW_ID_STATE: &str = "dx.viewIdState";
pub(crate) const TYPE_ANNOTATIONS: &str = "dx.typeAnnotations";
const SUBOBJECTS: &str = "dx.subobjects";
const TARGET_TYPES: &str = "dx.targetTypes";
const ENTRY_POINTS: &str = "dx.entryPoints";

/// Tags in the properties of an entry point.
pub mod entry_tag {
    pub const SHADER_FLAGS: u32 = 0;
    pub const GEOMETRY: u32 = 1;
    pub const DOMAIN: u32 = 2;
    pub const HULL: u32 = 3;
    pub const THREADS: u32 = 4;
    pub const AUTO_BINDING_SPACE: u32 = 5;
    pub const PAYLOAD_SIZE: u32 = 6;
    pub const ATTRIBUTE_SIZE: u32 = 7;
    pub const SHADER_KIND: u32 = 8;
    pub const MESH: u32 = 9;
    pub const AMPLIFICATION: u32 = 10;
    pub const WAVE_SIZE: u32 = 11;
    pub const ROOT_SIGNATURE: u32 = 12;
    pub const NODE_LAUNCH: u32 = 13;
    pub const PROGRAM_ENTRY: u32 = 14;
    pub const NODE_ID: u32 = 15;
    pub const LOCAL_ROOT_ARGUMENTS: u32 = 16;
    pub const SHARES_INPUT_OF: u32 = 17;
    pub const DISPATCH_GRID: u32 = 18;
    pub const MAX_RECURSION_DEPTH: u32 = 19;
    pub const NODE_INPUTS: u32 = 20;
    pub const NODE_OUTPUTS: u32 = 21;
    pub const MAX_DISPATCH_GRID: u32 = 22;
    pub const WAVE_SIZE_RANGE: u32 = 23;
}

/// Tags in an input or output of a node.
pub mod port_tag {
    pub const TARGET: u32 = 0;
    pub const FLAGS: u32 = 1;
    pub const RECORD: u32 = 2;
    pub const MAX_RECORDS: u32 = 3;
    pub const SHARES_MAX_RECORDS_WITH: u32 = 4;
    pub const ARRAY_SIZE: u32 = 5;
    pub const ALLOWS_SPARSE_NODES: u32 = 6;
}

/// Tags in the description of a node's record.
pub mod record_tag {
    pub const SIZE: u32 = 0;
    pub const GRID_FIELD: u32 = 1;
    pub const ALIGNMENT: u32 = 2;
}

/// Tags in the last field of a signature element.
pub mod element_tag {
    pub const STREAM: u32 = 0;
    pub const DYNAMIC_MASK: u32 = 2;
    pub const USAGE_MASK: u32 = 3;
}

/// Tags in the last field of an SRV or UAV.
pub mod resource_tag {
    pub const ELEMENT_TYPE: u32 = 0;
    pub const STRIDE: u32 = 1;
    pub const FEEDBACK_KIND: u32 = 2;
    pub const ATOMIC64_USE: u32 = 3;
    pub const REORDER_COHERENT: u32 = 4;
}
