//! Writes a module as LLVM 3.7 bitcode. `docs/spec/bitstream.md` describes the format.
//!
//! Each block defines the few abbreviations that pay for themselves in a small shader, and the
//! code beside a definition writes its fields directly. All constants are at module level.

mod bits;
mod constants;
mod function;
mod metadata;
mod numbering;
mod patch;

use rustc_hash::FxHashMap;

use crate::codes::Encoding::{Array, Char6, Fixed, Literal, Vbr};
use crate::codes::entry::FIRST_ABBREVIATION;
use crate::codes::module::HAS_VALUE_TYPE;
use crate::codes::{self, MAGIC, attribute, block, symbol, types};
use crate::model::*;
use bits::{BitWriter, is_char6};
use numbering::{Numbering, UNUSED};
pub use patch::{PATCH_BITS, Patch, PatchError, patch};

/// A written module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bitcode {
    /// A multiple of four bytes.
    pub bytes: Vec<u8>,
    /// One for each patchable constant that the module uses.
    pub patches: Vec<Patch>,
}

/// Writes every global, function and named metadata, and whatever those reach.
///
/// # Panics
/// If the module is malformed: an id out of range, or an instruction without the operands that
/// its [`Op`] lists.
pub fn write(module: &Module) -> Bitcode {
    let numbers = Numbering::new(module);
    let bodies = module.functions.iter().filter_map(|function| function.body.as_ref());
    let operands: usize = bodies.map(|body| body.all_operands().len()).sum();
    let mut writer = Writer {
        module,
        out: BitWriter::with_capacity(2048 + operands * 3),
        type_width: width_of(numbers.type_count),
        numbers,
        record: Vec::with_capacity(32),
        patches: Vec::new(),
    };
    writer.write_module();
    Bitcode { bytes: writer.out.finish(), patches: writer.patches }
}

/// The width of a fixed field that holds 0 to `largest`.
fn width_of(largest: u32) -> u32 {
    largest.max(1).ilog2() + 1
}

/// The width of an entry's id in every block: room for four abbreviations.
const ID_WIDTH: u32 = 3;

struct Writer<'m> {
    module: &'m Module,
    numbers: Numbering,
    out: BitWriter,
    type_width: u32,
    /// The operands of the record being gathered.
    record: Vec<u64>,
    patches: Vec<Patch>,
}

impl Writer<'_> {
    /// Writes the gathered operands as a record without an abbreviation.
    fn flush(&mut self, code: u32) {
        self.out.record(code, &self.record);
        self.record.clear();
    }

    fn write_module(&mut self) {
        let module = self.module;
        self.out.fixed(u32::from_le_bytes(MAGIC).into(), 32);
        let open = self.out.enter_block(block::MODULE, ID_WIDTH);
        self.out.record(codes::module::VERSION, &[1]);
        self.write_attributes();
        self.write_types();
        self.write_declarations();
        self.write_constants();
        self.write_metadata();

        let globals = module.globals.iter().map(|global| &global.name);
        let names = globals.chain(module.functions.iter().map(|function| &function.name));
        self.write_symbols((0..).zip(names).map(|(number, name)| (symbol::VALUE, number, name)));

        for function in &module.functions {
            if let Some(body) = &function.body {
                self.write_function(function, body);
            }
        }
        self.out.end_block(open);
    }

    fn write_attributes(&mut self) {
        let module = self.module;
        let lists = std::mem::take(&mut self.numbers.attribute_order);
        if lists.is_empty() {
            return;
        }
        let mut group_numbers = FxHashMap::default();
        let open = self.out.enter_block(block::ATTRIBUTE_GROUPS, ID_WIDTH);
        for group in lists.iter().flat_map(|&list| &module[list]) {
            let next = group_numbers.len() as u64 + 1;
            if *group_numbers.entry(group).or_insert(next) == next {
                self.write_attribute_group(next, group);
            }
        }
        self.out.end_block(open);

        let open = self.out.enter_block(block::ATTRIBUTE_LISTS, ID_WIDTH);
        for &list in &lists {
            self.record.extend(module[list].iter().map(|group| group_numbers[group]));
            self.flush(attribute::LIST);
        }
        self.out.end_block(open);
    }

    fn write_attribute_group(&mut self, number: u64, group: &AttributeGroup) {
        let record = &mut self.record;
        record.extend([number, group.slot.into()]);
        for one in &group.attributes {
            match one {
                Attribute::Flag(kind) => record.extend([attribute::FORM_FLAG, (*kind).into()]),
                Attribute::Int(kind, value) => {
                    record.extend([attribute::FORM_INT, (*kind).into(), *value]);
                }
                Attribute::String(key, value) if value.is_empty() => {
                    record.push(attribute::FORM_KEY);
                    record.extend(key.bytes().chain([0]).map(u64::from));
                }
                Attribute::String(key, value) => {
                    record.push(attribute::FORM_KEY_VALUE);
                    for text in [key, value] {
                        record.extend(text.bytes().chain([0]).map(u64::from));
                    }
                }
            }
        }
        self.flush(attribute::GROUP);
    }

    fn write_types(&mut self) {
        const LIST: u64 = FIRST_ABBREVIATION;
        const NAME: u64 = FIRST_ABBREVIATION + 1;
        let Self { module, numbers, out, type_width, .. } = self;
        let open = out.enter_block(block::TYPES, ID_WIDTH);
        out.define(&[Fixed(5), Fixed(1), Array, Fixed(*type_width)]);
        out.define(&[Literal(types::NAME.into()), Array, Char6]);
        out.record(types::COUNT, &[numbers.type_count.into()]);

        let write_name = |out: &mut BitWriter, name: &str| {
            if !is_char6(name.as_bytes()) {
                out.text_record(types::NAME, &[], name.as_bytes());
            } else if !name.is_empty() {
                out.id(NAME);
                out.char6_array(name.as_bytes());
            }
        };
        let write_list = |out: &mut BitWriter, code: u32, flag: bool, ty: &Type| {
            out.id(LIST);
            out.fixed(u64::from(code) | u64::from(flag) << 5, 6);
            out.vbr6(ty.parts().count() as u64);
            ty.parts().for_each(|part| out.fixed(numbers.ty(part), *type_width));
        };
        for (ty, _) in module.types().iter().zip(&numbers.types).filter(|(_, n)| **n != UNUSED) {
            match *ty {
                Type::Void => out.record(types::VOID, &[]),
                Type::Label => out.record(types::LABEL, &[]),
                Type::Metadata => out.record(types::METADATA, &[]),
                Type::Half => out.record(types::HALF, &[]),
                Type::Float => out.record(types::FLOAT, &[]),
                Type::Double => out.record(types::DOUBLE, &[]),
                Type::Int(bits) => out.record(types::INTEGER, &[bits.into()]),
                Type::Pointer { pointee, address_space } => {
                    out.record(types::POINTER, &[numbers.ty(pointee), address_space.into()]);
                }
                Type::Array { element, length } => {
                    out.record(types::ARRAY, &[length, numbers.ty(element)]);
                }
                Type::Vector { element, length } => {
                    out.record(types::VECTOR, &[length.into(), numbers.ty(element)]);
                }
                Type::Struct { name: None, packed, .. } => {
                    write_list(out, types::LITERAL_STRUCT, packed, ty);
                }
                Type::Struct { name: Some(ref name), packed, .. } => {
                    write_name(out, name);
                    write_list(out, types::NAMED_STRUCT, packed, ty);
                }
                Type::Opaque { ref name } => {
                    write_name(out, name);
                    out.record(types::OPAQUE, &[0]);
                }
                Type::Function { variadic, .. } => write_list(out, types::FUNCTION, variadic, ty),
            }
        }
        out.end_block(open);
    }

    /// The module's own records: its strings, globals and functions.
    fn write_declarations(&mut self) {
        const ASCII: u64 = FIRST_ABBREVIATION;
        const FUNCTION: u64 = FIRST_ABBREVIATION + 1;
        let Self { module, numbers, out, type_width, .. } = self;

        out.define(&[Fixed(2), Array, Fixed(7)]);
        let strings = [
            (codes::module::TRIPLE, &module.triple),
            (codes::module::DATA_LAYOUT, &module.data_layout),
        ];
        for (code, text) in strings.into_iter().filter(|(_, text)| !text.is_empty()) {
            if text.is_ascii() {
                out.id(ASCII);
                out.fixed(code.into(), 2);
                out.byte_array(text.as_bytes(), 7);
            } else {
                out.text_record(code, &[], text.as_bytes());
            }
        }

        for global in &module.globals {
            let mut record = [0; 12];
            record[..5].copy_from_slice(&[
                numbers.ty(global.ty),
                u64::from(global.constant) | HAS_VALUE_TYPE | u64::from(global.address_space) << 2,
                global.initializer.map_or(0, |id| numbers.constant(id) + 1),
                global.linkage as u64,
                global.align.0.into(),
            ]);
            record[8] = global.unnamed_addr.into();
            out.record(codes::module::GLOBAL, &record[..if global.unnamed_addr { 12 } else { 6 }]);
        }

        // The last nine fields are 0, but for `unnamed_addr`, so each takes one bit.
        let code = Literal(codes::module::FUNCTION.into());
        let ty = Fixed(*type_width);
        out.define(&[code, ty, Vbr(2), Fixed(1), Vbr(6), Vbr(6), Vbr(6), Array, Fixed(1)]);
        for function in &module.functions {
            out.id(FUNCTION);
            out.fixed(numbers.ty(function.ty), *type_width);
            out.vbr(function.calling_convention.into(), 2);
            out.fixed(function.body.is_none().into(), 1);
            out.vbr6(function.linkage as u64);
            out.vbr6(numbers.attribute_list(function.attributes));
            out.vbr6(function.align.0.into());
            out.vbr6(9);
            out.fixed(u64::from(function.unnamed_addr) << 3, 9);
        }
    }

    /// Takes the record code, the number and the name of each symbol.
    fn write_symbols<'n>(&mut self, symbols: impl Iterator<Item = (u32, u32, &'n String)>) {
        let out = &mut self.out;
        let open = out.enter_block(block::SYMBOLS, ID_WIDTH);
        out.define(&[Fixed(2), Vbr(6), Array, Char6]);
        for (code, number, name) in symbols.filter(|(.., name)| !name.is_empty()) {
            if is_char6(name.as_bytes()) {
                out.id(FIRST_ABBREVIATION);
                out.fixed(code.into(), 2);
                out.vbr6(number.into());
                out.char6_array(name.as_bytes());
            } else {
                out.text_record(code, &[number.into()], name.as_bytes());
            }
        }
        out.end_block(open);
    }
}
