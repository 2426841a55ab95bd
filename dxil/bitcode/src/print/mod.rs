//! Prints a module as LLVM 3.7 does, with the same numbers for values, attributes and metadata.

mod attributes;
mod function;
mod metadata;
mod slots;
mod values;

use std::fmt::{self, Display, Formatter, from_fn};

use crate::model::*;
use slots::Slots;
use values::name;

/// Gives the comment that follows an instruction, without its `;`.
pub type Annotate<'a> = &'a dyn Fn(&Body, InstructionId) -> Option<String>;

/// The module's text, with comments on its instructions.
pub fn print_annotated<'a>(module: &'a Module, annotate: Annotate<'a>) -> impl Display + 'a {
    from_fn(move |f| Printer { module, slots: Slots::new(module), annotate }.module(f))
}

/// A type as an operand spells it.
pub(crate) fn type_name(module: &Module, ty: TypeId) -> String {
    Printer { module, slots: Slots::default(), annotate: &|_, _| None }.ty(ty).to_string()
}

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        print_annotated(self, &|_, _| None).fmt(f)
    }
}

struct Printer<'m> {
    module: &'m Module,
    slots: Slots<'m>,
    annotate: Annotate<'m>,
}

/// The items with `separator` between them.
fn joined<I>(items: I, separator: &str) -> impl Display
where
    I: Iterator<Item: Display> + Clone,
{
    from_fn(move |f| {
        for (index, item) in items.clone().enumerate() {
            f.write_str(if index == 0 { "" } else { separator })?;
            item.fmt(f)?;
        }
        Ok(())
    })
}

fn list(items: impl Iterator<Item: Display> + Clone) -> impl Display {
    joined(items, ", ")
}

fn word_if(condition: bool, word: &str) -> &str {
    if condition { word } else { "" }
}

/// `, align N`, or nothing.
fn alignment(align: Align) -> impl Display {
    from_fn(move |f| align.bytes().map_or(Ok(()), |bytes| write!(f, ", align {bytes}")))
}

/// The keyword and a space; nothing for the usual linkage.
fn linkage(linkage: Linkage) -> impl Display {
    from_fn(move |f| match linkage {
        Linkage::External => Ok(()),
        other => write!(f, "{} ", other.name()),
    })
}

impl Printer<'_> {
    fn module(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let module = self.module;
        for (key, text) in [("datalayout", &module.data_layout), ("triple", &module.triple)] {
            if !text.is_empty() {
                writeln!(f, "target {key} = {}", values::quoted(text.as_bytes()))?;
            }
        }

        f.write_str(word_if(!self.slots.structs.is_empty(), "\n"))?;
        for &ty in &self.slots.structs {
            writeln!(f, "{} = type {}", self.ty(ty), self.struct_body(ty))?;
        }

        f.write_str(word_if(!module.globals.is_empty(), "\n"))?;
        for (id, global) in (0..).map(GlobalId).zip(&module.globals) {
            self.global(f, id, global)?;
        }
        for id in (0..module.functions.len() as u32).map(FunctionId) {
            self.function(f, id)?;
        }

        f.write_str(word_if(!self.slots.attribute_sets.is_empty(), "\n"))?;
        for (number, set) in self.slots.attribute_sets.iter().enumerate() {
            writeln!(f, "attributes #{number} = {{ {} }}", attributes::spelled(*set))?;
        }
        self.all_metadata(f)
    }

    fn global(&self, f: &mut Formatter<'_>, id: GlobalId, global: &Global) -> fmt::Result {
        let declared = global.initializer.is_none() && global.linkage == Linkage::External;
        write!(
            f,
            "{} = {}{}{}",
            name('@', &global.name, self.slots.symbols[id.index()]),
            word_if(declared, "external "),
            linkage(global.linkage),
            word_if(global.unnamed_addr, "unnamed_addr "),
        )?;
        if global.address_space != 0 {
            write!(f, "addrspace({}) ", global.address_space)?;
        }
        let keyword = if global.constant { "constant" } else { "global" };
        write!(f, "{keyword} {}", self.ty(global.ty))?;
        if let Some(initializer) = global.initializer {
            write!(f, " {}", self.constant(initializer))?;
        }
        writeln!(f, "{}", alignment(global.align))
    }
}
