//! `remove-unreachable`: removes blocks that cannot be reached, and the `unreachable` instruction.
//!
//! DXIL allows that instruction only after an op that does not return. A switch whose default is
//! unreachable takes one of its cases instead, and a branch its other side, which keeps lanes together.
//! Elsewhere the shader returns.

use crate::analysis::cfg::{phis, reverse_postorder};
use crate::editor::{Editor, erase_all};
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{
    Attributes, BasicBlock, BlockExt, Census, FunctionExt, Opcode, TypeKind, Value,
};
use dxilc_shader_ir::Result;

pub(crate) const PASS: Pass = Pass {
    name: "remove-unreachable",
    has_work: |unit| unit.survey.census.intersects(Census::BRANCHES | Census::UNREACHABLE),
    run,
};

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let has_instruction = unit.survey.census.contains(Census::UNREACHABLE);
    let mut changed = has_instruction;
    for function in unit.module.definitions() {
        let terminators = || function.blocks().filter_map(BasicBlock::terminator);
        if has_instruction {
            // From the end, so that a chain of branches folds.
            let editor = unit.editor();
            for block in reverse_postorder(function).into_iter().rev() {
                skip_dead_end(&editor, block);
                empty_dead_end(block);
            }
            terminators()
                .filter(|it| it.opcode() == Some(Opcode::Switch))
                .for_each(retarget_default);
        }
        if reverse_postorder(function).len() < function.blocks().count() {
            changed |= function.remove_unreachable_blocks();
        }
        if !changed {
            continue;
        }
        let editor = unit.editor();
        let result = function.signature().result();
        for end in terminators().filter(|it| it.opcode() == Some(Opcode::Unreachable)) {
            let before = end.previous().and_then(Value::callee);
            if !before.is_some_and(|it| {
                it.known_attributes().contains(Attributes::NO_RETURN)
                    && !it.name().starts_with("llvm.")
            }) {
                editor.position_before(end);
                editor.ret((result.kind() != TypeKind::Void).then(|| result.zero()));
                end.erase();
            }
        }
    }
    Ok(changed)
}

fn is_dead_end(block: BasicBlock<'_>) -> bool {
    block.first().and_then(Value::opcode) == Some(Opcode::Unreachable)
}

/// Code without effects that leads only to `unreachable` goes.
fn empty_dead_end(block: BasicBlock<'_>) {
    if block.terminator().and_then(Value::opcode) == Some(Opcode::Unreachable) {
        let code: Vec<_> =
            block.instructions().filter(|&it| Some(it) != block.terminator()).collect();
        if code.iter().all(|it| it.is_removable()) {
            erase_all(&code);
        }
    }
}

fn skip_dead_end<'c>(editor: &Editor<'_, 'c>, block: BasicBlock<'c>) {
    let Some(branch) = block.terminator().filter(|it| it.opcode() == Some(Opcode::Br)) else {
        return;
    };
    if branch.successors().any(is_dead_end) {
        editor.position_before(branch);
        match branch.successors().find(|&to| !is_dead_end(to)) {
            Some(other) => editor.jump(other),
            None => editor.unreachable(),
        };
        branch.erase();
    }
}

fn retarget_default(switch: Value<'_>) {
    let default = switch.successors().next().expect("a switch has a default");
    let Some((_, target)) =
        switch.cases().filter(|case| is_dead_end(default) && !is_dead_end(case.1)).last()
    else {
        return;
    };
    switch.set_successor(0, target);
    for phi in phis(target) {
        let (value, block) =
            phi.incoming().find(|edge| edge.1 == switch.block()).expect("the case is an edge");
        phi.add_incoming(value, block);
    }
}
