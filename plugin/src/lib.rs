//! dxilc's passes for `opt -load-pass-plugin`. `docs/custom-passes.md` is the manual.

use std::error::Error;
use std::ffi::{CStr, CString, c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};

use dxilc_container::{AssembleOptions, Digest};
use dxilc_downgrade::DataLayout;
use dxilc_llvm_glue::Module;
use dxilc_ops::OpTable;
use dxilc_passes::{Job, Level, Options, Pipeline};
use dxilc_shader_ir::{self as ir, Diagnostic};

/// Room for `llvm::PassPluginLibraryInfo`, which `register.cpp` fills.
#[repr(C)]
pub struct PluginInfo([usize; 5]);

unsafe extern "C" {
    fn dxilc_plugin_describe(info: &mut PluginInfo, version: *const c_char);
    fn dxilc_plugin_report(module: *mut c_void, message: *const c_char, is_error: bool);
}

/// What `opt` looks for. It is here because a Rust library exports none of its C++ symbols.
#[unsafe(no_mangle)]
pub extern "C" fn llvmGetPassPluginInfo() -> PluginInfo {
    let (mut info, version) = (PluginInfo([0; 5]), concat!(env!("CARGO_PKG_VERSION"), "\0"));
    // SAFETY: the C++ asserts the size of `info`, and `version` is static and ends in NUL.
    unsafe { dxilc_plugin_describe(&mut info, version.as_ptr().cast()) };
    info
}

/// # Safety
/// `name` ends in NUL.
#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_plugin_has_pass(name: *const c_char) -> bool {
    // SAFETY: the caller vouches for it.
    let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
    let mut names = Pipeline::pass_names().chain(["import", "optimize", "legalize"]);
    container_path(&name).is_some() || names.any(|known| known == name)
}

/// # Safety
/// `module` is the `llvm::Module` that a pass was given, and `name` ends in NUL.
#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_plugin_run(module: *mut c_void, name: *const c_char) {
    // SAFETY: the caller vouches for it.
    let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
    // SAFETY: a module pass has its module to itself.
    let work = || unsafe { Module::with_borrowed(module, |module| run(module, &name)) };
    let result = catch_unwind(AssertUnwindSafe(work));
    let report = |message: String, is_error| {
        let message = CString::new(format!("dxilc-{name}: {message}").replace('\0', ""));
        // SAFETY: the module is still live, and so is the message during the call.
        unsafe { dxilc_plugin_report(module, message.unwrap_or_default().as_ptr(), is_error) }
    };
    match result.unwrap_or_else(|_| Err("this is a bug in dxilc".into())) {
        Ok(warnings) => warnings.iter().for_each(|warning| report(warning.to_string(), false)),
        Err(error) => report(error.to_string(), true),
    }
}

fn container_path(name: &str) -> Option<&str> {
    name.strip_prefix("container<")?.strip_suffix('>')
}

/// Returns the warnings. Between passes, the interface lives in the module's metadata.
fn run(module: &Module<'_>, name: &str) -> Result<Vec<Diagnostic>, Box<dyn Error>> {
    let mut interface = ir::natural::stated_interface(module)?;
    let (options, mut passes) = (Options::default(), Pipeline::new());
    let mut job = Job::new(module, &mut interface, OpTable::standard(), &options);
    passes.import(&mut job)?;
    match (name, container_path(name)) {
        (_, Some(path)) => return write_container(&mut passes, &mut job, path),
        ("import", _) => {}
        ("optimize", _) => passes.optimize(&mut job, Level::default())?,
        ("legalize", _) => _ = passes.legalize(&mut job)?,
        _ => passes.run_pass(&mut job, name)?,
    }
    ir::write_interface(module, job.interface);
    Ok(Vec::new())
}

fn write_container(
    passes: &mut Pipeline,
    job: &mut Job<'_, '_>,
    path: &str,
) -> Result<Vec<Diagnostic>, Box<dyn Error>> {
    passes.optimize(job, Level::O0)?;
    let legal = passes.legalize(job)?;
    let emitted = passes.emit(job, legal)?;
    let is_native = emitted.program.native_16_bit;
    let layout = if is_native { DataLayout::Native16Bit } else { DataLayout::MinPrecision };
    let mut module = dxilc_downgrade::downgrade(job.module, layout)?;
    let digest = if emitted.experimental { Digest::Preview } else { Digest::Real };
    let options = AssembleOptions { digest, root_signature: emitted.root_signature.as_ref() };
    let container = dxilc_container::assemble(&mut module, &emitted.program, job.table, options)?;
    std::fs::write(path, container.bytes).map_err(|error| format!("{path}: {error}"))?;
    Ok(emitted.warnings)
}
