//! Reads of several elements of a matrix, as in `world._m03_m13_m23`, on which glslang crashes.

use super::{KEYWORDS, Respeller};
use crate::hlsl::tokens::{Tokens, is_name};

impl Respeller<'_, '_> {
    pub(super) fn matrix_swizzles(&mut self) {
        for dot in 0..self.tokens.all.len() {
            let (tokens, swizzle) = (&*self.tokens, self.tokens.text(dot + 1));
            let Some(elements) = (tokens.text(dot) == ".").then(|| elements(swizzle)).flatten()
            else {
                continue;
            };
            let is_written =
                ["=", "+=", "-=", "*=", "/="].iter().any(|sign| tokens.starts_with(dot + 2, sign))
                    && !tokens.starts_with(dot + 2, "==");
            let Some(start) = operand_start(tokens, dot).filter(|_| !is_written) else { continue };
            self.declare_swizzle(swizzle, &elements);
            self.tokens.surround(start, &format!("dxilc_{swizzle}("), "");
            self.tokens.replace(dot, ")");
            self.tokens.blank(dot + 1..dot + 2);
        }
    }

    /// An overload for every matrix that has these elements.
    fn declare_swizzle(&mut self, swizzle: &str, elements: &[(u8, u8)]) {
        let parts: Vec<_> =
            elements.iter().map(|(row, column)| format!("m[{row}][{column}]")).collect();
        let shapes = (2..=4).flat_map(|rows| (2..=4).map(move |columns| (rows, columns)));
        for (rows, columns) in
            shapes.filter(|shape| elements.iter().all(|at| at.0 < shape.0 && at.1 < shape.1))
        {
            self.prelude.extend(["float", "double", "int", "uint", "bool"].map(|scalar| {
                let vector = format!("{scalar}{}", parts.len());
                format!(
                    "{vector} dxilc_{swizzle}({scalar}{rows}x{columns} m) {{ return {vector}({}); }}",
                    parts.join(", ")
                )
            }));
        }
    }
}

/// The rows and columns, from 0, of a swizzle of two to four elements.
fn elements(swizzle: &str) -> Option<Vec<(u8, u8)>> {
    let elements = swizzle.strip_prefix('_')?.split('_').map(|element| match *element.as_bytes() {
        [b'm', row @ b'0'..=b'3', column @ b'0'..=b'3'] => Some((row - b'0', column - b'0')),
        [row @ b'1'..=b'4', column @ b'1'..=b'4'] => Some((row - b'1', column - b'1')),
        _ => None,
    });
    elements.collect::<Option<Vec<_>>>().filter(|elements| (2..=4).contains(&elements.len()))
}

/// The first token of the operand, such as `a.b[c].d(e)` or `(a + b)`, that ends before `end`.
pub(super) fn operand_start(tokens: &Tokens<'_>, end: usize) -> Option<usize> {
    let is_operand = |text| is_name(text) && !KEYWORDS.contains(&text);
    let mut at = end.checked_sub(1)?;
    loop {
        let last = tokens.text(at);
        if [")", "]"].contains(&last) {
            at = tokens.opening(at)?;
            if last == ")" && !is_operand(tokens.text(at.wrapping_sub(1))) {
                return Some(at);
            }
            at = at.checked_sub(1)?;
        } else if !is_operand(last) {
            return None;
        } else if [".", "::"].contains(&tokens.text(at.wrapping_sub(1))) {
            at = at.checked_sub(2)?;
        } else {
            return Some(at);
        }
    }
}
