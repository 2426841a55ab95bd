//! Rules that pay only because the lanes of a vector share a factor.
//!
//! They regroup products, which moves a result by a rounding or two. Sums and quotients stay as they
//! are: a sum may cancel, and a quotient may be meant to come out whole.

use super::Combiner;
use dxilc_llvm_glue::{Opcode, Value};
use dxilc_shader_ir::Intrinsic;
use smallvec::SmallVec;

/// How many uses of a value a rule looks at, which keeps the walk linear.
const USES_SEEN: usize = 12;

/// The factors of a relaxed product of singles, in both orders.
fn factors(value: Value<'_>) -> impl Iterator<Item = (Value<'_>, Value<'_>)> {
    let fits = value.opcode() == Some(Opcode::FMul) && value.is_relaxed();
    let pair = (fits && value.ty().bits() == 32).then(|| (value.operand(0), value.operand(1)));
    pair.into_iter().flat_map(|(a, b)| [(a, b), (b, a)])
}

/// What a product multiplies `factor` by.
fn other_factor<'c>(product: Value<'c>, factor: Value<'c>) -> Option<Value<'c>> {
    factors(product).find(|it| it.1 == factor).map(|it| it.0)
}

impl<'c> Combiner<'_, 'c> {
    /// `(x * s) * t` as `x * (s * t)`, where another lane is scaled by both too.
    pub(super) fn join_scales(&self, product: Value<'c>) -> Option<Value<'c>> {
        let is_spare = |it: Value<'c>| it.has_one_use() && !self.joined.borrow().contains(&it);
        let inners = factors(product).filter(|it| it.0.is_instruction() && is_spare(it.0));
        let mut choices = inners.flat_map(|(inner, t)| factors(inner).map(move |(x, s)| (x, s, t)));
        choices.find_map(|(x, s, t)| {
            // A constant has no list of uses.
            let variable = [t, s].into_iter().find(|it| it.is_instruction())?;
            let near =
                || variable.users().take(USES_SEEN).filter(|user| user.block() == product.block());
            let is_joined = |&user: &Value<'c>| {
                other_factor(user, s) == Some(t) && self.joined.borrow().contains(&user)
            };
            let is_other_lane = |user: Value<'c>| {
                let outer = if variable == t { Some(user) } else { user.users().next() };
                let inner = outer.filter(|&it| it != product).and_then(|it| other_factor(it, t));
                inner.is_some_and(|it| other_factor(it, s).is_some() && it.has_one_use())
            };
            let scale = near().find(is_joined).or_else(|| {
                let made = near().any(is_other_lane).then(|| self.at(product).fmul(s, t))?;
                self.joined.borrow_mut().insert(made);
                Some(made)
            })?;
            Some(self.at(product).fmul(x, scale))
        })
    }

    /// `dot(normalize(a), b)` as `dot(a, b)` over the length of `a`, where only a few dot products
    /// use the unit vector.
    pub(super) fn dot_of_unit_vector(&self, call: Value<'c>) -> Option<Value<'c>> {
        let mut arguments: SmallVec<[_; 8]> = call.arguments().collect();
        let length = arguments.len() / 2;
        let is_alone = |&lane: &Value<'c>| {
            let is_dot = |user: Value<'c>| user.callee() == call.callee() && user.is_relaxed();
            lane.users().enumerate().all(|(count, user)| count + 1 < length && is_dot(user))
        };
        let shorten = |side: &mut [Value<'c>]| {
            let mut scales = factors(side[0]).map(|it| it.1);
            let scale = scales.find(|&it| self.intrinsic_of(it) == Some(Intrinsic::Rsqrt))?;
            let lanes = side.iter().map(|&lane| other_factor(lane, scale));
            let lanes: SmallVec<[_; 4]> = lanes.collect::<Option<_>>()?;
            side.iter().all(is_alone).then(|| side.copy_from_slice(&lanes))?;
            Some(scale)
        };
        let scales: SmallVec<[_; 2]> = arguments.chunks_mut(length).filter_map(shorten).collect();
        let intrinsic = self.intrinsic_of(call).filter(|_| !scales.is_empty())?;
        let dot = self.at(call).math(intrinsic, &arguments);
        self.match_mirrored_dot(dot);
        Some(scales.into_iter().fold(dot, |product, scale| self.fmul(product, scale)))
    }

    /// Gives a dot product the order of its mirror image, so that `remove-repeats` finds the two.
    pub(super) fn match_mirrored_dot(&self, call: Value<'c>) {
        let arguments: SmallVec<[_; 8]> = call.arguments().collect();
        let (left, right) = arguments.split_at(arguments.len() / 2);
        let mirrored = || right.iter().chain(left).copied();
        let is_mirror =
            |it: Value<'c>| it.callee() == call.callee() && it.arguments().eq(mirrored());
        if left != right && left[0].users().take(USES_SEEN).any(is_mirror) {
            mirrored().enumerate().for_each(|(at, lane)| call.set_operand(at, lane));
        }
    }
}
