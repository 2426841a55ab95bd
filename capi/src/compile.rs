//! The functions that take a compiler: each kind of input, to a shader or to text.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use dxilc::{Compiler, Form, Options};

use crate::boundary::{
    Blob, Out, Result, Status, array, create, create_each, invalid, required, text,
};
use crate::options::{self, RawOptions};
use crate::pipelines;
use crate::shader::ShaderHandle;

fn form_of(number: u32) -> Result<Form> {
    const FORMS: [Form; 4] = [Form::ShaderIr, Form::Optimized, Form::Legal, Form::Dxil];
    FORMS.get(number as usize).copied().ok_or_else(|| invalid(format_args!("{number} is no form")))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_compile(
    compiler: Option<&mut Compiler>,
    start: *const u32,
    count: usize,
    options: *const RawOptions<'_>,
    out: Out<'_, ShaderHandle>,
    error: Out<'_, Blob>,
) -> Status {
    create(out, error, || {
        // SAFETY: the header asks that both be null or valid during the call.
        let (input, options) =
            unsafe { (array(start, count, "the SPIR-V")?, options::read(options)?) };
        Ok(ShaderHandle::new(required(compiler, "the compiler")?.compile(input, &options)?))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_compile_ir(
    compiler: Option<&mut Compiler>,
    start: *const u8,
    count: usize,
    options: *const RawOptions<'_>,
    out: Out<'_, ShaderHandle>,
    error: Out<'_, Blob>,
) -> Status {
    create(out, error, || {
        // SAFETY: the header asks that both be null or valid during the call.
        let (input, options) = unsafe { (array(start, count, "the IR")?, options::read(options)?) };
        Ok(ShaderHandle::new(required(compiler, "the compiler")?.compile_ir(input, &options)?))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_compile_dxil(
    compiler: Option<&mut Compiler>,
    start: *const u8,
    count: usize,
    options: *const RawOptions<'_>,
    out: Out<'_, ShaderHandle>,
    error: Out<'_, Blob>,
) -> Status {
    create(out, error, || {
        // SAFETY: the header asks that both be null or valid during the call.
        let (input, options) =
            unsafe { (array(start, count, "the container")?, options::read(options)?) };
        Ok(ShaderHandle::new(required(compiler, "the compiler")?.compile_dxil(input, &options)?))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_emit(
    compiler: Option<&mut Compiler>,
    start: *const u32,
    count: usize,
    options: *const RawOptions<'_>,
    form: u32,
    out: Out<'_, Blob>,
    error: Out<'_, Blob>,
) -> Status {
    create(out, error, || {
        // SAFETY: the header asks that both be null or valid during the call.
        let (input, options) =
            unsafe { (array(start, count, "the SPIR-V")?, options::read(options)?) };
        Ok(Blob::new(required(compiler, "the compiler")?.emit(input, &options, form_of(form)?)?))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_emit_ir(
    compiler: Option<&mut Compiler>,
    start: *const u8,
    count: usize,
    options: *const RawOptions<'_>,
    form: u32,
    out: Out<'_, Blob>,
    error: Out<'_, Blob>,
) -> Status {
    create(out, error, || {
        // SAFETY: the header asks that both be null or valid during the call.
        let (input, options) = unsafe { (array(start, count, "the IR")?, options::read(options)?) };
        Ok(Blob::new(required(compiler, "the compiler")?.emit_ir(
            input,
            &options,
            form_of(form)?,
        )?))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_emit_dxil(
    compiler: Option<&mut Compiler>,
    start: *const u8,
    count: usize,
    options: *const RawOptions<'_>,
    form: u32,
    out: Out<'_, Blob>,
    error: Out<'_, Blob>,
) -> Status {
    create(out, error, || {
        // SAFETY: the header asks that both be null or valid during the call.
        let (input, options) =
            unsafe { (array(start, count, "the container")?, options::read(options)?) };
        Ok(Blob::new(required(compiler, "the compiler")?.emit_dxil(
            input,
            &options,
            form_of(form)?,
        )?))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_run_passes(
    compiler: Option<&mut Compiler>,
    start: *const u8,
    count: usize,
    options: *const RawOptions<'_>,
    passes: *const c_char,
    out: Out<'_, Blob>,
    error: Out<'_, Blob>,
) -> Status {
    create(out, error, || {
        // SAFETY: the header asks that all be null or valid during the call.
        let (ir, options, passes) =
            unsafe { (array(start, count, "the IR")?, options::read(options)?, text(passes)) };
        let (compiler, passes) = (required(compiler, "the compiler")?, required(passes, "passes")?);
        Ok(Blob::new(pipelines::run(compiler, ir, &options, &passes)?))
    })
}

#[repr(C)]
struct LinkStage<'a> {
    spirv: *const u32,
    word_count: usize,
    options: *const RawOptions<'a>,
}

#[repr(C)]
struct LibraryModule<'a> {
    name: *const c_char,
    stage: LinkStage<'a>,
}

impl LinkStage<'_> {
    /// # Safety
    /// Its pointers are null, or valid for as long as it is borrowed.
    unsafe fn read(&self) -> Result<(&[u32], Options)> {
        // SAFETY: the caller vouches for both.
        unsafe {
            Ok((array(self.spirv, self.word_count, "the SPIR-V")?, options::read(self.options)?))
        }
    }
}

/// # Safety
/// `start` is null, or points at `count` stages whose pointers are null or valid.
unsafe fn with_stages<T>(
    start: *const LinkStage<'_>,
    count: usize,
    work: impl FnOnce(&[(&[u32], &Options)]) -> Result<T>,
) -> Result<T> {
    // SAFETY: the caller vouches for the array and for what is in it.
    let stages: Vec<_> = unsafe {
        array(start, count, "the array of stages")?
            .iter()
            .map(|it| it.read())
            .collect::<Result<_>>()?
    };
    work(&Vec::from_iter(stages.iter().map(|(spirv, options)| (*spirv, options))))
}

/// # Safety
/// As for [`with_stages`].
unsafe fn with_modules<T>(
    start: *const LibraryModule<'_>,
    count: usize,
    work: impl FnOnce(&[(&str, &[u32], &Options)]) -> Result<T>,
) -> Result<T> {
    // SAFETY: the caller vouches for the array and for what is in it.
    let modules: Vec<_> = unsafe {
        let modules = array(start, count, "the array of modules")?.iter();
        modules
            .map(|it| Ok((text(it.name).unwrap_or_default(), it.stage.read()?)))
            .collect::<Result<_>>()?
    };
    work(&Vec::from_iter(modules.iter().map(|(name, (spirv, options))| (&**name, *spirv, options))))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_link(
    compiler: Option<&mut Compiler>,
    stages: *const LinkStage<'_>,
    count: usize,
    out: *mut MaybeUninit<Option<Box<ShaderHandle>>>,
    error: Out<'_, Blob>,
) -> Status {
    let link = |stages: &[(&[u32], &Options)]| {
        let outputs = required(compiler, "the compiler")?.link(stages)?;
        Ok(outputs.into_iter().map(ShaderHandle::new).collect())
    };
    // SAFETY: the header asks for `count` stages, and room for as many shaders.
    unsafe { create_each(out, count, error, || with_stages(stages, count, link)) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_emit_linked(
    compiler: Option<&mut Compiler>,
    stages: *const LinkStage<'_>,
    count: usize,
    form: u32,
    out: *mut MaybeUninit<Option<Box<Blob>>>,
    error: Out<'_, Blob>,
) -> Status {
    let emit = |stages: &[(&[u32], &Options)]| {
        let texts = required(compiler, "the compiler")?.emit_linked(stages, form_of(form)?)?;
        Ok(texts.into_iter().map(Blob::new).collect())
    };
    // SAFETY: the header asks for `count` stages, and room for as many texts.
    unsafe { create_each(out, count, error, || with_stages(stages, count, emit)) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_library(
    compiler: Option<&mut Compiler>,
    modules: *const LibraryModule<'_>,
    count: usize,
    out: Out<'_, ShaderHandle>,
    error: Out<'_, Blob>,
) -> Status {
    let compile = |modules: &[(&str, &[u32], &Options)]| {
        Ok(ShaderHandle::new(required(compiler, "the compiler")?.library(modules)?))
    };
    // SAFETY: the header asks for `count` modules.
    create(out, error, || unsafe { with_modules(modules, count, compile) })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_emit_library(
    compiler: Option<&mut Compiler>,
    modules: *const LibraryModule<'_>,
    count: usize,
    form: u32,
    out: Out<'_, Blob>,
    error: Out<'_, Blob>,
) -> Status {
    let emit = |modules: &[(&str, &[u32], &Options)]| {
        Ok(Blob::new(required(compiler, "the compiler")?.emit_library(modules, form_of(form)?)?))
    };
    // SAFETY: the header asks for `count` modules.
    create(out, error, || unsafe { with_modules(modules, count, emit) })
}
