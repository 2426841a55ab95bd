//! Makes naga's SPIR-V mean what the WGSL means.
//!
//! naga's writer can neither demote nor pass a pointer to a part of a variable. So its input gets
//! a stand-in for each, which [`finish`] finds again in its output.
//!
//! | WGSL | Stand-in | SPIR-V |
//! |---|---|---|
//! | `discard` | A memory barrier, which no WGSL gives | `OpDemoteToHelperInvocation` |
//! | `f(&a[i])` | `f(a[i])` | The pointer that was loaded from |

use crate::Result;
use crate::module::{Instruction, Module};
use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{Barrier, Block, Expression, Function, Statement};
use spirv::{Capability, Op};
use std::collections::{HashMap, HashSet};
use std::mem;

/// The module is then no longer valid, and needs a new `ModuleInfo`.
pub(super) fn add_stand_ins(module: &mut naga::Module, info: &ModuleInfo) {
    let types = &module.types;
    let functions = module.functions.iter_mut().map(|(handle, it)| (it, &info[handle]));
    let entries = module.entry_points.iter_mut().enumerate();
    let entries = entries.map(|(index, it)| (&mut it.function, info.get_entry_point(index)));
    for (Function { body, expressions, .. }, info) in functions.chain(entries) {
        Rewriter { types, info, expressions }.rewrite(body);
    }
}

struct Rewriter<'a> {
    types: &'a naga::UniqueArena<naga::Type>,
    info: &'a FunctionInfo,
    expressions: &'a mut naga::Arena<Expression>,
}

impl Rewriter<'_> {
    /// `limits` bounds how deep blocks nest.
    fn rewrite(&mut self, block: &mut Block) {
        for (mut statement, span) in mem::take(block).span_into_iter() {
            match &mut statement {
                Statement::Kill => statement = Statement::MemoryBarrier(Barrier::empty()),
                Statement::Call { arguments, .. } => {
                    let first_load = self.expressions.len();
                    for argument in arguments {
                        if self.points_to_part(*argument) {
                            let load = Expression::Load { pointer: *argument };
                            *argument = self.expressions.append(load, span);
                        }
                    }
                    if self.expressions.len() > first_load {
                        block.push(Statement::Emit(self.expressions.range_from(first_load)), span);
                    }
                }
                Statement::Block(inner) => self.rewrite(inner),
                Statement::If { accept: first, reject: second, .. }
                | Statement::Loop { body: first, continuing: second, .. } => {
                    self.rewrite(first);
                    self.rewrite(second);
                }
                Statement::Switch { cases, .. } => {
                    cases.iter_mut().for_each(|case| self.rewrite(&mut case.body));
                }
                _ => {}
            }
            block.push(statement, span);
        }
    }

    fn points_to_part(&self, value: naga::Handle<Expression>) -> bool {
        matches!(
            self.expressions[value],
            Expression::Access { .. } | Expression::AccessIndex { .. }
        ) && self.info[value].ty.inner_with(self.types).pointer_space().is_some()
    }
}

pub(super) fn finish(words: &[u32]) -> Result<Module> {
    let mut module = Module::parse(words)?;
    pass_pointers(&mut module);
    let mut demotes = false;
    for instruction in &mut module.code {
        *instruction = match instruction.view() {
            (Op::MemoryBarrier, _) => {
                demotes = true;
                Instruction::new(Op::DemoteToHelperInvocation, [])
            }
            // `a != b` is `!(a == b)`, so it holds for a NaN.
            (Op::FOrdNotEqual, operands) => Instruction::new(Op::FUnordNotEqual, operands),
            _ => continue,
        };
    }
    if demotes {
        module.require(Op::Capability, &[Capability::DemoteToHelperInvocation as u32]);
        let name = crate::module::string_words("SPV_EXT_demote_to_helper_invocation");
        module.require(Op::Extension, &name);
    }
    Ok(module)
}

/// Gives each parameter that is a pointer the pointer that its argument was loaded from. That also
/// mends calls with an element of a binding array, which naga loads by mistake.
fn pass_pointers(module: &mut Module) {
    let pointer_types = module.globals.iter().filter(|it| it.op() == Op::TypePointer);
    let pointer_types: HashSet<u32> = pointer_types.map(|it| it.operands[0]).collect();
    let types = module.value_types();
    let is_pointer = |value| types.get(&value).is_some_and(|ty| pointer_types.contains(ty));
    let pairs = module.parameters_and_arguments().into_iter();
    let wrong: HashSet<u32> = pairs.filter(|pair| is_pointer(pair.0)).map(|pair| pair.1).collect();

    let (mut pointers, mut other_uses) = (HashMap::new(), HashSet::new());
    for instruction in &mut module.code {
        match instruction.view() {
            (Op::Load, &[_, value, pointer, ..]) if wrong.contains(&value) => {
                pointers.insert(value, pointer);
            }
            (Op::FunctionCall, _) => {
                for argument in instruction.operands.iter_mut().skip(3) {
                    *argument = pointers.get(argument).copied().unwrap_or(*argument);
                }
            }
            (_, operands) => {
                other_uses.extend(operands.iter().copied().filter(|it| wrong.contains(it)))
            }
        }
    }
    // The load may be of a large array.
    pointers.retain(|value, _| !other_uses.contains(value));
    module.code.retain(|it| !(it.op() == Op::Load && pointers.contains_key(&it.operands[1])));
    let is_gone =
        |it: &Instruction| it.operands.first().is_some_and(|id| pointers.contains_key(id));
    module.annotations.retain(|it| !is_gone(it));
    module.preamble.retain(|it| !(it.op() == Op::Name && is_gone(it)));
}
