//! What a shader tells debuggers and `ID3D12ShaderReflection`: the STAT, ILDB, ILDN and SRCI parts, and
//! the PDB. All is derived from the finished module, so the program itself is the same without it.

mod annotations;
mod carried;
mod data_types;
mod modules;
mod nodes;
mod pdb;
mod preprocessed;
mod rows;
mod source_map;
mod sources;
mod trace;
mod type_nodes;

pub use carried::CarriedDebugInfo;
pub use data_types::{DataId, DataType, DataTypes, Member, Number, Shape};
pub use modules::{Annotated, Contents, Lines};
pub use pdb::{name_part, reflection_file, write_pdb};
pub use preprocessed::{Origins, with_debug_program};
pub use source_map::{Piece, Place, Scope, SourceFile, SourceMap, Variable};
pub use sources::Sources;
pub use trace::{Assignment, Trace};
