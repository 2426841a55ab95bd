//! What model 6.9 adds to ray tracing: hit objects, reordering and opacity micromaps.

use super::Rule;
use super::calls::{Call, Report};

/// Among a ray's flags.
const FORCE_TWO_STATES: u64 = 0x400;
/// Among a query's flags.
const ALLOW_MICROMAPS: u64 = 1;

pub(super) fn check_call(call: Call, fault: Report) {
    let name = &*call.op.name;
    let has = |at, flag| call.int(at).is_some_and(|flags| flags & flag != 0);
    if name == "AllocateRayQuery2" && has(0, FORCE_TWO_STATES) && !has(1, ALLOW_MICROMAPS) {
        let message = format!("{name} forces two states on micromaps that it does not allow");
        fault(Rule::OperandRange, message);
    }
    if name != "MaybeReorderThread" && !name.starts_with("HitObject_") {
        return;
    }
    for (at, operand) in call.op.operands.iter().enumerate() {
        let may_be_undefined = match name {
            "MaybeReorderThread" => at == 1 && call.int(2).is_none_or(|bits| bits == 0),
            "HitObject_MakeMiss" => at >= 2,
            _ => name == "HitObject_Attributes",
        };
        let problem = match (&*operand.name, call.int(at)) {
            _ if !call.is_defined(at) && !may_be_undefined => "is undef",
            ("component" | "row", Some(3..)) => "is above 2",
            ("column", Some(4..)) => "is above 3",
            ("offset", Some(offset)) if !offset.is_multiple_of(4) => "is no multiple of 4",
            _ => continue,
        };
        fault(Rule::HitObject, format!("the {} of {name} {problem}", operand.name));
    }
}
