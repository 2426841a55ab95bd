//! The small enumerations inside instructions, with their numbers in bitcode and names in text.

macro_rules! coded {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $code:literal $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($variant = $code,)*
        }

        impl $name {
            /// The one that has this number in bitcode.
            pub fn from_code(code: u64) -> Option<Self> {
                match code {
                    $($code => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// The first that has this keyword.
            pub fn from_name(name: &str) -> Option<Self> {
                [$(Self::$variant),*].into_iter().find(|one| one.name() == name)
            }

            /// The keyword in LLVM's text.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }
        }
    };
}

coded! {
    /// On floats, `Add`, `Sub`, `Mul`, `SDiv` and `SRem` are `fadd`, `fsub`, `fmul`, `fdiv`
    /// and `frem`.
    BinaryOp {
        Add = 0 "add", Sub = 1 "sub", Mul = 2 "mul", UDiv = 3 "udiv", SDiv = 4 "sdiv",
        URem = 5 "urem", SRem = 6 "srem", Shl = 7 "shl", LShr = 8 "lshr", AShr = 9 "ashr",
        And = 10 "and", Or = 11 "or", Xor = 12 "xor",
    }
}

coded! {
    /// A conversion.
    CastOp {
        Trunc = 0 "trunc", ZExt = 1 "zext", SExt = 2 "sext", FpToUi = 3 "fptoui",
        FpToSi = 4 "fptosi", UiToFp = 5 "uitofp", SiToFp = 6 "sitofp", FpTrunc = 7 "fptrunc",
        FpExt = 8 "fpext", PtrToInt = 9 "ptrtoint", IntToPtr = 10 "inttoptr",
        BitCast = 11 "bitcast", AddrSpaceCast = 12 "addrspacecast",
    }
}

coded! {
    /// A comparison. Those that start with `F` are on floats.
    Predicate {
        FFalse = 0 "false", FOeq = 1 "oeq", FOgt = 2 "ogt", FOge = 3 "oge", FOlt = 4 "olt",
        FOle = 5 "ole", FOne = 6 "one", FOrd = 7 "ord", FUno = 8 "uno", FUeq = 9 "ueq",
        FUgt = 10 "ugt", FUge = 11 "uge", FUlt = 12 "ult", FUle = 13 "ule", FUne = 14 "une",
        FTrue = 15 "true",
        Eq = 32 "eq", Ne = 33 "ne", Ugt = 34 "ugt", Uge = 35 "uge", Ult = 36 "ult",
        Ule = 37 "ule", Sgt = 38 "sgt", Sge = 39 "sge", Slt = 40 "slt", Sle = 41 "sle",
    }
}

coded! {
    /// What an `atomicrmw` does.
    AtomicOp {
        Xchg = 0 "xchg", Add = 1 "add", Sub = 2 "sub", And = 3 "and", Nand = 4 "nand",
        Or = 5 "or", Xor = 6 "xor", Max = 7 "max", Min = 8 "min", UMax = 9 "umax",
        UMin = 10 "umin",
    }
}

coded! {
    /// The memory order of an atomic instruction.
    Ordering {
        Unordered = 1 "unordered", Monotonic = 2 "monotonic", Acquire = 3 "acquire",
        Release = 4 "release", AcqRel = 5 "acq_rel", SeqCst = 6 "seq_cst",
    }
}

coded! {
    /// Who else sees a global variable or a function.
    Linkage {
        External = 0 "external", Appending = 2 "appending", Internal = 3 "internal",
        ExternWeak = 7 "extern_weak", Common = 8 "common", Private = 9 "private",
        AvailableExternally = 12 "available_externally", Weak = 16 "weak",
        WeakOdr = 17 "weak_odr", LinkOnce = 18 "linkonce", LinkOnceOdr = 19 "linkonce_odr",
    }
}

impl Predicate {
    pub fn is_float(self) -> bool {
        (self as u8) < Self::Eq as u8
    }
}

/// The flags of an arithmetic instruction, as in bitcode. What a bit means depends on the
/// instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Flags(pub u8);

impl Flags {
    pub const NONE: Self = Self(0);
    /// On float arithmetic and comparisons.
    pub const FAST: Self = Self(31);
    /// On `add`, `sub`, `mul` and `shl`.
    pub const NO_UNSIGNED_WRAP: Self = Self(1);
    /// On `add`, `sub`, `mul` and `shl`.
    pub const NO_SIGNED_WRAP: Self = Self(2);
    /// On divisions and right shifts.
    pub const EXACT: Self = Self(1);
    /// The keywords of the bits from 1 up, on floats. Bit 0, `fast`, implies them all.
    pub(crate) const FLOAT_NAMES: [&str; 4] = ["nnan", "ninf", "nsz", "arcp"];
}

/// An alignment as in bitcode: 0 for none, otherwise one more than its logarithm.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Align(pub u8);

impl Align {
    pub const NONE: Self = Self(0);
    /// The largest that LLVM 3.7 takes, 2^29 bytes.
    pub const MAX: Self = Self(30);

    /// From a power of two, or 0 for none.
    pub fn from_bytes(bytes: u32) -> Self {
        Self((u32::BITS - bytes.leading_zeros()) as u8)
    }

    pub fn bytes(self) -> Option<u64> {
        1u64.checked_shl(self.0.checked_sub(1)?.into())
    }
}
