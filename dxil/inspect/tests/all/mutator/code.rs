//! Damage to one instruction: an operand, its operation, its type or its metadata.

use dxilc_bitcode::*;
use dxilc_harness::suite::Random;
use dxilc_ops::OpTable;

use super::metadata::damaged_tuple;
use super::symbols::with_attribute;
use super::{number, one_of, pick};

const SCALARS: [TypeId; 8] = [
    TypeId::HALF,
    TypeId::FLOAT,
    TypeId::DOUBLE,
    TypeId::I1,
    TypeId::I8,
    TypeId::I16,
    TypeId::I32,
    TypeId::I64,
];

/// Any member of one of the bitcode's enumerations.
pub fn coded<T>(random: &mut Random, from_code: fn(u64) -> Option<T>) -> T {
    std::iter::repeat_with(|| from_code(random.below(42) as u64)).flatten().next().unwrap()
}

/// Zero, `undef`, or a changed copy of one of the module's constants of that type.
pub fn any_constant(random: &mut Random, module: &mut Module, ty: TypeId) -> ConstantId {
    let ids = (0..module.constants().len() as u32).map(ConstantId);
    let alike: Vec<_> = ids.filter(|&id| module[id].ty == ty).collect();
    match (random.below(4), pick(random, &alike)) {
        (0, _) => module.const_undef(ty),
        (1, Some(other)) => other,
        (2, Some(other)) => changed_constant(random, module, other),
        _ => module.const_zero(ty),
    }
}

fn changed_constant(random: &mut Random, module: &mut Module, old: ConstantId) -> ConstantId {
    let Constant { ty, mut kind } = module[old].clone();
    match &mut kind {
        ConstantKind::Aggregate(members) | ConstantKind::Gep { operands: members, .. } => {
            let at = random.below(members.len());
            members[at] = changed_constant(random, module, members[at]);
        }
        _ if matches!(module[ty], Type::Int(_)) => {
            let value = number(random, module.int_value(old).unwrap_or(0) as u32);
            return module.const_int(ty, value as i32 as u64);
        }
        _ if ty == TypeId::FLOAT => {
            let values = [f32::INFINITY, f32::NEG_INFINITY, f32::NAN, 0.0, -17.0, 16.0, 1.5];
            return module.const_f32(one_of(random, values));
        }
        _ => return module.const_undef(ty),
    }
    module.intern_constant(ty, kind)
}

/// The instruction that is being damaged.
struct Victim<'a> {
    random: &'a mut Random,
    module: &'a mut Module,
    /// Those that the function makes or uses before it, with their types.
    values: Vec<(Value, TypeId)>,
    op: Op,
    ty: TypeId,
    operands: Vec<Value>,
}

pub fn damage(random: &mut Random, module: &mut Module) {
    let ids = (0..module.functions.len() as u32).map(FunctionId);
    let defined: Vec<_> = ids.filter(|&id| module[id].body.is_some()).collect();
    let Some(id) = pick(random, &defined) else { return };
    let function = module[id].clone();
    let old = function.body.as_ref().unwrap();
    let at = choose_instruction(random, old);

    // Now and then a value from further on, which does not dominate its use.
    let reach = if random.below(8) == 0 { usize::MAX } else { at.index() };
    let made = old.iter().take(reach).flat_map(|(id, _, operands)| {
        let given =
            operands.iter().filter(|it| matches!(it, Value::Constant(_) | Value::Argument(_)));
        given.copied().chain([id.into()])
    });
    let typed = made.map(|value| (value, module.value_type(&function, value)));
    let values = typed.filter(|&(_, ty)| ty != TypeId::VOID).collect();
    let (op, ty, operands) = (old[at].op, old[at].ty, old.operands(&old[at]).to_vec());
    let mut victim = Victim { random, module, values, op, ty, operands };
    let mut attachments = old.attachments.clone();
    match victim.random.below(16) {
        0 => victim.change_attachments(at, &mut attachments),
        1..4 => victim.change_operation(),
        4..7 if ty == TypeId::VOID && !op.is_terminator() => victim.replace(old),
        _ => victim.change_operand(&function, old),
    }

    let mut body = Body::default();
    for (id, instruction, operands) in old.iter() {
        match id == at {
            true => body.push(victim.op, victim.ty, &victim.operands),
            false => body.push(instruction.op, instruction.ty, operands),
        };
    }
    body.attachments = attachments;
    module[id].body = Some(body);
}

/// Each kind of instruction is as likely as another, or arithmetic and stores would get nearly all.
fn choose_instruction(random: &mut Random, body: &Body) -> InstructionId {
    let kind = |op: Op| match op {
        Op::Call { callee, .. } => (std::mem::discriminant(&op), Some(callee)),
        _ => (std::mem::discriminant(&op), None),
    };
    let mut kinds = Vec::new();
    for instruction in body.instructions() {
        if !kinds.contains(&kind(instruction.op)) {
            kinds.push(kind(instruction.op));
        }
    }
    let chosen = pick(random, &kinds);
    let alike = body.iter().filter(|(_, instruction, _)| Some(kind(instruction.op)) == chosen);
    pick(random, &alike.map(|(id, ..)| id).collect::<Vec<_>>()).unwrap()
}

impl Victim<'_> {
    fn value_where(&mut self, fits: impl Fn(&Module, TypeId) -> bool) -> Option<(Value, TypeId)> {
        let fitting = self.values.iter().filter(|&&(_, ty)| fits(self.module, ty));
        pick(self.random, &fitting.copied().collect::<Vec<_>>())
    }

    fn value_of(&mut self, wanted: TypeId) -> Value {
        let found = self.value_where(|_, ty| ty == wanted).filter(|_| self.random.below(3) != 0);
        found.map_or_else(|| any_constant(self.random, self.module, wanted).into(), |it| it.0)
    }

    fn any_value(&mut self) -> (Value, TypeId) {
        let ty = one_of(self.random, SCALARS);
        self.value_where(|_, _| true).unwrap_or_else(|| (self.value_of(ty), ty))
    }

    fn any_type(&mut self) -> TypeId {
        let scalar = one_of(self.random, SCALARS);
        match self.random.below(8) {
            0 => self.module.pointer_type(scalar, one_of(self.random, [0, 3])),
            1 => self.module.array_type(scalar, self.random.below(4) as u64),
            2 => self.module.vector_type(scalar, self.random.below(4) as u32),
            3 => self.any_value().1,
            _ => scalar,
        }
    }

    fn change_operand(&mut self, function: &Function, body: &Body) {
        // The opcode of a call is left to `change_operation`.
        let first = usize::from(matches!(self.op, Op::Call { .. }));
        let at = first + self.random.below(self.operands.len().saturating_sub(first));
        let Some(&old) = self.operands.get(at) else { return self.change_operation() };
        let (choice, ty) = (self.random.below(12), self.module.value_type(function, old));
        self.operands[at] = match old {
            Value::Block(_) => {
                Value::Block(BlockId(self.random.below(body.block_count() as usize) as u32))
            }
            Value::Index(index) => Value::Index(number(self.random, index)),
            Value::Metadata(_) => old,
            Value::Constant(id) if choice < 6 || self.op == Op::Switch => {
                changed_constant(self.random, self.module, id).into()
            }
            // The writer needs a pointer where there was one.
            _ if choice == 11 && self.module.pointee(ty).is_none() => self.any_value().0,
            _ => self.value_of(ty),
        };
    }

    fn change_operation(&mut self) {
        let flags = Flags(self.random.below(32) as u8);
        let align = Align(self.random.below(8) as u8);
        let [ordering, failure] = [(); 2].map(|()| coded(self.random, Ordering::from_code));
        let (volatile, is_rare) = (self.random.below(2) == 0, self.random.below(4) == 0);
        let atomic = Some(ordering).filter(|_| is_rare);
        self.op = match self.op {
            Op::Binary(..) => Op::Binary(coded(self.random, BinaryOp::from_code), flags),
            Op::Compare(..) => Op::Compare(coded(self.random, Predicate::from_code), flags),
            Op::Cast(_) if is_rare => return self.ty = self.any_type(),
            Op::Cast(_) => Op::Cast(coded(self.random, CastOp::from_code)),
            Op::Gep { inbounds } => Op::Gep { inbounds: !inbounds },
            Op::Alloca { .. } => Op::Alloca { align },
            Op::Load { .. } => Op::Load { align, volatile, atomic },
            Op::Store { .. } => Op::Store { align, volatile, atomic },
            Op::AtomicRmw { .. } => {
                Op::AtomicRmw { op: coded(self.random, AtomicOp::from_code), volatile, ordering }
            }
            Op::CmpXchg { .. } => {
                Op::CmpXchg { volatile, weak: is_rare, success: ordering, failure }
            }
            Op::Call { callee, attributes, .. } if is_rare => {
                let attributes = Some(with_attribute(self.random, self.module, attributes));
                Op::Call { callee, attributes, tail: volatile }
            }
            Op::Call { .. } => return self.change_opcode(),
            Op::Return if !is_rare => return self.operands = vec![self.any_value().0],
            op if op.is_terminator() => {
                self.operands.clear();
                one_of(self.random, [Op::Return, Op::Unreachable])
            }
            op => op,
        };
    }

    /// To another op of the same class, which the same function can stand for.
    fn change_opcode(&mut self) {
        let table = OpTable::standard();
        let opcode = self.operands.first().and_then(|&it| self.module.operand_int(it));
        let Some(old) = opcode.and_then(|opcode| table.op(opcode as u32)) else { return };
        let others = (0..320).filter_map(|opcode| table.op(opcode));
        let others = others.filter(|op| op.class == old.class && op.opcode != old.opcode);
        let other = pick(self.random, &others.map(|op| op.opcode).collect::<Vec<_>>());
        let opcode = other.unwrap_or_else(|| number(self.random, old.opcode));
        self.operands[0] = self.module.const_i32(opcode).into();
    }

    /// Puts a copy of another instruction, or a made-up one, in the place of one without a result.
    fn replace(&mut self, body: &Body) {
        let ((value, ty), other) = (self.any_value(), self.any_type());
        let (align, volatile, ordering) = (Align(3), false, Ordering::SeqCst);
        let pointer = self.value_where(|module, ty| module.pointee(ty).is_some());
        let pointer = pointer.and_then(|(pointer, ty)| Some((pointer, self.module.pointee(ty)?.0)));
        (self.op, self.ty, self.operands) = match (self.random.below(12), pointer) {
            (0..2, _) => (Op::Cast(coded(self.random, CastOp::from_code)), other, vec![value]),
            (2, _) => (Op::Cast(CastOp::BitCast), other, vec![value]),
            (3, _) => {
                let op = Op::Binary(coded(self.random, BinaryOp::from_code), Flags::NONE);
                (op, ty, vec![value, self.value_of(ty)])
            }
            (4, _) => (Op::Select, ty, vec![self.value_of(TypeId::I1), value, self.value_of(ty)]),
            (5, _) => {
                let count = self.module.const_i32(1).into();
                (Op::Alloca { align }, self.module.pointer_type(other, 0), vec![count])
            }
            (6, Some((pointer, ty))) => {
                (Op::Load { align, volatile, atomic: None }, ty, vec![pointer])
            }
            (7, Some((pointer, ty))) => {
                let op = Op::AtomicRmw { op: AtomicOp::Add, volatile, ordering };
                (op, ty, vec![pointer, self.value_of(ty)])
            }
            _ => {
                let copy = &body[choose_instruction(self.random, body)];
                if copy.op.is_terminator() {
                    return;
                }
                (copy.op, copy.ty, body.operands(copy).to_vec())
            }
        };
    }

    fn change_attachments(&mut self, instruction: InstructionId, all: &mut Vec<Attachment>) {
        let at = self.random.below(2 * all.len());
        if let Some(attachment) = all.get_mut(at) {
            return attachment.node = damaged_tuple(self.random, self.module, attachment.node);
        }
        let kinds =
            ["dx.precise", "dx.nonuniform", "dx.controlflow.hints", "llvm.loop", "range", "tbaa"];
        let kind = self.module.metadata_kind(one_of(self.random, kinds));
        let words = [(); 3].map(|()| self.random.below(3) as u32);
        let node = self.module.md_i32_tuple(&words[self.random.below(3)..]);
        all.push(Attachment { instruction, kind, node });
        all.sort_by_key(|attachment| attachment.instruction);
    }
}
