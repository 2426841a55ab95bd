//! Reads the text of an LLVM 3.7 module, as this crate and DXC print it.
//!
//! Any text gives a module or an error, in time linear in its length, and the module can be printed
//! and written. Three things are easier on a hand than in LLVM: numbers of values and blocks are
//! only labels, which may skip; a decimal is rounded to its type; and a call declares a `dx.op`
//! function that the text does not.

mod attributes;
mod constants;
mod function;
mod instruction;
mod lexer;
mod metadata;
mod types;

use rustc_hash::FxHashMap;

use crate::model::*;
use lexer::{Cursor, Kind, Name, Token};
use types::NamedType;

/// Text that is no module, or that uses a part of LLVM that DXIL does not.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct ParseError {
    /// In bytes from the start of the text.
    pub offset: usize,
    pub message: String,
}

type Result<T> = std::result::Result<T, ParseError>;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Parsed {
    pub module: Module,
    /// For each function with a body, in order, where in the text each instruction starts.
    pub offsets: Vec<Vec<usize>>,
}

/// Parses a module whose lines end with a line feed.
///
/// # Errors
/// At the first mistake that is met.
pub fn parse(text: &str) -> Result<Parsed> {
    parse_with_kinds(text, &[])
}

/// As [`parse`], for a module whose [own kinds of metadata](Module::own_metadata_kinds) start with
/// these. Bitcode lists them, used or not, and LLVM's text does not.
pub fn parse_with_kinds(text: &str, kinds: &[&str]) -> Result<Parsed> {
    let mut module = Module::new(DataLayout::default());
    for kind in kinds {
        module.metadata_kind(kind);
    }
    module.triple.clear();
    module.data_layout.clear();
    let mut parser = Parser {
        at: Cursor::new(text)?,
        type_depths: vec![1; module.types().len()],
        module,
        nesting: 0,
        named_types: FxHashMap::default(),
        symbols: FxHashMap::default(),
        groups: FxHashMap::default(),
        nodes: FxHashMap::default(),
        lists: FxHashMap::default(),
        offsets: Vec::new(),
    };
    parser.read_module()?;
    Ok(Parsed { module: parser.module, offsets: parser.offsets })
}

/// What stands at the top level, in the order in which it is read: each needs only those before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Item {
    Target,
    Type,
    Attributes,
    Global,
    Function,
    Metadata,
}

/// What is left of an item once all symbols and nodes are known.
enum Rest {
    Initializer(GlobalId),
    Body(FunctionId, function::Parameters),
}

struct Parser<'t> {
    at: Cursor<'t>,
    module: Module,
    /// How many types, constants or nodes are open around the cursor.
    nesting: u32,
    /// By id.
    type_depths: Vec<u32>,
    named_types: FxHashMap<Name, NamedType<'t>>,
    /// The address of each global and function.
    symbols: FxHashMap<Name, ConstantId>,
    groups: FxHashMap<Name, Vec<Attribute>>,
    nodes: FxHashMap<Name, MetadataId>,
    /// The names of the named metadata.
    lists: FxHashMap<Name, ()>,
    offsets: Vec<Vec<usize>>,
}

fn define<T>(known: &mut FxHashMap<Name, T>, name: Token, meaning: T) -> Result<()> {
    match known.insert(name.name()?, meaning) {
        None => Ok(()),
        Some(_) => name.error(format_args!("{name} is defined twice")),
    }
}

fn look_up<'m, T>(known: &'m FxHashMap<Name, T>, name: Token) -> Result<&'m T> {
    known.get(&name.name()?).map_or_else(|| name.error(format_args!("{name} is not defined")), Ok)
}

fn item_at(at: &Cursor) -> Result<Option<Item>> {
    let mut ahead = *at;
    let first = ahead.take()?;
    Ok(Some(match (first.kind, first.text) {
        (Kind::Word, "target") => Item::Target,
        (Kind::Word, "attributes") => Item::Attributes,
        (Kind::Word, "define" | "declare") => Item::Function,
        _ if !ahead.next.is("=") => return Ok(None),
        (Kind::Local, _) if ahead.second()?.is("type") => Item::Type,
        (Kind::Global, _) => Item::Global,
        (Kind::Metadata, _) => Item::Metadata,
        _ => return Ok(None),
    }))
}

impl<'t> Parser<'t> {
    const MAX_DEPTH: u32 = 64;

    fn read_module(&mut self) -> Result<()> {
        let mut rests = Vec::new();
        for (item, start) in self.find_items()? {
            self.at = start;
            let rest = match item {
                Item::Target => self.target().map(|()| None),
                Item::Type => self.type_definition().map(|()| None),
                Item::Attributes => self.attribute_group().map(|()| None),
                Item::Global => self.global(),
                Item::Function => self.function_header(),
                Item::Metadata => self.metadata_definition().map(|()| None),
            };
            match rest? {
                Some(rest) => rests.push((rest, self.at)),
                None => self.end_item()?,
            }
        }
        for (rest, start) in rests {
            self.at = start;
            match rest {
                Rest::Initializer(id) => {
                    self.module[id].initializer = Some(self.constant(self.module[id].ty)?);
                    self.module[id].align = self.alignment()?;
                }
                Rest::Body(id, parameters) => self.function_body(id, parameters)?,
            }
            self.end_item()?;
        }
        Ok(())
    }

    /// Anything may be named before its definition, so a first pass finds where each item starts.
    fn find_items(&mut self) -> Result<Vec<(Item, Cursor<'t>)>> {
        self.end_item()?;
        let mut items = Vec::new();
        while self.at.next.kind != Kind::End {
            let (item, first) = (item_at(&self.at)?, self.at.next);
            match item {
                Some(Item::Type) => {
                    define(&mut self.named_types, first, NamedType::Unread(self.at))?
                }
                Some(Item::Metadata) => self.reserve_metadata(first)?,
                _ => {}
            }
            items.extend(item.map(|item| (item, self.at)));
            self.at.take()?;
        }
        items.sort_by_key(|&(item, _)| item);
        Ok(items)
    }

    fn end_item(&self) -> Result<()> {
        if self.at.next.kind == Kind::End || item_at(&self.at)?.is_some() {
            return Ok(());
        }
        self.at.next.instead_of("the definition of a type, global, function or metadata")
    }

    fn target(&mut self) -> Result<()> {
        self.at.take()?;
        let field = self.at.word("`datalayout` or `triple`", |word| match word {
            "datalayout" => Some(&mut self.module.data_layout),
            "triple" => Some(&mut self.module.triple),
            _ => None,
        })?;
        self.at.expect("=")?;
        *field = self.at.of_kind(Kind::String, "a string")?.string()?;
        Ok(())
    }

    fn global(&mut self) -> Result<Option<Rest>> {
        let name = self.at.take()?;
        self.at.expect("=")?;
        let linkage = self.at.known(Linkage::from_name)?;
        let unnamed_addr = self.at.eat("unnamed_addr")?;
        let address_space = self.address_space()?;
        let constant = self.at.word("`global` or `constant`", |word| {
            ["global", "constant"].contains(&word).then_some(word == "constant")
        })?;
        let ty = self.value_type()?;
        let id = self.module.add_global(Global {
            address_space,
            constant,
            linkage: linkage.unwrap_or(Linkage::External),
            unnamed_addr,
            ..Global::new(name.name()?.stored(), ty)
        });
        define(&mut self.symbols, name, self.module.global_address(id))?;
        if !matches!(linkage, Some(Linkage::External | Linkage::ExternWeak)) {
            return Ok(Some(Rest::Initializer(id)));
        }
        self.module[id].align = self.alignment()?;
        Ok(None)
    }

    /// `, align N`, if that is next.
    fn alignment(&mut self) -> Result<Align> {
        if !self.at.next.is(",") || !self.at.second()?.is("align") {
            return Ok(Align::NONE);
        }
        self.at.take()?;
        self.bare_alignment()
    }

    fn bare_alignment(&mut self) -> Result<Align> {
        if !self.at.eat("align")? {
            return Ok(Align::NONE);
        }
        self.at.word("a power of two up to 2^29", |word| {
            let align = Align::from_bytes(word.parse().ok().filter(|n: &u32| n.is_power_of_two())?);
            (align.0 <= Align::MAX.0).then_some(align)
        })
    }

    /// Items with commas between them, up to and with the mark `close`.
    fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.at.eat(close)? {
            if !items.is_empty() && !self.at.eat(",")? {
                return self.at.next.instead_of(&format!("`,` or `{close}`"));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Reads something that may hold more of its kind.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting == Self::MAX_DEPTH {
            return self.at.next.error("this is nested more than 64 deep");
        }
        self.nesting += 1;
        let result = read(self);
        self.nesting -= 1;
        result
    }
}
