//! Numbers and strings as they are written.

use crate::hlsl::tokens::escaped;
use crate::hlsl::tree::{Basic, Expr, Family, Number, Width};
use crate::hlsl::typing::{constant, literal};

pub fn number(text: &str, has_16_bits: bool) -> Option<Expr> {
    match *text.as_bytes() {
        [b'\'', letter, b'\''] => return Some(literal(letter.into())),
        [b'\'', b'\\', b'0', b'\''] => return Some(literal(0)),
        [b'\'', b'\\', letter @ ..=b'/' | letter @ b':'.., b'\''] => {
            return Some(literal(u32::from(escaped(letter.into())).into()));
        }
        _ => {}
    }
    let text = text.to_ascii_lowercase();
    let hexadecimal = text.strip_prefix("0x");
    if hexadecimal.is_none() && text.contains(['.', 'e']) {
        let digits = if text == "1.#inf" { "inf" } else { text.trim_end_matches(['f', 'h', 'l']) };
        let basic = match text.strip_prefix(digits).unwrap_or_default() {
            "" => Basic::LITERAL_FLOAT,
            "f" => Basic::FLOAT,
            "h" => Basic::named("half", has_16_bits)?,
            "l" | "lf" => Basic::new(Family::Float, Width::Long),
            _ => return None,
        };
        return Some(constant(basic, Number::Float(digits.parse().ok()?)));
    }
    let rest = hexadecimal.or(text.strip_prefix("0b")).unwrap_or(&text);
    let digits = rest.trim_end_matches(['u', 'l']);
    let radix = match hexadecimal {
        Some(_) => 16,
        None if text.starts_with("0b") => 2,
        None if digits.starts_with('0') => 8,
        None => 10,
    };
    let value = u64::from_str_radix(digits, radix).ok()?;
    // DXC gives `l` 32 bits, and only a number that is not decimal becomes unsigned to fit.
    let fitting = |bits: u32| {
        if radix != 10 && value >> (bits - 1) == 1 { Family::Uint } else { Family::Int }
    };
    let basic = match &rest[digits.len()..] {
        "" => Basic::LITERAL_INT,
        "u" | "ul" | "lu" => Basic::UINT,
        "l" => Basic::new(fitting(32), Width::Word),
        "ll" => Basic::new(fitting(64), Width::Long),
        "ull" | "llu" => Basic::new(Family::Uint, Width::Long),
        _ => return None,
    };
    Some(constant(basic, Number::Int(value.into())))
}

pub fn is_string(text: &str) -> bool {
    text.len() > 1 && text.starts_with('"')
}

impl super::Parser<'_> {
    /// Strings that follow one another are one.
    pub(super) fn string(&mut self) -> String {
        let mut text = String::new();
        while is_string(self.peek()) {
            let token = self.take();
            let mut letters = token[1..token.len() - 1].chars();
            while let Some(letter) = letters.next() {
                let second = if letter == '\\' { letters.next() } else { None };
                text.push(second.map_or(letter, escaped));
            }
        }
        text
    }
}
