//! What holds for an entry point with all that it calls.

use dxilc_bitcode::{Module, Op};
use dxilc_container::{EntryPoint, NodeLaunch, Program, ShaderKind, StageProperties, Version};

use super::{Faults, Rule};

/// What a function's code asks of the stage that runs it.
#[derive(Clone, Copy, Default)]
pub(super) struct Needs {
    /// A bit for each kind of shader that lacks one of its ops.
    pub unfit_stages: u32,
    pub derivatives: bool,
    pub group: bool,
}

pub(super) fn callees(module: &Module, function: usize) -> impl Iterator<Item = usize> {
    let instructions = module.functions[function].body.iter().flat_map(|body| body.instructions());
    instructions.filter_map(|instruction| match instruction.op {
        Op::Call { callee, .. } => Some(callee.index()),
        _ => None,
    })
}

/// Takes the needs of each function's own code, and the entry point that it belongs to.
pub(super) fn check(
    module: &Module,
    program: &Program,
    own: &[(Needs, Option<&EntryPoint>)],
    faults: &mut Faults,
) {
    let mut all = vec![Needs::default(); own.len()];
    for function in callers_first(module, faults).into_iter().rev() {
        let inherited =
            callees(module, function).fold(Needs::default(), |needs, callee| needs | all[callee]);
        let (needs, entry) = own[function];
        // Earlier validators look at each function alone.
        let inherited =
            if program.validator < Version::validator(8) { Needs::default() } else { inherited };
        all[function] = needs | inherited;
        let Some(entry) = entry else { continue };
        let (kind, threads) = (entry.stage.kind(), entry.stage.threads());
        let is_alone = matches!(&entry.stage, StageProperties::Node(node) if node.launch == NodeLaunch::Thread);
        let problem = match threads.filter(|_| !is_alone) {
            // Each call of its own has been reported already.
            _ if program.is_library() && inherited.unfit_stages >> kind as u32 & 1 != 0 => {
                "calls a function with an op that its stage lacks"
            }
            None if all[function].group && program.is_library() => "has no group, and uses one",
            None if all[function].derivatives && is_alone => "is one thread, and takes derivatives",
            Some(_) if !all[function].derivatives => continue,
            Some([x, 1, 1]) if !x.is_multiple_of(4) => {
                "takes derivatives in a row that is no multiple of 4"
            }
            Some([x, y, z]) if (y, z) != (1, 1) && (x | y) & 1 != 0 => {
                "takes derivatives in a group that does not divide into quads"
            }
            Some(_) if program.validator < Version::validator(8) => {
                "takes derivatives, for which its stage needs validator version 1.8"
            }
            _ => continue,
        };
        faults.add(Rule::OpStage, format_args!("{} {problem}", module.functions[function].name));
    }
}

impl std::ops::BitOr for Needs {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            unfit_stages: self.unfit_stages | other.unfit_stages,
            derivatives: self.derivatives | other.derivatives,
            group: self.group | other.group,
        }
    }
}

pub(super) fn has_group(kind: ShaderKind) -> bool {
    use ShaderKind::{Amplification, Compute, Library, Mesh, Node};
    matches!(kind, Compute | Mesh | Amplification | Library | Node)
}

/// Peels off functions that nothing calls; whatever stays is in or below a cycle.
fn callers_first(module: &Module, faults: &mut Faults) -> Vec<usize> {
    let mut callers = vec![0usize; module.functions.len()];
    for callee in (0..module.functions.len()).flat_map(|function| callees(module, function)) {
        callers[callee] += 1;
    }
    let mut free: Vec<usize> =
        (0..callers.len()).filter(|&function| callers[function] == 0).collect();
    let mut order = Vec::with_capacity(callers.len());
    while let Some(function) = free.pop() {
        order.push(function);
        for callee in callees(module, function) {
            callers[callee] -= 1;
            if callers[callee] == 0 {
                free.push(callee);
            }
        }
    }
    let mut functions = module.functions.iter().zip(callers);
    if let Some((function, _)) =
        functions.find(|(function, left)| *left > 0 && function.body.is_some())
    {
        faults.add(Rule::Recursion, format_args!("a cycle of calls reaches {}", function.name));
    }
    order
}
