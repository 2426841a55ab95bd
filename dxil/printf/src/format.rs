//! Reads a format by the rules of Vulkan's validation layers, and checks values against it.

use std::fmt;
use std::ops::Range;

/// These keep one message's text, and its words in the buffer, small.
const MOST_SPECIFIERS: usize = 255;
const WIDEST_FIELD: usize = 1100;

/// What a value is, or each of its components.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// A boolean, or an integer of up to 32 bits. It is stored as one word.
    Int,
    Int64,
    /// Of 16 or 32 bits. It is stored as 32.
    Float,
    Double,
    Address,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ValueType {
    pub kind: ValueKind,
    /// 1 for a scalar.
    pub components: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Specifier {
    /// Its place in the format, from the `%` on.
    pub span: Range<usize>,
    pub pads_with_zeros: bool,
    pub width: usize,
    pub precision: Option<usize>,
    /// As in C, so `%ul` has `x`.
    pub conversion: char,
    pub ty: ValueType,
}

/// A format, and the types of its values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Format {
    pub(crate) text: String,
    pub(crate) specifiers: Vec<Specifier>,
}

impl ValueKind {
    pub(crate) fn words(self) -> usize {
        if matches!(self, Self::Int | Self::Float) { 1 } else { 2 }
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (article, noun) = match self.kind {
            ValueKind::Int => ("an", "integer"),
            ValueKind::Int64 => ("a", "64-bit integer"),
            ValueKind::Float => ("a", "float"),
            ValueKind::Double => ("a", "double"),
            ValueKind::Address => ("a", "buffer pointer"),
        };
        match self.components {
            1 => write!(f, "{article} {noun}"),
            count => write!(f, "a vector of {count} {noun}s"),
        }
    }
}

impl Format {
    /// Every float is taken to have 32 bits, until [`Format::fit`] says otherwise.
    pub fn parse(text: &str) -> Result<Self, String> {
        let (mut specifiers, mut at) = (Vec::new(), 0);
        while let Some(start) = text[at..].find('%').map(|distance| at + distance) {
            if text[start..].starts_with("%%") {
                at = start + 2;
                continue;
            }
            if specifiers.len() == MOST_SPECIFIERS {
                return Err(format!("the format has more than {MOST_SPECIFIERS} specifiers"));
            }
            let mut reader = Reader { text, at: start + 1 };
            let specifier = reader.specifier().map_err(|problem| {
                let end = text.ceil_char_boundary(reader.at + 1);
                format!("`{}`: {problem}", &text[start..end])
            })?;
            at = reader.at;
            specifiers.push(specifier);
        }
        Ok(Self { text: text.to_owned(), specifiers })
    }

    /// How many values it prints. A call may give more.
    pub fn value_count(&self) -> usize {
        self.specifiers.len()
    }

    /// Checks a call's values, and notes which are doubles. `None` is a type that cannot be printed.
    pub fn fit(&mut self, values: &[Option<ValueType>]) -> Result<(), String> {
        use ValueKind::*;
        for (index, specifier) in self.specifiers.iter_mut().enumerate() {
            let (spelled, wanted) = (&self.text[specifier.span.clone()], specifier.ty);
            let refuse = |given: &dyn fmt::Display| {
                Err(format!("`{spelled}` takes {wanted}, and value {} is {given}", index + 1))
            };
            let given = match values.get(index) {
                None => return refuse(&"missing"),
                Some(None) => return refuse(&"neither a scalar nor a vector"),
                Some(&Some(given)) => given,
            };
            match (wanted.kind, given.kind) {
                _ if wanted.components != given.components => return refuse(&given),
                (Float, Double) => specifier.ty.kind = Double,
                (Address, Int64) => {}
                (wanted, given) if wanted == given => {}
                _ => return refuse(&given),
            }
        }
        Ok(())
    }

    /// The 64-bit FNV-1a hash of the text, a byte 255, and a byte for the index of each double.
    pub fn id(&self) -> u64 {
        let bytes = self.text.bytes().chain([u8::MAX]).chain(self.doubles());
        bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        })
    }

    /// The words that its values take in a message.
    pub fn value_words(&self) -> usize {
        self.specifiers.iter().map(|it| it.ty.kind.words() * it.ty.components as usize).sum()
    }

    pub(crate) fn doubles(&self) -> impl Iterator<Item = u8> {
        let numbered = self.specifiers.iter().zip(0..=u8::MAX);
        numbered.filter(|(it, _)| it.ty.kind == ValueKind::Double).map(|(_, index)| index)
    }
}

/// After an error, `at` is the character to blame.
struct Reader<'a> {
    text: &'a str,
    at: usize,
}

impl Reader<'_> {
    fn rest(&self) -> &str {
        &self.text[self.at..]
    }

    fn eat(&mut self, expected: &str) -> bool {
        let found = self.rest().starts_with(expected);
        self.at += if found { expected.len() } else { 0 };
        found
    }

    /// No digits are 0.
    fn number(&mut self) -> Result<usize, String> {
        let mut number = 0;
        while let Some(digit) = self.rest().bytes().next().filter(u8::is_ascii_digit) {
            number = 10 * number + usize::from(digit - b'0');
            if number > WIDEST_FIELD {
                return Err(format!("a width or precision is at most {WIDEST_FIELD}"));
            }
            self.at += 1;
        }
        Ok(number)
    }

    fn specifier(&mut self) -> Result<Specifier, String> {
        let start = self.at - 1;
        let pads_with_zeros = self.eat("0");
        let width = self.number()?;
        let precision = self.eat(".").then(|| self.number()).transpose()?;
        let components = match self.eat("v") {
            true => [("2", 2), ("3", 3), ("4", 4)].into_iter().find(|it| self.eat(it.0)),
            false => Some(("", 1)),
        };
        let (_, components) = components.ok_or("a vector has 2, 3 or 4 components")?;
        if components > 1 && self.rest().starts_with('p') {
            return Err("there are no vectors of pointers".into());
        }
        let (conversion, kind) = self.conversion()?;
        let ty = ValueType { kind, components };
        Ok(Specifier { span: start..self.at, pads_with_zeros, width, precision, conversion, ty })
    }

    fn conversion(&mut self) -> Result<(char, ValueKind), &'static str> {
        let wide = [("ld", 'd'), ("lu", 'u'), ("lx", 'x'), ("ul", 'x')];
        if let Some((_, conversion)) = wide.into_iter().find(|it| self.eat(it.0)) {
            return Ok((conversion, ValueKind::Int64));
        }
        let letter = self.rest().chars().next().ok_or("the format ends here; `%%` prints a `%`")?;
        let kind = match letter {
            'd' | 'i' | 'u' | 'o' | 'x' | 'X' => ValueKind::Int,
            'a' | 'A' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G' => ValueKind::Float,
            'p' => ValueKind::Address,
            's' | 'c' => return Err("shaders have no strings or characters"),
            '*' => return Err("a width or precision must be a number"),
            '-' | '+' | '#' | ' ' => return Err("the only flag is `0`"),
            'l' | 'L' | 'h' | 'j' | 'z' | 't' => {
                return Err("only `ld`, `lu`, `lx` and `ul` have a length; floats need none");
            }
            _ => return Err("there is no such conversion"),
        };
        self.at += 1;
        Ok((letter, kind))
    }
}
