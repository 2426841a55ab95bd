//! `expand-intrinsics`: writes each intrinsic that has no DXIL op as instructions, or as others that have.
//!
//! Most are LLVM's own, which `instcombine` makes from plain arithmetic. The rest kept LLVM from
//! treating a division or a conversion as undefined behaviour, and are plain instructions from here on.
//! One that an op file has a rule for is left to that rule.

mod floats;
mod integers;

use crate::editor::Editor;
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{FunctionExt, FunctionValue, Opcode, Value};
use dxilc_shader_ir::{Intrinsic, Result, ShaderModel};
use smallvec::SmallVec;

pub(crate) const PASS: Pass = Pass {
    name: "expand-intrinsics",
    has_work: |unit| {
        unit.survey.declarations.iter().any(|&(function, known)| lacks_op(unit, function, known))
    },
    run,
};

/// Hints, whose calls can simply go.
const HINTS: [&str; 9] = [
    "llvm.assume",
    "llvm.lifetime.",
    "llvm.experimental.noalias.",
    "llvm.invariant.",
    "llvm.dbg.",
    "llvm.sideeffect",
    "llvm.donothing",
    "llvm.pseudoprobe",
    "llvm.trap",
];

/// The call's value, or the fields of its struct.
type Results<'c> = SmallVec<[Value<'c>; 2]>;

/// What an intrinsic does whose op came after model 6.0, and the model that brought it.
fn later_op(
    function: FunctionValue<'_>,
    intrinsic: Option<Intrinsic>,
) -> Option<(&'static str, ShaderModel)> {
    use Intrinsic::*;
    match intrinsic? {
        IsNan | IsInf | IsFinite if function.signature().parameters()[0].bits() == 16 => {
            Some(("testing a half for NaN or infinity", ShaderModel::V6_9))
        }
        DotPackedSigned | DotPackedUnsigned => Some(("a packed dot product", ShaderModel::V6_4)),
        _ => None,
    }
}

fn lacks_op(
    unit: &Unit<'_, '_>,
    function: FunctionValue<'_>,
    intrinsic: Option<Intrinsic>,
) -> bool {
    use Intrinsic::*;
    if let Some((_, least)) = later_op(function, intrinsic) {
        return unit.options.fixed_model(unit.interface).is_none_or(|it| it < least);
    }
    match intrinsic {
        Some(UDiv | SDiv | URem | SRem | UMulWide | SMulWide | OpaqueIndex) => true,
        Some(IsNan | IsInf | IsFinite) => function.signature().parameters()[0].bits() != 32,
        Some(_) => false,
        None => {
            let name = function.name();
            name.starts_with("llvm.")
                && unit.table.rules_for(Intrinsic::strip_overload(name)).is_empty()
        }
    }
}

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let editor = unit.editor();
    for &(function, intrinsic) in &unit.survey.declarations {
        if !lacks_op(unit, function, intrinsic) {
            continue;
        }
        unit.emulated
            .extend(later_op(function, intrinsic).filter(|_| function.as_value().is_used()));
        let name = Intrinsic::strip_overload(function.name());
        for call in function.as_value().users() {
            if HINTS.iter().any(|hint| name.starts_with(hint)) {
                crate::editor::erase_all(&[call]);
                continue;
            }
            editor.in_place_of(call);
            // What cannot be expanded stays, for the pass that finds no rule for it to report.
            match expand(&editor, name, call).as_deref() {
                None => break,
                Some(&[value]) => call.replace(value),
                Some(fields) => {
                    for user in call.users() {
                        user.replace(fields[user.aggregate_indices()[0] as usize]);
                    }
                    call.erase();
                }
            }
        }
    }
    Ok(true)
}

fn expand<'c>(editor: &Editor<'_, 'c>, name: &str, call: Value<'c>) -> Option<Results<'c>> {
    let arguments: SmallVec<[Value<'c>; 4]> = call.arguments().collect();
    let first = *arguments.first()?;
    let value = match name {
        "llvm.expect"
        | "llvm.expect.with.probability"
        | "shader.opaque.index"
        | "llvm.ssa.copy"
        | "llvm.canonicalize"
        | "llvm.arithmetic.fence" => first,
        // LLVM folds a plain cast that is out of range to poison.
        "llvm.fptosi.sat" | "llvm.fptoui.sat" => call.simplified().unwrap_or_else(|| {
            editor.cast(
                if name == "llvm.fptosi.sat" { Opcode::FPToSI } else { Opcode::FPToUI },
                first,
                call.ty(),
            )
        }),
        _ if first.ty().is_float() => return floats::expand(editor, name, &arguments),
        _ if (1..=64).contains(&first.ty().bits()) => {
            return integers::expand(editor, name, &arguments, call.ty());
        }
        _ => return None,
    };
    Some([value].into_iter().collect())
}
