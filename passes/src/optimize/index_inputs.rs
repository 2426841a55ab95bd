//! `index-inputs`: reads a vertex's input where the shader reads a copy of it.
//!
//! HLSL passes a patch or a primitive by value, so its front ends copy every vertex into a local array and
//! index that. DXIL's inputs take a dynamic vertex themselves.
//!
//! ```text
//! store (input 2, 1, vertex 0), %copy[3]
//! store (input 2, 1, vertex 1), %copy[7]
//! %x = load %copy[%i * 4 + 3]                   %x = input 2, 1, vertex %i
//! ```

use crate::analysis::pointers::element_index;
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{Census, FunctionExt, Opcode, TypeKind, Value};
use dxilc_shader_ir::{Intrinsic, Result, Stage};
use rustc_hash::FxHashMap;

pub(crate) const PASS: Pass = Pass {
    name: "index-inputs",
    has_work: |unit| {
        use Stage::*;
        let mut stages = unit.interface.entries.iter().map(|entry| entry.stage);
        unit.survey.census.contains(Census::MEMORY)
            && stages
                .any(|it| matches!(it, TessellationControl | TessellationEvaluation | Geometry))
    },
    run,
};

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let (editor, mut changed) = (unit.editor(), false);
    let instructions = unit.module.definitions().flat_map(|function| function.instructions());
    let arrays: Vec<_> = instructions.filter(|it| it.opcode() == Some(Opcode::Alloca)).collect();
    // The lowering puts later arrays first, and a later one may be a copy of an earlier one.
    for copy in arrays.into_iter().rev().filter_map(Copy::of) {
        for &(load, index) in &copy.loads {
            let Some((input, vertex)) = copy.input_at(index) else { continue };
            editor.position_before(load);
            let function = input.callee().expect("it calls an intrinsic");
            let value = editor.call(function, &[input.operand(0), input.operand(1), vertex]);
            load.replace(editor.bitcast(value, load.ty()));
            changed = true;
        }
    }
    Ok(changed)
}

/// An array whose elements are each stored once, at a constant index. Until then they are undefined, so it
/// does not matter whether a load comes later.
struct Copy<'c> {
    length: u64,
    stored: FxHashMap<u64, Value<'c>>,
    /// With their indices.
    loads: Vec<(Value<'c>, Value<'c>)>,
}

impl<'c> Copy<'c> {
    fn of(array: Value<'c>) -> Option<Self> {
        let ty = array.allocated_type();
        let TypeKind::Array(length) = ty.kind() else { return None };
        let mut copy = Self { length, stored: FxHashMap::default(), loads: Vec::new() };
        for address in array.users() {
            let index = element_index(address, ty)?;
            for access in address.users() {
                match access.opcode()? {
                    Opcode::Load if Some(access.ty()) == ty.element() => {
                        copy.loads.push((access, index))
                    }
                    Opcode::Store
                        if Some(access.operand(0).ty()) == ty.element()
                            && access.operand(1) == address =>
                    {
                        // The store is kept, since its value may be replaced.
                        if copy.stored.insert(index.as_int()?, access).is_some() {
                            return None;
                        }
                    }
                    _ => return None,
                }
            }
        }
        Some(copy)
    }

    /// The call that gave an element its bits, if it reads a constant vertex.
    fn source(&self, element: u64) -> Option<Value<'c>> {
        let mut value = self.stored.get(&element)?.operand(0);
        while matches!(value.opcode()?, Opcode::BitCast | Opcode::Freeze) {
            value = value.operand(0);
        }
        let is_input = Intrinsic::of(value.callee()?) == Some(Intrinsic::Input);
        (is_input && value.arguments().all(Value::is_constant)).then_some(value)
    }

    /// A call that reads the same component as is stored at `index`, and the vertex to read it from.
    fn input_at(&self, index: Value<'c>) -> Option<(Value<'c>, Value<'c>)> {
        if let Some(element) = index.as_int() {
            return self.source(element).map(|input| (input, input.operand(2)));
        }
        let with_constant = |value: Value<'c>, opcode| {
            (value.opcode() == Some(opcode))
                .then(|| Some((value.operand(0), value.operand(1).as_int()?)))?
        };
        let (scaled, offset) = with_constant(index, Opcode::Add).unwrap_or((index, 0));
        let shifted =
            || with_constant(scaled, Opcode::Shl).map(|(it, bits)| (it, 1 << bits.min(32)));
        let (vertex, stride) =
            with_constant(scaled, Opcode::Mul).or_else(shifted).unwrap_or((scaled, 1));
        let first = self.source(offset).filter(|_| offset < stride && vertex.ty().bits() == 32)?;
        let fits = |(element, number): (u64, u64)| {
            self.source(element).is_some_and(|input| {
                input.callee() == first.callee()
                    && (input.operand(0), input.operand(1)) == (first.operand(0), first.operand(1))
                    && input.operand(2).as_int() == Some(number)
            })
        };
        (offset..self.length).step_by(stride as usize).zip(0..).all(fits).then_some((first, vertex))
    }
}
