//! Keeps the places where lanes meet again through a pipeline that the user chose.
//!
//! `convergent` holds a wave operation in its block, but LLVM still threads jumps past the joins before
//! it, and fuses a loop with the one inside it. Either changes which lanes reach the operation together.
//! It does neither to a block with a convergent call, so each join has one while the pipeline runs.

use dxilc_llvm_glue::{Attributes, Function, Module, Opcode};
use dxilc_shader_ir::{Effects, Emitter, Intrinsic};

const PIN: &str = "dxilc.pin";

fn depends_on_other_lanes(function: Function<'_>) -> bool {
    let effects = Intrinsic::of(function).map(Intrinsic::effects);
    matches!(effects, Some(Effects::Wave | Effects::Derivative)) && function.as_value().is_used()
}

/// Returns whether the shader needs it.
pub(crate) fn pin(module: &Module<'_>) -> bool {
    if !module.functions().any(depends_on_other_lanes) {
        return false;
    }
    let pin = module.add_function(PIN, module.context().void().function(&[]));
    pin.set_attributes(Effects::WritesHidden.attributes() | Attributes::CONVERGENT);
    let emitter = Emitter::new(module);
    let blocks = module.definitions().flat_map(Function::blocks);
    for join in blocks.filter(|block| block.predecessors().nth(1).is_some()) {
        let start = join.instructions().find(|it| it.opcode() != Some(Opcode::Phi));
        emitter.position_before(start.expect("a block ends in a terminator"));
        emitter.call(pin, &[]);
    }
    true
}

pub(crate) fn release(module: &Module<'_>) {
    if let Some(pin) = module.function(PIN) {
        pin.as_value().users().for_each(|call| call.erase());
        pin.erase();
    }
}
