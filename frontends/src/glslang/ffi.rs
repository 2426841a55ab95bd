//! glslang's C interface behind two safe calls.
//!
//! The `glslang` crate cannot preprocess alone, change the text before parsing, or write line
//! information, so only its start-up and its limits are used. Going through its start-up lets
//! another user of the crate in the same process share it.

use crate::{Error, ErrorKind, Result, Stage};
use glslang::limits::{DEFAULT_LIMITS, ResourceLimits};
use glslang_sys as sys;
use std::ffi::{CStr, CString, c_char, c_void};
use std::panic::{self, AssertUnwindSafe};
use std::ptr;
use sys::glslang_messages_t as Messages;

static LIMITS: ResourceLimits = DEFAULT_LIMITS;

/// Resolves `#include`: from the requested name, the depth and whether the name is in quotes,
/// to the file's name and text.
pub(super) type Includer<'a> = &'a mut dyn FnMut(&str, usize, bool) -> Option<(String, String)>;

/// A step's product, or `None` if it failed, and what it printed.
pub(super) type Outcome<T> = (Option<T>, String);

pub(super) struct Glslang {
    stage: sys::glslang_stage_t,
    messages: Messages,
}

/// Owns a shader and the strings that it points to.
struct GlslangShader {
    raw: *mut sys::glslang_shader_t,
    input: Box<sys::glslang_input_t>,
    text: CString,
    _preamble: CString,
}

struct Program(*mut sys::glslang_program_t);

struct Includes<'a> {
    includer: Includer<'a>,
    /// What glslang was given, kept until preprocessing ends.
    given: Vec<(Box<sys::glsl_include_result_t>, CString, String)>,
}

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

/// # Safety
/// `text` is null or a C string.
unsafe fn owned(text: *const c_char) -> String {
    // SAFETY: the caller's promise.
    let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) });
    text.unwrap_or_default().to_string_lossy().into_owned()
}

impl Glslang {
    pub fn new(stage: Stage) -> Result<Self> {
        use sys::glslang_stage_t as Theirs;
        let stage = match stage {
            Stage::Vertex => Theirs::Vertex,
            Stage::Hull => Theirs::TesselationControl,
            Stage::Domain => Theirs::TesselationEvaluation,
            Stage::Geometry => Theirs::Geometry,
            Stage::Pixel => Theirs::Fragment,
            Stage::Compute => Theirs::Compute,
            Stage::Amplification => Theirs::Task,
            Stage::Mesh => Theirs::Mesh,
            Stage::RayGeneration => Theirs::RayGeneration,
            Stage::Intersection => Theirs::Intersect,
            Stage::AnyHit => Theirs::AnyHit,
            Stage::ClosestHit => Theirs::ClosestHit,
            Stage::Miss => Theirs::Miss,
            Stage::Callable => Theirs::Callable,
            Stage::Library | Stage::Node => {
                let message = "a GLSL file holds one stage: name it, as in `shader.rgen`";
                return Err(Error::new(ErrorKind::Usage, message));
            }
        };
        glslang::Compiler::acquire()
            .ok_or_else(|| Error::new(ErrorKind::Unavailable, "glslang does not start"))?;
        let messages = Messages::SPV_RULES
            | Messages::VULKAN_RULES
            | Messages::DEBUG_INFO
            | Messages::DISPLAY_ERROR_COLUMN
            | Messages::RELAX_SET_BINDING_LIMITS;
        Ok(Self { stage, messages })
    }

    fn shader(&self, preamble: &str, text: &str) -> GlslangShader {
        use sys::{glslang_source_t as Source, glslang_target_language_version_t as Spirv};
        let (text, preamble) = (c_string(text), c_string(preamble));
        let mut input = Box::new(sys::glslang_input_t {
            language: Source::GLSL,
            stage: self.stage,
            client: sys::glslang_client_t::Vulkan,
            client_version: sys::glslang_target_client_version_t::Vulkan1_3,
            target_language: sys::glslang_target_language_t::SPIRV,
            target_language_version: Spirv::SPIRV1_5,
            code: text.as_ptr(),
            default_version: 100,
            default_profile: sys::glslang_profile_t::None,
            force_default_version_and_profile: 0,
            forward_compatible: 0,
            messages: self.messages,
            // `ResourceLimits` is `repr(transparent)` over glslang's struct.
            resource: ptr::from_ref(&LIMITS).cast(),
            callbacks: sys::glsl_include_callbacks_t {
                include_system: None,
                include_local: None,
                free_include_result: None,
            },
            callbacks_ctx: ptr::null_mut(),
        });
        // SAFETY: glslang is started, and gives null only for null input. It keeps pointers to
        // `input.code` and both strings, which are on the heap and live as long as the `Shader`.
        let raw = unsafe {
            let raw = sys::glslang_shader_create(&raw const *input);
            sys::glslang_shader_set_preamble(raw, preamble.as_ptr());
            raw
        };
        // The field gave the `VULKAN` macro its value. From here on it stands in for `#version`.
        input.default_version = 450;
        GlslangShader { raw, input, text, _preamble: preamble }
    }

    pub fn preprocess(
        &self,
        preamble: &str,
        text: &str,
        includer: Includer<'_>,
    ) -> Outcome<String> {
        let mut includes = Includes { includer, given: vec![] };
        let mut shader = self.shader(preamble, text);
        shader.input.callbacks.include_local = Some(include::<true>);
        shader.input.callbacks.include_system = Some(include::<false>);
        shader.input.callbacks_ctx = ptr::from_mut(&mut includes).cast();
        // SAFETY: the shader is live, and `includes` outlives the only call that uses the callbacks.
        unsafe {
            let done = sys::glslang_shader_preprocess(shader.raw, &raw const *shader.input) != 0;
            (
                done.then(|| owned(sys::glslang_shader_get_preprocessed_code(shader.raw))),
                shader.log(),
            )
        }
    }

    /// Compiles text that has no `#include`. `file` names it in line information.
    pub fn compile(
        &self,
        preamble: &str,
        text: &str,
        entry: &str,
        file: &str,
    ) -> Outcome<Vec<u32>> {
        let (entry, file) = (c_string(entry), c_string(file));
        let shader = self.shader(preamble, text);
        // SAFETY: the shader is live, and glslang copies these strings.
        let parsed = unsafe {
            sys::glslang_shader_set_entry_point(shader.raw, entry.as_ptr());
            sys::glslang_shader_set_source_entry_point(shader.raw, entry.as_ptr());
            sys::glslang_shader_set_preprocessed_code(shader.raw, shader.text.as_ptr());
            sys::glslang_shader_parse(shader.raw, &raw const *shader.input) != 0
        };
        if !parsed {
            return (None, shader.log());
        }
        // SAFETY: the program is dropped before the shader that it points to. It holds this stage
        // once it is linked, and its words stay in place until it is dropped.
        unsafe {
            let program = Program(sys::glslang_program_create());
            sys::glslang_program_add_shader(program.0, shader.raw);
            let linked = sys::glslang_program_link(program.0, self.messages.0) != 0;
            let log = shader.log() + &owned(sys::glslang_program_get_info_log(program.0));
            if !linked {
                return (None, log);
            }
            sys::glslang_program_set_source_file(program.0, self.stage, file.as_ptr());
            // All fields are flags or optional strings, for which zero means off.
            let mut options: sys::glslang_spv_options_t = std::mem::zeroed();
            options.generate_debug_info = true;
            options.disable_optimizer = true;
            sys::glslang_program_SPIRV_generate_with_options(
                program.0,
                self.stage,
                &raw mut options,
            );
            let mut words = vec![0; sys::glslang_program_SPIRV_get_size(program.0)];
            sys::glslang_program_SPIRV_get(program.0, words.as_mut_ptr());
            // The writer goes on after what it cannot express, and only its log tells.
            let complaints = owned(sys::glslang_program_SPIRV_get_messages(program.0));
            let failed = complaints.lines().any(|line| !line.starts_with("warning"));
            ((!failed).then_some(words), log + &complaints)
        }
    }
}

impl GlslangShader {
    fn log(&self) -> String {
        // SAFETY: the shader is live, and its log is a C string.
        unsafe { owned(sys::glslang_shader_get_info_log(self.raw)) }
    }
}

impl Drop for GlslangShader {
    fn drop(&mut self) {
        // SAFETY: this is the shader's only owner.
        unsafe { sys::glslang_shader_delete(self.raw) }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: this is the program's only owner.
        unsafe { sys::glslang_program_delete(self.0) }
    }
}

unsafe extern "C" fn include<const QUOTED: bool>(
    context: *mut c_void,
    requested: *const c_char,
    _includer: *const c_char,
    depth: usize,
) -> *mut sys::glsl_include_result_t {
    // SAFETY: `preprocess` set the context to its `Includes`, which nothing else uses meanwhile,
    // and glslang passes a C string.
    let (includes, requested) = unsafe { (&mut *context.cast::<Includes<'_>>(), owned(requested)) };
    // Unwinding out of a callback would abort the process.
    let found =
        panic::catch_unwind(AssertUnwindSafe(|| (includes.includer)(&requested, depth, QUOTED)));
    let Ok(Some((name, text))) = found else { return ptr::null_mut() };
    let name = c_string(&name);
    let result = sys::glsl_include_result_t {
        header_name: name.as_ptr(),
        header_data: text.as_ptr().cast(),
        header_length: text.len(),
    };
    &raw mut *includes.given.push_mut((Box::new(result), name, text)).0
}
