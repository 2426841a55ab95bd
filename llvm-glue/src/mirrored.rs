//! The constants that `shim/mirrored.h` repeats. The build script asserts each of them in C++.

bitflags::bitflags! {
    /// What the functions of a module hold, found in one quick walk.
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

    /// The function attributes that dxilc reads and writes. With no memory flag, a function may touch any memory.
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

macro_rules! passes {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// One of LLVM's passes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub enum Pass { $($(#[$doc])* $name),* }

        impl Pass {
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

passes! {
    Sroa,
    EarlyCse,
    SimplifyCfg,
    Sccp,
    /// Without partial redundancy elimination, which makes phis of calls.
    Gvn,
    Licm,
    RotateLoops,
    /// Those with a hint.
    UnrollLoops,
    /// Short loops without one.
    UnrollSmall,
    /// Longer ones too, and those with branches.
    UnrollCounted,
    Adce,
    LowerSwitch,
    /// Takes no switch.
    FixIrreducible,
    /// Takes no switch.
    UnifyLoopExits,
}
