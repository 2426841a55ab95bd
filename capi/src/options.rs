//! `dxilc_options` and the structs that it points at.

use std::ffi::{c_char, c_void};
use std::mem::offset_of;
use std::ptr;

use dxilc::{
    DebugLevel, Hook, Ops, Printf, ShaderModel, Spacing, SpecValue, Stage, ValidatorVersion,
};
use dxilc::{DeviceAddress, Domain, DrawBase, Flip, Optimization, Options, RegisterClass};

use crate::boundary::{Blob, Growing, Result, array, invalid, read_sized, required, text};

/// In these lists the header's number for a member is its index plus 1, since 0 is the default.
pub const STAGES: [Stage; 14] = [
    Stage::Vertex,
    Stage::TessellationControl,
    Stage::TessellationEvaluation,
    Stage::Geometry,
    Stage::Fragment,
    Stage::Compute,
    Stage::Task,
    Stage::Mesh,
    Stage::RayGeneration,
    Stage::Intersection,
    Stage::AnyHit,
    Stage::ClosestHit,
    Stage::Miss,
    Stage::Callable,
];
pub const CLASSES: [RegisterClass; 4] =
    [RegisterClass::Srv, RegisterClass::Uav, RegisterClass::Cbv, RegisterClass::Sampler];
const LEVELS: [Optimization; 4] =
    [Optimization::O0, Optimization::O1, Optimization::O2, Optimization::O3];
const DRAW_BASES: [DrawBase; 3] = [DrawBase::Zero, DrawBase::RuntimeData, DrawBase::Native];
const DOMAINS: [Domain; 3] = [Domain::Isolines, Domain::Triangles, Domain::Quads];
const SPACINGS: [Spacing; 3] = [Spacing::Equal, Spacing::FractionalEven, Spacing::FractionalOdd];
const DEBUG_LEVELS: [DebugLevel; 2] = [DebugLevel::Sources, DebugLevel::Full];
const IS_CLOCKWISE: [bool; 2] = [true, false];

const ALL_SETS: u32 = u32::MAX;

#[repr(C)]
pub struct Specialization {
    id: u32,
    bits: u64,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Register {
    pub space: u32,
    pub index: u32,
}

#[repr(C)]
struct Mapping {
    set: u32,
    binding: u32,
    class: u32,
    to: Register,
}

#[repr(C)]
struct Shift {
    class: u32,
    set: u32,
    by: i64,
}

#[repr(C)]
struct FlatLayout {
    space: u32,
    per_set: u32,
    per_binding: u32,
}

type PrintFunction = unsafe extern "C" fn(*mut c_void, *const c_char, *const c_char);

#[repr(C)]
#[derive(Clone, Copy)]
pub struct RawOptions<'a> {
    size: usize,
    entry_point: *const c_char,
    stage: u32,
    shader_model: u32,
    validator_version: u32,
    optimization: u32,
    flags: u32,
    flip_y: u32,
    flip_z: u32,
    draw_base: u32,
    specializations: *const Specialization,
    specialization_count: usize,
    mappings: *const Mapping,
    mapping_count: usize,
    shifts: *const Shift,
    shift_count: usize,
    flat_layout: Option<&'a FlatLayout>,
    push_constants: Option<&'a Register>,
    runtime_data: Option<&'a Register>,
    shader_record: Option<&'a Register>,
    printf_buffer: Option<&'a Register>,
    vertex_semantic: *const c_char,
    tessellation_domain: u32,
    tessellation_spacing: u32,
    tessellation_winding: u32,
    tessellation_input_points: u32,
    tessellation_output_points: u32,
    reserved: u32,
    ops: Option<&'a Ops>,
    passes: *const c_char,
    print_after: *const c_char,
    print: Option<PrintFunction>,
    print_user: *mut c_void,
    wave_size: u32,
    debug_level: u32,
    pdb_name: *const c_char,
    defines: *const *const c_char,
    define_count: usize,
}

// SAFETY: it has only numbers and pointers that may be null, after its size.
unsafe impl Growing for RawOptions<'_> {
    const FIRST_SIZE: usize = offset_of!(Self, ops);
}

/// # Safety
/// `raw` is null, or points at options whose pointers are as the header describes.
pub unsafe fn read(raw: *const RawOptions<'_>) -> Result<Options> {
    let mut options = Options::default();
    if raw.is_null() {
        return Ok(options);
    }
    // SAFETY: the caller vouches for the struct and for all that it points at.
    let (raw, mappings, shifts) = unsafe {
        let raw = read_sized(raw)?;
        options.entry_point = text(raw.entry_point);
        options.vertex_semantic = text(raw.vertex_semantic);
        options.specializations = specializations(raw.specializations, raw.specialization_count)?;
        options.debug_info.name = text(raw.pdb_name);
        for &define in array(raw.defines, raw.define_count, "defines")? {
            options.debug_info.defines.push(required(text(define), "a define")?);
        }
        options.hooks.extend(raw.print_hook()?);
        (
            raw,
            array(raw.mappings, raw.mapping_count, "mappings")?,
            array(raw.shifts, raw.shift_count, "shifts")?,
        )
    };
    options.bindings.map = mappings.iter().map(Mapping::convert).collect::<Result<_>>()?;
    options.bindings.shifts = shifts.iter().map(Shift::convert).collect::<Result<_>>()?;
    raw.apply_registers(&mut options.bindings);
    raw.apply_choices(&mut options)?;
    raw.apply_flags(&mut options)?;
    options.ops = raw.ops.cloned().unwrap_or_default();
    // SAFETY: the caller vouches for the string.
    if let Some(passes) = unsafe { text(raw.passes) } {
        options.optimization = crate::pipelines::optimization(passes)?;
    }
    Ok(options)
}

/// # Safety
/// `start` is null, or points at `count` values.
pub unsafe fn specializations(
    start: *const Specialization,
    count: usize,
) -> Result<Vec<(u32, SpecValue)>> {
    // SAFETY: the caller vouches for the array.
    let given = unsafe { array(start, count, "the array of specializations") }?;
    Ok(given.iter().map(|given| (given.id, SpecValue::Bits(given.bits))).collect())
}

impl RawOptions<'_> {
    /// # Safety
    /// `print_after` is null or a C string, and `print` may be called with `print_user`.
    unsafe fn print_hook(&self) -> Result<Option<Hook>> {
        // SAFETY: the caller vouches for the string.
        let pass = unsafe { text(self.print_after) };
        if pass.is_none() && self.print.is_none() {
            return Ok(None);
        }
        // A hook must be `Send`, though only the calling thread runs it.
        let (print, user) = (required(self.print, "print")?, self.print_user.expose_provenance());
        let hook = Hook::print_after(pass.as_deref().unwrap_or("all"), move |pass, text| {
            let [pass, text] = [pass, text].map(Blob::new);
            // SAFETY: the caller vouches for the function, and the options go with the call.
            unsafe { print(ptr::with_exposed_provenance_mut(user), pass.as_ptr(), text.as_ptr()) }
        });
        Ok(Some(hook?))
    }

    fn apply_registers(&self, bindings: &mut dxilc::Bindings) {
        bindings.flat = self.flat_layout.map(|&FlatLayout { space, per_set, per_binding }| {
            dxilc::FlatLayout { space, per_set, per_binding }
        });
        bindings.push_constants =
            self.push_constants.map_or(bindings.push_constants, Register::convert);
        bindings.printf_buffer =
            self.printf_buffer.map_or(bindings.printf_buffer, Register::convert);
        bindings.runtime_data = self.runtime_data.map_or(bindings.runtime_data, Register::convert);
        bindings.shader_record =
            self.shader_record.map_or(bindings.shader_record, Register::convert);
    }

    fn apply_choices(&self, options: &mut Options) -> Result<()> {
        let given = |number: u32| (number != 0).then_some(number);
        options.stage = choice(&STAGES, self.stage, "stage")?;
        if let Some(version) = given(self.shader_model) {
            options.shader_model = Some(ShaderModel::new(version >> 16, version & 0xffff)?);
        }
        if let Some(version) = given(self.validator_version) {
            options.validator_version = ValidatorVersion::new(version >> 16, version & 0xffff)?;
        }
        options.optimization =
            choice(&LEVELS, self.optimization, "optimization")?.unwrap_or_default();
        options.flip_y = flip(self.flip_y)?;
        options.flip_z = flip(self.flip_z)?;
        options.draw_base = choice(&DRAW_BASES, self.draw_base, "draw base")?.unwrap_or_default();
        options.wave_size = given(self.wave_size);
        options.debug_info.level =
            choice(&DEBUG_LEVELS, self.debug_level, "debug level")?.unwrap_or_default();

        let tessellation = &mut options.tessellation;
        tessellation.domain = choice(&DOMAINS, self.tessellation_domain, "domain")?;
        tessellation.spacing = choice(&SPACINGS, self.tessellation_spacing, "spacing")?;
        tessellation.clockwise = choice(&IS_CLOCKWISE, self.tessellation_winding, "winding")?;
        tessellation.input_points = given(self.tessellation_input_points);
        tessellation.output_points = given(self.tessellation_output_points);
        Ok(())
    }

    fn apply_flags(&self, options: &mut Options) -> Result<()> {
        let [mut has_heap_addresses, mut prints, mut prints_by_op] = [false; 3];
        let by_bit = [
            &mut options.patchable,
            &mut options.embed_root_signature,
            &mut options.bindings.declared_read_only_as_srv,
            &mut options.bindings.inferred_read_only_as_srv,
            &mut options.zero_draw_index,
            &mut options.dispatch_base,
            &mut options.force_sample_rate,
            &mut options.view_index_from_runtime_data,
            &mut options.view_index_to_layer,
            &mut has_heap_addresses,
            &mut options.tessellation.point_mode,
            &mut options.tessellation.lower_left_origin,
            &mut prints,
            &mut options.no_workarounds,
            &mut options.dxc_packing,
            &mut options.strip_root_signature,
            &mut options.hlsl_conventions,
            &mut options.stream_output,
            &mut options.bindings.input_attachments_as_storage,
            &mut prints_by_op,
            &mut options.record_timings,
            &mut options.record_remarks,
            &mut options.debug_info.embed,
            &mut options.direct3d_reflection,
            &mut options.strip_reflection,
            &mut options.strip_private_data,
        ];
        if self.flags >> by_bit.len() != 0 || self.reserved != 0 {
            return Err(invalid("an option is set that is newer than this library"));
        }
        for (bit, option) in by_bit.into_iter().enumerate() {
            *option = self.flags >> bit & 1 != 0;
        }
        options.hlsl_conventions |= options.dxc_packing;
        options.printf = match (prints, prints_by_op) {
            (false, false) => Printf::Strip,
            (true, false) => Printf::Buffer,
            (false, true) => Printf::Op,
            (true, true) => return Err(invalid("printf goes to a buffer or to ops, and not both")),
        };
        if has_heap_addresses {
            options.device_address = DeviceAddress::Heap;
        }
        Ok(())
    }
}

impl From<dxilc::Register> for Register {
    fn from(register: dxilc::Register) -> Self {
        Self { space: register.space, index: register.register }
    }
}

impl Register {
    fn convert(&self) -> dxilc::Register {
        dxilc::Register { space: self.space, register: self.index }
    }
}

impl Mapping {
    fn convert(&self) -> Result<dxilc::Mapping> {
        let class = choice(&CLASSES, self.class, "register class")?;
        Ok(dxilc::Mapping { set: self.set, binding: self.binding, class, to: self.to.convert() })
    }
}

impl Shift {
    fn convert(&self) -> Result<dxilc::Shift> {
        let class = choice(&CLASSES, self.class, "register class")?;
        let class = class.ok_or_else(|| invalid("a shift needs a register class"))?;
        Ok(dxilc::Shift { class, set: (self.set != ALL_SETS).then_some(self.set), by: self.by })
    }
}

fn choice<T: Clone>(members: &[T], number: u32, name: &str) -> Result<Option<T>> {
    let member = |index: u32| members.get(index as usize).cloned();
    let unknown = || invalid(format_args!("{number} is no {name}"));
    number.checked_sub(1).map(|index| member(index).ok_or_else(unknown)).transpose()
}

/// The header's number for a member of one of the lists above.
pub fn number_of<T: PartialEq>(members: &[T], member: T) -> u32 {
    members.iter().position(|known| *known == member).map_or(0, |index| index as u32 + 1)
}

fn flip(number: u32) -> Result<Flip> {
    match number {
        0 => Ok(Flip::Never),
        1..0xffff => Ok(Flip::Viewports(number as u16)),
        0xffff => Ok(Flip::Always),
        0x10000 => Ok(Flip::RuntimeData),
        _ => Err(invalid(format_args!("{number} is no flip"))),
    }
}
