//! The functions that shader IR calls, as `dxil-ops.td` declares them.
//!
//! A declaration is named `NAME.OVERLOAD` (`shader.sample.f32`), or `NAME` where nothing is overloaded.
//! Code that needs a call's meaning matches on [`Intrinsic`]. Code that needs a general property asks
//! [`info_of`], and so serves the intrinsics of op files too.

use crate::{Effects, IntrinsicInfo, Parameter};
use dxilc_llvm_glue::{Attributes, FunctionExt, FunctionValue};
use dxilc_ops::{OpTable, Overload, Type};

/// Equal to `OpTable::standard()`, but constant data.
pub static OP_TABLE: OpTable = include!(concat!(env!("OUT_DIR"), "/op_table.rs"));

macro_rules! intrinsics {
    ($($variant:ident = $name:literal,)*) => {
        /// The `int_*` defs of `dxil-ops.td`, in the order of the table.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Intrinsic { $($variant),* }

        impl Intrinsic {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn named(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$variant),)* _ => None }
            }
        }
    };
}
include!(concat!(env!("OUT_DIR"), "/intrinsics.rs"));

/// What the table says of the intrinsic that a function declares.
pub fn info_of<'t>(table: &'t OpTable, function: FunctionValue<'_>) -> Option<&'t IntrinsicInfo> {
    Intrinsic::of(function).map(Intrinsic::info).or_else(|| added_info(table, function))
}

/// As [`info_of`], for a function that is no [`Intrinsic`]. It must have the right number of operands.
pub fn added_info<'t>(
    table: &'t OpTable,
    function: FunctionValue<'_>,
) -> Option<&'t IntrinsicInfo> {
    let name = added_stem(function.name());
    let info =
        table.semantics.intrinsics[Intrinsic::ALL.len()..].iter().find(|it| it.name == name)?;
    let count = info.parameters.last().map_or(0, Parameter::end);
    (function.signature().parameters().len() == count).then_some(info)
}

/// The name of an op file's intrinsic without its overloads, which may be vectors and matrices too.
pub fn added_stem(mut name: &str) -> &str {
    loop {
        name = Intrinsic::strip_overload(name);
        match name.rsplit_once('.') {
            Some((stem, last)) if !name.starts_with("llvm.") && Overload::named(last).is_some() => {
                name = stem
            }
            _ => return name,
        }
    }
}

/// `nomerge` keeps two calls from becoming one whose constant operands are selects.
pub fn attributes_of(effects: Effects) -> Attributes {
    use {Attributes as A, Effects::*};
    let returning = A::NO_UNWIND | A::WILL_RETURN | A::NO_MERGE;
    match effects {
        Llvm | Math => A::NO_UNWIND | A::WILL_RETURN | A::NO_MEMORY | A::SPECULATABLE,
        Constant => returning | A::NO_MEMORY,
        Derivative => returning | A::NO_MEMORY | A::CONVERGENT,
        ReadsHidden => returning | A::ONLY_HIDDEN_MEMORY | A::READS_MEMORY,
        WritesHidden => returning | A::ONLY_HIDDEN_MEMORY,
        Wave => returning | A::ONLY_HIDDEN_MEMORY | A::READS_MEMORY | A::CONVERGENT,
        Barrier => returning | A::CONVERGENT,
        Once => returning | A::CONVERGENT | A::NO_DUPLICATE,
        Exit => A::NO_UNWIND | A::NO_MERGE | A::NO_RETURN,
    }
}

bitflags::bitflags! {
    /// The operand of `shader.barrier`. It needs a memory bit, and takes one of the two resource bits.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Barrier: u32 {
        const WAIT_FOR_GROUP = 1;
        const RESOURCES_IN_DEVICE = 2;
        const RESOURCES_IN_GROUP = 4;
        const GROUP_SHARED = 8;
    }
}

/// The second of each pair follow each other in the table.
const INDEXED: [[Intrinsic; 2]; 7] = {
    use Intrinsic::*;
    [
        [Input, IndexedInput],
        [Output, IndexedOutput],
        [OutputOfVertex, IndexedOutputOfVertex],
        [InputAtCentroid, IndexedInputAtCentroid],
        [InputAtSample, IndexedInputAtSample],
        [InputAtOffset, IndexedInputAtOffset],
        [InputAtVertex, IndexedInputAtVertex],
    ]
};

impl Intrinsic {
    /// The intrinsic that a function declares.
    pub fn of(function: FunctionValue<'_>) -> Option<Self> {
        Self::named(Self::strip_overload(function.name()))
    }

    /// `llvm.fptosi.sat` for `llvm.fptosi.sat.i32.f32`.
    pub fn strip_overload(mut name: &str) -> &str {
        loop {
            let stem = name.trim_end_matches(|last: char| last.is_ascii_digit());
            match stem.as_bytes() {
                [.., b'.', b'i' | b'f'] if stem.len() < name.len() => {
                    name = &stem[..stem.len() - 2]
                }
                _ => break,
            }
        }
        name
    }

    #[inline]
    pub fn info(self) -> &'static IntrinsicInfo {
        &OP_TABLE.semantics.intrinsics[self as usize]
    }

    /// Without the overload.
    pub fn name(self) -> &'static str {
        &self.info().name
    }

    #[inline]
    pub fn operands(self) -> &'static [Parameter] {
        &self.info().parameters
    }

    #[inline]
    pub fn effects(self) -> Effects {
        self.info().effects
    }

    /// For an intrinsic that reads or writes a varying, its form whose last operand steps on by rows.
    pub fn indexed(self) -> Option<Self> {
        INDEXED.iter().find(|pair| pair[0] == self).map(|pair| pair[1])
    }

    /// The other way; any other intrinsic itself.
    #[inline]
    pub fn unindexed(self) -> Self {
        let at = (self as usize).wrapping_sub(INDEXED[0][1] as usize);
        INDEXED.get(at).map_or(self, |pair| pair[0])
    }

    pub fn is_overloaded(self) -> bool {
        let mut types = self.operands().iter().map(|it| &it.ty).chain([&self.info().result]);
        types.any(|ty| match ty {
            Type::Struct(name) => OP_TABLE.struct_named(name).is_some_and(|it| it.is_overloaded()),
            _ => *ty == Type::Overload,
        })
    }
}

#[test]
fn the_generated_table_is_the_standard_one() {
    assert!(OP_TABLE == *OpTable::standard());
    assert!(Intrinsic::ALL.iter().all(|&it| Intrinsic::named(it.name()) == Some(it)));
    assert!(INDEXED.iter().all(|pair| pair[1].unindexed() == pair[0]));
}
