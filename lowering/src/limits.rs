//! How large a module may be. Each limit is far above real shaders, and is reached within a second
//! and 256 MiB.

pub const MODULE_WORDS: usize = 16 << 20;
/// SPIR-V's own minimum for what a consumer must take.
pub const ID_BOUND: u32 = 4_194_303;
pub const DECORATIONS: usize = 1 << 20;
pub const TYPE_DEPTH: u8 = 64;
pub const CALL_DEPTH: usize = 64;
pub const LOOP_DEPTH: u32 = 128;
/// Scalars in one value or one variable outside buffers.
pub const SCALARS: u32 = 1 << 18;
/// SPIR-V instructions, once every call is inlined. This is known before any is lowered.
pub const INLINED_SIZE: usize = 1 << 21;
/// LLVM instructions, once every call is inlined.
pub const INSTRUCTIONS: usize = 1 << 19;
/// Instructions visited plus scalars moved, which bounds time and memory where little is emitted.
pub const STEPS: usize = 8 << 20;
/// The same for all entry points of a library, and all tries at each.
pub const MODULE_STEPS: usize = 24 << 20;
/// The locations of one interface. Direct3D's 32 registers are checked when signatures are packed.
pub const VARYINGS: usize = 128;
