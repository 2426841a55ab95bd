//! Numbers that tie code to its source, and that passes carry along as debug information: a *place* on
//! each instruction, and between instructions the assignments to *pieces* of variables.

use crate::{BasicBlock, Builder, Module, Value, shim};
use std::ffi::c_void;

impl<'c> Builder<'c> {
    /// Gives what is built from now on this place, until the builder moves before an instruction.
    pub fn set_place(&self, module: &Module<'c>, place: u32) {
        // SAFETY: both are alive, and of one context.
        unsafe { shim::dxilc_set_place(self.as_mut_ptr(), module.raw(), place) }
    }
}

/// Notes at the end of a block that a piece gets a value, or with `None` one that is not known.
pub fn assign<'c>(block: BasicBlock<'c>, piece: u32, value: impl Into<Option<Value<'c>>>) {
    shim::dxilc_assign(block, piece, value.into());
}

/// The same for a phi, at the top of its block.
pub fn assign_phi(phi: Value<'_>, piece: u32) {
    shim::dxilc_assign_phi(phi.as_instruction(), piece);
}

impl<'c> Value<'c> {
    /// Of an instruction. 0 if it has none, or was made of code from several.
    pub fn place(self) -> u32 {
        shim::dxilc_place_of(self.as_instruction())
    }

    /// The pieces that get a value just before an instruction. It is `None` if code no longer has it.
    pub fn assignments_before(self) -> Vec<(u32, Option<Self>)> {
        extern "C" fn receive(list: *mut c_void, piece: u32, value: Option<Value<'_>>) {
            // SAFETY: `list` is the vector below, which nothing else uses during the call.
            unsafe { &mut *list.cast::<Vec<(u32, Option<Value<'_>>)>>() }.push((piece, value));
        }
        let mut list = Vec::new();
        // SAFETY: the shim passes the pointer on to `receive`, and does not keep it.
        unsafe {
            shim::dxilc_assignments_before(self.as_instruction(), receive, (&raw mut list).cast())
        };
        list
    }
}

impl Module<'_> {
    /// Must come before a function is erased that has an assignment in a block without a terminator.
    pub fn drop_loose_assignments(&self) {
        // SAFETY: no handle points to a record.
        unsafe { shim::dxilc_drop_loose_assignments(self.raw()) }
    }

    /// Removes all places and assignments.
    pub fn drop_places(&self) {
        // SAFETY: LLVM's own stripping leaves the module whole.
        unsafe { shim::dxilc_drop_places(self.raw()) }
    }
}
