//! Turns glslang's log into diagnostics.

use crate::diagnostic::split_place;
use crate::files::Files;
use crate::includes::path_of;
use crate::{Severity, SourceDiagnostic};

/// Lines that only sum up the others.
const SUMMARIES: &[&str] = &["compilation terminated", "compilation errors."];

pub(super) fn read(log: &str, files: &Files<'_>) -> Vec<SourceDiagnostic> {
    let mut diagnostics = vec![];
    for line in log.lines().filter(|line| !SUMMARIES.iter().any(|summary| line.contains(summary))) {
        let (severity, rest) = match line.split_once(": ") {
            Some(("ERROR" | "INTERNAL ERROR" | "error", rest)) => (Severity::Error, rest),
            Some(("Missing functionality" | "TBD functionality", _)) => (Severity::Error, line),
            Some(("WARNING" | "warning", rest)) => (Severity::Warning, rest),
            _ => continue,
        };
        let diagnostic = located(severity, rest, files)
            .unwrap_or_else(|| SourceDiagnostic::new(severity, rest.trim()));
        if !diagnostics.contains(&diagnostic) {
            diagnostics.push(diagnostic);
        }
    }
    diagnostics
}

/// Reads `file:line:column: 'token' : message`.
fn located(severity: Severity, text: &str, files: &Files<'_>) -> Option<SourceDiagnostic> {
    let (place, message) = text.split_once(": ")?;
    let (file, line, column) = split_place(place)?;
    let (token, message) = message
        .strip_prefix('\'')
        .and_then(|rest| rest.split_once("' : "))
        .unwrap_or(("", message));
    let message = match message.trim() {
        // The stack of its parser is full.
        "memory exhausted" => "this nests too deep: an `if` has at most 1400 of `else`".to_owned(),
        message if token.is_empty() => message.to_owned(),
        message => format!("`{token}`: {message}"),
    };
    Some(
        SourceDiagnostic::new(severity, message)
            .at(path_of(file, files), line, column)
            .on_token(token),
    )
}
