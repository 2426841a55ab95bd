//! Which bytes of each constant buffer the code reads.

use std::collections::BTreeSet;
use std::ops::Range;

use dxilc_bitcode::{Body, Module, Op, Type, Value};
use dxilc_ops::OpTable;
use rustc_hash::FxHashMap;

use super::handles::{Handles, loaded_global};
use crate::enums::ResourceClass;
use crate::program::Program;

const ROW: u32 = 16;

#[derive(Clone, Default)]
pub(crate) struct UniformReads {
    bytes: BTreeSet<u32>,
    has_computed_row: bool,
    /// Code reads a buffer that may be this one.
    is_unknown: bool,
}

impl UniformReads {
    /// Whether code may read a variable that has these bytes.
    pub fn reach(&self, bytes: Range<u32>, is_indexable: bool) -> bool {
        self.is_unknown
            || self.has_computed_row && is_indexable
            || self.bytes.range(bytes).next().is_some()
    }
}

/// One for each resource of the program.
pub(crate) fn uniform_reads(
    module: &Module,
    program: &Program,
    ops: &OpTable,
) -> Vec<UniformReads> {
    let (handles, mut reads) = (
        Handles::new(module, program, ops),
        vec![UniformReads::default(); program.resources.len()],
    );
    let buffers = Buffers::of(program);
    let mut is_unknown = false;
    for body in module.functions.iter().filter_map(|function| function.body.as_ref()) {
        for (_, user, operands) in body.iter().filter(|it| it.1.op != Op::Phi) {
            let Some(&loaded @ Value::Instruction(load)) = operands.first() else { continue };
            let (Some(("CBufferLoadLegacy", &[handle, row])), Type::Struct { fields, .. }) =
                (handles.maker(body, loaded), &module[body[load].ty])
            else {
                continue;
            };
            let size = ROW / fields.len().max(1) as u32;
            let within = match (user.op, operands) {
                (Op::ExtractValue, &[_, Value::Index(field)]) => field * size..(field + 1) * size,
                _ => 0..ROW,
            };
            match (buffers.behind(&handles, module, body, handle), module.operand_int(row)) {
                (Some(Some(at)), Some(row)) => {
                    let first = (row as u32).saturating_mul(ROW);
                    reads[at].bytes.extend(within.map(|byte| first.saturating_add(byte)));
                }
                (Some(Some(at)), None) => reads[at].has_computed_row = true,
                (Some(None), _) => {}
                (None, _) => is_unknown = true,
            }
        }
    }
    reads.iter_mut().for_each(|it| it.is_unknown = is_unknown);
    reads
}

/// The indices of the constant buffers among the resources.
#[derive(Default)]
struct Buffers<'a> {
    by_id: Vec<usize>,
    by_register: FxHashMap<[u32; 2], usize>,
    by_symbol: FxHashMap<&'a str, usize>,
}

impl<'a> Buffers<'a> {
    fn of(program: &'a Program) -> Self {
        let mut buffers = Self::default();
        let all = program.resources.iter().enumerate();
        for (at, resource) in all.filter(|it| it.1.class == ResourceClass::Cbv) {
            buffers.by_id.push(at);
            buffers.by_register.insert([resource.space, resource.register], at);
            buffers.by_symbol.extend(resource.symbol.as_deref().map(|symbol| (symbol, at)));
        }
        buffers
    }

    /// `Some(None)` for a buffer from the heap.
    fn behind(
        &self,
        handles: &Handles<'_>,
        module: &Module,
        body: &Body,
        handle: Value,
    ) -> Option<Option<usize>> {
        let maker = match handles.maker(body, handle)? {
            ("AnnotateHandle", &[plain, _]) => handles.maker(body, plain)?,
            maker => maker,
        };
        let index = match maker {
            ("CreateHandle", &[_, id, ..]) => self.by_id.get(module.operand_int(id)? as usize),
            ("CreateHandleFromBinding", &[binding, ..]) => {
                let [first, _, space, _] = handles.fields(binding)?;
                self.by_register.get(&[space, first])
            }
            ("CreateHandleForLib", &[loaded]) => {
                self.by_symbol.get(&*module[loaded_global(module, body, loaded)?].name)
            }
            ("CreateHandleFromHeap", _) => return Some(None),
            _ => None,
        };
        index.copied().map(Some)
    }
}
