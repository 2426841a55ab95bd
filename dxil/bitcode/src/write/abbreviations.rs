//! The abbreviations that DXC shares among blocks. A block's own stand beside its code.

use super::bits::{Abbreviation, BitWriter};
use crate::codes::Encoding::{Array, Char6, Fixed, Vbr};
use crate::codes::{block, constant, info, instruction as code, symbol};

pub struct Shared {
    pub any_symbol: Abbreviation,
    pub ascii_value: Abbreviation,
    pub char6_value: Abbreviation,
    pub char6_block: Abbreviation,
    pub set_type: Abbreviation,
    pub integer: Abbreviation,
    pub constant_cast: Abbreviation,
    pub load: Abbreviation,
    pub binary: Abbreviation,
    pub flagged_binary: Abbreviation,
    pub cast: Abbreviation,
    pub return_nothing: Abbreviation,
    pub return_value: Abbreviation,
    pub unreachable: Abbreviation,
    pub gep: Abbreviation,
}

impl Shared {
    /// How many of them a constants block starts with.
    pub const OF_CONSTANTS: u64 = 4;

    /// Writes block 0.
    pub fn define(out: &mut BitWriter, type_width: u32) -> Self {
        let ty = Fixed(type_width);
        let open = out.enter_block(block::INFO, 2, 0);
        let start = |out: &mut BitWriter, block: u32| {
            out.record(info::SET_BLOCK, &[block.into()]);
            out.restart_abbreviations();
        };

        start(out, block::SYMBOLS);
        let any_symbol = out.define_any(Fixed(3), &[Vbr(8), Array, Fixed(8)]);
        let ascii_value = out.define(symbol::VALUE, &[Vbr(8), Array, Fixed(7)]);
        let char6_value = out.define(symbol::VALUE, &[Vbr(8), Array, Char6]);
        let char6_block = out.define(symbol::BLOCK, &[Vbr(8), Array, Char6]);

        start(out, block::CONSTANTS);
        let set_type = out.define(constant::SET_TYPE, &[ty]);
        let integer = out.define(constant::INTEGER, &[Vbr(8)]);
        let constant_cast = out.define(constant::CAST, &[Fixed(4), ty, Vbr(8)]);
        // DXC defines this one and never uses it.
        out.define(constant::NULL, &[]);

        start(out, block::FUNCTION);
        let shared = Self {
            any_symbol,
            ascii_value,
            char6_value,
            char6_block,
            set_type,
            integer,
            constant_cast,
            load: out.define(code::LOAD, &[Vbr(6), ty, Vbr(4), Fixed(1)]),
            binary: out.define(code::BINARY, &[Vbr(6), Vbr(6), Fixed(4)]),
            flagged_binary: out.define(code::BINARY, &[Vbr(6), Vbr(6), Fixed(4), Fixed(7)]),
            cast: out.define(code::CAST, &[Vbr(6), ty, Fixed(4)]),
            return_nothing: out.define(code::RETURN, &[]),
            return_value: out.define(code::RETURN, &[Vbr(6)]),
            unreachable: out.define(code::UNREACHABLE, &[]),
            gep: out.define(code::GEP, &[Fixed(1), ty, Array, Vbr(6)]),
        };
        out.end_block(open);
        shared
    }
}
