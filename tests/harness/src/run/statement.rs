//! Cuts a test file into statements: a keyword, words, `name=value` options, and for a shader its text.

use std::str::FromStr;

pub(super) struct Statement<'a> {
    pub line: usize,
    pub keyword: &'a str,
    /// What follows the keyword, options included.
    pub words: Vec<&'a str>,
    pub body: String,
}

/// An indented line continues the statement above. A shader's text runs to a line that is `end`.
pub(super) fn split(text: &str) -> Result<Vec<Statement<'_>>, (usize, String)> {
    let mut statements: Vec<Statement> = Vec::new();
    let mut lines = (1..).zip(text.lines());
    while let Some((line, content)) = lines.next() {
        let mut words = content.split_whitespace().take_while(|word| !word.starts_with('#'));
        if content.starts_with([' ', '\t'])
            && let Some(above) = statements.last_mut()
        {
            above.words.extend(words);
            continue;
        }
        let Some(keyword) = words.next() else { continue };
        let mut body = String::new();
        if keyword == "shader" {
            loop {
                let (_, content) = lines.next().ok_or((line, "this shader has no `end`".into()))?;
                if content.trim_end() == "end" {
                    break;
                }
                body.extend([content, "\n"]);
            }
        }
        statements.push(Statement { line, keyword, words: words.collect(), body });
    }
    Ok(statements)
}

fn parse<T: FromStr>(what: &str, text: &str) -> Result<T, String> {
    text.parse().map_err(|_| format!("`{text}` cannot be {what}"))
}

impl<'a> Statement<'a> {
    /// Takes the first word that is not an option.
    pub fn word(&mut self, what: &str) -> Result<&'a str, String> {
        let index = self.words.iter().position(|word| !word.contains('='));
        Ok(self.words.remove(index.ok_or_else(|| format!("`{}` needs {what}", self.keyword))?))
    }

    pub fn number(&mut self, what: &str) -> Result<u32, String> {
        parse(what, self.word(what)?)
    }

    /// Takes one to three counts; those left out are 1.
    pub fn counts(&mut self) -> Result<[u32; 3], String> {
        let mut counts = [self.number("a count")?, 1, 1];
        for count in &mut counts[1..] {
            if let Ok(word) = self.word("a count") {
                *count = parse("a count", word)?;
            }
        }
        Ok(counts)
    }

    /// Takes the option `name=...`.
    pub fn text(&mut self, name: &str) -> Option<&'a str> {
        let value = |word: &'a str| word.strip_prefix(name)?.strip_prefix('=');
        let index = self.words.iter().position(|word| value(word).is_some())?;
        value(self.words.remove(index))
    }

    pub fn option<T: FromStr>(&mut self, name: &str, default: T) -> Result<T, String> {
        self.text(name).map_or(Ok(default), |text| parse(&format!("`{name}`"), text))
    }

    pub fn list<T: FromStr>(&mut self, name: &str, separator: char) -> Result<Vec<T>, String> {
        let items = self.text(name).into_iter().flat_map(|text| text.split(separator));
        items.map(|item| parse(&format!("part of `{name}`"), item)).collect()
    }

    /// Takes an option that must be one of `choices`, and gives its place among them.
    pub fn choice(&mut self, name: &str, choices: &[&str]) -> Result<Option<i32>, String> {
        let Some(text) = self.text(name) else { return Ok(None) };
        let index = choices.iter().position(|&choice| choice == text);
        let index = index.ok_or_else(|| format!("`{name}` is one of {}", choices.join(", ")))?;
        Ok(Some(index as i32))
    }

    /// Takes all that is left, once the options are gone.
    pub fn rest(&mut self) -> Result<Vec<&'a str>, String> {
        match self.words.iter().find(|word| word.contains('=')) {
            Some(option) => Err(format!("`{}` has no option `{option}`", self.keyword)),
            None => Ok(std::mem::take(&mut self.words)),
        }
    }
}
