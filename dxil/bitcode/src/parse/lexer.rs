//! Cuts text into tokens, on demand. A cursor is cheap to copy, which is how the parser looks ahead
//! and comes back to a place.

use std::fmt;

use super::{ParseError, Result};

/// LLVM 3.7 gives the number of a block without a name in a comment alone.
const BLOCK_COMMENT: &str = "; <label>:";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A keyword or a number.
    Word,
    String,
    /// A word or a string before a colon.
    Label,
    Local,
    Global,
    /// `!name` or `!12`.
    Metadata,
    /// `#12`.
    Group,
    Mark,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'t> {
    pub kind: Kind,
    /// Without a sigil or a label's colon, but with any quotes.
    pub text: &'t str,
    pub offset: usize,
}

/// What a local, a global or a type goes by. A number is no part of the module.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Name {
    Number(u32),
    Text(String),
}

impl Name {
    pub fn stored(&self) -> &str {
        match self {
            Self::Number(_) => "",
            Self::Text(text) => text,
        }
    }
}

impl Token<'_> {
    /// Whether it is this keyword or mark.
    pub fn is(&self, text: &str) -> bool {
        matches!(self.kind, Kind::Word | Kind::Mark) && self.text == text
    }

    pub fn error<T>(&self, message: impl fmt::Display) -> Result<T> {
        Err(ParseError { offset: self.offset, message: message.to_string() })
    }

    pub fn instead_of<T>(&self, expected: &str) -> Result<T> {
        self.error(format_args!("expected {expected}, and found {self}"))
    }

    /// The text without its quotes, and with `\XX` and `\\` undone.
    pub fn bytes(&self) -> Result<Vec<u8>> {
        let mut rest = self.text.trim_matches('"').as_bytes();
        let mut bytes = Vec::with_capacity(rest.len());
        let digit = |byte: &u8| char::from(*byte).to_digit(16);
        while let Some(&byte) = rest.split_off_first() {
            let (byte, length) = match (byte, rest) {
                (b'\\', [b'\\', ..]) => (byte, 1),
                (b'\\', _) => match rest.first().and_then(digit).zip(rest.get(1).and_then(digit)) {
                    Some((high, low)) => ((high << 4 | low) as u8, 2),
                    None => return self.error("a backslash needs two hexadecimal digits after it"),
                },
                _ => (byte, 0),
            };
            bytes.push(byte);
            rest = &rest[length..];
        }
        Ok(bytes)
    }

    pub fn string(&self) -> Result<String> {
        match String::from_utf8(self.bytes()?) {
            Ok(text) if !text.contains('\0') => Ok(text),
            _ => self.error("this must be UTF-8 without a zero byte"),
        }
    }

    pub fn name(&self) -> Result<Name> {
        match self.text.parse() {
            Ok(number) => Ok(Name::Number(number)),
            Err(_) => self.string().map(Name::Text),
        }
    }
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (before, after) = match self.kind {
            Kind::End => return f.write_str("the end of the text"),
            Kind::Local => ("%", ""),
            Kind::Global => ("@", ""),
            Kind::Metadata => ("!", ""),
            Kind::Group => ("#", ""),
            Kind::Label => ("", ":"),
            _ => ("", ""),
        };
        write!(f, "`{before}{:.120}{after}`", self.text)
    }
}

#[derive(Clone, Copy)]
pub struct Cursor<'t> {
    text: &'t str,
    /// The token that is taken next.
    pub next: Token<'t>,
    /// Where that token ends.
    end: usize,
}

fn word_length(text: &str) -> usize {
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"-+._$\\".contains(byte);
    text.bytes().take_while(is_part).count()
}

impl<'t> Cursor<'t> {
    pub fn new(text: &'t str) -> Result<Self> {
        let mut cursor =
            Self { text, next: Token { kind: Kind::End, text: "", offset: 0 }, end: 0 };
        cursor.take()?;
        Ok(cursor)
    }

    pub fn take(&mut self) -> Result<Token<'t>> {
        let taken = self.next;
        (self.next, self.end) = self.scan()?;
        Ok(taken)
    }

    /// The token after the next.
    pub fn second(&self) -> Result<Token<'t>> {
        Ok(self.scan()?.0)
    }

    fn scan(&self) -> Result<(Token<'t>, usize)> {
        let mut rest = self.text[self.end..].trim_ascii_start();
        let block_number = |comment: &'t str| {
            let after = comment.strip_prefix(BLOCK_COMMENT)?;
            let digits = after.bytes().take_while(u8::is_ascii_digit).count();
            (digits > 0).then(|| &after[..digits])
        };
        while rest.starts_with(';') {
            let (offset, line) =
                (self.text.len() - rest.len(), rest.find('\n').unwrap_or(rest.len()));
            if let Some(text) = block_number(rest) {
                return Ok((Token { kind: Kind::Label, text, offset }, offset + line));
            }
            rest = rest[line..].trim_ascii_start();
        }

        let offset = self.text.len() - rest.len();
        let token = |kind, text| Token { kind, text, offset };
        let Some(first) = rest.chars().next() else { return Ok((token(Kind::End, ""), offset)) };
        let (kind, sigil) = match first {
            '%' => (Kind::Local, 1),
            '@' => (Kind::Global, 1),
            '#' => (Kind::Group, 1),
            '!' if word_length(&rest[1..]) > 0 => (Kind::Metadata, 1),
            '"' => (Kind::String, 0),
            _ => (Kind::Word, 0),
        };
        let body = &rest[sigil..];
        let length = match body.strip_prefix('"') {
            None => word_length(body),
            Some(inside) => match inside.find(['"', '\n', char::REPLACEMENT_CHARACTER]) {
                Some(end) if inside[end..].starts_with('"') => end + 2,
                Some(end) if !inside[end..].starts_with('\n') => {
                    return token(kind, "")
                        .error("this string is not UTF-8: write bytes as `\\XX`");
                }
                _ => return token(kind, "").error("this string does not end on its line"),
            },
        };
        let end = offset + sigil + length;
        Ok(match length {
            0 => (token(Kind::Mark, &rest[..first.len_utf8()]), offset + first.len_utf8()),
            _ if sigil == 0 && body[length..].starts_with(':') => {
                (token(Kind::Label, &body[..length]), end + 1)
            }
            _ => (token(kind, &body[..length]), end),
        })
    }

    /// Takes the next token if it is this keyword or mark.
    pub fn eat(&mut self, text: &str) -> Result<bool> {
        let is_there = self.next.is(text);
        if is_there {
            self.take()?;
        }
        Ok(is_there)
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text)? { Ok(()) } else { self.next.instead_of(&format!("`{text}`")) }
    }

    pub fn of_kind(&mut self, kind: Kind, what: &str) -> Result<Token<'t>> {
        if self.next.kind == kind { self.take() } else { self.next.instead_of(what) }
    }

    /// Takes the next token if it is a word that `meaning` knows.
    pub fn known<T>(&mut self, meaning: impl FnOnce(&str) -> Option<T>) -> Result<Option<T>> {
        let found = (self.next.kind == Kind::Word).then(|| meaning(self.next.text)).flatten();
        if found.is_some() {
            self.take()?;
        }
        Ok(found)
    }

    pub fn word<T>(&mut self, what: &str, meaning: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        self.known(meaning)?.map_or_else(|| self.next.instead_of(what), Ok)
    }

    pub fn number<T: std::str::FromStr>(&mut self) -> Result<T> {
        self.word("a whole number within range", |text| text.parse().ok())
    }

    /// Takes a comma that goes on with a list, and leaves one before an alignment or an attachment.
    pub fn list_goes_on(&mut self) -> Result<bool> {
        let ends = |second: Token| second.kind == Kind::Metadata || second.is("align");
        Ok(self.next.is(",") && !ends(self.second()?) && self.eat(",")?)
    }
}
