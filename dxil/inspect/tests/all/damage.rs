//! Ways to change one thing in a sound container and leave the rest consistent.

use dxilc_bitcode::{Body, ConstantId, InstructionId, Module, Op, TypeId, Value};
use dxilc_container::*;
use dxilc_inspect::{CheckOptions, Rule, Shader, assemble_listing, check, listing};
use dxilc_ops::OpTable;

pub use crate::mutator::edits::{with_module, with_part, with_parts};

/// Changes the module or its description, and assembles them anew.
pub fn rebuilt(bytes: &[u8], change: impl FnOnce(&mut Module, &mut Program)) -> Vec<u8> {
    let Shader { mut module, declared: Declared { mut program, .. }, .. } =
        Shader::open(bytes).unwrap();
    program.view_id_state = None;
    change(&mut module, &mut program);
    assemble(&mut module, &program, OpTable::standard(), AssembleOptions::default()).unwrap().bytes
}

pub fn with_entry(bytes: &[u8], change: impl FnOnce(&mut EntryPoint)) -> Vec<u8> {
    rebuilt(bytes, |_, program| change(&mut program.entry_points[0]))
}

pub fn opcode(name: &str) -> u32 {
    OpTable::standard().op_named(name).unwrap().opcode
}

/// Changes an argument of the first call to an op. The opcode is argument 0.
pub fn with_argument(
    bytes: &[u8],
    op: &str,
    index: usize,
    value: impl FnOnce(&mut Module, &[Value]) -> Value,
) -> Vec<u8> {
    rebuilt(bytes, |module, _| {
        let wanted = Value::from(module.const_i32(opcode(op)));
        let function =
            module.functions.iter().position(|function| function.body.is_some()).unwrap();
        let mut body = module.functions[function].body.take().unwrap();
        let is_wanted =
            |op: Op, arguments: &[Value]| matches!(op, Op::Call { .. }) && arguments[0] == wanted;
        let (id, _, arguments) = body
            .iter()
            .find(|(_, instruction, arguments)| is_wanted(instruction.op, arguments))
            .unwrap();
        let value = value(module, arguments);
        body.operands_mut(id)[index] = value;
        module.functions[function].body = Some(body);
    })
}

/// A function body under construction.
pub struct Code<'a> {
    pub module: &'a mut Module,
    pub body: Body,
}

impl Code<'_> {
    pub fn int(&mut self, ty: TypeId, value: u64) -> ConstantId {
        self.module.const_int(ty, value)
    }

    pub fn push(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> InstructionId {
        self.body.push(op, ty, operands)
    }

    /// Ends a block with a branch to one of two blocks, or to the only one.
    pub fn branch(&mut self, targets: &[u32]) {
        let mut operands: Vec<Value> = targets.iter().map(|&target| block(target)).collect();
        if targets.len() == 2 {
            operands.push(self.module.const_bool(true).into());
        }
        self.push(Op::Branch, TypeId::VOID, &operands);
    }
}

pub fn block(index: u32) -> Value {
    Value::Block(dxilc_bitcode::BlockId(index))
}

/// A vertex shader of the instructions that `write` gives, and a return.
pub fn shader_of(write: impl FnOnce(&mut Code)) -> Vec<u8> {
    rebuilt(crate::samples::sample("-E empty"), |module, _| {
        let mut code = Code { module, body: Body::default() };
        write(&mut code);
        code.push(Op::Return, TypeId::VOID, &[]);
        code.module.functions[0].body = Some(code.body);
    })
}

/// A change to a listing, and the fault that it must cause.
pub struct Edit {
    rule: Rule,
    message: &'static str,
    old: &'static str,
    new: &'static str,
}

pub const fn edit(rule: Rule, message: &'static str, old: &'static str, new: &'static str) -> Edit {
    Edit { rule, message, old, new }
}

/// Makes each change on its own, wherever its text occurs. `is_judged_so` asks a validator.
#[track_caller]
pub fn expect_faults(bytes: &[u8], edits: &[Edit], is_judged_so: impl Fn(&[u8]) -> bool) {
    let ops = OpTable::standard();
    let text = listing(bytes, ops).unwrap();
    for Edit { rule, message, old, new } in edits {
        assert!(text.contains(old), "no `{old}` in\n{text}");
        let bytes = assemble_listing(&text.replace(old, new), ops).expect(new).bytes;
        let faults = check(&bytes, ops, CheckOptions::default());
        let is_found = faults.iter().any(|it| it.rule == *rule && it.message.contains(message));
        assert!(is_found, "`{new}` gives {faults:#?}");
        assert!(is_judged_so(&bytes), "the validator judges `{new}` otherwise");
    }
}
