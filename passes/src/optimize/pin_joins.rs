//! Keeps the places where lanes meet again while LLVM reshapes a function, at any level or in a user's pipeline.
//!
//! `convergent` holds a wave operation, a derivative or a barrier in its block. But LLVM still threads jumps
//! past the joins before it, and fuses a loop with the one inside it, and then other lanes reach it together:
//!
//! ```text
//! after:
//!   %found = phi i1 [true, %search], [false, %test]
//!   call void @dxilc.pin()                           ; without this, `search` would jump to `sum`
//!   br i1 %found, label %sum, label %end
//! ```
//!
//! LLVM neither copies nor bypasses a block with a convergent call, so each meeting place gets one for that time.

use crate::analysis::cfg::Cfg;
use crate::analysis::convergence::{Convergence, convergent_blocks};
use dxilc_llvm_glue::{Attributes, BlockExt, FunctionExt, Module, Opcode};
use dxilc_shader_ir::Emitter;

const PIN: &str = "dxilc.pin";

/// Without `willreturn` the call stays, although it is in the way of no load or store.
const ATTRIBUTES: Attributes = Attributes::CONVERGENT
    .union(Attributes::NO_MERGE)
    .union(Attributes::NO_MEMORY)
    .union(Attributes::NO_UNWIND);

/// Runs `reshape` with the joins pinned.
pub(crate) fn around<T>(module: &Module<'_>, reshape: impl FnOnce() -> T) -> T {
    pin(module);
    let result = reshape();
    if let Some(pin) = module.function(PIN) {
        pin.as_value().users().for_each(|call| call.erase());
        pin.erase();
    }
    result
}

fn pin(module: &Module<'_>) {
    let mut places = Vec::new();
    for (function, convergent) in convergent_blocks(module) {
        places.extend(Convergence::of(&Cfg::of(function), &convergent).meeting_places());
    }
    if places.is_empty() {
        return;
    }
    let pin = module.add_function(PIN, module.context().void().function(&[]));
    pin.set_attributes(ATTRIBUTES);
    let emitter = Emitter::new(module);
    for block in places {
        let start = block.instructions().find(|it| it.opcode() != Some(Opcode::Phi));
        emitter.position_before(start.expect("a block ends in a terminator"));
        emitter.call(pin, &[]);
    }
}
