//! The formats of debug printf, and the text of a buffer.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use dxilc::PrintfTable;

use crate::boundary::{Blob, Out, Status, array, create, guard, required, text};
use crate::diagnostic::{RawDiagnostic, Severity};
use crate::shader::ShaderHandle;
use crate::strings::Strings;

#[unsafe(no_mangle)]
extern "C" fn dxilc_shader_printf_table(
    shader: Option<&ShaderHandle>,
    json: Out<'_, Blob>,
    error: Out<'_, Blob>,
) -> Status {
    create(json, error, || {
        Ok(Blob::new(required(shader, "the shader")?.output().printf_table().to_json()))
    })
}

#[unsafe(no_mangle)]
extern "C" fn dxilc_printf_table_create(out: Out<'_, PrintfTable>, error: Out<'_, Blob>) -> Status {
    create(out, error, || Ok(PrintfTable::default()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_printf_table_add(
    table: Option<&mut PrintfTable>,
    json: *const c_char,
    error: Out<'_, Blob>,
) -> Status {
    guard(error, || {
        // SAFETY: the header asks for a C string.
        let other = PrintfTable::from_json(&required(unsafe { text(json) }, "the JSON")?)?;
        Ok(required(table, "the table")?.merge(&other)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn dxilc_printf_table_to_json(
    table: Option<&PrintfTable>,
    json: Out<'_, Blob>,
    error: Out<'_, Blob>,
) -> Status {
    create(json, error, || Ok(Blob::new(required(table, "the table")?.to_json())))
}

#[unsafe(no_mangle)]
extern "C" fn dxilc_printf_table_destroy(_table: Option<Box<PrintfTable>>) {}

#[repr(C)]
struct Summary {
    dropped: u64,
    needed_bytes: u64,
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_printf_decode(
    table: Option<&PrintfTable>,
    buffer: *const u8,
    size: usize,
    receive: Option<unsafe extern "C" fn(*mut c_void, *const RawDiagnostic)>,
    user: *mut c_void,
    summary: Option<&mut MaybeUninit<Summary>>,
    error: Out<'_, Blob>,
) -> Status {
    guard(error, || {
        let receive = required(receive, "receive")?;
        // SAFETY: the header asks for `size` bytes.
        let log =
            required(table, "the table")?.decode(unsafe { array(buffer, size, "the buffer") }?)?;
        if let Some(summary) = summary {
            summary
                .write(Summary { dropped: log.dropped().into(), needed_bytes: log.needed_bytes() });
        }
        for message in log {
            let strings = &mut Strings::default();
            let message = match message {
                Ok(it) => RawDiagnostic::new(Severity::None, &it.text, strings).at(
                    it.file.as_deref(),
                    it.line,
                    strings,
                ),
                Err(error) => RawDiagnostic::of_error(&error, strings),
            };
            // SAFETY: the header asks for a function that takes `user`; the strings outlive the call.
            unsafe { receive(user, &message) }
        }
        Ok(())
    })
}
