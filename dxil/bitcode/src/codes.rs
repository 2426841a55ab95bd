//! The numbers of the format, shared by the writer and the reader.

/// The first four bytes.
pub const MAGIC: [u8; 4] = *b"BC\xC0\xDE";

/// The characters that the six-bit encoding holds, by code.
pub const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// The kinds of attachment that every LLVM 3.7 module has, by number.
pub const FIXED_KINDS: [&str; 14] = [
    "dbg",
    "tbaa",
    "prof",
    "fpmath",
    "range",
    "tbaa.struct",
    "invariant.load",
    "alias.scope",
    "noalias",
    "nontemporal",
    "llvm.mem.parallel_loop_access",
    "nonnull",
    "dereferenceable",
    "dereferenceable_or_null",
];

/// One operand of an abbreviation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Literal(u64),
    Fixed(u32),
    Vbr(u32),
    /// A length, then that many of the operand that follows.
    Array,
    Char6,
    Blob,
}

/// What opens each entry of a block.
pub mod entry {
    pub const END_BLOCK: u64 = 0;
    pub const ENTER_BLOCK: u64 = 1;
    pub const DEFINE_ABBREVIATION: u64 = 2;
    pub const RECORD: u64 = 3;
    pub const FIRST_ABBREVIATION: u64 = 4;
}

pub mod block {
    pub const INFO: u32 = 0;
    pub const MODULE: u32 = 8;
    pub const ATTRIBUTE_LISTS: u32 = 9;
    pub const ATTRIBUTE_GROUPS: u32 = 10;
    pub const CONSTANTS: u32 = 11;
    pub const FUNCTION: u32 = 12;
    pub const SYMBOLS: u32 = 14;
    pub const METADATA: u32 = 15;
    pub const ATTACHMENTS: u32 = 16;
    pub const TYPES: u32 = 17;
    pub const USE_LISTS: u32 = 18;
}

pub mod info {
    pub const SET_BLOCK: u32 = 1;
}

pub mod module {
    pub const VERSION: u32 = 1;
    pub const TRIPLE: u32 = 2;
    pub const DATA_LAYOUT: u32 = 3;
    pub const GLOBAL: u32 = 7;
    pub const FUNCTION: u32 = 8;

    /// Beside a global's `constant` bit: the type is the variable's, not its address's.
    pub const HAS_VALUE_TYPE: u64 = 2;
}

pub mod attribute {
    /// By number in bitcode, from 1.
    #[rustfmt::skip]
    pub const NAMES: [&str; 45] = [
        "align", "alwaysinline", "byval", "inlinehint", "inreg", "minsize", "naked", "nest",
        "noalias", "nobuiltin", "nocapture", "noduplicate", "noimplicitfloat", "noinline",
        "nonlazybind", "noredzone", "noreturn", "nounwind", "optsize", "readnone", "readonly",
        "returned", "returns_twice", "signext", "alignstack", "ssp", "sspreq", "sspstrong", "sret",
        "sanitize_address", "sanitize_thread", "sanitize_memory", "uwtable", "zeroext", "builtin",
        "cold", "optnone", "inalloca", "nonnull", "jumptable", "dereferenceable",
        "dereferenceable_or_null", "convergent", "safestack", "argmemonly",
    ];

    pub const ALIGN: u8 = 1;
    /// Those that take a number: two alignments and two counts of dereferenceable bytes.
    pub const WITH_NUMBER: [u8; 4] = [ALIGN, 25, 41, 42];

    pub fn number_of(name: &str) -> Option<u8> {
        (1..).zip(NAMES).find(|&(_, known)| known == name).map(|(number, _)| number)
    }

    pub const LIST: u32 = 2;
    pub const GROUP: u32 = 3;

    pub const FORM_FLAG: u64 = 0;
    pub const FORM_INT: u64 = 1;
    pub const FORM_KEY: u64 = 3;
    pub const FORM_KEY_VALUE: u64 = 4;
}

pub mod types {
    pub const COUNT: u32 = 1;
    pub const VOID: u32 = 2;
    pub const FLOAT: u32 = 3;
    pub const DOUBLE: u32 = 4;
    pub const LABEL: u32 = 5;
    pub const OPAQUE: u32 = 6;
    pub const INTEGER: u32 = 7;
    pub const POINTER: u32 = 8;
    pub const HALF: u32 = 10;
    pub const ARRAY: u32 = 11;
    pub const VECTOR: u32 = 12;
    pub const METADATA: u32 = 16;
    pub const LITERAL_STRUCT: u32 = 18;
    pub const NAME: u32 = 19;
    pub const NAMED_STRUCT: u32 = 20;
    pub const FUNCTION: u32 = 21;
}

pub mod constant {
    pub const SET_TYPE: u32 = 1;
    pub const NULL: u32 = 2;
    pub const UNDEF: u32 = 3;
    pub const INTEGER: u32 = 4;
    pub const FLOAT: u32 = 6;
    pub const AGGREGATE: u32 = 7;
    pub const STRING: u32 = 8;
    pub const C_STRING: u32 = 9;
    pub const BINARY: u32 = 10;
    pub const CAST: u32 = 11;
    pub const GEP: u32 = 12;
    pub const SELECT: u32 = 13;
    pub const COMPARE: u32 = 17;
    pub const INBOUNDS_GEP: u32 = 20;
    pub const DATA: u32 = 22;
}

pub mod metadata {
    pub const STRING: u32 = 1;
    pub const VALUE: u32 = 2;
    pub const TUPLE: u32 = 3;
    pub const NAME: u32 = 4;
    pub const DISTINCT_TUPLE: u32 = 5;
    pub const KIND: u32 = 6;
    pub const LOCATION: u32 = 7;
    pub const NAMED: u32 = 10;
    pub const ATTACHMENT: u32 = 11;

    /// The one field of debug information that cannot be null, and so is not stored plus one.
    pub fn is_location_scope(code: u32, field: usize) -> bool {
        code == LOCATION && field == 2
    }
}

pub mod symbol {
    pub const VALUE: u32 = 1;
    pub const BLOCK: u32 = 2;
}

pub mod instruction {
    pub const BLOCK_COUNT: u32 = 1;
    pub const BINARY: u32 = 2;
    pub const CAST: u32 = 3;
    pub const EXTRACT_ELEMENT: u32 = 6;
    pub const INSERT_ELEMENT: u32 = 7;
    pub const SHUFFLE_VECTOR: u32 = 8;
    pub const RETURN: u32 = 10;
    pub const BRANCH: u32 = 11;
    pub const SWITCH: u32 = 12;
    pub const UNREACHABLE: u32 = 15;
    pub const PHI: u32 = 16;
    pub const ALLOCA: u32 = 19;
    pub const LOAD: u32 = 20;
    pub const EXTRACT_VALUE: u32 = 26;
    pub const INSERT_VALUE: u32 = 27;
    pub const COMPARE: u32 = 28;
    pub const SELECT: u32 = 29;
    pub const SAME_LOCATION: u32 = 33;
    pub const CALL: u32 = 34;
    pub const LOCATION: u32 = 35;
    pub const FENCE: u32 = 36;
    pub const OLD_CMPXCHG: u32 = 37;
    pub const ATOMIC_RMW: u32 = 38;
    pub const ATOMIC_LOAD: u32 = 41;
    pub const GEP: u32 = 43;
    pub const STORE: u32 = 44;
    pub const ATOMIC_STORE: u32 = 45;
    pub const CMPXCHG: u32 = 46;

    /// In a call's convention: the function type is in the record.
    pub const CALL_HAS_TYPE: u64 = 1 << 15;
    /// In an alloca's alignment: the type is the allocated one, not the pointer.
    pub const ALLOCA_HAS_TYPE: u64 = 1 << 6;
    /// The scope of an atomic instruction that orders all threads.
    pub const ALL_THREADS: u64 = 1;
}

/// Moves the sign to the lowest bit, so that small negative numbers stay short.
#[inline]
pub fn encode_signed(value: i64) -> u64 {
    value.unsigned_abs() << 1 | u64::from(value < 0)
}

pub fn decode_signed(number: u64) -> i64 {
    match (number & 1, (number >> 1) as i64) {
        (0, magnitude) => magnitude,
        (_, 0) => i64::MIN,
        (_, magnitude) => -magnitude,
    }
}

/// The value of the low `bits` bits as a signed number.
#[inline]
pub fn sign_extend(value: u64, bits: u32) -> i64 {
    (value << (64 - bits)) as i64 >> (64 - bits)
}
