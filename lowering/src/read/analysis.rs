//! What must be known of a function before any of it is lowered: its blocks, and how it uses variables.
//!
//! The uses decide where a variable lives, and which variables need a phi at a loop's header.

use super::{Block, TypeId};
use dxilc_shader_ir::{Error, Result};
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Default)]
pub struct Function {
    /// Each parameter's id and type.
    pub parameters: Vec<(u32, TypeId)>,
    pub result: TypeId,
    pub blocks: Vec<Block>,
    /// See [`super::analyze`].
    pub order: Vec<u32>,
    /// The module's variables that it, or anything it calls, may write.
    pub global_writes: Vec<u32>,
    /// Only while it is being read.
    pub pointer_phi_operands: Vec<u32>,
    pub has_wave_operation: bool,
    /// Its instructions, with those of each call in the call's place.
    pub inlined_size: usize,
}

/// How a variable or a pointer parameter is used, in all functions that the entry point reaches.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub reached: bool,
    /// An array in it is indexed by something that is no constant.
    pub indexed: bool,
    pub reach: Reach,
    /// A pointer into it is stored, selected or returned.
    pub escapes: bool,
    pub atomic: bool,
    /// A load from it must see what others have written.
    pub watched: bool,
    pub writes: Writes,
    /// A bit for each member of an interface block that is touched; all of them for a use of the whole.
    pub members: u32,
}

/// What an index that is no constant may choose among.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    #[default]
    Elements,
    /// Also the parts of a vector or matrix.
    Components,
    /// A pointer is moved, or is given another type.
    Anywhere,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Writes {
    #[default]
    None,
    /// Only this constant is ever stored, to the whole variable. Front ends index tables that way.
    Constant(u32),
    Any,
}

/// What an id is to the analysis.
#[derive(Clone, Copy, Default)]
pub struct Known {
    /// For a pointer the variable or parameter that it points into, for a label its block's index.
    pub root: u32,
    pub pointee: TypeId,
    pub usage: Usage,
    /// It has 64 bits, so a switch on it has literals of two words.
    pub is_wide: bool,
}

pub struct Analysis {
    pub ids: Vec<Known>,
    /// `None` while a function is being read.
    pub functions: FxHashMap<u32, Option<Rc<Function>>>,
    /// Whether a value can be made uniform by reading one lane's.
    pub has_broadcast: bool,
}

impl Analysis {
    pub fn new(ids: Vec<Known>) -> Self {
        Self { ids, functions: FxHashMap::default(), has_broadcast: false }
    }

    pub fn known(&self, id: u32) -> Known {
        self.ids.get(id as usize).copied().unwrap_or_default()
    }

    pub fn usage(&self, variable: u32) -> Usage {
        self.known(variable).usage
    }

    pub fn block_index(&self, function: &Function, label: u32) -> Result<usize> {
        let index = self.known(label).root as usize;
        let found = function.blocks.get(index).is_some_and(|block| block.label == label);
        found
            .then_some(index)
            .ok_or_else(|| Error::invalid(format!("%{label} is not a block of this function")))
    }

    pub fn note_pointer(&mut self, id: u32, root: u32, pointee: TypeId) {
        if let Some(known) = self.ids.get_mut(id as usize) {
            (known.root, known.pointee) = (root, pointee);
        }
    }

    /// The usage of what `pointer` points into. Id 0 soaks up the uses of pointers with no known root.
    pub fn usage_through(&mut self, pointer: u32) -> &mut Usage {
        let root = self.known(pointer).root as usize;
        let root = if root < self.ids.len() { root } else { 0 };
        self.ids[root].usage.reached = true;
        &mut self.ids[root].usage
    }

    pub fn note_use(&mut self, pointer: u32) {
        if self.known(pointer).root == pointer {
            self.usage_through(pointer).members = u32::MAX;
        }
    }

    /// For instructions whose operand is written.
    pub fn note_write(&mut self, block: &mut Block, pointer: u32) {
        self.note_use(pointer);
        self.usage_through(pointer).writes = Writes::Any;
        let root = self.known(pointer).root;
        if block.writes.last() != Some(&root) {
            block.writes.push(root);
        }
    }

    pub fn note_escape(&mut self, value: u32) {
        if self.known(value).pointee != TypeId::default() {
            let usage = self.usage_through(value);
            *usage = Usage { escapes: true, writes: Writes::Any, members: u32::MAX, ..*usage };
        }
    }
}
