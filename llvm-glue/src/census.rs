//! What the functions of a module hold, found in one quick walk.

use crate::{Module, llvm, shim};

bitflags::bitflags! {
    /// Mirrors `CensusBit` in `shim/census.cpp`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Census: u32 {
        /// A function with more than one block.
        const BRANCHES = 1 << 0;
        const LOOPS = 1 << 1;
        const UNREACHABLE = 1 << 2;
        /// Any pointer.
        const MEMORY = 1 << 3;
        const ALLOCAS = 1 << 4;
        /// A vector, array or struct value, other than a call's result that only `extractvalue` reads.
        const COMPOSITES = 1 << 5;
        /// An integer that has not 1, 16, 32 or 64 bits, arithmetic on booleans, or a `trunc` to one.
        const ODD_INTEGERS = 1 << 6;
        const INT16 = 1 << 7;
        const HALF = 1 << 8;
        const FLOAT_REMAINDER = 1 << 9;
        /// `poison`, or `undef` anywhere but as a call's argument.
        const UNDEFINED = 1 << 10;
        /// `fneg`, `freeze` or `fence`.
        const NEWER_INSTRUCTIONS = 1 << 11;
        /// Integer division or remainder.
        const DIVISION = 1 << 12;
    }
}

impl Module<'_> {
    pub fn census(&self) -> Census {
        Census::from_bits_retain(llvm!(shim::dxilc_census(self.raw())))
    }
}
