//! The function attributes that dxilc reads and writes.

bitflags::bitflags! {
    /// Mirrors `AttributeBit` in `shim/ir.cpp`. With no memory flag, a function may touch any memory.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Attributes: u32 {
        const NO_UNWIND = 1 << 0;
        const WILL_RETURN = 1 << 1;
        const CONVERGENT = 1 << 2;
        const NO_MERGE = 1 << 3;
        const NO_DUPLICATE = 1 << 4;
        const NO_RETURN = 1 << 5;
        const SPECULATABLE = 1 << 6;
        /// `memory(none)`.
        const NO_MEMORY = 1 << 7;
        /// Reads memory and writes none.
        const READS_MEMORY = 1 << 8;
        /// Touches no memory that the module can point to.
        const ONLY_HIDDEN_MEMORY = 1 << 9;
    }
}
