//! HLSL's rules for types, as functions that build expressions or say why there can be none.
//!
//! Constants are folded as they are built, so a constant expression is one that has numbers.

pub mod access;
mod atomics;
mod buffers;
pub mod calls;
pub mod convert;
mod intrinsic_table;
pub mod intrinsics;
pub mod methods;
pub mod operators;
mod textures;

use super::tree::{
    Basic, Expr, Kind, Modifiers, Node, Number, Operand, Step, Storage, Type, Variable,
};
use spirv::Op;
use std::fmt::Display;
use std::rc::Rc;

/// The error is a message, to which the parser adds the place.
pub type Typed<T> = Result<T, String>;

/// The message for valid HLSL that is not compiled here.
pub fn needs_dxc(what: impl Display) -> String {
    format!("{what} needs `--frontend dxc`")
}

pub fn constant(basic: Basic, number: Number) -> Expr {
    Node::new(Kind::Constant(vec![number.to(basic)]), basic.into())
}

pub fn word(value: u32) -> Expr {
    constant(Basic::UINT, Number::Int(value.into()))
}

/// An integer without a suffix.
pub fn literal(value: i128) -> Expr {
    constant(Basic::LITERAL_INT, Number::Int(value))
}

pub fn nothing() -> Expr {
    Node::new(Kind::Constant(vec![]), Type::Void)
}

pub fn variable(variable: &Rc<Variable>) -> Expr {
    Node::new(Kind::Variable(variable.clone()), variable.ty.clone())
}

pub fn temporary(ty: &Type) -> Expr {
    variable(&Variable::new("", ty.clone(), Modifiers::empty(), Storage::Local))
}

/// An assignment that is neither checked nor converted.
pub fn store(target: &Expr, value: Expr) -> Expr {
    Node::new(Kind::Assign { target: target.clone(), value }, target.ty.clone())
}

pub fn values<'e>(values: impl IntoIterator<Item = &'e Expr>) -> Vec<Operand> {
    values.into_iter().cloned().map(Operand::Value).collect()
}

pub fn instruction(op: Op, ty: impl Into<Type>, operands: Vec<Operand>) -> Expr {
    Node::new(Kind::Instruction { op, operands, by_lane: false }, ty.into())
}

pub fn by_lane(op: Op, ty: Type, operands: Vec<Operand>) -> Expr {
    Node::new(Kind::Instruction { op, operands, by_lane: true }, ty)
}

/// What is evaluated once, in this order, before a result.
#[derive(Default)]
pub struct Steps(Vec<Step>);

impl Steps {
    pub fn run(&mut self, expr: Expr) {
        self.0.push(Step::Run(expr));
    }

    /// Returns what stands for the value from here on.
    pub fn value(&mut self, value: Expr) -> Expr {
        if value.numbers().is_some() {
            return value;
        }
        let value = convert::settle(value);
        let bound = Variable::new("", value.ty.clone(), Modifiers::CONST, Storage::Bound);
        self.0.push(Step::Value(bound.clone(), value));
        variable(&bound)
    }

    /// Returns what stands for the place from here on.
    pub fn place(&mut self, place: Expr) -> Expr {
        let modifiers = if place.is_writable { Modifiers::empty() } else { Modifiers::CONST };
        let bound = Variable::new("", place.ty.clone(), modifiers, Storage::Bound);
        self.0.push(Step::Place(bound.clone(), place));
        variable(&bound)
    }

    /// The arguments of an intrinsic or of an object's method, in DXC's order: the places of those that
    /// are written from left to right, and then the values of the others from right to left.
    pub fn arguments(&mut self, given: &[Expr], is_written: impl Fn(usize) -> bool) -> Vec<Expr> {
        let mut bound = given.to_vec();
        for at in (0..given.len()).filter(|&at| is_written(at)) {
            bound[at] = self.place(given[at].clone());
        }
        for at in (0..given.len()).rev().filter(|&at| !is_written(at)) {
            bound[at] = self.value(given[at].clone());
        }
        bound
    }

    pub fn finish(self, result: Expr) -> Expr {
        if self.0.is_empty() {
            return result;
        }
        let result = convert::settle(result);
        let ty = result.ty.clone();
        Node::new(Kind::Steps(self.0, result), ty)
    }
}
