//! Splits the text into clauses, `Name(operand, key = value | value, Name(...))`, whatever they mean.

use super::TextError;

pub(super) type Result<T> = std::result::Result<T, TextError>;

const MARKS: [char; 5] = ['(', ')', ',', '=', '|'];

/// A keyword, register, number or mark. It is empty at the end of the text.
#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    pub text: &'a str,
    pub offset: usize,
}

impl Word<'_> {
    pub fn is(self, keyword: &str) -> bool {
        self.text.eq_ignore_ascii_case(keyword)
    }

    pub fn error(self, message: impl Into<String>) -> TextError {
        TextError { offset: self.offset, message: message.into() }
    }

    pub fn instead_of(self, expected: &str) -> TextError {
        match self.text {
            "" => self.error(format!("expected {expected}, but the text ends")),
            found => self.error(format!("expected {expected}, not `{found:.64}`")),
        }
    }
}

/// One word or more, with `|` between them.
pub(super) type Value<'a> = Vec<Word<'a>>;

pub(super) struct Clause<'a> {
    pub name: Word<'a>,
    /// What stands without a key: a register, or flags.
    pub operands: Vec<Value<'a>>,
    pub settings: Vec<(Word<'a>, Value<'a>)>,
    /// The ranges of a table.
    pub inner: Vec<Clause<'a>>,
}

pub(super) fn clauses(text: &str) -> Result<Vec<Clause<'_>>> {
    let mut scanner =
        Scanner { text, offset: text.len() - text.trim_start_matches('\u{feff}').len() };
    let mut clauses = Vec::new();
    while !scanner.peek().text.is_empty() {
        let name = scanner.word("a root parameter")?;
        scanner.expect("(", "`(`")?;
        clauses.push(scanner.clause(name, true)?);
        if !scanner.peek().text.is_empty() {
            scanner.expect(",", "`,`")?;
        }
    }
    Ok(clauses)
}

struct Scanner<'a> {
    text: &'a str,
    offset: usize,
}

impl<'a> Scanner<'a> {
    fn peek(&self) -> Word<'a> {
        let rest = self.text[self.offset..].trim_start();
        let length = match rest.starts_with(MARKS) {
            true => Some(1),
            false => rest.find(|letter: char| letter.is_whitespace() || MARKS.contains(&letter)),
        };
        Word { text: &rest[..length.unwrap_or(rest.len())], offset: self.text.len() - rest.len() }
    }

    fn skip(&mut self, mark: &str) -> bool {
        let next = self.peek();
        if next.text == mark {
            self.offset = next.offset + mark.len();
        }
        next.text == mark
    }

    fn expect(&mut self, mark: &str, expected: &str) -> Result<()> {
        if self.skip(mark) { Ok(()) } else { Err(self.peek().instead_of(expected)) }
    }

    fn word(&mut self, expected: &str) -> Result<Word<'a>> {
        let word = self.peek();
        if word.text.is_empty() || word.text.starts_with(MARKS) {
            return Err(word.instead_of(expected));
        }
        self.offset = word.offset + word.text.len();
        Ok(word)
    }

    fn value(&mut self, first: Word<'a>) -> Result<Value<'a>> {
        let mut words = vec![first];
        while self.skip("|") {
            words.push(self.word("a flag")?);
        }
        Ok(words)
    }

    /// Reads from after the opening parenthesis.
    fn clause(&mut self, name: Word<'a>, is_outermost: bool) -> Result<Clause<'a>> {
        let mut clause = Clause { name, operands: vec![], settings: vec![], inner: vec![] };
        loop {
            let word = self.word("an argument")?;
            if is_outermost && self.skip("(") {
                clause.inner.push(self.clause(word, false)?);
            } else if self.skip("=") {
                let first = self.word("a value")?;
                clause.settings.push((word, self.value(first)?));
            } else {
                clause.operands.push(self.value(word)?);
            }
            if !self.skip(",") {
                return self.expect(")", "`,` or `)`").map(|()| clause);
            }
        }
    }
}
