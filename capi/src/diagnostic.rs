//! `dxilc_diagnostic`: a message with its place.

use std::ffi::c_char;

use dxilc::{Diagnostic, Error, ErrorKind};

use crate::strings::Strings;

#[derive(Clone, Copy)]
pub enum Severity {
    /// What a shader printed.
    None,
    Error,
    Warning,
    Note,
    Remark,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct RawDiagnostic {
    size: usize,
    message: *const c_char,
    file: *const c_char,
    instruction: *const c_char,
    line: u32,
    column: u32,
    severity: u32,
    needed_shader_model: u32,
    input: isize,
}

impl RawDiagnostic {
    pub fn new(severity: Severity, message: &str, strings: &mut Strings) -> Self {
        Self {
            size: size_of::<Self>(),
            message: strings.keep(message),
            file: c"".as_ptr(),
            instruction: c"".as_ptr(),
            line: 0,
            column: 0,
            severity: severity as u32,
            needed_shader_model: 0,
            input: -1,
        }
    }

    pub fn at(self, file: Option<&str>, line: Option<u32>, strings: &mut Strings) -> Self {
        Self { file: strings.keep(file.unwrap_or_default()), line: line.unwrap_or(0), ..self }
    }

    pub fn of(severity: Severity, diagnostic: &Diagnostic, strings: &mut Strings) -> Self {
        let place = &diagnostic.location;
        Self {
            instruction: strings.keep(place.instruction.as_deref().unwrap_or_default()),
            column: place.column.unwrap_or(0),
            ..Self::new(severity, &diagnostic.message, strings).at(
                place.file.as_deref(),
                place.line,
                strings,
            )
        }
    }

    pub fn of_error(error: &Error, strings: &mut Strings) -> Self {
        Self {
            needed_shader_model: match error.kind() {
                ErrorKind::NeedsShaderModel(model) => model.major() << 16 | model.minor(),
                _ => 0,
            },
            input: error.stage_index().map_or(-1, usize::cast_signed),
            ..Self::of(Severity::Error, &error.diagnostics()[0], strings)
        }
    }
}
