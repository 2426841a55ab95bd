//! The DXIL container, its parts and its digest. Needs no LLVM.
//!
//! A [`Program`] describes the DXIL side of a shader once. [`assemble`] derives the metadata, the
//! shader flags and every part from it; [`Container`] and [`read_declared`] go the other way, and
//! are safe on any bytes.

mod assemble;
mod bytes;
pub mod debug;
mod digest;
mod enums;
mod error;
mod flags;
mod group_shared;
mod layout;
mod metadata;
mod node;
mod part_name;
mod parts;
mod program;
mod resource;
pub mod root_signature;
pub mod stated;
mod storable;
mod subobject;
mod type_sizes;
mod usage;
mod view_id;
mod wave_size;

pub use assemble::{
    AssembleOptions, Assembled, add_metadata, assemble, derived_parts, derived_parts_like,
    renew_metadata,
};
pub use digest::{BYPASS_DIGEST, Digest, PREVIEW_DIGEST, digest, shader_hash, sign, sign_with};
pub use enums::*;
pub use error::{ReadError, WriteError};
pub use flags::{Features, ShaderFlags};
pub use group_shared::GroupSharedUse;
pub use layout::{Container, Part, write_container};
pub use metadata::{
    Declared, add_subobjects, element_tag, entry_tag, port_tag, read_declared, read_program,
    read_resources, record_tag, resource_tag, resource_type, with_model_of,
};
pub use node::{GridField, Node, NodeId, NodeLaunch, Port, PortKind};
pub use part_name::PartName;
pub use parts::{PipelineBinding, PipelineElement, PipelineState, ProgramHeader};
pub use parts::{RuntimeData, RuntimeFunction, RuntimeResource, SignatureRow, read_signature};
pub use program::StageProperties as Stage;
pub use program::{
    Element, EntryPoint, Program, StageProperties, Version, WaveSize, is_order_disputed,
    registers_used,
};
pub use resource::Resource;
pub use root_signature::RootSignature;
pub use storable::check_storable;
pub use subobject::{Subobject, SubobjectKind};
pub use type_sizes::TypeSizes;
pub use usage::shader_flags;
