//! Mesa 24.1's `spirv_to_dxil`, loaded into this process. The structs mirror its header.

use std::ffi::{CStr, c_char, c_void};
use std::path::Path;
use std::{ptr, slice};

use libloading::Library;

use crate::Result;

const STAGES: [&str; 6] =
    ["vertex", "tess-control", "tess-evaluation", "geometry", "fragment", "compute"];
const VALIDATOR_1_8: u32 = 0x1_0008;

#[repr(C)]
#[derive(Default)]
struct Configuration {
    runtime_data_space_and_register: [u32; 2],
    push_constant_space_and_register: [u32; 2],
    zero_based_ids: [bool; 2],
    flip_mode: u32,
    flip_masks: [u16; 2],
    other_switches: [bool; 5],
    shader_model_max: u32,
}

#[repr(C)]
struct Logger {
    context: *mut c_void,
    log: extern "C" fn(*mut c_void, *const c_char),
}

#[repr(C)]
struct Object {
    requires_runtime_data: bool,
    data: *mut u8,
    size: usize,
}

type Compile = unsafe extern "C" fn(
    words: *const u32,
    word_count: usize,
    specializations: *mut c_void,
    specialization_count: u32,
    stage: u32,
    entry_point: *const c_char,
    validator: u32,
    dump_nir: &bool,
    configuration: &Configuration,
    logger: &Logger,
    object: &mut Object,
) -> bool;

pub struct Mesa {
    compile: Compile,
    free: unsafe extern "C" fn(&mut Object),
    _library: Library,
}

impl Mesa {
    pub fn load() -> Result<Self> {
        Self::load_from(&dxilc_harness::peers::optimized_mesa_library()?)
    }

    pub fn load_from(path: &Path) -> Result<Self> {
        // SAFETY: the library is the pinned Mesa or our drop-in for it, whose functions have these types. It is kept
        // loaded for as long as the pointers are.
        unsafe {
            let library = Library::new(path)?;
            let compile = *library.get(b"spirv_to_dxil")?;
            let free = *library.get(b"spirv_to_dxil_free")?;
            Ok(Self { compile, free, _library: library })
        }
    }

    /// Mesa aborts or hangs on some valid shaders: try each in a worker first.
    pub fn compile(&self, spirv: &[u32], stage: &str, entry: &CStr, minor: u8) -> Result<Vec<u8>> {
        extern "C" fn ignore(_: *mut c_void, _: *const c_char) {}
        let stage = STAGES.iter().position(|&name| name == stage).ok_or("Mesa lacks this stage")?;
        let configuration = Configuration {
            runtime_data_space_and_register: [31, 0],
            push_constant_space_and_register: [30, 0],
            shader_model_max: 0x6_0000 + u32::from(minor),
            ..Configuration::default()
        };
        let logger = Logger { context: ptr::null_mut(), log: ignore };
        let mut object = Object { requires_runtime_data: false, data: ptr::null_mut(), size: 0 };
        // SAFETY: every pointer outlives the call, and on success `object` owns `size` bytes.
        unsafe {
            let compiled = (self.compile)(
                spirv.as_ptr(),
                spirv.len(),
                ptr::null_mut(),
                0,
                stage as u32,
                entry.as_ptr(),
                VALIDATOR_1_8,
                &false,
                &configuration,
                &logger,
                &mut object,
            );
            if !compiled {
                return Err("Mesa refuses this shader".into());
            }
            let container = slice::from_raw_parts(object.data, object.size).to_vec();
            (self.free)(&mut object);
            Ok(container)
        }
    }
}
