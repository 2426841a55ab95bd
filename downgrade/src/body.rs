//! Function bodies, instruction by instruction.

use dxilc_bitcode::{BlockId, Body, Flags, FunctionId, InstructionId, Op, Ordering, TypeId, Value};
use dxilc_container::debug::{Assignment, Trace};
use dxilc_llvm_glue::{self as llvm, BlockExt, FunctionExt, Opcode};

use crate::constants::alignment;
use crate::pointers::Typed;
use crate::{Downgrade, Error, Refusal, opcodes, refuse};

/// How many instructions and constants a small shader has.
const INSTRUCTIONS_ROOM: usize = 120;
const CONSTANTS_ROOM: usize = 48;

pub(crate) fn translate<'c>(
    module: &mut Downgrade<'c>,
    function: llvm::FunctionValue<'c>,
    id: FunctionId,
    trace: Option<&mut Trace>,
) -> Result<Body, Error> {
    let arguments = function.parameters().zip(0..);
    module.values.extend(arguments.map(|(parameter, index)| (parameter, Value::Argument(index))));
    let (order, block_ids) = order_blocks(function);
    // One quick walk costs less than growing the tables.
    let mut instructions = Vec::with_capacity(INSTRUCTIONS_ROOM);
    order.into_iter().for_each(|block| instructions.extend(block.instructions()));
    module.values.reserve(instructions.len() + CONSTANTS_ROOM);
    let mut translator = Translator {
        module,
        function: id,
        body: Body::with_capacity(instructions.len()),
        block_ids,
        operands: Vec::with_capacity(32),
        phis: Vec::new(),
    };
    if let Some(trace) = trace {
        for instruction in instructions {
            translator.traced(instruction, trace).map_err(|refusal| refusal.at(instruction))?;
        }
    } else {
        for instruction in instructions {
            translator.instruction(instruction).map_err(|refusal| refusal.at(instruction))?;
        }
    }
    for (phi, id) in std::mem::take(&mut translator.phis) {
        translator.fill_phi(phi, id).map_err(|refusal| refusal.at(phi))?;
    }
    Ok(translator.body)
}

/// The reachable blocks in their own order, except that each waits for one of its predecessors.
/// Its dominators then come before it, so only phis name a value that comes later.
/// Also gives each block's new id, by its number.
fn order_blocks(
    function: llvm::FunctionValue<'_>,
) -> (Vec<llvm::BasicBlock<'_>>, Vec<Option<BlockId>>) {
    #[derive(Clone, Copy, Default)]
    struct State {
        reached: bool,
        passed: bool,
    }
    let count = function.blocks().map(|block| block.number() + 1).max().unwrap_or(0);
    let (mut states, mut ids) = (vec![State::default(); count], vec![None; count]);
    let (mut order, mut ready) = (Vec::new(), Vec::new());
    for block in function.blocks() {
        let state = &mut states[block.number()];
        state.passed = true;
        state.reached |= order.is_empty();
        let mut next = state.reached.then_some(block);
        while let Some(block) = next {
            ids[block.number()] = Some(BlockId(order.len() as u32));
            order.push(block);
            for successor in block.successors() {
                let state = &mut states[successor.number()];
                if !std::mem::replace(&mut state.reached, true) && state.passed {
                    ready.push(successor);
                }
            }
            next = ready.pop();
        }
    }
    (order, ids)
}

struct Translator<'d, 'c> {
    module: &'d mut Downgrade<'c>,
    function: FunctionId,
    body: Body,
    block_ids: Vec<Option<BlockId>>,
    /// Those of the instruction being translated.
    operands: Vec<Value>,
    /// Phis whose values are filled in at the end.
    phis: Vec<(llvm::Value<'c>, InstructionId)>,
}

impl<'c> Translator<'_, 'c> {
    #[inline]
    fn value(&mut self, value: llvm::Value<'c>) -> Result<Value, Refusal> {
        match self.module.values.get(&value) {
            Some(&known) => Ok(known),
            None => self.module.new_constant(value).map(Value::from),
        }
    }

    #[inline]
    fn type_of(&self, value: Value) -> TypeId {
        let out = &self.module.out;
        match value {
            Value::Instruction(id) => self.body[id].ty,
            _ => out.value_type(&out[self.function], value),
        }
    }

    fn typed(&self, operand: usize) -> Typed {
        (self.operands[operand], self.type_of(self.operands[operand]))
    }

    #[inline]
    fn gather(&mut self, values: impl Iterator<Item = llvm::Value<'c>>) -> Result<(), Refusal> {
        for value in values {
            let value = self.value(value)?;
            self.operands.push(value);
        }
        Ok(())
    }

    /// Makes an operand point to `wanted`.
    fn retype(&mut self, operand: usize, wanted: TypeId) -> Result<(), Refusal> {
        let pointer = self.typed(operand);
        self.operands[operand] = self.module.retype(&mut self.body, pointer, wanted)?.0;
        Ok(())
    }

    fn target(&self, block: llvm::BasicBlock<'c>) -> Value {
        Value::Block(self.block_ids[block.number()].expect("a reached block's successor"))
    }

    #[cold]
    fn traced(&mut self, source: llvm::Value<'c>, trace: &mut Trace) -> Result<(), Refusal> {
        let next = |body: &Body| body.instructions().len() as u32;
        let before = InstructionId(next(&self.body));
        for (piece, value) in source.assignments_before() {
            let value = value.filter(|it| it.ty().bits() > 0).and_then(|it| {
                let known = self.module.values.get(&it).copied();
                // Only a plain number adds nothing to the module that would be written.
                let is_number = it.as_int().is_some() || it.is_constant() && it.ty().is_float();
                known.or_else(|| is_number.then(|| self.value(it).ok())?)
            });
            trace.assignments.push(Assignment { before, piece, value });
        }
        self.instruction(source)?;
        let (made, place) = (before.0..next(&self.body), source.place());
        trace.places.extend(made.filter(|_| place != 0).map(|id| (InstructionId(id), place)));
        Ok(())
    }

    fn instruction(&mut self, source: llvm::Value<'c>) -> Result<(), Refusal> {
        self.operands.clear();
        let opcode = source.as_instruction().get_opcode();
        let first_new = self.body.instructions().len();
        let result = match opcode {
            Opcode::Call => self.call(source)?,
            Opcode::GetElementPtr => {
                self.gather(source.operands())?;
                let pointer = self.typed(0);
                self.module.gep(&mut self.body, source, pointer, &self.operands[1..])?
            }
            Opcode::Alloca => {
                self.gather(source.operands())?;
                if self.module.out.operand_int(self.operands[0]).is_none() {
                    return refuse("an array whose length is not a constant");
                }
                let allocated = self.module.ty(source.allocated_type())?;
                let ty = self.module.out.pointer_type(allocated, 0);
                let align = alignment(source.alignment());
                self.body.push(Op::Alloca { align }, ty, &self.operands).into()
            }
            _ => {
                let ty = self.module.ty(source.ty())?;
                let op = self.plain_op(source, opcode, ty)?;
                let id = self.body.push(op, ty, &self.operands);
                if opcode == Opcode::Phi {
                    self.phis.push((source, id));
                }
                id.into()
            }
        };
        if source.is_used() {
            self.module.values.insert(source, result);
        }
        if let Value::Instruction(id) = result
            && id.index() >= first_new
            && source.has_metadata()
        {
            self.module.attach(&mut self.body, source, id);
        }
        Ok(())
    }

    fn call(&mut self, source: llvm::Value<'c>) -> Result<Value, Refusal> {
        let Some(callee) = source.callee() else { return refuse("an indirect call") };
        self.gather(source.arguments())?;
        if Some(callee) == self.module.patchable {
            let number = |value: llvm::Value<'_>| u32::try_from(value.as_int()?).ok();
            return match source.arguments().map(number).collect::<Vec<_>>()[..] {
                [Some(id), Some(default)] if source.ty().kind() == llvm::TypeKind::Int(32) => {
                    Ok(self.module.out.const_patchable(id, default).into())
                }
                _ => refuse("a patchable value that is not an i32 with a constant id and default"),
            };
        }

        let id = match self.module.functions.get(&callee) {
            Some(&id) => id,
            None => {
                let passed: Vec<_> = self.operands.iter().map(|&v| self.type_of(v)).collect();
                self.module.declare(callee, &passed)?
            }
        };
        if source.called_signature() != callee.signature() {
            return refuse("a call that does not fit its function's type");
        }
        let signature = self.module.out[id].ty;
        let (result, parameters) = self.module.out.signature(signature).expect("a function");
        // Only a pointer can have another type than its parameter, and few shaders pass one.
        for index in 0..if self.module.has_pointer_parameters { parameters.len() } else { 0 } {
            let (_, parameters) = self.module.out.signature(signature).expect("a function");
            if let Some((wanted, _)) = self.module.out.pointee(parameters[index]) {
                self.retype(index, wanted)?;
            }
        }
        Ok(self.body.push(Op::call(id), result, &self.operands).into())
    }

    /// Gathers the operands of an instruction whose result is not a pointer, and gives its op.
    fn plain_op(
        &mut self,
        source: llvm::Value<'c>,
        opcode: Opcode,
        ty: TypeId,
    ) -> Result<Op, Refusal> {
        match opcode {
            Opcode::Phi => {
                for (_, block) in source.incoming() {
                    if let Some(block) = self.block_ids[block.number()] {
                        self.operands.extend([Value::Index(0), Value::Block(block)]);
                    }
                }
                return Ok(Op::Phi);
            }
            Opcode::Br => {
                for successor in source.successors() {
                    self.operands.push(self.target(successor));
                }
                self.gather(source.condition().into_iter())?;
                return Ok(Op::Branch);
            }
            Opcode::Switch => {
                self.gather(source.condition().into_iter())?;
                let default = source.successors().next().map(|block| self.target(block));
                self.operands.extend(default);
                for (value, block) in source.cases() {
                    let case = [self.value(value)?, self.target(block)];
                    self.operands.extend(case);
                }
                return Ok(Op::Switch);
            }
            _ => self.gather(source.operands())?,
        }

        let flags = || if source.is_relaxed() { Flags::FAST } else { Flags::NONE };
        if let Some(op) = opcodes::older_float_binary(opcode) {
            return Ok(Op::Binary(op, flags()));
        } else if let Some(op) = opcodes::older_int_binary(opcode) {
            return Ok(Op::Binary(op, Flags::NONE));
        } else if let Some(op) = opcodes::older_cast(opcode) {
            return Ok(Op::Cast(op));
        }
        let compare =
            |predicate: Option<_>, flags| Op::Compare(predicate.expect("3.7 has all"), flags);
        Ok(match opcode {
            Opcode::ICmp if self.module.out.pointee(self.typed(0).1).is_some() => {
                return refuse("a comparison of pointers");
            }
            Opcode::ICmp => {
                compare(opcodes::older_int_predicate(source.int_predicate()), Flags::NONE)
            }
            Opcode::FCmp => {
                compare(opcodes::older_float_predicate(source.float_predicate()), flags())
            }
            Opcode::Select => Op::Select,
            Opcode::ExtractElement => Op::ExtractElement,
            Opcode::InsertElement => Op::InsertElement,
            Opcode::ShuffleVector => {
                let context = self.module.context;
                let lanes =
                    source.shuffle_mask().map(|lane| context.word(lane.unwrap_or(0) as u32));
                let mask = llvm::Value::constant_vector(&Vec::from_iter(lanes));
                self.gather([mask].into_iter())?;
                Op::ShuffleVector
            }
            Opcode::ExtractValue | Opcode::InsertValue => {
                self.operands.extend(source.aggregate_indices().iter().map(|&i| Value::Index(i)));
                if opcode == Opcode::ExtractValue { Op::ExtractValue } else { Op::InsertValue }
            }
            Opcode::Load | Opcode::Store | Opcode::AtomicRMW | Opcode::AtomicCmpXchg => {
                self.memory_op(source, opcode, ty)?
            }
            Opcode::Return => Op::Return,
            Opcode::Unreachable => Op::Unreachable,
            _ => {
                return refuse(format!("the instruction {}", format!("{opcode:?}").to_lowercase()));
            }
        })
    }

    fn memory_op(
        &mut self,
        source: llvm::Value<'c>,
        opcode: Opcode,
        ty: TypeId,
    ) -> Result<Op, Refusal> {
        if opcode == Opcode::Store {
            self.operands.swap(0, 1);
        }
        self.retype(0, if opcode == Opcode::Load { ty } else { self.typed(1).1 })?;

        let (align, volatile) = (alignment(source.alignment()), source.is_volatile());
        let ordering = Ordering::SeqCst;
        Ok(match opcode {
            Opcode::AtomicCmpXchg => {
                Op::CmpXchg { volatile, weak: false, success: ordering, failure: ordering }
            }
            Opcode::AtomicRMW => match source
                .atomic_op()
                .and_then(opcodes::older_atomic)
                .filter(|_| source.ty().is_int())
            {
                Some(op) => Op::AtomicRmw { op, volatile, ordering },
                None => return refuse("this atomic operation"),
            },
            _ if source.is_atomic() => return refuse("an atomic load or store"),
            Opcode::Load => Op::Load { align, volatile, atomic: None },
            _ => Op::Store { align, volatile, atomic: None },
        })
    }

    fn fill_phi(&mut self, phi: llvm::Value<'c>, id: InstructionId) -> Result<(), Refusal> {
        let mut slot = 0;
        for (value, block) in phi.incoming() {
            if self.block_ids[block.number()].is_some() {
                self.body.operands_mut(id)[slot] = self.value(value)?;
                slot += 2;
            }
        }
        Ok(())
    }
}
