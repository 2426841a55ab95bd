//! Patch tables, and setting constants by them.

use std::ffi::c_char;
use std::ptr;

use dxilc::PatchTable;

use crate::boundary::{Blob, Out, Status, create, guard, required, text};
use crate::options::{self, Specialization};
use crate::shader::ShaderHandle;

#[unsafe(no_mangle)]
extern "C" fn dxilc_shader_patch_table(
    shader: Option<&ShaderHandle>,
    json: Out<'_, Blob>,
    error: Out<'_, Blob>,
) -> Status {
    create(json, error, || {
        Ok(Blob::new(required(shader, "the shader")?.output().patch_table().to_json()))
    })
}

#[unsafe(no_mangle)]
extern "C" fn dxilc_shader_create_patch_table(
    shader: Option<&ShaderHandle>,
    out: Out<'_, PatchTable>,
    error: Out<'_, Blob>,
) -> Status {
    create(out, error, || Ok(required(shader, "the shader")?.output().patch_table()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_patch_table_create(
    json: *const c_char,
    out: Out<'_, PatchTable>,
    error: Out<'_, Blob>,
) -> Status {
    // SAFETY: the header asks for a C string.
    create(out, error, || Ok(PatchTable::from_json(&required(unsafe { text(json) }, "the JSON")?)?))
}

#[unsafe(no_mangle)]
extern "C" fn dxilc_patch_table_destroy(_table: Option<Box<PatchTable>>) {}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_patch(
    table: Option<&PatchTable>,
    container: *mut u8,
    size: usize,
    values: *const Specialization,
    value_count: usize,
    error: Out<'_, Blob>,
) -> Status {
    guard(error, || {
        // SAFETY: the header asks for `size` bytes that are the caller's own, and `value_count` values.
        let (container, values) = unsafe {
            let container = ptr::slice_from_raw_parts_mut(container, size).as_mut();
            (required(container, "the container")?, options::specializations(values, value_count)?)
        };
        Ok(required(table, "the table")?.apply(container, &values)?)
    })
}
