//! Numbers as a test spells them, and as they lie in memory.

use half::f16;
use serde::{Deserialize, Serialize};

use crate::random::Random;

/// The type of one number in a buffer or a texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Encoding {
    Unsigned(u8),
    Signed(u8),
    Float(u8),
}

impl Encoding {
    pub const U32: Self = Self::Unsigned(32);
    pub const F32: Self = Self::Float(32);

    pub fn named(name: &str) -> Option<Self> {
        let (kind, width) = name.split_at_checked(1)?;
        match (kind, width.parse().ok()?) {
            ("u", bits @ (8 | 16 | 32 | 64)) => Some(Self::Unsigned(bits)),
            ("i", bits @ (8 | 16 | 32 | 64)) => Some(Self::Signed(bits)),
            ("f", bits @ (16 | 32 | 64)) => Some(Self::Float(bits)),
            _ => None,
        }
    }

    pub fn bits(self) -> u32 {
        let (Self::Unsigned(bits) | Self::Signed(bits) | Self::Float(bits)) = self;
        bits.into()
    }

    pub fn size(self) -> usize {
        self.bits() as usize / 8
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Float(_))
    }

    fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    /// The bits of a literal. A hexadecimal integer gives them directly, whatever the type.
    pub fn parse(self, text: &str) -> Option<u64> {
        if let Some(digits) = text.strip_prefix("0x") {
            return u64::from_str_radix(digits, 16).ok().filter(|&bits| bits <= self.mask());
        }
        if self.is_float() {
            return text.parse().ok().map(|value| self.encode(value));
        }
        let value: i128 = text.parse().ok()?;
        let fits = -(1 << (self.bits() - 1)) <= value && value <= self.mask().into();
        fits.then_some(value as u64 & self.mask())
    }

    pub fn encode(self, value: f64) -> u64 {
        match self {
            Self::Float(16) => f16::from_f64(value).to_bits().into(),
            Self::Float(32) => (value as f32).to_bits().into(),
            Self::Float(_) => value.to_bits(),
            _ => value as i64 as u64 & self.mask(),
        }
    }

    /// The value of an integer, with its sign where the type has one.
    pub fn integer(self, bits: u64) -> i128 {
        let unused = 64 - self.bits();
        match self {
            Self::Signed(_) => ((bits << unused) as i64 >> unused).into(),
            _ => bits.into(),
        }
    }

    pub fn decode(self, bits: u64) -> f64 {
        match self {
            Self::Float(16) => f16::from_bits(bits as u16).to_f64(),
            Self::Float(32) => f32::from_bits(bits as u32).into(),
            Self::Float(_) => f64::from_bits(bits),
            _ => self.integer(bits) as f64,
        }
    }

    /// The number at the start of `bytes`; missing bytes count as zero.
    pub fn read(self, bytes: &[u8]) -> u64 {
        bytes.iter().take(self.size()).rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
    }

    pub fn append(self, bits: u64, bytes: &mut Vec<u8>) {
        bytes.extend(&bits.to_le_bytes()[..self.size()]);
    }

    pub fn show(self, bits: u64) -> String {
        match self {
            Self::Float(64) => format!("{:?} ({bits:#x})", self.decode(bits)),
            Self::Float(_) => format!("{:?} ({bits:#x})", self.decode(bits) as f32),
            _ => format!("{} ({bits:#x})", self.integer(bits)),
        }
    }
}

/// One item of a list of values.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    Number(Encoding, u64),
    /// `_`: zero in data, anything in an expectation.
    Any(Encoding),
    /// `@name+offset`: the 64-bit address of a buffer or a scene.
    Address(String, u32),
}

/// More values than any test needs; a repeat count cannot exhaust memory.
const MOST_VALUES: usize = 1 << 22;

/// Reads a list such as `f32 1.5 0*3 u32 0..8 random*4 @table+16`.
pub(super) fn parse_values(words: &[&str], mut scalar: Encoding) -> Result<Vec<Value>, String> {
    let mut values = Vec::new();
    let mut random = Random(words.len() as u64);
    for &word in words {
        if let Some(named) = Encoding::named(word) {
            scalar = named;
            continue;
        }
        let bad = || format!("`{word}` is not a value of this type");
        let (item, repeats) = match word.split_once('*') {
            Some((item, count)) => (item, count.parse().map_err(|_| bad())?),
            None => (word, 1),
        };
        for _ in 0..repeats {
            if let Some(target) = item.strip_prefix('@') {
                let (name, offset) = target.split_once('+').unwrap_or((target, "0"));
                values.push(Value::Address(name.into(), offset.parse().map_err(|_| bad())?));
            } else if let Some((first, end)) = item.split_once("..") {
                let range = first.parse::<i32>().and_then(|first| Ok(first..end.parse()?));
                let range = range.ok().filter(|range| !range.is_empty()).ok_or_else(bad)?;
                let numbers = range.map(|n| Value::Number(scalar, scalar.encode(n.into())));
                values.extend(numbers.take(MOST_VALUES + 1));
            } else {
                values.push(match item {
                    "_" => Value::Any(scalar),
                    "random" if scalar.is_float() => {
                        Value::Number(scalar, scalar.encode(random.unit()))
                    }
                    "random" => Value::Number(scalar, random.bits() & scalar.mask()),
                    _ => Value::Number(scalar, scalar.parse(item).ok_or_else(bad)?),
                });
            }
            if values.len() > MOST_VALUES {
                return Err(format!("more than {MOST_VALUES} values"));
            }
        }
    }
    Ok(values)
}
