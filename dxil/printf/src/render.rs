//! Spells values as C's `printf` does, and the same on every system.

use crate::format::{Format, Specifier, ValueKind};
use dxilc_core::with_default_floats;
use std::iter::repeat_n;

impl Format {
    /// The text for these values, or `None` if they are not [`Format::value_words`] words.
    pub fn render(&self, values: impl IntoIterator<Item = u32>) -> Option<String> {
        let mut words = values.into_iter().map(u64::from);
        let (mut text, mut at) = (String::new(), 0);
        for specifier in &self.specifiers {
            text += &self.text[at..specifier.span.start].replace("%%", "%");
            at = specifier.span.end;
            for component in 0..specifier.ty.components {
                let low = words.next()?;
                let high = if specifier.ty.kind.words() == 2 { words.next()? } else { 0 };
                text += if component == 0 { "" } else { ", " };
                with_default_floats(|| specifier.write(high << 32 | low, &mut text));
            }
        }
        words.next().is_none().then(|| text + &self.text[at..].replace("%%", "%"))
    }
}

/// A number without its padding. Zeros go after the sign and the base, and spaces before them.
struct Field {
    is_negative: bool,
    base: &'static str,
    digits: String,
    takes_zeros: bool,
}

impl Specifier {
    fn write(&self, bits: u64, text: &mut String) {
        let field = match self.ty.kind {
            ValueKind::Float => {
                let value = f32::from_bits(bits as u32);
                self.float(value.is_sign_negative(), value.abs().into())
            }
            ValueKind::Double => self.float(bits >> 63 != 0, f64::from_bits(bits).abs()),
            ValueKind::Int => self.integer(bits, (bits as i32).into()),
            ValueKind::Int64 | ValueKind::Address => self.integer(bits, bits as i64),
        };
        let (start, sign) = (text.len(), if field.is_negative { "-" } else { "" });
        let padding = self.width.saturating_sub(sign.len() + field.base.len() + field.digits.len());
        let zeros = if self.pads_with_zeros && field.takes_zeros { padding } else { 0 };
        text.extend(repeat_n(' ', padding - zeros));
        text.extend([sign, field.base]);
        text.extend(repeat_n('0', zeros));
        text.push_str(&field.digits);
        if self.conversion.is_ascii_uppercase() {
            text[start..].make_ascii_uppercase();
        }
    }

    fn integer(&self, unsigned: u64, signed: i64) -> Field {
        let least = self.precision.unwrap_or(1);
        let digits = match self.conversion {
            _ if unsigned == 0 && least == 0 => String::new(),
            'd' | 'i' => format!("{:0least$}", signed.unsigned_abs()),
            'u' => format!("{unsigned:0least$}"),
            'o' => format!("{unsigned:0least$o}"),
            _ => format!("{unsigned:0least$x}"),
        };
        Field {
            is_negative: matches!(self.conversion, 'd' | 'i') && signed < 0,
            base: if self.conversion == 'p' { "0x" } else { "" },
            digits,
            takes_zeros: self.precision.is_none(),
        }
    }

    fn float(&self, is_negative: bool, size: f64) -> Field {
        let precision = self.precision.unwrap_or(6);
        let (base, digits) = match self.conversion.to_ascii_lowercase() {
            _ if size.is_nan() => ("", "nan".into()),
            _ if size.is_infinite() => ("", "inf".into()),
            'a' => ("0x", hexadecimal(size, self.precision)),
            'e' => {
                let (mantissa, exponent) = scientific(size, precision);
                ("", format!("{mantissa}e{exponent:+03}"))
            }
            'f' => ("", format!("{size:.precision$}")),
            _ => ("", shortest(size, precision.max(1))),
        };
        Field { is_negative, base, digits, takes_zeros: size.is_finite() }
    }
}

fn scientific(size: f64, precision: usize) -> (String, i32) {
    let text = format!("{size:.precision$e}");
    let (mantissa, exponent) = text.split_once('e').expect("a finite number has an exponent");
    (mantissa.to_owned(), exponent.parse().expect("an exponent is a number"))
}

/// `%g`.
fn shortest(size: f64, significant: usize) -> String {
    let trimmed = |digits: &str| match digits.contains('.') {
        true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => digits.to_owned(),
    };
    let (mantissa, exponent) = scientific(size, significant - 1);
    match usize::try_from(significant as i32 - 1 - exponent) {
        Ok(decimals) if exponent >= -4 => trimmed(&format!("{size:.decimals$}")),
        _ => format!("{}e{exponent:+03}", trimmed(&mantissa)),
    }
}

/// `%a`, after its `0x`. C leaves the first digit open; this is glibc's choice.
fn hexadecimal(size: f64, precision: Option<usize>) -> String {
    const DIGITS: usize = 13;
    let (biased, fraction) = (size.to_bits() >> 52, size.to_bits() & ((1 << 52) - 1));
    let exponent = if size == 0.0 { 0 } else { biased.max(1) as i32 - 1023 };
    let mut mantissa = u64::from(biased != 0) << 52 | fraction;
    if let Some(kept @ ..DIGITS) = precision {
        // To the nearest, and a tie to even.
        let lost = 4 * (DIGITS - kept);
        mantissa = (mantissa + (1 << (lost - 1)) - 1 + (mantissa >> lost & 1)) >> lost << lost;
    }
    let digits = format!("{mantissa:014x}");
    let (whole, fraction) = (&digits[..1], digits[1..].trim_end_matches('0'));
    match precision.unwrap_or(fraction.len()) {
        0 => format!("{whole}p{exponent:+}"),
        length => format!("{whole}.{fraction:0<length$}p{exponent:+}"),
    }
}
