//! Preprocessed HLSL as tokens that can be replaced without moving any line.

use crate::{Severity, SourceDiagnostic};
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

pub(super) struct Token<'a> {
    pub text: &'a str,
    /// Whether matrices are stored by rows here, by `-Zpr` and `#pragma pack_matrix`.
    pub row_major: bool,
    /// Whether it is the pragma that says so.
    pub is_order_stated: bool,
    offset: usize,
    file: Rc<str>,
    line: u32,
    column: u32,
}

pub(super) struct Tokens<'a> {
    source: &'a str,
    pub all: Vec<Token<'a>>,
    replacements: BTreeMap<usize, String>,
}

/// The line and file of `#line 12 "name"`, `#line 12 0` or `# 12 "name"`.
pub(crate) fn line_directive(line: &str) -> Option<(u32, Option<String>)> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start().trim_start_matches("line").trim();
    let (number, name) = rest.split_once(' ').unwrap_or((rest, ""));
    let quoted = name.strip_prefix('"').and_then(|name| name.rsplit_once('"'));
    let name = quoted.map_or_else(|| name.to_owned(), |(name, _)| unescape(name));
    Some((number.parse().ok()?, Some(name).filter(|name| !name.is_empty())))
}

/// DXC writes a backslash twice, and a byte outside ASCII as three octal digits.
fn unescape(name: &str) -> String {
    let mut bytes = vec![];
    let mut rest = name.as_bytes();
    loop {
        let (byte, after) = match rest {
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', after @ ..] => {
                ((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0'), after)
            }
            [b'\\', byte @ (b'\\' | b'"'), after @ ..] | [byte, after @ ..] => (*byte, after),
            [] => return String::from_utf8_lossy(&bytes).into_owned(),
        };
        bytes.push(byte);
        rest = after;
    }
}

pub(super) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

pub(super) fn is_number(word: &str) -> bool {
    word.strip_prefix('.').unwrap_or(word).starts_with(|c: char| c.is_ascii_digit())
}

/// What a backslash and this letter stand for in a string.
pub(super) fn escaped(letter: char) -> char {
    "abtnvfr".find(letter).map_or(letter, |place| char::from(7 + place as u8))
}

/// A number ends before a second dot, as in `1.0.xx`, and goes on over the sign of an exponent.
fn number_length(text: &str) -> usize {
    let (is_hexadecimal, mut has_dot, mut previous) =
        (text.starts_with("0x") || text.starts_with("0X"), false, ' ');
    let end = text.find(|c: char| {
        let goes_on = match c {
            '.' => {
                !std::mem::replace(&mut has_dot, true)
                    && !is_hexadecimal
                    && !previous.is_alphabetic()
            }
            '+' | '-' => !is_hexadecimal && matches!(previous, 'e' | 'E'),
            '#' => previous == '.',
            _ => c.is_alphanumeric() || c == '_',
        };
        previous = c;
        !goes_on
    });
    end.unwrap_or(text.len())
}

/// The length of the token that `text` starts with. Operators are single characters, but for `::`.
pub(super) fn token_length(text: &str) -> usize {
    let until = |ends: &dyn Fn(char) -> bool| text.find(ends).unwrap_or(text.len());
    let in_name = |c: char| c.is_alphanumeric() || c == '_';
    match text.chars().next() {
        _ if is_number(text) => number_length(text),
        Some(first) if in_name(first) => until(&|c| !in_name(c)),
        Some(quote @ ('"' | '\'')) => {
            let mut escaped = false;
            let end = text[1..].find(|c| {
                let ends = c == quote && !escaped || c == '\n';
                escaped = c == '\\' && !escaped;
                ends
            });
            end.filter(|end| text[end + 1..].starts_with(quote)).map_or(1, |end| end + 2)
        }
        _ if text.starts_with("::") => 2,
        first => first.map_or(0, char::len_utf8),
    }
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a str, mut row_major: bool) -> Self {
        let (mut all, mut is_order_stated) = (vec![], false);
        let (mut file, mut next_line, mut end) = (Rc::from(""), 1u32, 0);
        for text in source.split_inclusive('\n') {
            let (line, start) = (next_line, end);
            (next_line, end) = (line.saturating_add(1), end + text.len());
            let mut rest = text.trim_start();
            if let Some((number, name)) = line_directive(rest) {
                (next_line, file) = (number, name.map_or(file, Rc::from));
            } else if rest.starts_with('#') {
                let pragma = rest.to_ascii_lowercase();
                if pragma.contains("pack_matrix") {
                    (row_major, is_order_stated) = (pragma.contains("row_major"), true);
                }
            } else {
                while !rest.is_empty() {
                    let (token, after) = rest.split_at(token_length(rest));
                    let offset = end - rest.len();
                    let column = (offset - start + 1) as u32;
                    all.push(Token {
                        text: token,
                        row_major,
                        is_order_stated,
                        offset,
                        file: Rc::clone(&file),
                        line,
                        column,
                    });
                    rest = after.trim_start();
                }
            }
        }
        Self { source, all, replacements: BTreeMap::new() }
    }

    /// Empty past the end.
    pub fn text(&self, at: usize) -> &'a str {
        self.all.get(at).map_or("", |token| token.text)
    }

    /// Whether the source has this text from the token on.
    pub fn starts_with(&self, at: usize, text: &str) -> bool {
        self.all.get(at).is_some_and(|token| self.source[token.offset..].starts_with(text))
    }

    pub fn joined(&self, range: Range<usize>) -> String {
        range.map(|at| self.text(at)).collect::<Vec<_>>().join(" ")
    }

    /// The index after the token at `at`, or after its closing bracket if it is an opening one.
    pub fn skip(&self, at: usize) -> usize {
        let mut depth = 0;
        for (index, token) in self.all.iter().enumerate().skip(at) {
            match token.text {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth -= 1,
                _ => {}
            }
            if depth <= 0 {
                return index + 1;
            }
        }
        self.all.len()
    }

    /// The comma, semicolon or closing bracket after the expression that starts at `at`.
    pub fn expression_end(&self, mut at: usize) -> usize {
        // The comma in `vector<float, 2>` ends nothing.
        let mut in_template = false;
        loop {
            match self.text(at) {
                "vector" | "matrix" => in_template = self.text(at + 1) == "<",
                ">" => in_template = false,
                "," if in_template => {}
                "" | "," | ";" | ")" | "]" | "}" => return at,
                _ => {}
            }
            at = self.skip(at);
        }
    }

    /// The file and the line of a token.
    pub fn line(&self, at: usize) -> Option<(&str, u32)> {
        self.all.get(at).map(|token| (&*token.file, token.line))
    }

    pub fn diagnostic(
        &self,
        at: usize,
        severity: Severity,
        message: impl Into<String>,
    ) -> SourceDiagnostic {
        let diagnostic = SourceDiagnostic::new(severity, message);
        match self.all.get(at) {
            Some(token) => {
                diagnostic.at(&*token.file, token.line, token.column).on_token(token.text)
            }
            None => diagnostic,
        }
    }

    pub fn replace(&mut self, at: usize, text: impl Into<String>) {
        self.replacements.insert(at, text.into());
    }

    /// Puts spaces in place of tokens, so that the others keep their columns.
    pub fn blank(&mut self, range: Range<usize>) {
        for at in range {
            self.replace(at, " ".repeat(self.text(at).len()));
        }
    }

    /// Adds text around a token, or around what has replaced it.
    pub fn surround(&mut self, at: usize, before: &str, after: &str) {
        let inner = self.replacements.get(&at).map_or(self.text(at), String::as_str);
        self.replace(at, format!("{before}{inner}{after}"));
    }

    pub fn rewritten(&self) -> String {
        let mut text = String::with_capacity(self.source.len());
        let mut copied = 0;
        for (&at, replacement) in self.replacements.range(..self.all.len()) {
            let token = &self.all[at];
            text += &self.source[copied..token.offset];
            text += replacement;
            copied = token.offset + token.text.len();
        }
        text + &self.source[copied..]
    }
}
