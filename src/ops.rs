//! Op files that are added at run time.

use std::fmt;
use std::sync::Arc;

use dxilc_lowering::BoundInstruction;
use dxilc_ops::{Argument, Call, Memory, Op, OpTable, SpirvBinding, Trait, Type};
use dxilc_shader_ir::Effects;

use crate::op_table::OP_TABLE;
use crate::{Error, Location, Result};

/// The ops and rules that a compile knows: by default, those of `dxil-ops.td`. Clones share one
/// table. `docs/op-files.md` describes the files.
#[derive(Clone, Default)]
pub struct Ops(Option<Arc<Extended>>);

struct Extended {
    table: OpTable,
    bound: Vec<BoundInstruction>,
}

impl Ops {
    /// Adds an op file, which sees those added before it. `name` is what errors call it. After an
    /// error, nothing has changed.
    pub fn add(&mut self, name: &str, text: &str) -> Result<()> {
        let table = self.table().extended(name, text).map_err(|error| {
            let [line, column] = [error.line, error.column].map(|it| it.try_into().unwrap_or(0));
            Error::invalid(error.message).at(|| Location::in_file(&error.file, line, column))
        })?;
        let bound = table.spirv_bindings.iter().map(|binding| bind(&table, binding)).collect();
        self.0 = Some(Arc::new(Extended { table, bound }));
        Ok(())
    }

    pub(crate) fn table(&self) -> &OpTable {
        self.0.as_ref().map_or(&OP_TABLE, |extended| &extended.table)
    }

    pub(crate) fn bound(&self) -> &[BoundInstruction] {
        self.0.as_ref().map_or(&[], |extended| &extended.bound)
    }
}

impl fmt::Debug for Ops {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let files: Vec<_> = self.table().extensions.iter().map(|file| &file.name).collect();
        f.debug_tuple("Ops").field(&files).finish()
    }
}

fn bind(table: &OpTable, binding: &SpirvBinding) -> BoundInstruction {
    let mut ops = Vec::new();
    for rule in table.rules_for(&binding.intrinsic) {
        collect_ops(table, &rule.call, &mut ops);
    }
    BoundInstruction {
        set: binding.set.as_deref().map(String::from),
        number: binding.number,
        intrinsic: binding.intrinsic.to_string(),
        effects: effects_of(&ops),
        returns_struct: ops.first().is_some_and(|op| matches!(op.result, Type::Struct(_))),
    }
}

/// The outermost comes first.
fn collect_ops<'t>(table: &'t OpTable, call: &Call, ops: &mut Vec<&'t Op>) {
    ops.extend(table.op(call.opcode));
    for argument in call.arguments.iter() {
        if let Argument::Call(nested) = argument {
            collect_ops(table, nested, ops);
        }
    }
}

/// What LLVM may do with a call that could become any of these ops.
fn effects_of(ops: &[&Op]) -> Effects {
    use Trait::*;
    let has = |traits: &[Trait]| ops.iter().any(|op| traits.iter().any(|&it| op.has(it)));
    let touches = |memory: Memory| ops.iter().any(|op| op.memory == memory);
    let writes = touches(Memory::AnyMemory) || touches(Memory::ArgumentMemory);
    let (reads, needs_quad) = (touches(Memory::ReadsMemory), has(&[Derivative, Gradient]));
    let needs_lanes = needs_quad || has(&[Wave, UniformInputs]);
    match () {
        () if has(&[NoDuplicate]) => Effects::Once,
        () if has(&[Barrier, NoReturn]) || writes && needs_lanes => Effects::Barrier,
        () if writes => Effects::WritesHidden,
        () if has(&[Wave, UniformInputs]) || reads && needs_quad => Effects::Wave,
        () if needs_quad => Effects::Derivative,
        () if reads => Effects::ReadsHidden,
        () => Effects::Constant,
    }
}
