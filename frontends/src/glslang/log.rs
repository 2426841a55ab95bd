//! Turns glslang's log into diagnostics.

use super::includes::path_of;
use crate::diagnostic::split_place;
use crate::files::Files;
use crate::{Severity, SourceDiagnostic};

/// Lines that only sum up the others.
const SUMMARIES: &[&str] =
    &["compilation terminated", "compilation errors.", "HLSL parsing failed"];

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
        // After an error, each rule of the HLSL grammar that was under way says what it expected.
        let follows_error = diagnostics
            .iter()
            .any(|earlier: &SourceDiagnostic| earlier.severity == Severity::Error);
        let is_echo = follows_error && diagnostic.message.starts_with("expected ");
        if !is_echo && !diagnostics.contains(&diagnostic) {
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
    // Methods of HLSL's objects have a prefix inside glslang, and so has what the prelude declares.
    let mut token = token.trim_start_matches("__BI_").trim_start_matches("dxilc_");
    let message = match message.trim() {
        "Expected" => format!("expected {}", std::mem::take(&mut token)),
        message if token.is_empty() => message.to_owned(),
        message => format!("`{token}`: {message}"),
    };
    Some(
        SourceDiagnostic::new(severity, message)
            .at(path_of(file, files), line, column)
            .on_token(token),
    )
}
