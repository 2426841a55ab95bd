//! Reads rules and SPIR-V bindings, and checks them against the ops.

use super::{labelled, symbol};
use crate::error::{Result, fault};
use crate::tablegen::{Def, Node, Records};
use crate::{Argument, Call, Op, OpTable, Operand, Rule, SpirvBinding, Type};
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

/// The rules in the table's order: a later file's first, and within a file from the top.
pub(super) fn read_rules<'a>(
    records: &'a Records,
    table: &OpTable,
) -> Result<Vec<(Def<'a>, Rule)>> {
    let mut rules = vec![];
    for def in records.defs("Mapping") {
        let intrinsic = symbol(def.get("intrinsic")?)?;
        let (operands, call) = if def.is("Direct") {
            let op = read_op(def.get("op")?, table)?;
            let arguments = (0..op.operands.len()).map(Argument::Operand).collect();
            let names = op.operands.iter().map(|operand| operand.name.clone()).collect();
            (names, Call { opcode: op.opcode, arguments })
        } else {
            let names = read_operand_names(def)?;
            let indices = names.iter().copied().zip(0..).collect();
            let call = read_call(def.get("call")?, &indices, table)?;
            (names.into_iter().map(|name| name.to_owned().into()).collect(), call)
        };
        rules.push((def, Rule { intrinsic, operands, call }));
    }
    rules.sort_by_cached_key(|(def, rule)| (rule.intrinsic.clone(), Reverse(def.at().file)));
    Ok(rules)
}

fn read_operand_names(def: Def<'_>) -> Result<Vec<&str>> {
    let operands = labelled(def.get("operands")?)?;
    if let Some((typed, _)) = operands.iter().find(|(node, _)| !node.is_unset()) {
        return fault(typed.at(), "an intrinsic's operand is just a `$name`");
    }
    Ok(operands.into_iter().map(|(_, label)| label).collect())
}

fn read_op<'t>(node: Node<'_>, table: &'t OpTable) -> Result<&'t Op> {
    table.op_named(node.def()?.name()).map_or_else(|| fault(node.at(), "expected an op"), Ok)
}

fn read_call(node: Node<'_>, names: &HashMap<&str, usize>, table: &OpTable) -> Result<Call> {
    let (operator, given) = node.dag()?;
    let op = read_op(operator, table)?;
    if given.len() != op.operands.len() {
        let wanted: Vec<&str> = op.operands.iter().map(|operand| &*operand.name).collect();
        let message =
            format!("`{}` takes ({}), but gets {}", op.name, wanted.join(", "), given.len());
        return fault(operator.at(), message);
    }
    let mut arguments = vec![];
    for ((node, label), operand) in given.into_iter().zip(op.operands.iter()) {
        arguments.push(match label {
            None => read_argument(node, operand, names, table)?,
            Some(_) if !node.is_unset() => {
                return fault(node.at(), "an argument is a `$name` or a value, not both");
            }
            Some(label) => match names.get(label) {
                Some(&index) => Argument::Operand(index),
                None => {
                    return fault(node.at(), format!("the intrinsic has no operand `${label}`"));
                }
            },
        });
    }
    Ok(Call { opcode: op.opcode, arguments: arguments.into() })
}

fn read_argument(
    node: Node<'_>,
    operand: &Operand,
    names: &HashMap<&str, usize>,
    table: &OpTable,
) -> Result<Argument> {
    let refuse = |problem: &str| fault(node.at(), format!("`${}` {problem}", operand.name));
    if let Ok((operator, _)) = node.dag() {
        let result = &read_op(operator, table)?.result;
        let fixed = |ty: &Type| matches!(ty, Type::Scalar(_) | Type::Pointer(_) | Type::Struct(_));
        if operand.constant {
            return refuse("must be a constant");
        }
        if *result == Type::Void || (fixed(result) && fixed(&operand.ty) && *result != operand.ty) {
            return refuse("does not have the type of this op's result");
        }
        return Ok(Argument::Call(read_call(node, names, table)?));
    }
    let number: i64 = match node.def() {
        Ok(def) if def.name() == "Undef" => return Ok(Argument::Undef),
        Ok(def) if def.is("Const") => def.get("value")?.int()?,
        _ => match node.int() {
            Ok(number) => number,
            Err(_) => return refuse("takes a `$name`, a number, a `Const`, `Undef` or a call"),
        },
    };
    match operand.ty {
        Type::Pointer(_) | Type::Struct(_) => refuse("does not take a number"),
        Type::Scalar(scalar) if !scalar.is_float() && !fits(number, scalar.bits()) => {
            refuse(&format!("is an `{}`, which cannot hold {number}", scalar.name()))
        }
        _ => Ok(Argument::Const(number)),
    }
}

/// As a signed or as an unsigned number.
fn fits(number: i64, bits: u32) -> bool {
    (-(1i128 << (bits - 1))..1 << bits).contains(&number.into())
}

pub(super) fn read_bindings(records: &Records, table: &OpTable) -> Result<Vec<SpirvBinding>> {
    let mut bindings = vec![];
    let mut seen = HashSet::new();
    for def in records.defs("SpirvBinding") {
        let set = def.optional("set").map(Node::text).transpose()?;
        let number = match set {
            Some(_) => def.get("number")?.int()?,
            None => def.get("number")?.int::<u16>()?.into(),
        };
        let intrinsic = def.get("intrinsic")?;
        if table.rules_for(intrinsic.string()?).is_empty() {
            return fault(intrinsic.at(), "no rule starts from this intrinsic");
        }
        if !seen.insert((set.clone(), number)) {
            return fault(def.at(), "this SPIR-V instruction is already bound");
        }
        bindings.push(SpirvBinding { set, number, intrinsic: intrinsic.text()? });
    }
    // The passes trust the calls of built-in intrinsics, and a name without a dot may be an entry point's.
    for def in records.defs("SpirvBinding") {
        let intrinsic = def.get("intrinsic")?;
        let prefix = intrinsic.string()?.split_once('.').map(|parts| parts.0);
        if matches!(prefix, None | Some("llvm" | "shader" | "dxil" | "dx")) {
            let message = "a bound intrinsic needs a prefix of your own, as in `my.sine`";
            return fault(intrinsic.at(), message);
        }
    }
    Ok(bindings)
}
