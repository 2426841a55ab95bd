//! Passes that remove what DXIL cannot say, whether the front end or one of LLVM's passes made it.

pub(crate) mod add_loop_exits;
pub(crate) mod emulate_helper_lanes;
pub(crate) mod expand_block_copies;
pub(crate) mod expand_doubles;
pub(crate) mod expand_intrinsics;
pub(crate) mod expose_results;
pub(crate) mod flatten_pointers;
pub(crate) mod hide_break_conditions;
pub(crate) mod remove_unreachable;
pub(crate) mod repair_loops;
pub(crate) mod replace_undefined;
pub(crate) mod scalarize;
pub(crate) mod split_wide_accesses;
pub(crate) mod widen_integers;

use dxilc_llvm_glue::{FunctionExt, FunctionValue, Value};

/// The first instruction of a function that is no `alloca`.
fn start_of(function: FunctionValue<'_>) -> Value<'_> {
    let is_code = |it: &Value<'_>| it.opcode() != Some(dxilc_llvm_glue::Opcode::Alloca);
    function.instructions().find(is_code).expect("a block ends in a terminator")
}
