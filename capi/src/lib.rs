//! dxilc's C API. `include/dxilc.h` documents each function, and what it asks of its caller.

mod boundary;
mod compile;
mod diagnostic;
mod options;
mod patch;
mod pipelines;
mod printf;
mod reflection;
mod root_signature;
mod shader;
mod strings;

use std::ffi::c_char;

use dxilc::{Compiler, Ops};

use boundary::{Blob, Out, Status, create, guard, required, text};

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
extern "C" fn dxilc_ops_create(out: Out<'_, Ops>, error: Out<'_, Blob>) -> Status {
    create(out, error, || Ok(Ops::default()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_ops_add(
    ops: Option<&mut Ops>,
    name: *const c_char,
    source: *const c_char,
    error: Out<'_, Blob>,
) -> Status {
    guard(error, || {
        // SAFETY: the header asks for C strings.
        let (name, source) = unsafe { (text(name), text(source)) };
        Ok(required(ops, "the ops")?
            .add(&required(name, "the name")?, &required(source, "the text")?)?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn dxilc_ops_destroy(_ops: Option<Box<Ops>>) {}
