//! `expose-results`: takes ray queries, and the structs that calls give, out of variables.
//!
//! A driver must see which query a call means, and which fields of a load are used: the last one asks for
//! sparse residency. `reg2mem` hides both behind variables, and `lcssa` a query behind a phi.

use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{Census, FunctionExt, Opcode, Pass as Llvm, TypeKind, Value};
use dxilc_shader_ir::{Intrinsic, Result};

pub(crate) const PASS: Pass = Pass {
    name: "expose-results",
    has_work: |unit| hides_a_query(unit) || stores_a_struct(unit),
    run,
};

fn hides_a_query(unit: &Unit<'_, '_>) -> bool {
    let queries = unit.survey.calls(Intrinsic::QueryAllocate);
    queries.into_iter().flat_map(Value::users).any(|user| user.callee().is_none())
}

fn stores_a_struct(unit: &Unit<'_, '_>) -> bool {
    let functions = unit.survey.declarations.iter().map(|it| it.0);
    let functions = functions.filter(|it| it.signature().result().kind() == TypeKind::Struct);
    let mut users = functions.flat_map(|it| it.as_value().users()).flat_map(Value::users);
    unit.survey.census.contains(Census::ALLOCAS | Census::COMPOSITES)
        && users.any(|user| user.opcode() == Some(Opcode::Store))
}

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let queries = unit.survey.calls(Intrinsic::QueryAllocate);
    unit.run_llvm(&[Llvm::Sroa])?;
    for query in queries {
        let is_copy = |user: &Value<'_>| {
            user.opcode() == Some(Opcode::Phi) && user.simplified() == Some(query)
        };
        while let Some(copy) = query.users().find(is_copy) {
            copy.replace(query);
        }
    }
    Ok(true)
}
