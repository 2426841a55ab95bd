//! `dxilc_shader`: a compiled shader, and what can be asked about it.

use std::ffi::c_char;
use std::mem::offset_of;
use std::ptr;
use std::sync::OnceLock;

use dxilc::{Output, PatchTable, Reflection};

use crate::boundary::{Blob, Growing, Out, Result, Status};
use crate::boundary::{create, guard, invalid, required, write_sized};
use crate::diagnostic::{RawDiagnostic, Severity};
use crate::reflection::{Constant, Element, EntryPoint, Resource, Timing};
use crate::strings::Strings;

pub struct ShaderHandle {
    output: Output,
    details: OnceLock<Details>,
    /// Apart from the details, since a change to the container moves the constants.
    places: OnceLock<Places>,
}

/// The structs that C reads, and what they point at.
struct Details {
    reflection: Reflection,
    resources: Vec<Resource>,
    entry_points: Vec<EntryPoint>,
    signatures: Vec<[Vec<Element>; 3]>,
    diagnostics: Vec<RawDiagnostic>,
    timings: Vec<Timing>,
    features: Vec<*const c_char>,
    warnings: *const c_char,
    pdb_name: *const c_char,
    _strings: Strings,
}

struct Places {
    constants: Vec<Constant>,
    _pointed_at: (PatchTable, Strings),
}

impl ShaderHandle {
    pub fn new(output: Output) -> Self {
        Self { output, details: OnceLock::new(), places: OnceLock::new() }
    }

    pub fn output(&self) -> &Output {
        &self.output
    }

    /// `output` is the same shader, with other parts around its code.
    pub fn replace_container(&mut self, output: Output) {
        (self.output, self.places) = (output, OnceLock::new());
    }

    fn details(&self) -> &Details {
        self.details.get_or_init(|| Details::new(&self.output))
    }

    fn places(&self) -> &Places {
        self.places.get_or_init(|| {
            let (table, mut strings) = (self.output.patch_table(), Strings::default());
            let constants = table.constants().map(|(it, at)| Constant::new(it, at, &mut strings));
            Places { constants: constants.collect(), _pointed_at: (table, strings) }
        })
    }

    fn info(&self) -> Info {
        let (output, details) = (&self.output, self.details());
        let Reflection { shader_model: model, validator_version: validator, .. } =
            details.reflection;
        let entry = details.entry_points.first();
        Info {
            size: 0,
            container: output.bytes().as_ptr(),
            container_size: output.bytes().len(),
            warnings: details.warnings,
            resource_count: details.resources.len(),
            stage: entry.map_or(0, |entry| entry.stage),
            workgroup_size: entry.map_or([0; 3], |entry| entry.workgroup_size),
            shader_model: model.major() << 16 | model.minor(),
            requires_runtime_data: details.reflection.requires_runtime_data.into(),
            entry_point_count: details.entry_points.len(),
            constant_count: details.reflection.spec_constants.len(),
            diagnostic_count: details.diagnostics.len(),
            timing_count: details.timings.len(),
            required_features: details.features.as_ptr(),
            required_feature_count: details.features.len(),
            pdb: output.pdb().map_or(ptr::null(), <[u8]>::as_ptr),
            pdb_size: output.pdb().map_or(0, <[u8]>::len),
            pdb_name: details.pdb_name,
            direct3d_reflection: output.direct3d_reflection().map_or(ptr::null(), <[u8]>::as_ptr),
            direct3d_reflection_size: output.direct3d_reflection().map_or(0, <[u8]>::len),
            validator_version: validator.major() << 16 | validator.minor(),
            reserved: 0,
        }
    }
}

impl Details {
    fn new(output: &Output) -> Self {
        let (reflection, mut strings) = (output.reflection(), Strings::default());
        let (entry_points, signatures) =
            reflection.entry_points.iter().map(|it| EntryPoint::new(it, &mut strings)).unzip();
        let diagnostics = [
            (Severity::Warning, output.warnings()),
            (Severity::Note, output.notes()),
            (Severity::Remark, output.remarks()),
        ];
        let diagnostics = diagnostics
            .iter()
            .flat_map(|&(severity, all)| all.iter().map(move |it| (severity, it)));
        let warnings = output.warnings().iter().map(|warning| format!("{warning}\n"));
        Self {
            resources: reflection
                .resources
                .iter()
                .map(|it| Resource::new(it, &mut strings))
                .collect(),
            entry_points,
            signatures,
            diagnostics: diagnostics
                .map(|it| RawDiagnostic::of(it.0, it.1, &mut strings))
                .collect(),
            timings: output.timings().iter().map(|it| Timing::new(it, &mut strings)).collect(),
            features: reflection.required_features.iter().map(|it| strings.keep(it)).collect(),
            warnings: strings.keep(&warnings.collect::<String>()),
            pdb_name: output.pdb_name().map_or(ptr::null(), |name| strings.keep(name)),
            reflection,
            _strings: strings,
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
struct Info {
    size: usize,
    container: *const u8,
    container_size: usize,
    warnings: *const c_char,
    resource_count: usize,
    stage: u32,
    workgroup_size: [u32; 3],
    shader_model: u32,
    requires_runtime_data: u32,
    entry_point_count: usize,
    constant_count: usize,
    diagnostic_count: usize,
    timing_count: usize,
    required_features: *const *const c_char,
    required_feature_count: usize,
    pdb: *const u8,
    pdb_size: usize,
    pdb_name: *const c_char,
    direct3d_reflection: *const u8,
    direct3d_reflection_size: usize,
    validator_version: u32,
    reserved: u32,
}

// SAFETY: it has only numbers and raw pointers, after its size.
unsafe impl Growing for Info {
    const FIRST_SIZE: usize = offset_of!(Self, entry_point_count);
}

/// The body of an exported function that fills a struct.
///
/// # Safety
/// `out` is null, or points at a struct whose size is set.
unsafe fn get<T: Growing>(
    shader: Option<&ShaderHandle>,
    out: *mut T,
    error: Out<'_, Blob>,
    find: impl FnOnce(&ShaderHandle) -> Result<T>,
) -> Status {
    // SAFETY: the caller vouches for the struct.
    guard(error, || unsafe { write_sized(out, &find(required(shader, "the shader")?)?) })
}

fn nth<'a, T>(items: &'a [T], index: usize, name: &str) -> Result<&'a T> {
    items.get(index).ok_or_else(|| invalid(format_args!("the shader has no {name} {index}")))
}

#[unsafe(no_mangle)]
extern "C" fn dxilc_shader_destroy(_shader: Option<Box<ShaderHandle>>) {}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_shader_get_info(
    shader: Option<&ShaderHandle>,
    out: *mut Info,
    error: Out<'_, Blob>,
) -> Status {
    // SAFETY: the header asks for a struct whose size is set.
    unsafe { get(shader, out, error, |shader| Ok(shader.info())) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_shader_get_resource(
    shader: Option<&ShaderHandle>,
    index: usize,
    out: *mut Resource,
    error: Out<'_, Blob>,
) -> Status {
    // SAFETY: the header asks for a struct whose size is set.
    unsafe {
        get(shader, out, error, |shader| {
            nth(&shader.details().resources, index, "resource").copied()
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_shader_get_entry_point(
    shader: Option<&ShaderHandle>,
    index: usize,
    out: *mut EntryPoint,
    error: Out<'_, Blob>,
) -> Status {
    // SAFETY: the header asks for a struct whose size is set.
    unsafe {
        get(shader, out, error, |shader| {
            nth(&shader.details().entry_points, index, "entry point").copied()
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_shader_get_element(
    shader: Option<&ShaderHandle>,
    entry_point: usize,
    signature: u32,
    index: usize,
    out: *mut Element,
    error: Out<'_, Blob>,
) -> Status {
    let find = |shader: &ShaderHandle| {
        let signatures = nth(&shader.details().signatures, entry_point, "entry point")?;
        nth(nth(signatures, signature as usize, "signature")?, index, "element").copied()
    };
    // SAFETY: the header asks for a struct whose size is set.
    unsafe { get(shader, out, error, find) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_shader_get_constant(
    shader: Option<&ShaderHandle>,
    index: usize,
    out: *mut Constant,
    error: Out<'_, Blob>,
) -> Status {
    // SAFETY: the header asks for a struct whose size is set.
    unsafe {
        get(shader, out, error, |shader| {
            nth(&shader.places().constants, index, "constant").copied()
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_shader_get_diagnostic(
    shader: Option<&ShaderHandle>,
    index: usize,
    out: *mut RawDiagnostic,
    error: Out<'_, Blob>,
) -> Status {
    // SAFETY: the header asks for a struct whose size is set.
    unsafe {
        get(shader, out, error, |shader| {
            nth(&shader.details().diagnostics, index, "diagnostic").copied()
        })
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_shader_get_timing(
    shader: Option<&ShaderHandle>,
    index: usize,
    out: *mut Timing,
    error: Out<'_, Blob>,
) -> Status {
    // SAFETY: the header asks for a struct whose size is set.
    unsafe {
        get(shader, out, error, |shader| nth(&shader.details().timings, index, "timing").copied())
    }
}

#[unsafe(no_mangle)]
extern "C" fn dxilc_shader_listing(
    shader: Option<&ShaderHandle>,
    text: Out<'_, Blob>,
    error: Out<'_, Blob>,
) -> Status {
    create(text, error, || Ok(Blob::new(required(shader, "the shader")?.output.listing()?)))
}

#[unsafe(no_mangle)]
extern "C" fn dxilc_shader_reflect(
    shader: Option<&ShaderHandle>,
    json: Out<'_, Blob>,
    error: Out<'_, Blob>,
) -> Status {
    create(json, error, || {
        Ok(Blob::new(required(shader, "the shader")?.details().reflection.to_json()))
    })
}
