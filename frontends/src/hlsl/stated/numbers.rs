//! The values of plain constant expressions, and the shapes of numeric types.

use crate::hlsl::declarations::Declarations;
use crate::hlsl::tokens::Tokens;
use dxilc_container::ComponentType;
use std::collections::HashMap;

/// The global `static const` numbers that have a plain value.
pub(super) struct Constants<'a>(HashMap<&'a str, Number>);

#[derive(Clone, Copy)]
struct Number {
    value: f64,
    is_integer: bool,
}

/// A scalar, a vector or a matrix. A vector has one row.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub scalar: ComponentType,
    pub rows: u32,
    pub columns: u32,
    pub is_matrix: bool,
}

impl<'a> Constants<'a> {
    pub fn new(tokens: &Tokens<'a>, declarations: &Declarations) -> Self {
        let mut constants = Self(HashMap::new());
        let mut names = HashMap::new();
        for global in &declarations.globals {
            let name = tokens.text(global.name_at);
            let words: Vec<_> =
                global.initializer.clone().skip(1).map(|it| tokens.text(it)).collect();
            let is_constant = global.has("static", tokens) && global.has("const", tokens);
            let shape = constants.shape(&global.field.resolved, false).filter(|_| is_constant);
            let number = shape.zip(constants.evaluate(&words)).map(|(shape, value)| {
                let is_integer = shape.scalar != ComponentType::F32;
                Number { value: if is_integer { value.trunc() } else { value }, is_integer }
            });
            // Namespaces are not told apart, so a name that several have has no value.
            match (names.insert(name, ()), number) {
                (None, Some(number)) => constants.0.insert(name, number),
                _ => constants.0.remove(name),
            };
        }
        constants
    }

    /// Knows literals, names, parentheses, signs and `+ - * /`.
    pub fn evaluate(&self, mut words: &[&str]) -> Option<f64> {
        self.chain(&mut words, ["+", "-"]).filter(|_| words.is_empty()).map(|number| number.value)
    }

    fn chain(&self, words: &mut &[&str], operators: [&str; 2]) -> Option<Number> {
        let operand = |words: &mut &[&str]| match operators[0] {
            "+" => self.chain(words, ["*", "/"]),
            _ => self.operand(words),
        };
        let mut left = operand(words)?;
        while let Some(&operator) = words.first().filter(|word| operators.contains(word)) {
            *words = &words[1..];
            let right = operand(words)?;
            left.is_integer &= right.is_integer;
            left.value = match operator {
                "+" => left.value + right.value,
                "-" => left.value - right.value,
                "*" => left.value * right.value,
                _ if left.is_integer => (left.value / right.value).trunc(),
                _ => left.value / right.value,
            };
        }
        Some(left)
    }

    fn operand(&self, words: &mut &[&str]) -> Option<Number> {
        match *words.split_off_first()? {
            "(" => self.chain(words, ["+", "-"]).filter(|_| words.split_off_first() == Some(&")")),
            "+" => self.operand(words),
            "-" => self.operand(words).map(|it| Number { value: -it.value, ..it }),
            word => self.0.get(word).copied().or_else(|| literal(word)),
        }
    }

    /// The lengths in `[ 2 ] [ N + 1 ]`, or in `2 , N`.
    pub fn lengths(&self, text: &str) -> Option<Vec<u32>> {
        let lengths = text.split([']', ',']).filter(|part| !part.trim().is_empty()).map(|part| {
            let words: Vec<_> = part.split([' ', '[']).filter(|word| !word.is_empty()).collect();
            self.evaluate(&words).filter(|&length| length >= 1.0).map(|length| length as u32)
        });
        lengths.collect()
    }

    /// Of `float3`, `uint2x4`, `vector < float , 3 >` and the like.
    pub fn shape(&self, spelling: &str, has_16_bits: bool) -> Option<Shape> {
        let (name, sizes) = match spelling.split_once(" < ") {
            Some((_, arguments)) => {
                let (name, sizes) = arguments.strip_suffix(" >")?.split_once(" , ")?;
                (name, self.lengths(sizes)?)
            }
            None if spelling == "vector" => ("float", vec![4]),
            None if spelling == "matrix" => ("float", vec![4, 4]),
            None => match *spelling.as_bytes() {
                [.., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
                    let sizes = [rows, columns].map(|digit| u32::from(digit - b'0'));
                    (&spelling[..spelling.len() - 3], sizes.into())
                }
                [.., size @ b'1'..=b'4'] => {
                    (&spelling[..spelling.len() - 1], vec![u32::from(size - b'0')])
                }
                _ => (spelling, vec![1]),
            },
        };
        let scalar = match name {
            "half" if has_16_bits => ComponentType::F16,
            "float" | "float32_t" | "half" => ComponentType::F32,
            "int" | "int32_t" => ComponentType::I32,
            "uint" | "uint32_t" | "dword" | "bool" => ComponentType::U32,
            "min16float" | "min10float" | "float16_t" => ComponentType::F16,
            "min16int" | "min12int" | "int16_t" => ComponentType::I16,
            "min16uint" | "uint16_t" => ComponentType::U16,
            _ => return None,
        };
        match sizes[..] {
            [columns @ ..=4] => Some(Shape { scalar, rows: 1, columns, is_matrix: false }),
            [rows @ ..=4, columns @ ..=4] => Some(Shape { scalar, rows, columns, is_matrix: true }),
            _ => None,
        }
    }
}

fn literal(word: &str) -> Option<Number> {
    let whole = word.trim_end_matches(['u', 'U', 'l', 'L']);
    let integer = match whole.strip_prefix("0x").or(whole.strip_prefix("0X")) {
        Some(digits) => u32::from_str_radix(digits, 16),
        None => u32::from_str_radix(whole, if whole.starts_with('0') { 8 } else { 10 }),
    };
    if let Ok(integer) = integer {
        return Some(Number { value: integer.into(), is_integer: true });
    }
    let value = whole.trim_end_matches(['f', 'F', 'h', 'H']).parse().ok()?;
    crate::hlsl::tokens::is_number(word).then_some(Number { value, is_integer: false })
}
