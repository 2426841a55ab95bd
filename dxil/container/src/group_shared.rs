//! How much group-shared memory each entry point of a library has.

use dxilc_bitcode::{ConstantKind, FunctionId, GlobalId, Module, Op, Value};
use rustc_hash::FxHashSet;

use crate::type_sizes::{GROUP_SHARED, TypeSizes};

pub struct GroupSharedUse {
    functions: Vec<Named>,
}

/// What a function's own code names.
struct Named {
    /// With their sizes.
    variables: Vec<(GlobalId, u64)>,
    callees: Vec<FunctionId>,
}

impl GroupSharedUse {
    pub fn of(module: &Module, sizes: &TypeSizes) -> Self {
        let mut roots: Vec<Option<GlobalId>> = Vec::with_capacity(module.constants().len());
        for constant in module.constants() {
            roots.push(match constant.kind {
                ConstantKind::Global(id) => {
                    Some(id).filter(|&id| module[id].address_space == GROUP_SHARED)
                }
                ref kind => kind.operands().iter().find_map(|operand| roots[operand.index()]),
            });
        }
        let functions = module.functions.iter().map(|function| {
            let (mut variables, mut callees) = (FxHashSet::default(), FxHashSet::default());
            for (_, instruction, operands) in function.body.iter().flat_map(|body| body.iter()) {
                if let Op::Call { callee, .. } = instruction.op {
                    callees.extend(module[callee].body.is_some().then_some(callee));
                }
                variables.extend(operands.iter().filter_map(|operand| match operand {
                    Value::Constant(id) => roots[id.index()],
                    _ => None,
                }));
            }
            let sized = variables.into_iter().map(|id| (id, sizes.size(module[id].ty)));
            Named { variables: sized.collect(), callees: callees.into_iter().collect() }
        });
        Self { functions: functions.collect() }
    }

    /// The total of the variables that a function, or any that it reaches, names.
    pub fn bytes(&self, function: FunctionId) -> u64 {
        let (mut pending, mut total) = (vec![function], 0u64);
        let (mut reached, mut counted) = (FxHashSet::default(), FxHashSet::default());
        while let Some(function) = pending.pop() {
            let Named { variables, callees } = &self.functions[function.index()];
            let new = variables.iter().filter(|(id, _)| counted.insert(*id));
            total = new.fold(total, |total, &(_, size)| total.saturating_add(size));
            pending.extend(callees.iter().filter(|&&callee| reached.insert(callee)));
        }
        total
    }
}
