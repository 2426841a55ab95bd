//! The rules of the op table, read backwards: which intrinsic a call of an op is.

use dxilc_llvm_glue::{Type, Value};
use dxilc_ops::{Argument, OpTable, Rule};
use dxilc_shader_ir::{Access, Effects, Interface, IntrinsicInfo, Resource, Role, Use};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

/// An operand of an op: a value, or the three that stand for a resource.
pub(in crate::import) type Operand<'c> = SmallVec<[Value<'c>; 3]>;
pub(in crate::import) type Values<'c> = SmallVec<[Value<'c>; 24]>;

/// For each opcode, the rules that lead straight to it, those that say most about its operands first.
pub(in crate::import) struct Rules<'t>(FxHashMap<u32, Vec<(&'t Rule, &'t IntrinsicInfo)>>);

impl<'t> Rules<'t> {
    pub fn of(table: &'t OpTable) -> Self {
        let mut rules = FxHashMap::<_, Vec<_>>::default();
        let is_foreign = |name: &str| name.starts_with("dxil.") || name.starts_with("llvm.dx.");
        for info in table.semantics.intrinsics.iter().filter(|it| !is_foreign(&it.name)) {
            for (rank, rule) in table.rules_for(&info.name).iter().enumerate() {
                // A later rule of one of LLVM's intrinsics is a fallback, which need not mean the same.
                if rank == 0 || info.effects != Effects::Llvm {
                    rules.entry(rule.call.opcode).or_default().push((rule, info));
                }
            }
        }
        rules.values_mut().for_each(|rules| rules.sort_by_key(|it| it.0.operands.len()));
        Self(rules)
    }

    /// The intrinsics that the call could be, each with its arguments.
    pub fn fitting<'c>(
        &self,
        opcode: u32,
        operands: &[Operand<'c>],
        interface: &Interface,
    ) -> impl Iterator<Item = (&'t IntrinsicInfo, Values<'c>)> {
        let rules = self.0.get(&opcode).into_iter().flatten();
        rules.filter_map(move |&(rule, info)| {
            let arguments = arguments(rule, operands)?;
            suits(info, &arguments, interface).then_some((info, arguments))
        })
    }
}

fn arguments<'c>(rule: &Rule, operands: &[Operand<'c>]) -> Option<Values<'c>> {
    let mut found: SmallVec<[Option<&Operand<'c>>; 24]> = smallvec![None; rule.operands.len()];
    for (argument, operand) in rule.call.arguments.iter().zip(operands) {
        let fits = match *argument {
            Argument::Operand(index) => *found[index].get_or_insert(operand) == operand,
            Argument::Const(number) => is_number(operand[0], number),
            Argument::Undef => operand[0].is_undefined(),
            Argument::Call(_) => false,
        };
        if !fits {
            return None;
        }
    }
    let found: Option<SmallVec<[_; 24]>> = found.into_iter().collect();
    Some(found?.into_iter().flatten().copied().collect())
}

fn is_number(value: Value<'_>, number: i64) -> bool {
    let ty: Type<'_> = value.ty();
    ty.bits() > 0
        && value == if ty.is_float() { ty.float(number as f64) } else { ty.int(number as u64) }
}

fn suits(info: &IntrinsicInfo, arguments: &[Value<'_>], interface: &Interface) -> bool {
    info.parameters.last().map_or(0, |it| it.end()) == arguments.len()
        && info.parameters.iter().all(|parameter| {
            let argument = arguments[parameter.position];
            let Role::Resource(usage, kinds) = parameter.role else {
                return !parameter.constant || argument.is_constant();
            };
            let resource = resource_of(argument, interface);
            let is_variant = usage == Use::Load && info.variant.is_some();
            kinds >> resource.kind.number() & 1 != 0
                && (!is_variant || info.effects == effects_of_load(resource))
        })
}

pub(super) fn resource_of<'i>(number: Value<'_>, interface: &'i Interface) -> &'i Resource {
    &interface.resources[number.as_int().expect("a handle has become a number") as usize]
}

/// Others may write a coherent resource at any time, and a shader may wait for that.
pub(super) fn effects_of_load(resource: &Resource) -> Effects {
    match resource.access {
        Access::ReadOnly => Effects::Constant,
        _ if resource.coherent || resource.rasterizer_ordered => Effects::WritesHidden,
        _ => Effects::ReadsHidden,
    }
}
