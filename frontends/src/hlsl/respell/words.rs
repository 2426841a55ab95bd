//! Single tokens that glslang lacks or misreads.

use super::{KEYWORDS, Respeller};
use crate::hlsl::Program;
use crate::hlsl::tokens::is_name;
use crate::{Result, Severity};

impl Respeller<'_, '_> {
    pub(super) fn words(&mut self, program: &mut Program) -> Result<()> {
        for at in 0..self.tokens.all.len() {
            self.refuse_stepped_call(at)?;
            let (text, next) = (self.tokens.text(at), self.tokens.text(at + 1));
            if is_thin_matrix(text) && program.thin_matrix.is_none() {
                let message = format!("`{text}`: {THIN_MATRICES}");
                program.thin_matrix = Some(self.tokens.diagnostic(at, Severity::Error, message));
            }
            if text == "NonUniformResourceIndex" {
                program.uses_non_uniform_index = true;
                self.tokens.blank(at..at + 1);
            } else if let Some(older) = older_type_name(text, self.sixteen_bit) {
                self.tokens.replace(at, older);
            } else if text == "unsigned" && next.starts_with("int") && !next.contains('_') {
                self.tokens.blank(at..at + 1);
                self.tokens.replace(at + 1, format!("u{next}"));
            } else if self.would_turn_negative(at) {
                self.tokens.surround(at, "", "u");
            } else if let Some(number) =
                text.strip_suffix('.').filter(|number| number.parse::<u32>().is_ok())
            {
                // glslang's preprocessor has split `0.xxx` into a float and a name.
                if !next.is_empty() && next.bytes().all(|byte| byte == b'x' || byte == b'r') {
                    self.tokens.replace(at, format!("({number})."));
                }
            }
        }
        Ok(())
    }

    /// To glslang `0xFFFFFFFF` is the `int` -1. In a mask it is left so, since there DXC gives it
    /// the type of the other operand.
    fn would_turn_negative(&self, at: usize) -> bool {
        let text = self.tokens.text(at);
        let value = match text.strip_prefix("0x").or(text.strip_prefix("0X")) {
            Some(digits) => u32::from_str_radix(digits, 16),
            None => u32::from_str_radix(text, if text.starts_with('0') { 8 } else { 10 }),
        };
        let [before, after] = [at.wrapping_sub(1), at + 1].map(|at| self.tokens.text(at));
        let is_mask = [before, after].iter().any(|operator| ["&", "|", "^"].contains(operator));
        value.is_ok_and(|value| {
            let is_least_int = before == "-" && value == 1 << 31;
            value >= 1 << 31 && !is_mask && !is_least_int
        })
    }

    /// glslang crashes on `f()++`, which a doubled sign easily makes of `f() + g()`.
    fn refuse_stepped_call(&self, at: usize) -> Result<()> {
        let (tokens, name) = (&*self.tokens, self.tokens.text(at));
        if tokens.text(at + 1) == "(" && is_name(name) && !KEYWORDS.contains(&name) {
            let after = tokens.skip(at + 1);
            if tokens.starts_with(after, "++") || tokens.starts_with(after, "--") {
                let message = "the result of a call cannot be incremented or decremented";
                return Err(tokens.diagnostic(after, Severity::Error, message).into());
            }
        }
        Ok(())
    }
}

pub(crate) const THIN_MATRICES: &str =
    "glslang has no matrices of one row or column: use a vector, or `--frontend dxc`";

fn is_thin_matrix(name: &str) -> bool {
    let scalar = match name.as_bytes() {
        [scalar @ .., b'1', b'x', b'1'..=b'4'] | [scalar @ .., b'1'..=b'4', b'x', b'1'] => scalar,
        _ => return false,
    };
    ["float", "half", "double", "int", "bool", "_t"]
        .iter()
        .any(|end| scalar.ends_with(end.as_bytes()))
}

/// `uint32_t3` as `uint3`, and so on. With 16-bit types, glslang's `min16` types have 16 bits.
fn older_type_name(name: &str, sixteen_bit: bool) -> Option<String> {
    let (scalar, shape) = name.split_once("_t")?;
    if !matches!(shape.as_bytes(), [] | [b'1'..=b'4'] | [b'1'..=b'4', b'x', b'1'..=b'4']) {
        return None;
    }
    let older = match scalar {
        "int32" => "int",
        "uint32" => "uint",
        "float32" => "float",
        "float64" => "double",
        "float16" if sixteen_bit => "half",
        "int16" if sixteen_bit => "min16int",
        "uint16" if sixteen_bit => "min16uint",
        _ => return None,
    };
    Some(format!("{older}{shape}"))
}
