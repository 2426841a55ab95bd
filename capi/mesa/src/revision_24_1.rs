//! The revision of Mesa 24.1: eleven arguments, with a validator version and a logger.

use std::ffi::{CString, c_char, c_int, c_uint, c_void};

use dxilc::{Flip, Form, Options, ShaderModel, ValidatorVersion};

use crate::compilers::with_compiler;
use crate::{Cbv, Object, Source, Specialization, deliver, draw_base};

const FLIP_Y: u32 = 1;
const FLIP_Z: u32 = 2;
/// How far from those bits the ones lie that say "as the runtime data tells".
const CONDITIONAL_SHIFT: u32 = 2;

#[repr(C)]
struct Conf {
    runtime_data_cbv: Cbv,
    push_constant_cbv: Cbv,
    zero_based_vertex_instance_id: u8,
    zero_based_compute_workgroup_id: u8,
    flip_mode: u32,
    y_mask: u16,
    z_mask: u16,
    declared_read_only_images_as_srvs: u8,
    inferred_read_only_images_as_srvs: u8,
    force_sample_rate_shading: u8,
    lower_view_index: u8,
    lower_view_index_to_rt_layer: u8,
    shader_model_max: u32,
}

const _: () = assert!(size_of::<Conf>() == 40);

#[repr(C)]
struct DebugOptions {
    dump_nir: u8,
}

#[repr(C)]
struct Logger {
    context: *mut c_void,
    log: Option<unsafe extern "C" fn(*mut c_void, *const c_char)>,
}

impl Conf {
    /// Both versions have their major number in the upper half. A validator of 0 means "none".
    fn apply(&self, validator: u32, options: &mut Options) -> dxilc::Result<()> {
        if validator != 0 {
            options.validator_version = ValidatorVersion::new(validator >> 16, validator & 0xffff)?;
        }
        let minor = (self.shader_model_max & 0xffff).min(options.validator_version.minor());
        options.shader_model = Some(ShaderModel::new(self.shader_model_max >> 16, minor)?);

        options.bindings.runtime_data = self.runtime_data_cbv.into();
        options.bindings.push_constants = self.push_constant_cbv.into();
        options.bindings.declared_read_only_as_srv = self.declared_read_only_images_as_srvs != 0;
        options.bindings.inferred_read_only_as_srv = self.inferred_read_only_images_as_srvs != 0;
        options.bindings.input_attachments_as_storage = true;
        options.draw_base = draw_base(self.zero_based_vertex_instance_id);
        options.dispatch_base = self.zero_based_compute_workgroup_id == 0;
        options.flip_y = self.flip(FLIP_Y, self.y_mask);
        options.flip_z = self.flip(FLIP_Z, self.z_mask);
        options.force_sample_rate = self.force_sample_rate_shading != 0;
        options.view_index_from_runtime_data = self.lower_view_index != 0;
        options.view_index_to_layer = self.lower_view_index_to_rt_layer != 0;
        Ok(())
    }

    fn flip(&self, axis: u32, viewports: u16) -> Flip {
        if self.flip_mode & axis != 0 {
            Flip::Viewports(viewports)
        } else if self.flip_mode & axis << CONDITIONAL_SHIFT != 0 {
            Flip::RuntimeData
        } else {
            Flip::Never
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn spirv_to_dxil(
    words: *const u32,
    word_count: usize,
    specializations: *const Specialization,
    specialization_count: c_uint,
    stage: c_int,
    entry_point: *const c_char,
    validator: u32,
    debug_options: *const DebugOptions,
    conf: *const Conf,
    logger: *const Logger,
    out: *mut Object,
) -> bool {
    let shader =
        Source { words, word_count, specializations, specialization_count, stage, entry_point };
    // SAFETY: the header asks that each pointer be null or valid during the call.
    let (debug_options, conf, logger) =
        unsafe { (debug_options.as_ref(), conf.as_ref(), logger.as_ref()) };
    let log = |message: &str| {
        if let Some(&Logger { context, log: Some(log) }) = logger {
            let line = CString::new(message.replace('\0', "") + "\n").unwrap_or_default();
            // SAFETY: the callback is the caller's, and is given its own context and a C string.
            unsafe { log(context, line.as_ptr()) };
        }
    };
    let compile = || {
        // SAFETY: as above.
        let (words, mut options) = unsafe { shader.read()? };
        conf.ok_or("conf is null")?
            .apply(validator, &mut options)
            .map_err(|error| error.to_string())?;
        if debug_options.is_some_and(|debug| debug.dump_nir != 0) {
            with_compiler(|it| it.emit(words, &options, Form::Legal))
                .iter()
                .for_each(|text| log(text));
        }
        let output =
            with_compiler(|it| it.compile(words, &options)).map_err(|error| error.to_string())?;
        output.warnings().iter().for_each(|warning| log(&format!("warning: {warning}")));
        Ok(output)
    };
    // SAFETY: as above.
    unsafe { deliver(out, compile) }.inspect_err(|message| log(message)).is_ok()
}
