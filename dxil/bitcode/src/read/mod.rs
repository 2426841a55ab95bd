//! Reads LLVM 3.7 bitcode as DXC, Mesa and this crate write it.
//!
//! Any input gives a module or an error, in time and memory linear in its size. A module that is
//! read has every id in range and every operand of the type that its record implies, so it can be
//! printed and written. Whether it is valid LLVM or valid DXIL beyond that is not checked.

mod constants;
mod function;
mod instruction;
mod metadata;
mod stream;
mod types;

use std::borrow::Cow;
use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::codes::{self, attribute, block, symbol};
use crate::model::*;
use stream::{Entry, Stream};

/// Bitcode is damaged, or uses a part of LLVM that DXIL does not.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot read the bitcode at bit {bit_offset}: {reason}")]
#[non_exhaustive]
pub struct ReadError {
    /// Where the entry starts at which the fault was found.
    pub bit_offset: u64,
    pub reason: Cow<'static, str>,
}

/// Reads a module. Whatever follows its block is ignored.
///
/// # Errors
/// If the bytes are not a module that [`Module`] can hold.
pub fn read(bytes: &[u8]) -> Result<Module, ReadError> {
    read_from(Stream::new(bytes, false))
}

/// Reads a module as DXC's validator does.
///
/// # Errors
/// As [`read`], and for damage to what that passes over: unknown blocks, what follows the module,
/// and fields that only repeat what is known.
pub fn read_strictly(bytes: &[u8]) -> Result<Module, ReadError> {
    read_from(Stream::new(bytes, true))
}

fn read_from(stream: Stream) -> Result<Module, ReadError> {
    let mut module = Module::new(DataLayout::default());
    module.triple.clear();
    module.data_layout.clear();
    let mut reader = Reader {
        stream,
        type_extents: vec![Extent::LEAF; module.types().len()],
        module,
        types: Vec::new(),
        constant_extents: Vec::new(),
        values: Vec::new(),
        groups: FxHashMap::default(),
        attribute_lists: Vec::new(),
        metadata_count: 0,
        kinds: FxHashMap::default(),
        initializers: Vec::new(),
        bodies_due: VecDeque::new(),
    };
    match reader.read_module() {
        Ok(()) => Ok(reader.module),
        Err(reason) => Err(ReadError { bit_offset: reader.stream.entry_position, reason }),
    }
}

/// A [`ReadError`] without its place.
type Fault = Cow<'static, str>;

const SHORT_RECORD: &str = "a record has too few or too many operands";

fn ensure(condition: bool, otherwise: &'static str) -> Result<(), Fault> {
    if condition { Ok(()) } else { Err(otherwise.into()) }
}

fn unknown<T>(what: &str, code: impl Into<u64>) -> Result<T, Fault> {
    Err(format!("{what} {} is not one that DXIL uses", code.into()).into())
}

/// Decodes one of the enumerations in `opcodes.rs`.
fn decode<T>(what: &str, from_code: fn(u64) -> Option<T>, code: u64) -> Result<T, Fault> {
    from_code(code).map_or_else(|| unknown(what, code), Ok)
}

fn narrow<T: TryFrom<u64>>(number: u64) -> Result<T, Fault> {
    T::try_from(number).map_err(|_| "a number is too large".into())
}

fn item<T: Copy>(list: &[T], index: u64, otherwise: &'static str) -> Result<T, Fault> {
    Ok(*usize::try_from(index).ok().and_then(|index| list.get(index)).ok_or(otherwise)?)
}

fn bytes_of(operands: &[u64]) -> Result<Vec<u8>, Fault> {
    operands.iter().map(|&operand| narrow(operand)).collect()
}

fn text_of(operands: &[u64]) -> Result<String, Fault> {
    String::from_utf8(bytes_of(operands)?).map_err(|_| "a name is not UTF-8".into())
}

fn align_of(operand: u64) -> Result<Align, Fault> {
    ensure(operand <= Align::MAX.0.into(), "an alignment is too large")?;
    Ok(Align(operand as u8))
}

/// How deep a type or constant is, and how many parts it has when shared ones are spelled out.
/// Limits on both keep code that walks it, here or elsewhere, from overflowing or taking for ever.
#[derive(Clone, Copy)]
struct Extent {
    depth: u32,
    parts: u64,
}

impl Extent {
    const LEAF: Self = Self { depth: 1, parts: 1 };
    const MAX_DEPTH: u32 = 64;

    fn around(inner: impl Iterator<Item = Self>, max_parts: u64) -> Result<Self, Fault> {
        let whole = inner.fold(Self::LEAF, |whole, one| Self {
            depth: whole.depth.max(one.depth + 1),
            parts: whole.parts.saturating_add(one.parts),
        });
        ensure(whole.depth <= Self::MAX_DEPTH, "a type or constant is nested too deeply")?;
        ensure(whole.parts <= max_parts, "a type or constant has too many parts")?;
        Ok(whole)
    }
}

struct Reader<'b> {
    stream: Stream<'b>,
    module: Module,
    /// By number in the file.
    types: Vec<TypeId>,
    /// By id.
    type_extents: Vec<Extent>,
    /// By id; a constant beyond the end is a leaf.
    constant_extents: Vec<Extent>,
    /// By number in the file.
    values: Vec<(Value, TypeId)>,
    /// Each with the length of its record.
    groups: FxHashMap<u64, (AttributeGroup, usize)>,
    attribute_lists: Vec<AttributesId>,
    /// How much metadata the module level has. Its numbers are its ids.
    metadata_count: u32,
    kinds: FxHashMap<u64, KindId>,
    initializers: Vec<(GlobalId, u64)>,
    bodies_due: VecDeque<FunctionId>,
}

impl Reader<'_> {
    fn ty(&self, number: u64) -> Result<TypeId, Fault> {
        item(&self.types, number, "a type is not defined")
    }

    /// A type that a value can have.
    fn value_type(&self, number: u64) -> Result<TypeId, Fault> {
        let ty = self.ty(number)?;
        ensure(self.module.holds_values(ty), "a value has a type that holds no values")?;
        Ok(ty)
    }

    fn pointee(&self, ty: TypeId) -> Result<(TypeId, u32), Fault> {
        Ok(self.module.pointee(ty).ok_or("an address is not a pointer")?)
    }

    fn constant(&self, number: u64) -> Result<ConstantId, Fault> {
        match item(&self.values, number, "a constant is not defined")? {
            (Value::Constant(id), _) => Ok(id),
            _ => Err("a value that must be a constant is not".into()),
        }
    }

    fn add_constant(&mut self, id: ConstantId) {
        self.values.push((id.into(), self.module[id].ty));
    }

    fn attribute_list(&self, number: u64) -> Result<Option<AttributesId>, Fault> {
        let list = |index| item(&self.attribute_lists, index, "an attribute list is not defined");
        number.checked_sub(1).map(list).transpose()
    }

    /// Enters a block and hands each of its records to `handle`.
    fn records(
        &mut self,
        block: u32,
        mut handle: impl FnMut(&mut Self, u32, &[u64]) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.stream.enter_block(block)?;
        let mut operands = Vec::new();
        while let Some(code) = self.stream.next_record(&mut operands)? {
            handle(self, code, &operands)?;
        }
        Ok(())
    }

    fn read_module(&mut self) -> Result<(), Fault> {
        self.stream.expect_magic()?;
        let mut operands = Vec::new();
        let first = self.stream.next(&mut operands)?;
        ensure(matches!(first, Entry::Block(block::MODULE)), "it is not an LLVM 3.7 module")?;
        self.stream.enter_block(block::MODULE)?;
        let mut has_version = false;
        loop {
            match self.stream.next(&mut operands)? {
                Entry::Record(code) => {
                    has_version |= code == codes::module::VERSION;
                    self.module_record(code, &operands)?
                }
                Entry::Block(id @ block::ATTRIBUTE_GROUPS) => self.records(id, Self::group)?,
                Entry::Block(id @ block::ATTRIBUTE_LISTS) => self.records(id, Self::list)?,
                Entry::Block(id @ block::SYMBOLS) => self.records(id, Self::symbol)?,
                Entry::Block(block::TYPES) => self.read_types()?,
                Entry::Block(block::CONSTANTS) => self.read_constants()?,
                Entry::Block(block::METADATA) => self.read_metadata()?,
                Entry::Block(block::FUNCTION) => self.read_function()?,
                Entry::Block(id) => self.stream.skip_block(id)?,
                Entry::End => break,
            }
        }
        self.stream.strictly(has_version, "the module has no version")?;
        self.stream.strictly(self.stream.is_at_end(), "something follows the module")?;
        ensure(self.bodies_due.is_empty(), "a function's body is missing")?;
        for (global, number) in std::mem::take(&mut self.initializers) {
            let initializer = self.constant(number)?;
            let fits = self.module[initializer].ty == self.module[global].ty;
            ensure(fits, "an initializer has the wrong type")?;
            self.module[global].initializer = Some(initializer);
        }
        Ok(())
    }

    fn module_record(&mut self, code: u32, operands: &[u64]) -> Result<(), Fault> {
        match code {
            codes::module::VERSION => ensure(operands == [1], "the module's version is not 1")?,
            codes::module::TRIPLE => self.module.triple = text_of(operands)?,
            codes::module::DATA_LAYOUT => self.module.data_layout = text_of(operands)?,
            codes::module::GLOBAL => self.global(operands)?,
            codes::module::FUNCTION => self.function(operands)?,
            _ => return unknown("module record", code),
        }
        Ok(())
    }

    fn global(&mut self, operands: &[u64]) -> Result<(), Fault> {
        let [ty, bits, initializer, linkage, align, ref rest @ ..] = *operands else {
            return Err(SHORT_RECORD.into());
        };
        let ty = self.value_type(ty)?;
        let (ty, address_space) = match bits & codes::module::HAS_VALUE_TYPE {
            0 => self.pointee(ty)?,
            _ => (ty, narrow(bits >> 2)?),
        };
        let id = self.module.add_global(Global {
            address_space,
            constant: bits & 1 != 0,
            linkage: decode("linkage", Linkage::from_code, linkage)?,
            align: align_of(align)?,
            unnamed_addr: unnamed_addr(rest)?,
            ..Global::new("", ty)
        });
        self.initializers.extend(initializer.checked_sub(1).map(|number| (id, number)));
        let address = self.module.global_address(id);
        self.add_constant(address);
        Ok(())
    }

    fn function(&mut self, operands: &[u64]) -> Result<(), Fault> {
        let [ty, convention, declared, linkage, attributes, align, ref rest @ ..] = *operands
        else {
            return Err(SHORT_RECORD.into());
        };
        let ty = self.ty(ty)?;
        let ty = self.module.pointee(ty).map_or(ty, |(pointee, _)| pointee);
        self.module.signature(ty).ok_or("a function's type is not a function type")?;
        let id = self.module.add_function(Function {
            attributes: self.attribute_list(attributes)?,
            linkage: decode("linkage", Linkage::from_code, linkage)?,
            align: align_of(align)?,
            unnamed_addr: unnamed_addr(rest)?,
            calling_convention: narrow(convention)?,
            ..Function::new("", ty)
        });
        if declared == 0 {
            self.bodies_due.push_back(id);
        }
        let address = self.module.function_address(id);
        self.add_constant(address);
        Ok(())
    }

    fn symbol(&mut self, code: u32, operands: &[u64]) -> Result<(), Fault> {
        let (symbol::VALUE, [number, name @ ..]) = (code, operands) else {
            return unknown("symbol record", code);
        };
        let name = text_of(name)?;
        match self.module[self.constant(*number)?].kind {
            ConstantKind::Global(id) => self.module[id].name = name,
            ConstantKind::Function(id) => self.module[id].name = name,
            _ => return Err("a constant has a name".into()),
        }
        Ok(())
    }

    fn group(&mut self, code: u32, operands: &[u64]) -> Result<(), Fault> {
        let (attribute::GROUP, &[number, slot, ref all @ ..]) = (code, operands) else {
            return unknown("attribute record", code);
        };
        self.stream.strictly(!all.is_empty(), SHORT_RECORD)?;
        let string = |rest: &mut &[u64]| {
            let end = rest.iter().position(|&operand| operand == 0).ok_or(SHORT_RECORD)?;
            let text = text_of(&rest[..end])?;
            *rest = &rest[end + 1..];
            Ok::<Box<str>, Fault>(text.into())
        };
        let number_from = |rest: &mut &[u64]| rest.split_off_first().copied().ok_or(SHORT_RECORD);
        let (mut attributes, mut rest) = (Vec::new(), all);
        let rest = &mut rest;
        while let Some(&form) = rest.split_off_first() {
            attributes.push(match form {
                attribute::FORM_FLAG => Attribute::Flag(narrow(number_from(rest)?)?),
                attribute::FORM_INT => {
                    Attribute::Int(narrow(number_from(rest)?)?, number_from(rest)?)
                }
                attribute::FORM_KEY => Attribute::String(string(rest)?, "".into()),
                attribute::FORM_KEY_VALUE => Attribute::String(string(rest)?, string(rest)?),
                _ => return unknown("attribute form", form),
            });
        }
        self.groups.insert(number, (AttributeGroup::ordered(narrow(slot)?, attributes), all.len()));
        Ok(())
    }

    fn list(&mut self, code: u32, operands: &[u64]) -> Result<(), Fault> {
        if code != attribute::LIST {
            return unknown("attribute record", code);
        }
        let mut groups = Vec::new();
        for number in operands {
            let (group, length) = self.groups.get(number).ok_or("a group is not defined")?;
            self.stream.charge(*length as u64)?;
            groups.push(group.clone());
        }
        self.attribute_lists.push(self.module.intern_attributes(groups));
        Ok(())
    }
}

/// Takes the fields of a global or function from its section on, of which DXIL uses only one.
fn unnamed_addr(fields: &[u64]) -> Result<bool, Fault> {
    const UNNAMED_ADDR: usize = 3;
    let is_plain = |(index, &field): (usize, &u64)| index == UNNAMED_ADDR || field == 0;
    let otherwise = "a symbol has a section, visibility, storage class or comdat";
    ensure(fields.iter().enumerate().all(is_plain), otherwise)?;
    Ok(fields.get(UNNAMED_ADDR).is_some_and(|&field| field != 0))
}
