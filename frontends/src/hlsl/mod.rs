//! HLSL, with the meaning that DXC's DXIL gives it.
//!
//! Without DXC, `compile` takes the text through `preprocess`, `parse` and `typing` to a `tree`, which `entry`
//! and `emit` make SPIR-V of.
//!
//! DXC's own SPIR-V is for Vulkan: it obeys `[[vk::...]]`, numbers all classes of register together, and
//! forgets what Direct3D binds by. So on that route `rewrite` reads the declarations and gives each resource
//! a *key* as its register. For `normalize`, a variable's `Binding` then tells which declaration it came from.

mod compile;
mod declarations;
mod emit;
mod entry;
mod layout;
mod normalize;
mod parse;
mod preprocess;
mod ranges;
mod resources;
mod rewrite;
pub(crate) mod stated;
mod tokens;
mod tree;
mod typing;
mod vulkan;

pub(crate) use compile::translate;
pub(crate) use normalize::normalize;
pub(crate) use preprocess::preprocess;
#[cfg(feature = "glslang")]
pub(crate) use preprocess::rehearse;
pub(crate) use resources::{Class, Kind, Range, Resource};
pub(crate) use rewrite::{Rewritten, rewrite};
pub(crate) use tokens::line_directive;
pub(crate) use vulkan::needs_spirv;

use std::collections::HashMap;
use std::rc::Rc;

/// The key of the first resource. DXC numbers counters and `$Globals` from 0.
const FIRST_KEY: u32 = 16_384;

/// Starts the name of the variable that has the numbers of a global struct with resources.
const DATA_PREFIX: &str = "dxilc_data_";

/// Among the offsets in `$Globals`, the last of the structs that hold only resources.
const EMPTY_MEMBER: &str = "<empty>";

/// An entry point lists its resources and their counters in one instruction, of at most 65,535 words.
const MAX_RESOURCES: usize = 16_384;

/// What the source declares.
#[derive(Default)]
pub(crate) struct Program {
    /// In the order of their declarations, which is that of their keys.
    pub resources: Vec<Resource>,
    pub functions: HashMap<String, Function>,
    /// The byte offsets that `register(cN)` gives to variables in `$Globals`.
    pub global_offsets: HashMap<String, u32>,
    /// What SPIR-V cannot say about each entry point.
    pub stated: Vec<dxilc_container::stated::Stated>,
}

pub(crate) struct Function {
    pub result: Field,
    pub parameters: Vec<Field>,
    /// The name in its `patchconstantfunc` attribute.
    pub patch_function: Option<String>,
}

/// A member, a parameter or a result.
#[derive(Clone, Default)]
pub(crate) struct Field {
    pub name: String,
    pub ty: Type,
    /// The type as it was written, without modifiers.
    pub spelling: String,
    /// The same, with typedefs followed.
    pub resolved: String,
    /// With spaces between them.
    pub modifiers: String,
    pub range: Option<Range>,
    pub semantic: Option<String>,
    pub is_matrix: bool,
    pub row_major: bool,
    /// A parameter that is only written.
    pub is_output: bool,
    /// The brackets after its name.
    pub dimensions: String,
}

#[derive(Clone, Default)]
pub(crate) enum Type {
    /// Numbers, and whatever is not understood.
    #[default]
    Plain,
    /// A struct, or a patch or stream of them.
    Struct(Rc<Struct>),
    /// With the type as it was written.
    Resource(Kind, String),
}

#[derive(Default)]
pub(crate) struct Struct {
    pub fields: Vec<Field>,
    pub holds_resources: bool,
    pub holds_numbers: bool,
}

impl Type {
    fn holds_resources(&self) -> bool {
        match self {
            Self::Plain => false,
            Self::Struct(definition) => definition.holds_resources,
            Self::Resource(..) => true,
        }
    }
}

impl Program {
    /// The resource that a variable with this `Binding` came from, and its place among them.
    pub fn resource(&self, binding: u32) -> Option<(usize, &Resource)> {
        let index = binding.checked_sub(FIRST_KEY)? as usize;
        Some((index, self.resources.get(index)?))
    }
}

/// `TEXCOORD3` as its name and index.
pub(crate) fn split_semantic(semantic: &str) -> (&str, u32) {
    let name = semantic.trim_end_matches(|c: char| c.is_ascii_digit());
    (name, semantic[name.len()..].parse().unwrap_or(0))
}
