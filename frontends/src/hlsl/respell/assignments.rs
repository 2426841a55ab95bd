//! `size *= 0.5` as `size = size * (0.5)`: glslang would first make an integer of the right side.

use super::Respeller;
use super::swizzles::operand_start;
use crate::hlsl::declarations::Declarations;
use crate::hlsl::tokens::{Tokens, is_name};
use std::collections::HashSet;
use std::ops::Range;

impl Respeller<'_, '_> {
    pub(super) fn compound_assignments(
        &mut self,
        declarations: &Declarations,
        integers: &HashSet<&str>,
    ) {
        let globals: HashSet<&str> =
            declarations.globals.iter().map(|global| self.tokens.text(global.name_at)).collect();
        for at in 0..self.tokens.all.len() {
            let tokens = &*self.tokens;
            if !["+=", "-=", "*=", "/=", "%="].iter().any(|sign| tokens.starts_with(at, sign)) {
                continue;
            }
            let Some(start) = operand_start(tokens, at) else { continue };
            let (left, right) = (start..at, at + 2..tokens.expression_end(at + 2));
            // The left side is now evaluated twice, and read before the right side is evaluated.
            let root = tokens.text(start);
            let may_be_changed =
                globals.contains(root) || right.clone().any(|at| tokens.text(at) == root);
            if left
                .clone()
                .any(|at| integers.contains(tokens.text(at)) && !is_index(tokens, start, at))
                && !self.may_have_effects(left.clone())
                && !(may_be_changed && self.may_have_effects(right.clone()))
            {
                let operation = format!("{} {} (", tokens.current(left), tokens.text(at));
                self.tokens.replace(at, "=");
                self.tokens.replace(at + 1, operation);
                self.tokens.surround(right.end, ")", "");
            }
        }
    }

    fn may_have_effects(&self, mut range: Range<usize>) -> bool {
        range.any(|at| {
            let (tokens, text) = (&*self.tokens, self.tokens.text(at));
            let steps = ["++", "--"].iter().any(|sign| tokens.starts_with(at, sign));
            let compares = ["==", "!=", "<=", ">="].iter().any(|sign| {
                tokens.starts_with(at, sign) || tokens.starts_with(at.wrapping_sub(1), sign)
            });
            let calls =
                self.own_functions.contains(text) || text.ends_with("Counter") || text == "Consume";
            steps || text == "=" && !compares || calls && tokens.text(at + 1) == "("
        })
    }
}

/// Whether the token stands in brackets that open after `start`.
fn is_index(tokens: &Tokens<'_>, start: usize, at: usize) -> bool {
    let count = |bracket| (start..at).filter(|&at| tokens.text(at) == bracket).count();
    count("[") > count("]")
}

/// The names that some declaration gives to integers, or to a buffer of them. Scopes are not told apart.
pub(super) fn integer_names<'a>(tokens: &Tokens<'a>) -> HashSet<&'a str> {
    let is_integer = |ty: &str| {
        let scalar = ty.trim_end_matches(|c: char| c.is_ascii_digit() || "x_t".contains(c));
        ["in", "uin", "dword", "min16in", "min16uin", "min12in"].contains(&scalar)
    };
    let mut names = HashSet::new();
    for ty in 0..tokens.all.len() {
        let is_alias = names.contains(tokens.text(ty)) && is_name(tokens.text(ty + 1));
        if !is_integer(tokens.text(ty)) && !is_alias {
            continue;
        }
        // In `Buffer<int> a` and `vector<int, 2> a` the name follows the angle brackets.
        let closing = [ty + 1, ty + 3].into_iter().find(|&at| tokens.text(at) == ">");
        let mut name = closing.unwrap_or(ty) + 1;
        while is_name(tokens.text(name)) && !is_name(tokens.text(name + 1)) {
            names.insert(tokens.text(name));
            let end = tokens.expression_end(name);
            if tokens.text(end) != "," {
                break;
            }
            name = end + 1;
        }
    }
    names
}
