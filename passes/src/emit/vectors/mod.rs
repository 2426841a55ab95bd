//! From model 6.9, joins the lanes that the lowering took apart into native vectors again.
//!
//! Neighbouring loads become one load of a vector. From there it goes forward: instructions that do
//! the same to neighbouring lanes become one, in the place of the first. Those that fit nowhere stay
//! as they are, and read the lane that they need.
//!
//! ```text
//! %a = fmul float %v.0, %s        %both = fmul <2 x float> %v, %splat
//! %b = fmul float %v.1, %s
//! ```

mod buffers;
mod bundles;

use super::callees::scalar;
use super::ops::OpWriter;
use crate::analysis::cfg::reverse_postorder;
use crate::editor::erase_all;
use dxilc_llvm_glue::{
    Attributes, BasicBlock, BlockExt, FunctionExt, FunctionValue, Opcode, Type, TypeKind, Value,
};
use dxilc_ops::{Op, Overload, Trait};
use dxilc_shader_ir::Result;
use rustc_hash::{FxHashMap, FxHashSet};

/// DXIL's longest vector.
const MOST_LANES: u32 = 1024;

/// Where an instruction stands in the block at hand.
#[derive(Clone, Copy, Default)]
struct Place {
    position: usize,
    /// How many instructions before it write memory or end lanes.
    writes: usize,
}

struct Former<'w, 'a, 'c> {
    writer: &'w mut OpWriter<'a, 'c>,
    most_lanes: usize,
    /// The scalars of each vector, and the other way.
    lanes: FxHashMap<Value<'c>, Vec<Value<'c>>>,
    owners: FxHashMap<Value<'c>, (Value<'c>, usize)>,
    places: FxHashMap<Value<'c>, Place>,
    /// They stay until the end, so that no new instruction gets the address of one.
    replaced: FxHashSet<Value<'c>>,
    /// Vector phis that lack their operands, with the phis of their lanes.
    open: Vec<(Value<'c>, Vec<Value<'c>>)>,
}

/// Only a shader that had long vectors gets any: dxil-spirv takes none.
pub(super) fn form<'c>(
    writer: &mut OpWriter<'_, 'c>,
    function: FunctionValue<'c>,
    longest: Option<u32>,
) -> Result<()> {
    let (lanes, owners, places, replaced, open) = Default::default();
    let most_lanes = longest.unwrap_or(4).clamp(4, MOST_LANES) as usize;
    let mut former = Former { writer, most_lanes, lanes, owners, places, replaced, open };
    let blocks = reverse_postorder(function);
    for &block in &blocks {
        let code = former.enter(block);
        former.join_loads(&code)?;
        for (position, &instruction) in code.iter().enumerate() {
            if !former.replaced.contains(&instruction) {
                former.join_from(instruction, &code[position + 1..])?;
            }
        }
        former.join_stores(&code)?;
    }
    former.close_phis();
    erase_all(&Vec::from_iter(former.replaced));
    for instruction in
        blocks.iter().rev().flat_map(|block| Vec::from_iter(block.instructions_backward()))
    {
        if !instruction.is_used() && instruction.is_removable() {
            instruction.erase();
        }
    }
    Ok(())
}

impl<'a, 'c> Former<'_, 'a, 'c> {
    fn enter(&mut self, block: BasicBlock<'c>) -> Vec<Value<'c>> {
        let (code, mut writes) = (Vec::from_iter(block.instructions()), 0);
        self.places.clear();
        for (position, &instruction) in code.iter().enumerate() {
            self.places.insert(instruction, Place { position, writes });
            let is_wave = self.op_of(instruction).is_some_and(|op| op.has(Trait::Wave));
            writes += usize::from(instruction.may_write_memory() && !is_wave);
        }
        code
    }

    fn op_of(&self, call: Value<'c>) -> Option<&'a Op> {
        call.callee().filter(|callee| callee.name().starts_with("dx.op."))?;
        self.writer.table.op(call.operand(0).as_int()? as u32)
    }

    /// Doubles stay scalars: the validator sets no flag for a vector of them, so a device without
    /// doubles would be given the shader.
    fn is_lane_type(&self, ty: Type<'c>) -> bool {
        match ty.kind() {
            TypeKind::Int(16) | TypeKind::Float(16) => self.writer.native_16_bit,
            kind => matches!(kind, TypeKind::Int(1 | 32 | 64) | TypeKind::Float(32)),
        }
    }

    /// Calls the overload of an op for vectors like `vector`.
    fn call(&mut self, op: &'a Op, vector: Type<'c>, operands: &[Value<'c>]) -> Result<Value<'c>> {
        let (TypeKind::Vector(length), Some(element)) =
            (vector.kind(), vector.element().and_then(scalar))
        else {
            unreachable!("only numbers become lanes")
        };
        let declared = self.writer.declare(op, Overload::Vector(element, length), None)?;
        self.writer.call(&declared, operands)
    }

    fn standard(&self, name: &str) -> &'a Op {
        self.writer.table.op_named(name).expect("it is a standard op")
    }

    /// Reads each lane of a new vector at the builder's position, which is `place`.
    fn spread(&mut self, vector: Value<'c>, length: usize, place: Place) -> Vec<Value<'c>> {
        let (builder, context) = (&self.writer.builder, self.writer.module.context());
        let lanes = Vec::from_iter(
            (0..length as u32).map(|at| builder.extract_lane(vector, context.word(at))),
        );
        for (at, &lane) in lanes.iter().enumerate().filter(|it| it.1.is_instruction()) {
            self.owners.insert(lane, (vector, at));
            self.places.insert(lane, place);
        }
        self.lanes.insert(vector, lanes.clone());
        lanes
    }

    fn retire(&mut self, old: Value<'c>, new: Value<'c>) {
        old.replace_uses(new);
        self.replaced.insert(old);
    }

    fn next_lane(&self, lane: Value<'c>) -> Option<Value<'c>> {
        let &(vector, at) = self.owners.get(&lane)?;
        self.lanes[&vector].get(at + 1).copied()
    }

    /// A vector of these scalars, made just `before`.
    fn gather(&mut self, scalars: &[Value<'c>], before: Value<'c>) -> Value<'c> {
        let (first, context) = (scalars[0], self.writer.module.context());
        let ty = first.ty().vector(scalars.len() as u32);
        let is_sibling = |it: &Value<'c>| {
            it.opcode() == Some(Opcode::Phi)
                && it.block() == first.block()
                && !self.replaced.contains(it)
        };
        if scalars.iter().all(is_sibling) && FxHashSet::from_iter(scalars).len() == scalars.len() {
            return self.join_phis(scalars, ty);
        }
        let builder = &self.writer.builder;
        builder.position_before(before);
        let shuffle = |vector: Value<'c>, picks: Vec<usize>| {
            let mask = Vec::from_iter(picks.into_iter().map(|at| context.word(at as u32)));
            builder.shuffle(vector, vector.ty().undef(), Value::constant_vector(&mask))
        };
        let owners: Option<Vec<_>> = scalars.iter().map(|it| self.owners.get(it)).collect();
        match owners.filter(|all| all.iter().all(|it| it.0 == all[0].0)) {
            Some(all) if self.lanes[&all[0].0] == scalars => all[0].0,
            Some(all) => shuffle(all[0].0, all.iter().map(|it| it.1).collect()),
            None if scalars.iter().all(|it| it.is_constant()) => Value::constant_vector(scalars),
            None if scalars.iter().all(|&it| it == first) => shuffle(
                builder.insert_lane(ty.undef(), first, context.word(0)),
                vec![0; scalars.len()],
            ),
            None => (0..).zip(scalars).fold(ty.undef(), |vector, (at, &lane)| {
                builder.insert_lane(vector, lane, context.word(at))
            }),
        }
    }

    fn join_phis(&mut self, phis: &[Value<'c>], ty: Type<'c>) -> Value<'c> {
        let block = phis[0].block();
        let vector = block.prepend_phi(ty, phis[0].operand_count());
        let start = block.instructions().find(|it| it.opcode() != Some(Opcode::Phi));
        self.writer.builder.position_before(start.expect("a block ends in a terminator"));
        for (&phi, lane) in phis.iter().zip(self.spread(vector, phis.len(), Place::default())) {
            self.retire(phi, lane);
        }
        self.open.push((vector, phis.to_vec()));
        vector
    }

    fn close_phis(&mut self) {
        while let Some((vector, phis)) = self.open.pop() {
            // Several edges from one block must bring one value.
            let mut by_block = FxHashMap::default();
            for (_, block) in Vec::from_iter(phis[0].incoming()) {
                let value = *by_block.entry(block).or_insert_with(|| {
                    let edge = |phi: &Value<'c>| phi.incoming().find(|it| it.1 == block);
                    let scalars = Vec::from_iter(phis.iter().filter_map(edge).map(|it| it.0));
                    self.gather(&scalars, block.terminator().expect("it has one"))
                });
                vector.add_incoming(value, block);
            }
        }
    }
}

fn is_pure(instruction: Value<'_>) -> bool {
    instruction.callee().is_none_or(|it| it.known_attributes().contains(Attributes::NO_MEMORY))
}
