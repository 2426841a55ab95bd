//! Instructions that do the same to each lane, and chains that sum a vector up.

use super::super::callees::scalar;
use super::{Former, is_pure};
use dxilc_llvm_glue::{Opcode::*, Value};
use dxilc_ops::{Op, Type};
use dxilc_shader_ir::Result;
use std::iter::successors;

/// How many uses of a lane are looked at, which keeps the walk linear.
const USES_SEEN: usize = 16;

/// For each operand, whether it has a value for each lane.
type Shape = Vec<bool>;

impl<'a, 'c> Former<'_, 'a, 'c> {
    /// Makes one instruction of `first` and its likes, if it has any among those that come `after`.
    pub(super) fn join_from(&mut self, first: Value<'c>, after: &[Value<'c>]) -> Result<()> {
        let Some(shape) = self.shape_of(first) else { return Ok(()) };
        if self.join_chain(first)? {
            return Ok(());
        }
        let leader =
            (0..shape.len()).find(|&at| shape[at] && self.next_lane(first.operand(at)).is_some());
        let mut members = vec![first];
        while let Some(&last) = members.last().filter(|_| members.len() < self.most_lanes) {
            let fits = |&it: &Value<'c>| self.fits(first, it, &shape) && !members.contains(&it);
            let next = match leader {
                Some(at) => self.next_lane(last.operand(at)).and_then(|lane| {
                    let users = lane.users().take(USES_SEEN).filter(|it| it.operand_count() > at);
                    let likes = users.filter(|it| it.operand(at) == lane).filter(fits);
                    likes.min_by_key(|&it| (self.strays(last, it), self.places[&it].position))
                }),
                // Without a vector to start from, only an op is worth gathering for.
                None => after
                    .get(members.len() - 1)
                    .copied()
                    .filter(fits)
                    .filter(|it| it.callee().is_some()),
            };
            let Some(next) = next else { break };
            members.push(next);
        }
        if members.len() > 1 { self.join(&members, &shape) } else { Ok(()) }
    }

    /// `None` if the instruction has no form for vectors.
    fn shape_of(&self, it: Value<'c>) -> Option<Shape> {
        let shape = match (it.opcode()?, self.op_of(it)) {
            (Call, Some(op)) => {
                let varies = |ty: &Type| matches!(ty, Type::Overload | Type::Lanes(_));
                let overload = scalar(it.operand(overloaded_operand(op)?).ty())?;
                (varies(&op.result) && op.vector_overloads.contains(&overload)).then_some(())?;
                let operands = op.operands.iter().map(|operand| varies(&operand.ty));
                [false].into_iter().chain(operands).collect()
            }
            (
                Add | FAdd | Sub | FSub | Mul | FMul | UDiv | SDiv | FDiv | URem | SRem | FRem
                | Shl | LShr | AShr | And | Or | Xor | ICmp | FCmp | Select | Trunc | ZExt | SExt
                | FPToUI | FPToSI | UIToFP | SIToFP | FPTrunc | FPExt | BitCast,
                _,
            ) => vec![true; it.operand_count()],
            _ => return None,
        };
        let varying = it.operands().zip(&shape).filter(|it| *it.1).map(|it| it.0);
        let has_lanes = varying.chain([it]).all(|value| self.is_lane_type(value.ty()));
        (has_lanes && !it.has_metadata()).then_some(shape)
    }

    /// Whether `other` does what `first` does, and could do it in the same place.
    fn fits(&self, first: Value<'c>, other: Value<'c>, shape: &[bool]) -> bool {
        let (start, Some(place)) = (self.places[&first], self.places.get(&other)) else {
            return false;
        };
        let is_alike = other.opcode() == first.opcode()
            && (other.ty(), other.callee(), other.is_relaxed())
                == (first.ty(), first.callee(), first.is_relaxed())
            && match first.opcode() {
                Some(ICmp) => other.int_predicate() == first.int_predicate(),
                Some(FCmp) => other.float_predicate() == first.float_predicate(),
                _ => true,
            };
        let is_ready =
            |value| self.places.get(&value).is_none_or(|it| it.position < start.position);
        let suits = |((a, b), &varies): ((Value<'c>, Value<'c>), _)| {
            if varies { a.ty() == b.ty() && is_ready(b) } else { a == b }
        };
        is_alike
            && place.position > start.position
            && (place.writes == start.writes || is_pure(other))
            && !other.has_metadata()
            && !self.replaced.contains(&other)
            && first.operands().zip(other.operands()).zip(shape).all(suits)
    }

    /// How many operands of `next` neither repeat nor follow those of `last`.
    fn strays(&self, last: Value<'c>, next: Value<'c>) -> usize {
        let pairs = last.operands().zip(next.operands());
        pairs.filter(|&(a, b)| a != b && self.next_lane(a) != Some(b)).count()
    }

    fn join(&mut self, members: &[Value<'c>], shape: &[bool]) -> Result<()> {
        let first = members[0];
        let operands = Vec::from_iter(shape.iter().enumerate().map(|(at, &varies)| match varies {
            true => self.gather(&Vec::from_iter(members.iter().map(|it| it.operand(at))), first),
            false => first.operand(at),
        }));
        let builder = &self.writer.builder;
        builder.position_before(first);
        let vector = match (first.opcode().expect("it is an instruction"), &operands[..]) {
            (Call, [_, rest @ ..]) => {
                let op = self.op_of(first).expect("it has a shape");
                self.call(op, operands[overloaded_operand(op).unwrap_or(1)].ty(), rest)?
            }
            (Select, &[condition, yes, no]) => builder.select(condition, yes, no),
            (ICmp, &[a, b]) => builder.compare_ints(first.int_predicate(), a, b),
            (FCmp, &[a, b]) => builder.compare_floats(first.float_predicate(), a, b),
            (opcode, &[a, b]) => builder.binary(opcode, a, b),
            (opcode, _) => {
                builder.cast(opcode, operands[0], first.ty().vector(members.len() as u32))
            }
        };
        vector.set_relaxed(first.is_relaxed());
        for (&member, lane) in
            members.iter().zip(self.spread(vector, members.len(), self.places[&first]))
        {
            self.retire(member, lane);
        }
        Ok(())
    }

    /// A long dot product, or the `and` or `or` of all lanes, which starts at `first`.
    fn join_chain(&mut self, first: Value<'c>) -> Result<bool> {
        let (opcode, is_dot) = (first.opcode(), first.opcode() == Some(FMul) && first.is_relaxed());
        if !is_dot && !matches!(opcode, Some(And | Or)) {
            return Ok(false);
        }
        let (a, b) = (first.operand(0), first.operand(1));
        let follows = |lane, next| self.next_lane(lane) == Some(next);
        let step = |&(sum, a, b): &(Value<'c>, Value<'c>, Value<'c>)| {
            let next =
                sum.users().next().filter(|it| sum.has_one_use() && !self.replaced.contains(it))?;
            let (x, y, fits) = match self.op_of(next) {
                Some(op) if is_dot && op.name == "FMad" && !next.has_metadata() => (
                    next.operand(1),
                    next.operand(2),
                    next.operand(3) == sum && follows(a, next.operand(1)),
                ),
                None if !is_dot && next.opcode() == opcode => {
                    (b, next.operand(1), next.operand(0) == sum)
                }
                _ => return None,
            };
            (fits && follows(b, y)).then_some((next, x, y))
        };
        let chain = Vec::from_iter(successors(Some((first, a, b)), step).take(self.most_lanes));
        let left = Vec::from_iter(chain.iter().map(|it| it.1));
        let right = Vec::from_iter(chain.iter().map(|it| it.2));
        let (name, sides) = match opcode {
            Some(FMul) if chain.len() > 4 => ("FDot", vec![left, right]),
            Some(And | Or) if follows(a, b) && self.next_lane(right[right.len() - 1]).is_none() => {
                let name = if opcode == Some(And) { "VectorReduceAnd" } else { "VectorReduceOr" };
                (name, vec![[vec![a], right].concat()])
            }
            _ => return Ok(false),
        };
        let operands = Vec::from_iter(sides.iter().map(|side| self.gather(side, first)));
        self.writer.builder.position_before(first);
        let whole = self.call(self.standard(name), operands[0].ty(), &operands)?;
        self.places.insert(whole, self.places[&first]);
        self.retire(chain[chain.len() - 1].0, whole);
        self.replaced.extend(chain.iter().map(|it| it.0));
        Ok(true)
    }
}

/// Its position in a call.
fn overloaded_operand(op: &Op) -> Option<usize> {
    Some(1 + op.operands.iter().position(|operand| operand.ty == Type::Overload)?)
}
