//! Where the calls that mesh and task shaders make once must stand.

use crate::analysis::cfg::Cfg;
use dxilc_llvm_glue::{BlockExt, FunctionExt, Module, Opcode, Value};
use dxilc_shader_ir::{Entry, Error, Interface, Intrinsic, Result, Stage, place_of};

const PAYLOAD: &str = "shader.mesh.payload";
const DISPATCH: &str = "shader.mesh.dispatch";

pub(crate) fn check(module: &Module<'_>, interface: &Interface) -> Result<()> {
    // DXC lets a mesh shader store before it sets its counts, and what it made keeps its order.
    let is_checked = |entry: &&Entry| interface.original.is_none() || entry.stage != Stage::Mesh;
    interface.entries.iter().filter(is_checked).try_for_each(|entry| check_entry(module, entry))
}

/// The call with which a mesh shader sets its counts.
pub(crate) fn counts_of<'c>(module: &Module<'c>, entry: &Entry) -> Option<Value<'c>> {
    let mut code = module.function(&entry.name)?.instructions();
    code.find(|it| it.callee().and_then(Intrinsic::of) == Some(Intrinsic::MeshCounts))
}

pub(crate) fn check_entry(module: &Module<'_>, entry: &Entry) -> Result<()> {
    let (Stage::Mesh | Stage::Task, Some(function)) = (entry.stage, module.function(&entry.name))
    else {
        return Ok(());
    };
    let calls = |instruction: Value<'_>, name: &str| {
        instruction.callee().is_some_and(|it| it.name().starts_with(name))
    };
    let only_call = |name: &str| {
        let mut all = function.instructions().filter(|&it| calls(it, name));
        match (all.next(), all.next()) {
            (_, Some(second)) => {
                Err(Error::invalid(format!("`{name}` is called twice")).at(|| place_of(second)))
            }
            (first, None) => Ok(first),
        }
    };
    only_call(PAYLOAD)?;

    let name = if entry.stage == Stage::Task { DISPATCH } else { Intrinsic::MeshCounts.name() };
    let must_follow = |instruction: Value<'_>| match entry.stage {
        Stage::Task => matches!(instruction.opcode(), Some(Opcode::Return | Opcode::Unreachable)),
        _ => [Intrinsic::Output, Intrinsic::MeshIndices]
            .iter()
            .any(|it| calls(instruction, it.name())),
    };
    let (call, cfg) = (only_call(name)?, Cfg::of(function));
    if entry.stage == Stage::Task && call.is_none() {
        return Err(Error::invalid(format!("a task shader must call `{name}`")));
    }
    for &block in &cfg.order {
        let is_after =
            call.is_some_and(|call| call.block() != block && cfg.dominates(call.block(), block));
        let mut before = block.instructions().take_while(|&it| !is_after && Some(it) != call);
        if let Some(early) = before.find(|&it| must_follow(it)) {
            let message = format!("every path to this instruction must call `{name}` first");
            return Err(Error::invalid(message).at(|| place_of(early)));
        }
    }
    Ok(())
}
