//! Shows errors and warnings on standard error: for people with the source and a caret, or as JSON.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io::Write as _;

use anstyle::{AnsiColor, Style};
use clap::{Args, ValueEnum};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::failure::{Failure, Message, Result, Severity};

const JSON_VERSION: u32 = 1;
/// Of a longer source line, as generators write, only the part around the caret is shown.
const SHOWN_CHARACTERS: usize = 200;

#[derive(Args, Clone, Copy, Default)]
#[command(next_help_heading = "Messages")]
pub struct Reporter {
    /// The form of errors and warnings; JSON has an object on each line
    #[arg(long, global = true, value_name = "FORM", default_value = "text")]
    diagnostics: Form,
    /// Whether messages have colour; `auto` follows the terminal and NO_COLOR
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: clap::ColorChoice,
}

#[derive(ValueEnum, Clone, Copy, Default, PartialEq)]
enum Form {
    #[default]
    Text,
    Json,
}

impl Reporter {
    pub fn is_for_people(&self) -> bool {
        self.diagnostics == Form::Text
    }

    pub fn failure(&self, failure: &Failure) {
        let messages = failure.messages.iter().cloned().map(naming_unseen);
        self.show(Severity::Error, &Vec::from_iter(messages));
    }

    /// Goes on after an item fails, and fails at the end.
    pub fn for_each<T>(&self, items: &[T], mut work: impl FnMut(&T) -> Result<()>) -> Result<()> {
        let failures = items.iter().filter_map(|item| work(item).err());
        let status =
            failures.inspect(|failure| self.failure(failure)).map(|failure| failure.status);
        status.max().map_or(Ok(()), |status| Err(Failure::silent(status)))
    }

    pub fn note(&self, text: impl std::fmt::Display) {
        self.show(Severity::Info, &[Message::new(text)]);
    }

    /// One write for all, so that the messages of two threads do not mix.
    pub fn show(&self, severity: Severity, messages: &[Message]) {
        let render = if self.is_for_people() { as_text } else { as_json };
        let text: String = messages
            .iter()
            .map(|message| render(message.severity.unwrap_or(severity), message))
            .collect();
        let choice = match self.color {
            clap::ColorChoice::Auto => anstream::ColorChoice::Auto,
            clap::ColorChoice::Always => anstream::ColorChoice::Always,
            clap::ColorChoice::Never => anstream::ColorChoice::Never,
        };
        // There is nowhere left to report that standard error is closed.
        let _ =
            anstream::AutoStream::new(std::io::stderr().lock(), choice).write_all(text.as_bytes());
    }
}

/// Text from a web page, or files that were joined, make lines that look right and are not.
fn naming_unseen(mut message: Message) -> Message {
    let is_unseen = |it: &char| !it.is_ascii() && (it.is_whitespace() || it.width() == Some(0));
    let code = message.source_line.as_deref().and_then(|line| line.split("//").next());
    let found = code.unwrap_or_default().chars().zip(1..).find(|it| is_unseen(&it.0));
    if let Some((unseen, column)) = found {
        let code = u32::from(unseen);
        let _ =
            write!(message.message, "; column {column} has the invisible character U+{code:04X}");
    }
    message
}

fn as_json(severity: Severity, message: &Message) -> String {
    #[derive(serde::Serialize)]
    struct Line<'a> {
        version: u32,
        severity: Severity,
        message: &'a str,
        file: &'a Option<String>,
        line: Option<u32>,
        column: Option<u32>,
        instruction: &'a Option<String>,
    }
    let &Message { ref message, ref file, line, column, ref instruction, .. } = message;
    let line = Line { version: JSON_VERSION, severity, message, file, line, column, instruction };
    serde_json::to_string(&line).expect("a message has only string keys") + "\n"
}

fn as_text(severity: Severity, message: &Message) -> String {
    let (label, color) = match severity {
        Severity::Error => ("error", AnsiColor::Red),
        Severity::Warning => ("warning", AnsiColor::Yellow),
        Severity::Note => ("note", AnsiColor::Cyan),
        Severity::Info => return format!("{}\n", printable_lines(&message.message, "\n")),
    };
    let (bold, accent) = (Style::new().bold(), color.on_default().bold());
    let mut place = printable(message.file.as_deref().unwrap_or("dxilc")).into_owned();
    for number in [message.line, message.column].into_iter().map_while(|number| number) {
        let _ = write!(place, ":{number}");
    }
    // Further lines are indented, so that none passes for a message of its own.
    let body = printable_lines(&message.message, "\n  ");
    let mut text = format!("{bold}{place}:{bold:#} {accent}{label}:{accent:#} {body}");
    if let (Some(instruction), None) = (&message.instruction, &message.source_line) {
        let _ = write!(text, " (at {})", printable(instruction));
    }
    if let (Some(line), Some(source)) = (message.line, &message.source_line) {
        let (shown, indent) = excerpt(source, message.column);
        let _ = write!(text, "\n{line:>5} | {shown}\n      | {:indent$}{accent}^{accent:#}", "");
    }
    text + "\n"
}

/// The part of a source line to show, and the caret's distance from its start. Without a column,
/// the caret stands under the first word.
fn excerpt(source: &str, column: Option<u32>) -> (String, usize) {
    let characters: Vec<char> = source.trim_end().chars().collect();
    let first_word = || characters.iter().take_while(|character| character.is_whitespace()).count();
    let caret = column.map_or_else(first_word, |column| (column as usize).saturating_sub(1));
    let caret = caret.min(characters.len());
    let start = caret.saturating_sub(SHOWN_CHARACTERS / 2);
    let end = characters.len().min(start + SHOWN_CHARACTERS);
    let show =
        |part: &[char]| printable(&String::from_iter(part).replace('\t', "    ")).into_owned();
    (show(&characters[start..end]), show(&characters[start..caret]).width())
}

fn printable_lines(text: &str, separator: &str) -> String {
    text.lines().map(printable).collect::<Vec<_>>().join(separator)
}

/// Spells out the characters with which a name from a shader could steer the terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |character| character != '\t' && dxilc_inspect::steers_terminal(character);
    if !text.contains(steers) {
        return text.into();
    }
    let spell = |character: char| match steers(character) {
        true => character.escape_default().to_string(),
        false => character.to_string(),
    };
    text.chars().map(spell).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_caret_allows_for_tabs_and_wide_characters() {
        assert_eq!(excerpt("\t/*色*/ x\r", Some(8)), ("    /*色*/ x".into(), 11));
        assert_eq!(excerpt("  x = y;", None).1, 2);
        assert_eq!(excerpt("x", Some(900)).1, 1);
        assert_eq!(excerpt(&"x".repeat(5000), Some(3000)), ("x".repeat(200), 100));
    }
}
