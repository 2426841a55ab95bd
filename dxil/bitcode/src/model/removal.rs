//! The two ways in which a module loses something. Both change ids.

use super::{Attachment, Body, ConstantKind, Function, FunctionId, InstructionId};
use super::{Module, Op, Value};

impl Module {
    /// Removes those declarations that `may_go` picks and that nothing calls. Their addresses
    /// become `undef`.
    pub fn remove_uncalled(&mut self, may_go: impl Fn(&Function) -> bool) {
        let mut stays: Vec<_> =
            self.functions.iter().map(|it| it.body.is_some() || !may_go(it)).collect();
        let bodies = self.functions.iter().filter_map(|function| function.body.as_ref());
        for instruction in bodies.flat_map(Body::instructions) {
            if let Op::Call { callee, .. } = instruction.op {
                stays[callee.index()] = true;
            }
        }
        let mut free_ids = (0..).map(FunctionId);
        let ids: Vec<_> =
            stays.iter().map(|&stays| stays.then(|| free_ids.next()).flatten()).collect();

        let mut stays = stays.into_iter();
        self.functions.retain(|_| stays.next() == Some(true));
        let bodies = self.functions.iter_mut().filter_map(|function| function.body.as_mut());
        for instruction in bodies.flat_map(|body| &mut body.instructions) {
            if let Op::Call { callee, .. } = &mut instruction.op {
                *callee = ids[callee.index()].expect("what is called stays");
            }
        }
        self.constants.change_all(|constant| {
            if let ConstantKind::Function(id) = constant.kind {
                constant.kind = ids[id.index()].map_or(ConstantKind::Undef, ConstantKind::Function);
            }
        });
    }

    /// Whether an instruction only tells a debugger about a variable.
    pub fn is_debug_call(&self, op: Op) -> bool {
        matches!(op, Op::Call { callee, .. } if is_debug_intrinsic(&self[callee])
            && self.signature(self[callee].ty).is_some_and(|(result, _)| result == super::TypeId::VOID))
    }

    /// Removes LLVM's debug information, and the names of instructions and blocks.
    pub fn strip_debug_information(&mut self) {
        self.named_metadata
            .retain(|it| !it.name.starts_with("llvm.dbg.") && it.name != "llvm.module.flags");
        for index in 0..self.functions.len() {
            let Some(old) = self.functions[index].body.take() else { continue };
            self.functions[index].body = Some(self.stripped(&old));
        }
        self.remove_uncalled(is_debug_intrinsic);
    }

    fn stripped(&self, old: &Body) -> Body {
        let mut body = Body::with_capacity(old.instructions().len());
        let mut ids = Vec::with_capacity(old.instructions().len());
        for (_, instruction, operands) in old.iter() {
            let stays = !self.is_debug_call(instruction.op);
            ids.push(stays.then(|| body.push(instruction.op, instruction.ty, operands)));
        }
        let moved = |id: InstructionId| ids[id.index()];
        for operand in body.all_operands_mut() {
            if let Value::Instruction(id) = operand {
                *id = moved(*id).expect("a debug call has no result");
            }
        }
        let kept = old.attachments.iter().filter(|it| !self[it.kind].starts_with("dx.dbg."));
        body.attachments = kept
            .filter_map(|it| Some(Attachment { instruction: moved(it.instruction)?, ..*it }))
            .collect();
        body.names =
            old.names.iter().filter(|it| matches!(it.0, Value::Argument(_))).cloned().collect();
        body
    }
}

fn is_debug_intrinsic(function: &Function) -> bool {
    function.name.starts_with("llvm.dbg.")
}
