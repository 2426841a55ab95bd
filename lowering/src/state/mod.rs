//! The state of a lowering, and the builder through which it emits code.

mod added;
mod array;
mod cell;
mod choices;
mod code;
mod describe;
mod io;
mod lowerer;
mod pointer;
mod slots;
mod stop;
mod variable;

pub use array::{Array, Storage, decode, encode};
pub use cell::Cell;
pub use choices::Choices;
pub use code::{Ballot, Code, Lanes, Scope, highest_bit, lowest_bit, narrow_bits};
pub use describe::{Described, Describer};
pub use io::{Io, IoVariable, Wire};
pub use lowerer::{Def, Lowerer, Shared, Val, too_large, wrong_types};
pub use pointer::{Pointer, Term, Unit};
pub use slots::{Carried, Changes, Slot, Slots};
pub use stop::{Result, Stop};
pub use variable::{
    ADDRESSES, Addressing, Buffer, Column, Columns, Descriptor, HEAP_UNIFORMS, Home, Memory,
    ResourceTable, Variable,
};

use crate::read::Instruction;
use dxilc_llvm_glue::Value;

/// The one seam through which lower folders call upward. A stage inlines the shader, and some of what the
/// shader does has a meaning that only its stage knows.
pub trait Stages<'c> {
    /// What the stages keep in the [`Lowerer`], and only they can read.
    type State: Default;

    /// Lowers an instruction that only some stages have.
    fn stage_instruction(&mut self, inst: Instruction<'_>) -> Result<()>;

    /// `index` is that of a [`Home::SharedOutput`].
    fn load_shared_output(
        &mut self,
        index: u32,
        pointer: &Pointer<'c>,
        variable: &Variable<'c>,
    ) -> Result<Lanes<'c>>;

    fn store_shared_output(
        &mut self,
        index: u32,
        pointer: &Pointer<'c>,
        lanes: &[Value<'c>],
    ) -> Result<()>;
}
