//! The early revision: eight arguments, and twelve bytes of runtime data.

use std::ffi::{c_char, c_int, c_uint};

use dxilc::{ErrorKind, ValidatorVersion};

use crate::compilers::with_compiler;
use crate::{Cbv, Object, Source, Specialization, deliver, draw_base};

#[repr(C)]
struct Conf {
    runtime_data_cbv: Cbv,
    zero_based_vertex_instance_id: u8,
}

#[unsafe(no_mangle)]
unsafe extern "C" fn spirv_to_dxil(
    words: *const u32,
    word_count: usize,
    specializations: *const Specialization,
    specialization_count: c_uint,
    stage: c_int,
    entry_point: *const c_char,
    conf: *const Conf,
    out: *mut Object,
) -> bool {
    let shader =
        Source { words, word_count, specializations, specialization_count, stage, entry_point };
    let compile = || {
        // SAFETY: the header asks that each pointer be null or valid during the call.
        let ((words, mut options), conf) = unsafe { (shader.read()?, conf.as_ref()) };
        let conf = conf.ok_or("conf is null")?;
        options.bindings.runtime_data = conf.runtime_data_cbv.into();
        options.draw_base = draw_base(conf.zero_based_vertex_instance_id);
        options.zero_draw_index = true;

        // Callers of this revision may sign with a validator of their day, which refuses a
        // container for a later one. So ask for no more than the shader needs.
        options.validator_version = ValidatorVersion::V1_4;
        with_compiler(|compiler| match compiler.compile(words, &options) {
            Err(error) if error.kind() != ErrorKind::InvalidInput => {
                options.validator_version = ValidatorVersion::default();
                compiler.compile(words, &options)
            }
            result => result,
        })
        .map_err(|error| error.to_string())
    };
    // SAFETY: as above.
    unsafe { deliver(out, compile) }.is_ok()
}
