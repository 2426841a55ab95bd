//! Writes a module as LLVM 3.7 bitcode. `docs/spec/bitstream.md` describes the format.
//!
//! Drivers have been tested only on what DXC writes. So wherever the format leaves a choice, of
//! order, numbering or abbreviation, this takes DXC's: a module read from DXC comes out as it was.

mod abbreviations;
mod bits;
mod constants;
mod function;
mod metadata;
mod numbering;
mod patch;
mod types;

use rustc_hash::FxHashMap;

use crate::codes::Encoding::{Fixed, Literal, Vbr};
use crate::codes::module::HAS_VALUE_TYPE;
use crate::codes::{self, MAGIC, attribute, block, symbol};
use crate::model::*;
use abbreviations::Shared;
use bits::{Abbreviation, BitWriter, is_char6};
use numbering::Numbering;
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
    let type_width = width_of(numbers.type_order.len() as u64);
    let mut out = BitWriter::with_capacity(3072 + operands * 4);
    out.fixed(u32::from_le_bytes(MAGIC).into(), 32);
    let open = out.enter_block(block::MODULE, 3, 0);
    out.record(codes::module::VERSION, &[1]);
    let shared = Shared::define(&mut out, type_width);
    let record = Vec::with_capacity(32);
    let mut writer =
        Writer { module, numbers, out, shared, type_width, record, patches: Vec::new() };
    writer.write_module();
    writer.out.end_block(open);
    Bitcode { bytes: writer.out.finish(), patches: writer.patches }
}

/// The width of a fixed field that holds 0 to `largest`.
fn width_of(largest: u64) -> u32 {
    u64::BITS - largest.leading_zeros()
}

struct Writer<'m> {
    module: &'m Module,
    numbers: Numbering<'m>,
    out: BitWriter,
    shared: Shared,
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

    /// Writes them by an abbreviation, if there is one.
    fn flush_as(&mut self, code: u32, abbreviation: Option<Abbreviation>) {
        let Some(abbreviation) = abbreviation else { return self.flush(code) };
        self.out.abbreviated(&abbreviation, &self.record);
        self.record.clear();
    }

    fn write_module(&mut self) {
        let module = self.module;
        self.write_attributes();
        self.write_types();
        self.write_declarations();
        self.write_constants(true);
        self.write_metadata();
        self.write_kinds();

        let globals = module.globals.iter().map(|global| &global.name);
        let names = globals.chain(module.functions.iter().map(|function| &function.name));
        self.write_symbols((0..).zip(names).map(|(number, name)| (symbol::VALUE, number, name)));

        for function in &module.functions {
            if let Some(body) = &function.body {
                self.write_function(function, body);
            }
        }
    }

    fn write_attributes(&mut self) {
        let module = self.module;
        let lists = std::mem::take(&mut self.numbers.attribute_order);
        if lists.is_empty() {
            return;
        }
        let mut group_numbers = FxHashMap::default();
        let open = self.out.enter_block(block::ATTRIBUTE_GROUPS, 3, 0);
        for group in lists.iter().flat_map(|&list| &module[list]) {
            let next = group_numbers.len() as u64 + 1;
            if *group_numbers.entry(group).or_insert(next) == next {
                self.write_attribute_group(next, group);
            }
        }
        self.out.end_block(open);

        let open = self.out.enter_block(block::ATTRIBUTE_LISTS, 3, 0);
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

    /// The module's own records: its strings, globals and functions.
    fn write_declarations(&mut self) {
        let Self { module, numbers, out, .. } = self;
        let strings = [
            (codes::module::TRIPLE, &module.triple),
            (codes::module::DATA_LAYOUT, &module.data_layout),
        ];
        for (code, text) in strings.into_iter().filter(|(_, text)| !text.is_empty()) {
            out.text_record(code, &[], text.as_bytes());
        }

        if let Some(last_type) = module.globals.iter().map(|global| numbers.ty(global.ty)).max() {
            let aligns = module.globals.iter().map(|global| global.align.0);
            let align = match aligns.chain(module.functions.iter().map(|it| it.align.0)).max() {
                Some(largest @ 1..) => Fixed(width_of(largest.into())),
                _ => Literal(0),
            };
            let fields = [Fixed(width_of(last_type)), Vbr(6), Vbr(6), Fixed(5), align, Literal(0)];
            let plain = out.define(codes::module::GLOBAL, &fields);
            for global in &module.globals {
                let space = u64::from(global.address_space) << 2;
                let mut record = [0; 12];
                record[..5].copy_from_slice(&[
                    numbers.ty(global.ty),
                    u64::from(global.constant) | HAS_VALUE_TYPE | space,
                    global.initializer.map_or(0, |id| numbers.constant(id) + 1),
                    global.linkage as u64,
                    global.align.0.into(),
                ]);
                if global.unnamed_addr {
                    record[8] = 1;
                    out.record(codes::module::GLOBAL, &record);
                } else {
                    out.abbreviated(&plain, &record[..6]);
                }
            }
        }

        for function in &module.functions {
            let mut record = [0; 15];
            record[..6].copy_from_slice(&[
                numbers.ty(function.ty),
                function.calling_convention.into(),
                function.body.is_none().into(),
                function.linkage as u64,
                numbers.attribute_list(function.attributes),
                function.align.0.into(),
            ]);
            record[9] = function.unnamed_addr.into();
            out.record(codes::module::FUNCTION, &record);
        }
    }

    /// Takes the record code, the number and the name of each symbol.
    fn write_symbols<'n>(&mut self, symbols: impl Iterator<Item = (u32, u32, &'n String)>) {
        let mut symbols: Vec<_> = symbols.filter(|(.., name)| !name.is_empty()).collect();
        if symbols.is_empty() {
            return;
        }
        symbols.sort_unstable_by_key(|&(_, number, name)| (name, number));
        let Self { out, shared, .. } = self;
        let open = out.enter_block(block::SYMBOLS, 4, 0);
        for (code, number, name) in symbols {
            let (fields, name) = ([code.into(), number.into()], name.as_bytes());
            let (abbreviation, fields) = match (code, is_char6(name)) {
                (symbol::VALUE, true) => (&shared.char6_value, &fields[1..]),
                (symbol::VALUE, _) if name.is_ascii() => (&shared.ascii_value, &fields[1..]),
                (_, true) => (&shared.char6_block, &fields[1..]),
                _ => (&shared.any_symbol, &fields[..]),
            };
            out.abbreviated_text(abbreviation, fields, name);
        }
        out.end_block(open);
    }
}
