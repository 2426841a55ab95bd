//! Works out each intrinsic from the ops that its rules call, and from its `Intrinsic` def if it has one.

use super::ops::named;
use super::roles::read_roles;
use super::symbol;
use super::types::{read_operands, read_type};
use crate::error::{Result, fault};
use crate::semantics::{Effects, IntrinsicInfo, Parameter, Role, Use};
use crate::tablegen::{Def, Node, Records};
use crate::{Argument, Call, Memory, Op, OpTable, Operand, Rule, Trait, Type};
use std::collections::BTreeMap;

/// An intrinsic's `Intrinsic` def, and its rules in the order in which they are tried.
#[derive(Default)]
struct Sources<'a> {
    declared: Option<Def<'a>>,
    rules: Vec<&'a (Def<'a>, Rule)>,
}

struct Reader<'a> {
    table: &'a OpTable,
    /// One for each op of the table.
    op_defs: &'a [Def<'a>],
}

pub(super) fn read<'a>(
    records: &'a Records,
    table: &'a OpTable,
    op_defs: &'a [Def<'a>],
    rules: &'a [(Def<'a>, Rule)],
) -> Result<Vec<IntrinsicInfo>> {
    let mut all = BTreeMap::<&str, Sources<'_>>::new();
    for rule in rules {
        all.entry(&rule.1.intrinsic).or_default().rules.push(rule);
    }
    for def in records.defs("Intrinsic") {
        let sources = all.entry(def.get("intrinsic")?.string()?).or_default();
        let is_older = |(rule, _): &&(Def<'_>, Rule)| rule.at().file < def.at().file;
        if sources.declared.replace(def).is_some() || sources.rules.iter().any(is_older) {
            return fault(def.at(), "this intrinsic is already declared");
        }
    }
    let mut intrinsics = vec![];
    for mut sources in all.into_values() {
        let defs = sources.rules.iter().map(|rule| rule.0).chain(sources.declared);
        let first = defs.min_by_key(|def| (def.at().file, def.at().offset)).expect("it has a def");
        if first.at().file == 0 {
            // A later file may give a standard intrinsic other ops, but no other meaning.
            sources.rules.retain(|rule| rule.0.at().file == 0);
        }
        let intrinsic = Reader { table, op_defs }.intrinsic(first, &sources)?;
        intrinsics.push((first.at().offset, intrinsic));
    }
    intrinsics.sort_by_key(|(offset, intrinsic)| (intrinsic.variant.is_none(), *offset));
    Ok(intrinsics.into_iter().map(|(_, intrinsic)| intrinsic).collect())
}

impl Reader<'_> {
    fn intrinsic(&self, first: Def<'_>, sources: &Sources<'_>) -> Result<IntrinsicInfo> {
        let name = symbol(first.get("intrinsic")?)?;
        let variant = first.name().strip_prefix("int_").filter(|_| first.at().file == 0);
        let (mut parameters, result) = self.signature(sources)?;
        for parameter in parameters.iter_mut().filter(|_| variant.is_some()) {
            parameter.constant |= matches!(parameter.role, Role::Index(_) | Role::CounterStep);
        }

        let (mut effects, mut exact, mut own_state) = (None, true, true);
        let mut across_wave = false;
        for (def, rule) in &sources.rules {
            let stated = stated_effects(*def)?;
            let mut calls = vec![&rule.call];
            while let Some(call) = calls.pop() {
                let (op, def, roles) = self.op(call);
                let own = stated.or(stated_effects(def)?).unwrap_or_else(|| effects_of(op, roles));
                effects = Some(effects.map_or(own, |others| own.join(others)));
                exact &= def.bit("exact")?;
                own_state &= def.bit("ownState")?;
                across_wave |=
                    op.has(Trait::Wave) && own.is_convergent() && !def.bit("withinQuad")?;
                calls.extend(nested(call));
            }
        }
        let declared = sources.declared.map(stated_effects).transpose()?.flatten();
        Ok(IntrinsicInfo {
            effects: if name.starts_with("llvm.") {
                Effects::Llvm
            } else {
                declared.or(effects).unwrap_or(Effects::Barrier)
            },
            name,
            variant: variant.map(|variant| variant.to_owned().into()),
            doc: first.optional("doc").map(Node::text).transpose()?.unwrap_or_default(),
            parameters: parameters.into(),
            result,
            exact: exact && !sources.rules.is_empty(),
            across_wave,
            own_state: own_state && !sources.rules.is_empty(),
        })
    }

    fn signature(&self, sources: &Sources<'_>) -> Result<(Vec<Parameter>, Type)> {
        let mut of_rules = sources.rules.iter().map(|(def, rule)| (def, self.parameters(rule)));
        let Some(def) = sources.declared else {
            let (_, mut parameters) = of_rules.next().expect("it has a rule");
            if of_rules.any(|(_, other)| !are_alike(&parameters, &other)) {
                parameters.iter_mut().for_each(|parameter| parameter.role = Role::Plain);
            }
            let (op, ..) = self.op(&sources.rules[0].1.call);
            return Ok((parameters, scalar_form(op, &op.result)));
        };
        let operands = def.get("operands")?;
        let mut parameters = place(read_operands(operands)?.into_iter().zip(read_roles(operands)?));
        for (rule, inherited) in of_rules {
            if !are_alike(&parameters, &inherited) {
                return fault(rule.at(), "this rule does not have the operands of its intrinsic");
            }
            for (own, inherited) in parameters.iter_mut().zip(inherited) {
                own.role = if own.role == Role::Plain { inherited.role } else { own.role };
            }
        }
        Ok((parameters, read_type(def.get("result")?)?))
    }

    /// Each operand of a rule is like the op's operand that it goes to, the outermost if there are several.
    fn parameters(&self, rule: &Rule) -> Vec<Parameter> {
        let mut found = vec![None; rule.operands.len()];
        let mut calls = vec![(&rule.call, true)];
        while let Some((call, is_outermost)) = calls.pop() {
            let (op, _, roles) = self.op(call);
            for ((argument, operand), &role) in call.arguments.iter().zip(&*op.operands).zip(roles)
            {
                // A role speaks of the whole call: of its first resource, or of its result.
                let role = if is_outermost { role } else { Role::Plain };
                if let &Argument::Operand(index) = argument {
                    found[index].get_or_insert((
                        scalar_form(op, &operand.ty),
                        operand.constant,
                        role,
                    ));
                }
            }
            calls.extend(nested(call).map(|call| (call, false)));
        }
        place(rule.operands.iter().zip(found).map(|(name, found)| {
            let (ty, constant, role) = found.unwrap_or((Type::Overload, false, Role::Plain));
            (Operand { name: name.clone(), ty, constant }, role)
        }))
    }

    fn op(&self, call: &Call) -> (&Op, Def<'_>, &[Role]) {
        let index = self.table.index_of(call.opcode).expect("a rule calls the table's ops");
        (&self.table.ops[index], self.op_defs[index], &self.table.semantics.ops[index].roles)
    }
}

fn nested(call: &Call) -> impl Iterator<Item = &Call> {
    call.arguments.iter().filter_map(|argument| match argument {
        Argument::Call(nested) => Some(nested),
        _ => None,
    })
}

fn place(operands: impl Iterator<Item = (Operand, Role)>) -> Vec<Parameter> {
    let mut parameters: Vec<Parameter> = vec![];
    for (Operand { name, ty, constant }, role) in operands {
        let position = parameters.last().map_or(0, Parameter::end);
        parameters.push(Parameter { name, ty, constant, role, position });
    }
    parameters
}

fn are_alike(a: &[Parameter], b: &[Parameter]) -> bool {
    a.iter().map(Parameter::end).eq(b.iter().map(Parameter::end))
}

/// Shader IR has no vectors, and no overload where there is no choice.
fn scalar_form(op: &Op, ty: &Type) -> Type {
    match (ty, &op.overloads[..]) {
        (&Type::Lanes(scalar), _) | (Type::Overload, &[scalar]) => Type::Scalar(scalar),
        _ => ty.clone(),
    }
}

fn stated_effects(def: Def<'_>) -> Result<Option<Effects>> {
    let from_name = |name: &str| Effects::from_name(name.strip_suffix("Effects")?);
    let is_ours = |effects: &Effects| *effects != Effects::Llvm;
    def.optional("effects")
        .map(|node| named(node, |name| from_name(name).filter(is_ours)))
        .transpose()
}

/// The most freedom that the op's memory, traits and roles allow.
fn effects_of(op: &Op, roles: &[Role]) -> Effects {
    use Trait::*;
    let has = |traits: &[Trait]| traits.iter().any(|&it| op.has(it));
    let operands = || op.operands.iter().zip(roles);
    let has_pointer = op.takes_struct()
        || op
            .operands
            .iter()
            .any(|operand| matches!(operand.ty, Type::Pointer(_) | Type::Shared(_)));
    let mut handles = operands().filter(|(operand, _)| operand.ty.is_handle()).peekable();
    let reads_constants = handles.peek().is_some()
        && handles
            .all(|(_, role)| role.is_sampler() || matches!(role, Role::Resource(Use::ReadOnly, _)));
    // Two calls may become one that takes a `select`, which only a plain number can be.
    let is_number = |(operand, role): (&Operand, &Role)| {
        matches!(operand.ty, Type::Scalar(_) | Type::Overload)
            && op.struct_overload.is_none()
            && !operand.constant
            && matches!(role, Role::Plain | Role::Finite | Role::FiniteLogarithm)
    };
    let of_memory = match op.memory {
        Memory::NoMemory if !op.operands.is_empty() && operands().all(is_number) => Effects::Math,
        Memory::NoMemory => Effects::Constant,
        _ if has_pointer => Effects::Barrier,
        Memory::ReadsMemory if reads_constants => Effects::Constant,
        Memory::ReadsMemory => Effects::ReadsHidden,
        Memory::ArgumentMemory | Memory::AnyMemory => Effects::WritesHidden,
    };
    of_memory.join(match () {
        () if has(&[NoDuplicate]) => Effects::Once,
        () if has(&[Barrier, NoReturn]) => Effects::Barrier,
        () if has(&[Wave, UniformInputs]) => Effects::Wave,
        () if has(&[Derivative, Gradient]) => Effects::Derivative,
        () => Effects::Math,
    })
}
