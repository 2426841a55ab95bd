//! Calls of the source's own functions: which overload is meant, and how arguments travel.

use super::convert::{base, cast, convert, decay, size};
use super::operators::require_writable;
use super::{Steps, Typed, nothing, store, temporary};
use crate::hlsl::tree::{
    Basic, Expr, Kind, Modifiers, Node, Operand, Signature, Storage, Type, Variable, Width,
};
use std::rc::Rc;

/// How often each kind of conversion is needed, from the worst kind to the mildest.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost {
    truncations: u32,
    /// A number goes from its own type to the common one, and from there to its target's.
    /// For these two steps: changes of family or to a narrower type, of sign, and to a wider type.
    changes: [[u32; 2]; 3],
    repetitions: u32,
}

impl Cost {
    fn add(&mut self, from: &Type, to: &Type) {
        let Some((source, target)) = from.basic().zip(to.basic()) else {
            // A base of a struct.
            self.truncations += u32::from(from != to);
            return;
        };
        self.truncations += u32::from(to.lanes() < from.lanes());
        self.repetitions += u32::from(to.lanes() > from.lanes());
        self.changes[2][1] += u32::from(matches!(from, Type::Enum(..)) && from != to);
        let common = source.common(target);
        for (step, (from, to)) in [(source, common), (common, target)].into_iter().enumerate() {
            let is_kin =
                |a: Basic, b: Basic| a.family == b.family || a.is_integer() && b.is_integer();
            let kind = match from.width.cmp(&to.width) {
                _ if !is_kin(from, to) || to.width == Width::Minimum && from != to => 0,
                _ if from == to || from.is_literal() => continue,
                order => (order as i8 + 1).abs_diff(2).into(),
            };
            self.changes[kind][step] += 1;
        }
    }
}

/// `None` if the function cannot take these arguments.
pub fn cost(signature: &Signature, arguments: &[Expr]) -> Option<Cost> {
    let left_out = signature.parameters.get(arguments.len()..)?;
    if left_out.iter().any(|parameter| parameter.default.is_none()) {
        return None;
    }
    let mut cost = Cost::default();
    for (parameter, argument) in signature.parameters.iter().zip(arguments) {
        let field = &parameter.field;
        if field.has(Modifiers::IN) {
            convert(argument, &field.ty).ok()?;
            cost.add(&argument.ty, &field.ty);
        }
        if field.has(Modifiers::OUT) && base(argument, &field.ty).is_none() {
            convert(&temporary(&field.ty), &argument.ty).ok()?;
            cost.add(&field.ty, &argument.ty);
        }
    }
    Some(cost)
}

/// Whether the callee may be given the argument itself, since it has no other way to it.
fn is_unshared(argument: &Node, given: &mut Vec<Rc<Variable>>) -> bool {
    let Kind::Variable(root) = argument.root() else { return false };
    let is_first = !given.iter().any(|earlier| Rc::ptr_eq(earlier, root));
    given.push(root.clone());
    is_first && matches!(root.storage, Storage::Local | Storage::Reference)
}

/// As in DXC: the object, then from left to right what is written or is an array or a struct, and
/// then the other arguments from right to left. What is written goes back after the call.
pub fn call(
    function: usize,
    signature: &Signature,
    object: Option<&Expr>,
    given: &[Expr],
) -> Typed<Expr> {
    let (mut steps, mut copies, mut roots) = (Steps::default(), vec![], vec![]);
    let mut operands = vec![];
    if let Some(this) = &signature.this {
        let object = object.and_then(|object| base(&decay(object.clone()), &this.ty));
        let object =
            object.ok_or_else(|| format!("`{}` needs an object", signature.result.name))?;
        let mut place = steps.place(object.clone());
        if !object.has_address() {
            let copy = temporary(&this.ty);
            steps.run(store(&copy, place.clone()));
            copies.extend(object.is_writable.then(|| store(&place, copy.clone())));
            place = copy;
        }
        operands.push(Operand::Pointer(place));
    }
    let defaults = signature.parameters[given.len()..].iter().flat_map(|it| it.default.clone());
    let mut arguments: Vec<Expr> = given.iter().cloned().chain(defaults).collect();
    let mut later = vec![];
    for (parameter, argument) in signature.parameters.iter().zip(&mut arguments) {
        let (field, ty) = (&parameter.field, &parameter.field.ty);
        if !field.has(Modifiers::OUT) {
            *argument = convert(argument, ty)?;
            size(ty)?;
            match ty {
                Type::Array(..) | Type::Record(_) => *argument = steps.value(argument.clone()),
                _ => later.push(argument),
            }
            continue;
        }
        require_writable(argument)
            .map_err(|_| format!("the argument for `{}` cannot be written", field.name))?;
        let part = base(argument, ty).unwrap_or_else(|| argument.clone());
        *argument = steps.place(part.clone());
        if !is_unshared(&part, &mut roots) || part.ty != *ty {
            size(ty)?;
            let copy = temporary(ty);
            if field.has(Modifiers::IN) {
                steps.run(store(&copy, convert(argument, ty)?));
            }
            copies.push(store(argument, cast(&copy, &part.ty)?));
            *argument = copy;
        }
    }
    for argument in later.into_iter().rev() {
        *argument = steps.value(argument.clone());
    }
    operands.extend(signature.parameters.iter().zip(arguments).map(|(parameter, argument)| {
        match parameter.field.has(Modifiers::OUT) {
            true => Operand::Pointer(argument),
            false => Operand::Value(argument),
        }
    }));
    let result =
        steps.value(Node::new(Kind::Call(function, operands), signature.result.ty.clone()));
    copies.into_iter().for_each(|copy| steps.run(copy));
    Ok(steps.finish(if result.ty == Type::Void { nothing() } else { result }))
}
