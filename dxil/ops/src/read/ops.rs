//! Reads ops, and checks each alone and against the others.

use super::roles::read_roles;
use super::types::{read_operands, read_scalar, read_type};
use super::{bit_number, symbol};
use crate::error::{Result, fault};
use crate::semantics::OpSemantics;
use crate::tablegen::{Def, Node, Records};
use crate::{
    Memory, Op, OpTable, OverloadSet, ShaderModel, Since, Stage, StructOverload, Trait, Type,
};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// The ops by opcode, each with its def. `table` has the structs already.
pub(super) fn read_ops<'a>(records: &'a Records, table: &OpTable) -> Result<Vec<(Def<'a>, Op)>> {
    let mut ops: BTreeMap<u32, (Def<'a>, Op)> = BTreeMap::new();
    let mut first_of_class = HashMap::new();
    for def in records.defs("Op") {
        let op = read_op(def)?;
        check_overloads(&op, def, table)?;
        if let Some((_, other)) = ops.get(&op.opcode) {
            let message = format!("opcode {} already belongs to `{}`", op.opcode, other.name);
            return fault(def.get("opcode")?.at(), message);
        }
        let key = (op.class.clone(), op.is_overloaded());
        let first = *first_of_class.entry(key).or_insert(op.opcode);
        if let Some((_, other)) = ops.get(&first).filter(|it| !same_declaration(&it.1, &op)) {
            let message = format!(
                "`{}` shares the function `dx.op.{}` with `{}`, so it needs the same types and memory",
                op.name, op.class, other.name
            );
            return fault(def.at(), message);
        }
        ops.insert(op.opcode, (def, op));
    }
    Ok(ops.into_values().collect())
}

fn same_declaration(a: &Op, b: &Op) -> bool {
    a.result == b.result
        && a.attribute() == b.attribute()
        && a.operands
            .iter()
            .map(|operand| &operand.ty)
            .eq(b.operands.iter().map(|operand| &operand.ty))
}

fn read_op(def: Def<'_>) -> Result<Op> {
    if def.name().is_empty() {
        return fault(def.at(), "an op needs a name");
    }
    let (mut overloads, mut struct_overload) = (vec![], None);
    for node in def.get("overloads")?.list(Ok)? {
        match node.def()?.name() {
            "StructPointer" => struct_overload = Some(StructOverload::Pointer),
            "StructValue" => struct_overload = Some(StructOverload::Value),
            "MatrixObject" => struct_overload = Some(StructOverload::Matrix),
            _ => overloads.push(read_scalar(node)?),
        }
    }
    let later_overloads = def.get("laterOverloads")?.list(|node| {
        let scalar = read_scalar(node.def()?.get("overload")?)?;
        if !overloads.contains(&scalar) {
            return fault(node.at(), format!("`{}` is not among the overloads", scalar.name()));
        }
        Ok((scalar, read_model(node.def()?)?))
    })?;
    let available = def.get("available")?.list(read_since)?;
    if available.is_empty() {
        return fault(def.get("available")?.at(), "an op must be available somewhere");
    }
    // The op `Barrier` has taken the trait's plain name.
    let read_trait = |node| named(node, |name| Trait::from_name(name.trim_end_matches("Trait")));
    let flags = def.get("flags")?.list(|node| bit_number(node.def()?.get("position")?))?;
    Ok(Op {
        name: def.name().to_owned().into(),
        opcode: def.get("opcode")?.int()?,
        class: symbol(def.get("opClass")?)?,
        doc: def.optional("doc").map(Node::text).transpose()?.unwrap_or_default(),
        result: read_type(def.get("result")?)?,
        operands: read_operands(def.get("operands")?)?.into(),
        overloads: overloads.into(),
        later_overloads: later_overloads.into(),
        vector_overloads: def.get("vectorOverloads")?.list(read_scalar)?.into(),
        struct_overload,
        further_overloads: def.get("furtherOverloads")?.list(read_overload_set)?.into(),
        memory: named(def.get("memory")?, Memory::from_name)?,
        traits: def.get("traits")?.list(read_trait)?.into(),
        flags: flags.into_iter().fold(0, |mask, bit| mask | 1 << bit),
        available: available.into(),
    })
}

fn read_overload_set(node: Node<'_>) -> Result<OverloadSet> {
    let (def, mut matrix, mut scalars) = (node.def()?, false, vec![]);
    for node in def.get("overloads")?.list(Ok)? {
        match node.def()?.name() {
            "MatrixObject" => matrix = true,
            _ => scalars.push(read_scalar(node)?),
        }
    }
    let vectors = def.get("vectorOverloads")?.list(read_scalar)?.into();
    Ok(OverloadSet { scalars: scalars.into(), vectors, matrix })
}

pub(super) fn read_semantics(def: Def<'_>) -> Result<OpSemantics> {
    let roles = read_roles(def.get("operands")?)?.into();
    Ok(OpSemantics { roles, operations: def.get("operations")?.int()? })
}

/// A stage, trait, role or effect. The compiler gives these their meaning, so files cannot add any.
pub(super) fn named<T>(node: Node<'_>, from_name: impl Fn(&str) -> Option<T>) -> Result<T> {
    let name = node.def()?.name();
    from_name(name).map_or_else(|| fault(node.at(), format!("dxilc does not know `{name}`")), Ok)
}

pub(super) fn read_model(def: Def<'_>) -> Result<ShaderModel> {
    match def.get("model")?.list(Node::int)?[..] {
        [6, minor @ 0..16] => Ok(ShaderModel::new(6, minor)),
        _ => fault(def.at(), "a shader model is between 6.0 and 6.15"),
    }
}

fn read_since(node: Node<'_>) -> Result<Since> {
    let def = node.def()?;
    let exactly = |name: &str| Stage::from_name(name).filter(|stage| stage.name() == name);
    let stages = def.get("stages")?.list(|stage| named(stage, exactly))?;
    Ok(Since { model: read_model(def)?, stages: stages.into() })
}

/// A call's types must tell its overload, and every overload must give every type a meaning.
fn check_overloads(op: &Op, def: Def<'_>, table: &OpTable) -> Result<()> {
    let types = || op.operands.iter().map(|operand| &operand.ty).chain([&op.result]);
    let uses_overload = types().any(|ty| match ty {
        Type::Overload | Type::Vector(None, _) => true,
        Type::Struct(name) => table.struct_named(name).is_some_and(|found| found.is_overloaded()),
        _ => false,
    });
    let further = types().filter_map(|ty| match *ty {
        Type::Further(position) | Type::Shared(position) => Some(usize::from(position)),
        _ => None,
    });
    if !BTreeSet::from_iter(further).into_iter().eq(1..=op.further_overloads.len()) {
        return fault(def.at(), "an op uses `FurtherT<N>` for just each of its `furtherOverloads`");
    }
    let uses_element = types().any(|ty| *ty == Type::Element);
    if uses_element && (op.vector_overloads.is_empty() || op.struct_overload.is_some()) {
        return fault(def.at(), "`Element` needs vector overloads, and no struct overload");
    }
    match (uses_overload, op.is_overloaded()) {
        (true, false) => fault(def.at(), format!("`{}` uses `T` but has no overloads", op.name)),
        (false, true) => {
            fault(def.at(), format!("`{}` has overloads but does not use `T`", op.name))
        }
        _ => Ok(()),
    }
}
