//! dxilc's C API. `include/dxilc.h` documents each function, and what it asks of its caller.

mod boundary;
mod options;
mod shader;

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr;

use dxilc::{Compiler, Form, PatchTable};

use boundary::{Blob, Out, Status, array, create, guard, invalid, required, text};
use options::{RawOptions, Specialization};
use shader::ShaderHandle;

#[unsafe(no_mangle)]
extern "C" fn dxilc_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[unsafe(no_mangle)]
extern "C" fn dxilc_compiler_create(out: Out<'_, Compiler>, error: Out<'_, Blob>) -> Status {
    create(out, error, || Ok(Compiler::new()))
}

#[unsafe(no_mangle)]
extern "C" fn dxilc_compiler_destroy(_compiler: Option<Box<Compiler>>) {}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_compile(
    compiler: Option<&mut Compiler>,
    spirv: *const u32,
    word_count: usize,
    options: *const RawOptions<'_>,
    out: Out<'_, ShaderHandle>,
    error: Out<'_, Blob>,
) -> Status {
    create(out, error, || {
        // SAFETY: the header asks that both be null or valid during the call.
        let (spirv, options) =
            unsafe { (array(spirv, word_count, "the SPIR-V")?, options::read(options)?) };
        Ok(ShaderHandle::new(required(compiler, "the compiler")?.compile(spirv, &options)?))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_compile_dxil(
    compiler: Option<&mut Compiler>,
    container: *const u8,
    size: usize,
    options: *const RawOptions<'_>,
    out: Out<'_, ShaderHandle>,
    error: Out<'_, Blob>,
) -> Status {
    create(out, error, || {
        // SAFETY: the header asks that both be null or valid during the call.
        let (container, options) =
            unsafe { (array(container, size, "the container")?, options::read(options)?) };
        Ok(ShaderHandle::new(
            required(compiler, "the compiler")?.compile_dxil(container, &options)?,
        ))
    })
}

#[repr(C)]
struct LinkStage<'a> {
    spirv: *const u32,
    word_count: usize,
    options: *const RawOptions<'a>,
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_link(
    compiler: Option<&mut Compiler>,
    stages: *const LinkStage<'_>,
    count: usize,
    out: *mut MaybeUninit<Option<Box<ShaderHandle>>>,
    error: Out<'_, Blob>,
) -> Status {
    guard(error, || {
        // SAFETY: the header asks for room for `count` shaders.
        let slots = unsafe { ptr::slice_from_raw_parts_mut(out, count).as_mut() };
        let slots = required(slots, "the place for the result")?.iter_mut();
        let slots: Vec<_> = slots.map(|slot| slot.write(None)).collect();
        let mut inputs = Vec::new();
        // SAFETY: the header asks for `count` stages, whose pointers are null or valid during the call.
        unsafe {
            for stage in array(stages, count, "the array of stages")? {
                let spirv = array(stage.spirv, stage.word_count, "the SPIR-V")?;
                inputs.push((spirv, options::read(stage.options)?));
            }
        }
        let inputs: Vec<_> = inputs.iter().map(|(spirv, options)| (*spirv, options)).collect();
        for (slot, output) in
            slots.into_iter().zip(required(compiler, "the compiler")?.link(&inputs)?)
        {
            *slot = Some(Box::new(ShaderHandle::new(output)));
        }
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_emit(
    compiler: Option<&mut Compiler>,
    spirv: *const u32,
    word_count: usize,
    options: *const RawOptions<'_>,
    form: u32,
    out: Out<'_, Blob>,
    error: Out<'_, Blob>,
) -> Status {
    const FORMS: [Form; 4] = [Form::ShaderIr, Form::Optimized, Form::Legal, Form::Dxil];
    create(out, error, || {
        let form =
            *FORMS.get(form as usize).ok_or_else(|| invalid(format_args!("{form} is no form")))?;
        // SAFETY: the header asks that both be null or valid during the call.
        let (spirv, options) =
            unsafe { (array(spirv, word_count, "the SPIR-V")?, options::read(options)?) };
        Ok(Blob::new(required(compiler, "the compiler")?.emit(spirv, &options, form)?))
    })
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
