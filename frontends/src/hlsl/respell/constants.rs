//! Constant expressions that glslang folds wrongly.

use super::Respeller;
use crate::hlsl::tokens::{is_name, is_number};
use std::collections::{HashMap, HashSet};

impl Respeller<'_, '_> {
    /// `(float4x4)0` as `(float4x4)((float)0)`: glslang would take the integer's bits for a float.
    pub(super) fn matrix_casts(&mut self, integers: &HashSet<&str>) {
        let mut aliases = HashMap::from([("matrix", "float")]);
        for at in 0..self.tokens.all.len() {
            let tokens = &*self.tokens;
            let Some(scalar) =
                scalar_of_matrix(tokens.text(at)).or(aliases.get(tokens.text(at)).copied())
            else {
                continue;
            };
            match [at.wrapping_sub(1), at + 1].map(|at| tokens.text(at)) {
                [_, name]
                    if (1..=2).any(|back| tokens.text(at.wrapping_sub(back)) == "typedef") =>
                {
                    aliases.insert(name, scalar);
                }
                ["(", ")"] => {
                    let start = at + 2 + usize::from(["-", "+"].contains(&tokens.text(at + 2)));
                    let end = tokens.skip(start);
                    let is_plain = |word: &str| {
                        is_number(word)
                            || integers.contains(word)
                            || ["true", "false"].contains(&word)
                            || "()+-*/".contains(word)
                    };
                    if start < end
                        && (start..end).all(|at| is_plain(tokens.text(at)))
                        && ![".", "[", "("].contains(&tokens.text(end))
                    {
                        let has_names = (start..end).any(|at| integers.contains(tokens.text(at)));
                        // A name may be that of a matrix, which a cast would make a scalar.
                        let (before, after) = match has_names {
                            true if ["int", "uint", "bool"].contains(&scalar) => continue,
                            true => ("(".into(), format!(" * ({scalar})1)")),
                            false => (format!("(({scalar})"), ")".into()),
                        };
                        self.tokens.surround(start, &before, "");
                        self.tokens.surround(end - 1, "", &after);
                    }
                }
                _ => {}
            }
        }
    }

    /// glslang folds `7.5 % 2` to 7.5. The comma hides the constant from it.
    pub(super) fn float_remainders(&mut self) {
        for at in 1..self.tokens.all.len() {
            for literal in [at - 1, at + 1] {
                let text = self.tokens.text(literal);
                // The sign of an exponent, or a swizzle after a bare dot, is a token of its own.
                let is_whole =
                    !text.ends_with(['e', 'E']) && !is_name(self.tokens.text(literal + 1));
                if self.tokens.text(at) == "%" && is_number(text) && text.contains('.') && is_whole
                {
                    self.tokens.surround(literal, "(0, ", ")");
                }
            }
        }
    }
}

fn scalar_of_matrix(name: &str) -> Option<&str> {
    let [.., b'2'..=b'4', b'x', b'2'..=b'4'] = name.as_bytes() else { return None };
    let scalar = &name[..name.len() - 3];
    let scalar = if ["half", "min16float"].contains(&scalar) { "float" } else { scalar };
    ["float", "double", "int", "uint", "bool"].contains(&scalar).then_some(scalar)
}
