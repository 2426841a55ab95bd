//! Reading SPIR-V: its words, its types, and what is known of its functions. Nothing here emits code.

mod analysis;
mod binary;
mod cfg;
mod debug;
mod decorations;
mod entry;
mod needs;
mod origins;
mod outline;
mod sets;
mod strip_printf;
mod types;

pub use analysis::{Analysis, Function, Known, Reach, Usage, Writes};
pub use binary::{Binary, beyond_bound};
pub use cfg::{Block, analyze};
pub use debug::{DebugIndex, debug_op};
pub use decorations::{Decorations, Target};
pub use dxilc_spirv::{
    HEADER_WORDS, Instruction, after_string, in_native_order, instructions, string,
};
pub use entry::{EntryPoint, entry_points};
pub use needs::{Directory, Needs};
pub use origins::{Lines, Origins, Position, place_at};
pub use outline::{Outline, outline};
pub use sets::Set;
pub use strip_printf::without_printf;
pub use types::{ImageType, Kind, MatrixLayout, Member, TypeId, TypeInfo, Types};
