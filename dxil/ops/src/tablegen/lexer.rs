//! Splits TableGen text into tokens.

use crate::error::{Position, Result, fault};
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    /// `$name`
    Label(&'a str),
    Int(i64),
    String(String),
    Punct(char),
    End,
}

impl fmt::Display for Token<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(word) => write!(f, "`{word}`"),
            Self::Label(label) => write!(f, "`${label}`"),
            Self::Int(number) => write!(f, "`{number}`"),
            Self::String(_) => f.write_str("a string"),
            Self::Punct(c) => write!(f, "`{c}`"),
            Self::End => f.write_str("the end of the file"),
        }
    }
}

pub(super) struct Lexer<'a> {
    file: usize,
    length: usize,
    rest: &'a str,
}

impl<'a> Lexer<'a> {
    pub fn new(file: usize, text: &'a str) -> Self {
        Self { file, length: text.len(), rest: text.strip_prefix('\u{feff}').unwrap_or(text) }
    }

    fn position(&self) -> Position {
        Position { file: self.file, offset: self.length - self.rest.len() }
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn next_char(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|c| !keep(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn word(&mut self) -> &'a str {
        self.take_while(|c| c.is_ascii_alphanumeric() || c == '_')
    }

    pub fn next_token(&mut self) -> Result<(Token<'a>, Position)> {
        self.skip_blanks()?;
        let at = self.position();
        let Some(first) = self.rest.chars().next() else { return Ok((Token::End, at)) };
        let token = match first {
            'a'..='z' | 'A'..='Z' | '_' => Token::Word(self.word()),
            '0'..='9' | '-' => self.number(at)?,
            '"' => self.string(at)?,
            '$' => {
                self.next_char();
                let name = self.word();
                if !name.starts_with(|c: char| !c.is_ascii_digit()) {
                    return fault(at, "expected a name after `$`");
                }
                Token::Label(name)
            }
            '[' if self.eat("[{") => match self.rest.split_once("}]") {
                Some((code, rest)) => {
                    self.rest = rest;
                    Token::String(code.replace("\r\n", "\n"))
                }
                None => return fault(at, "this `[{` has no `}]`"),
            },
            '{' | '}' | '[' | ']' | '(' | ')' | '<' | '>' | ':' | ';' | ',' | '=' | '?' => {
                self.next_char();
                Token::Punct(first)
            }
            '!' => return fault(at, "op files do not support TableGen's `!` operators"),
            '#' => return fault(at, "op files do not support pasting or the preprocessor"),
            _ => return fault(at, format!("unexpected character {first:?}")),
        };
        Ok((token, at))
    }

    fn skip_blanks(&mut self) -> Result<()> {
        loop {
            self.take_while(|c| c.is_ascii_whitespace());
            let at = self.position();
            if self.eat("//") {
                self.take_while(|c| c != '\n');
            } else if self.eat("/*") {
                let mut depth = 1usize;
                while depth > 0 {
                    if self.eat("/*") {
                        depth += 1;
                    } else if self.eat("*/") {
                        depth -= 1;
                    } else if self.next_char().is_none() {
                        return fault(at, "this comment has no end");
                    }
                }
            } else {
                return Ok(());
            }
        }
    }

    fn number(&mut self, at: Position) -> Result<Token<'a>> {
        let negative = self.eat("-");
        let digits = self.word();
        let number = match digits.strip_prefix("0x") {
            Some(hex) if !negative => u64::from_str_radix(hex, 16).ok().map(u64::cast_signed),
            _ => format!("{}{digits}", if negative { "-" } else { "" }).parse().ok(),
        };
        match number {
            Some(number) => Ok(Token::Int(number)),
            None => fault(at, "expected a decimal or hexadecimal number that fits 64 bits"),
        }
    }

    fn string(&mut self, at: Position) -> Result<Token<'a>> {
        self.next_char();
        let mut text = String::new();
        loop {
            let here = self.position();
            text.push(match self.next_char() {
                Some('"') => return Ok(Token::String(text)),
                None | Some('\n' | '\r') => return fault(at, "this string has no closing quote"),
                Some('\\') => match self.next_char() {
                    Some('n') => '\n',
                    Some('t') => '\t',
                    Some(c @ ('\\' | '"' | '\'')) => c,
                    _ => return fault(here, "unknown escape; a backslash is written `\\\\`"),
                },
                Some(c) => c,
            });
        }
    }
}
