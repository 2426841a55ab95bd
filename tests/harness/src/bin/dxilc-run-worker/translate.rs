//! Turns DXIL back into SPIR-V with dxil-spirv, and plays the Direct3D host: it finds each register's
//! resource, and fills the constant buffers that stand for push constants and runtime data.

use std::ffi::{CStr, c_char, c_void};
use std::ptr;

use dxil_spirv_sys::*;
use dxilc_harness::run::protocol::{
    Action, Attribute, Blend, Data, Kind, Pass, Plan, PlannedShader, Resource, Slot,
};
use dxilc_harness::run::protocol::{Content, SHADER_RECORD_SPACE, runtime_data};
use dxilc_harness::run::{Class, Compiled, Placement, Stage};

use super::vulkan::{Binding, Work};

/// The specialization constant that gives dxil-spirv each view's id, two bits a view.
const VIEW_IDS: (u32, u32) = (0, 0b11_10_01_00);

/// The work that runs `shaders`, one list a pass, as Direct3D would.
pub(super) fn translate(mut plan: Plan, shaders: &[Vec<Compiled>]) -> Result<Work, String> {
    let mut registers = Vec::new();
    let mut modules = Vec::new();
    let mut host_buffers = Vec::new();
    for (pass, compiled) in plan.passes.iter().zip(shaders) {
        let mut stages = Stages::default();
        let mut words = Vec::new();
        let (samples, attributes) = match &pass.action {
            Action::Draw(draw) => {
                (plan.first_attachment(draw).map_or(1, |it| it.samples), &draw.attributes[..])
            }
            _ => (1, &[][..]),
        };
        for (shader, compiled) in pass.shaders.iter().zip(compiled) {
            let mut host = Host {
                stages: &mut stages,
                registers: &mut registers,
                placements: &compiled.placements,
                pass: modules.len(),
                samples,
                attributes,
            };
            let converted = convert(&compiled.container, shader, pass, &mut host);
            let stage = shader.stage.name();
            words.push(converted.map_err(|log| format!("dxil-spirv, {stage} shader: {log}"))?);
        }
        modules.push(words);
        host_buffers.extend([pass.push.clone(), runtime_data(&plan, pass)]);
    }

    let bound = Work::bindings_of(&plan);
    let first_host_buffer = plan.resources.len();
    let binding = |register| match register {
        Register::Heap => Binding::Heap,
        Register::Bound(slot) => bound.get(&slot).cloned().unwrap_or(Binding::Missing(slot)),
        Register::Host(index) => Binding::Resources(vec![first_host_buffer + index]),
    };
    let bindings = (0..).map(|index| (0, index)).zip(registers.into_iter().map(binding)).collect();
    for mut data in host_buffers {
        data.bytes.resize(data.bytes.len().max(16), 0);
        let kind = Kind::Buffer { data, format: None };
        plan.resources.push(Resource { name: String::new(), slots: Vec::new(), kind });
    }
    for pass in &mut plan.passes {
        pass.push = Data::default();
        pass.constants = vec![(VIEW_IDS.0, VIEW_IDS.1.to_le_bytes().into())];
        // Direct3D has neither of these: the shaders must make up for them.
        match &mut pass.action {
            Action::Dispatch { base, .. } => *base = [0; 3],
            Action::Draw(draw) => draw.lower_left_domain = false,
            Action::Trace(_) => {}
        }
    }
    Ok(Work { plan, modules, bindings, heap_addresses: true })
}

/// What a range of registers holds. Its place in the list is its binding in set 0.
enum Register {
    Bound(Slot),
    /// Each pass has two: its push constants, then its runtime data.
    Host(usize),
    Heap,
}

/// What one stage of a pipeline tells the next.
#[derive(Default)]
struct Stages {
    inputs: Vec<Varying>,
    outputs: Vec<Varying>,
    patch_offset: Option<u32>,
}

struct Varying {
    semantic: (String, u32),
    place: dxil_spv_vulkan_shader_stage_io,
}

struct Host<'a> {
    stages: &'a mut Stages,
    registers: &'a mut Vec<Register>,
    placements: &'a [Placement],
    pass: usize,
    /// Of the targets.
    samples: u32,
    attributes: &'a [Attribute],
}

impl Host<'_> {
    fn bind(&mut self, class: Class, d3d: &dxil_spv_d3d_binding) -> dxil_spv_vulkan_binding {
        let (space, register) = (d3d.register_space, d3d.register_index);
        let content = match Content::at(self.placements, class, space, register) {
            Content::Bound(_) if space == u32::MAX => Register::Heap,
            Content::Bound(slot) => Register::Bound(slot),
            Content::PushConstants => Register::Host(self.pass * 2),
            Content::RuntimeData => Register::Host(self.pass * 2 + 1),
        };
        let binding = self.registers.len() as u32;
        let mut vulkan = dxil_spv_vulkan_binding { binding, ..Default::default() };
        vulkan.bindless.use_heap = matches!(content, Register::Heap).into();
        if d3d.kind == dxil_spv_resource_kind_DXIL_SPV_RESOURCE_KIND_RAW_BUFFER
            || d3d.kind == dxil_spv_resource_kind_DXIL_SPV_RESOURCE_KIND_STRUCTURED_BUFFER
        {
            vulkan.descriptor_type =
                dxil_spv_vulkan_descriptor_type_DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_SSBO;
        }
        self.registers.push(content);
        vulkan
    }
}

/// Declares a callback of dxil-spirv, with its three pointers as references.
macro_rules! remapper {
    ($name:ident($host:ident, $d3d:ident: $from:ty, $vulkan:ident: $to:ty) $body:block) => {
        unsafe extern "C" fn $name(host: *mut c_void, d3d: *const $from, vulkan: *mut $to) -> u8 {
            // SAFETY: `convert` registers a live `Host`, and dxil-spirv passes its own two structs.
            let ($host, $d3d, $vulkan) = unsafe { (&mut *host.cast::<Host>(), &*d3d, &mut *vulkan) };
            $body
            1
        }
    };
}

remapper!(bind_srv(host, d3d: dxil_spv_d3d_binding, vulkan: dxil_spv_srv_vulkan_binding) {
    vulkan.buffer_binding = host.bind(Class::Srv, d3d);
});
remapper!(bind_uav(host, d3d: dxil_spv_uav_d3d_binding, vulkan: dxil_spv_uav_vulkan_binding) {
    vulkan.buffer_binding = host.bind(Class::Uav, &d3d.d3d_binding);
});
remapper!(bind_cbv(host, d3d: dxil_spv_d3d_binding, vulkan: dxil_spv_cbv_vulkan_binding) {
    vulkan.vulkan.uniform_binding = host.bind(Class::Cbv, d3d);
});
remapper!(bind_sampler(host, d3d: dxil_spv_d3d_binding, vulkan: dxil_spv_vulkan_binding) {
    *vulkan = host.bind(Class::Sampler, d3d);
});
remapper!(place_attribute(host, d3d: dxil_spv_d3d_vertex_input, vulkan: dxil_spv_vulkan_vertex_input) {
    let own = semantic(d3d.semantic, d3d.semantic_index);
    let named = host.attributes.iter().find(|attribute| attribute.semantic.as_ref() == Some(&own));
    vulkan.location = named.map_or(d3d.semantic_index, |attribute| attribute.location);
});
remapper!(note_output(host, d3d: dxil_spv_d3d_shader_stage_io, vulkan: dxil_spv_vulkan_shader_stage_io) {
    host.stages.outputs.push(Varying { semantic: semantic(d3d.semantic, d3d.semantic_index), place: *vulkan });
});
// A mesh shader's outputs meet the pixel shader's inputs by semantic. Other stages meet by
// register, which is what dxil-spirv makes the location.
remapper!(link_to_mesh(host, d3d: dxil_spv_d3d_shader_stage_io, vulkan: dxil_spv_vulkan_shader_stage_io) {
    let own = semantic(d3d.semantic, d3d.semantic_index);
    if let Some(output) = host.stages.inputs.iter().find(|v| v.semantic == own) {
        *vulkan = output.place;
    }
});

/// For the name and index that dxil-spirv gives a callback.
fn semantic(name: *const c_char, index: u32) -> (String, u32) {
    // SAFETY: dxil-spirv names every element with a C string that outlives the callback.
    (unsafe { CStr::from_ptr(name) }.to_string_lossy().to_ascii_uppercase(), index)
}

unsafe extern "C" fn note_message(log: *mut c_void, _: dxil_spv_log_level, text: *const c_char) {
    // SAFETY: `convert` registers a live `String`, and the message is a C string.
    unsafe { (*log.cast::<String>()).push_str(&CStr::from_ptr(text).to_string_lossy()) }
}

/// Adds one of dxil-spirv's options, each of which is a struct that starts with its number.
macro_rules! option {
    ($converter:ident, $number:ident, $name:ident { $($field:ident: $value:expr),* }) => {{
        let mut option = $name::default();
        option.base.type_ = $number;
        $(option.$field = $value;)*
        dxil_spv_converter_add_option($converter, ptr::from_ref(&option).cast());
    }};
}

/// # Safety
/// `c` must be a live converter.
#[rustfmt::skip]
unsafe fn describe_device(c: dxil_spv_converter, pass: &Pass, samples: u32) {
    let draw = if let Action::Draw(draw) = &pass.action { Some(draw) } else { None };
    // SAFETY: each struct goes with its own number, and dxil-spirv copies it.
    unsafe {
        option!(c, dxil_spv_option_DXIL_SPV_OPTION_SSBO_ALIGNMENT, dxil_spv_option_ssbo_alignment { alignment: 1 });
        option!(c, dxil_spv_option_DXIL_SPV_OPTION_SHADER_DEMOTE_TO_HELPER, dxil_spv_option_shader_demote_to_helper { supported: 1 });
        option!(c, dxil_spv_option_DXIL_SPV_OPTION_TYPED_UAV_READ_WITHOUT_FORMAT, dxil_spv_option_typed_uav_read_without_format { supported: 1 });
        option!(c, dxil_spv_option_DXIL_SPV_OPTION_STORAGE_INPUT_OUTPUT_16BIT, dxil_spv_option_storage_input_output_16bit { supported: 1 });
        option!(c, dxil_spv_option_DXIL_SPV_OPTION_SCALAR_BLOCK_LAYOUT, dxil_spv_option_scalar_block_layout { supported: 1 });
        option!(c, dxil_spv_option_DXIL_SPV_OPTION_SHADER_RAY_TRACING_PRIMITIVE_CULLING, dxil_spv_option_shader_ray_tracing_primitive_culling { supported: 1 });
        option!(c, dxil_spv_option_DXIL_SPV_OPTION_DENORM_PRESERVE_SUPPORT, dxil_spv_option_denorm_preserve_support { supports_float16_denorm_preserve: 1, supports_float64_denorm_preserve: 1 });
        option!(c, dxil_spv_option_DXIL_SPV_OPTION_RASTERIZER_SAMPLE_COUNT, dxil_spv_option_rasterizer_sample_count { sample_count: samples });
        if draw.is_some_and(|draw| draw.blend == Blend::DualSource) {
            option!(c, dxil_spv_option_DXIL_SPV_OPTION_DUAL_SOURCE_BLENDING, dxil_spv_option_dual_source_blending { enabled: 1 });
        }
        if draw.is_some_and(|draw| draw.views > 0) {
            option!(c, dxil_spv_option_DXIL_SPV_OPTION_VIEW_INSTANCING, dxil_spv_option_view_instancing { enabled: 1, view_index_to_view_instance_spec_id: VIEW_IDS.0, view_instance_to_viewport_spec_id: u32::MAX });
        }
    }
}

fn convert(
    dxil: &[u8],
    shader: &PlannedShader,
    pass: &Pass,
    host: &mut Host,
) -> Result<Vec<u32>, String> {
    let mut log = String::new();
    let mut words = None;
    let after_mesh = pass.shaders.iter().any(|shader| shader.stage == Stage::Mesh);
    host.stages.inputs = std::mem::take(&mut host.stages.outputs);
    let samples = host.samples;
    let mut patch_offset = host.stages.patch_offset;
    let user = ptr::from_mut(host).cast();
    let success = dxil_spv_result_DXIL_SPV_SUCCESS;
    // SAFETY: `log` and `host` outlive their registration and are reached only through it until then.
    // The converter is freed before its blob, and its output is copied before that.
    unsafe {
        dxil_spv_set_thread_log_callback(Some(note_message), ptr::from_mut(&mut log).cast());
        let (mut blob, mut converter) = (ptr::null_mut(), ptr::null_mut());
        if dxil_spv_parse_dxil_blob(dxil.as_ptr().cast(), dxil.len(), &mut blob) == success {
            if dxil_spv_create_converter(blob, &mut converter) == success {
                describe_device(converter, pass, samples);
                dxil_spv_converter_set_srv_remapper(converter, Some(bind_srv), user);
                dxil_spv_converter_set_uav_remapper(converter, Some(bind_uav), user);
                dxil_spv_converter_set_cbv_remapper(converter, Some(bind_cbv), user);
                dxil_spv_converter_set_sampler_remapper(converter, Some(bind_sampler), user);
                dxil_spv_converter_set_vertex_input_remapper(
                    converter,
                    Some(place_attribute),
                    user,
                );
                if shader.stage == Stage::Mesh {
                    dxil_spv_converter_set_stage_output_remapper(
                        converter,
                        Some(note_output),
                        user,
                    );
                } else if after_mesh {
                    dxil_spv_converter_set_stage_input_remapper(
                        converter,
                        Some(link_to_mesh),
                        user,
                    );
                }
                if let Some(offset) = patch_offset.take() {
                    dxil_spv_converter_set_patch_location_offset(converter, offset);
                }
                if !shader.record.bytes.is_empty() {
                    let words = shader.record.bytes.len().next_multiple_of(16) as u32 / 4;
                    dxil_spv_converter_add_local_root_constants(
                        converter,
                        SHADER_RECORD_SPACE,
                        0,
                        words,
                    );
                }
                let mut spirv = dxil_spv_compiled_spirv::default();
                if dxil_spv_converter_run(converter) == success
                    && dxil_spv_converter_get_compiled_spirv(converter, &mut spirv) == success
                {
                    words = Some(
                        std::slice::from_raw_parts(spirv.data.cast(), spirv.size / 4).to_vec(),
                    );
                    if shader.stage == Stage::TessControl {
                        dxil_spv_converter_get_patch_location_offset(
                            converter,
                            patch_offset.insert(0),
                        );
                    }
                }
                dxil_spv_converter_free(converter);
            }
            dxil_spv_parsed_blob_free(blob);
        }
        dxil_spv_set_thread_log_callback(None, ptr::null_mut());
    }
    host.stages.patch_offset = patch_offset;
    words.ok_or_else(|| log.trim_end().into())
}
