//! DXIL to SPIR-V through dxil-spirv, with each range of registers at the next free binding.

use std::ffi::c_void;
use std::{ptr, slice};

use ash::vk::{self, DescriptorType};
use dxil_spirv_sys::*;

/// The size given to a range that has none.
const UNBOUNDED: u32 = 1024;

type Bindings = Vec<vk::DescriptorSetLayoutBinding<'static>>;

pub struct Translated {
    pub spirv: Vec<u32>,
    pub bindings: Bindings,
}

/// `texture` and `texel_buffer` are the types for those kinds of resource in this register class.
fn bind(
    bindings: &mut Bindings,
    d3d: &dxil_spv_d3d_binding,
    [texture, texel_buffer]: [DescriptorType; 2],
) -> dxil_spv_vulkan_binding {
    let mut vulkan =
        dxil_spv_vulkan_binding { binding: bindings.len() as u32, ..Default::default() };
    #[allow(non_upper_case_globals)]
    let descriptor_type = match d3d.kind {
        dxil_spv_resource_kind_DXIL_SPV_RESOURCE_KIND_RAW_BUFFER
        | dxil_spv_resource_kind_DXIL_SPV_RESOURCE_KIND_STRUCTURED_BUFFER => {
            vulkan.descriptor_type =
                dxil_spv_vulkan_descriptor_type_DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_SSBO;
            DescriptorType::STORAGE_BUFFER
        }
        dxil_spv_resource_kind_DXIL_SPV_RESOURCE_KIND_RT_ACCELERATION_STRUCTURE => {
            DescriptorType::ACCELERATION_STRUCTURE_KHR
        }
        dxil_spv_resource_kind_DXIL_SPV_RESOURCE_KIND_TYPED_BUFFER => texel_buffer,
        _ => texture,
    };
    bindings.push(
        vk::DescriptorSetLayoutBinding::default()
            .binding(vulkan.binding)
            .descriptor_type(descriptor_type)
            .descriptor_count(d3d.range_size.min(UNBOUNDED))
            .stage_flags(vk::ShaderStageFlags::ALL),
    );
    vulkan
}

/// Declares a callback of dxil-spirv, with its three pointers as references.
macro_rules! remapper {
    ($name:ident($all:ident, $d3d:ident: $from:ty, $vulkan:ident: $to:ty) $body:block) => {
        unsafe extern "C" fn $name(all: *mut c_void, d3d: *const $from, vulkan: *mut $to) -> u8 {
            // SAFETY: `translate` registers live `Bindings`; dxil-spirv passes its own two structs.
            let ($all, $d3d, $vulkan) = unsafe { (&mut *all.cast(), &*d3d, &mut *vulkan) };
            $body
            1
        }
    };
}

remapper!(bind_srv(all, d3d: dxil_spv_d3d_binding, vulkan: dxil_spv_srv_vulkan_binding) {
    let types = [DescriptorType::SAMPLED_IMAGE, DescriptorType::UNIFORM_TEXEL_BUFFER];
    vulkan.buffer_binding = bind(all, d3d, types);
});
remapper!(bind_uav(all, d3d: dxil_spv_uav_d3d_binding, vulkan: dxil_spv_uav_vulkan_binding) {
    let types = [DescriptorType::STORAGE_IMAGE, DescriptorType::STORAGE_TEXEL_BUFFER];
    vulkan.buffer_binding = bind(all, &d3d.d3d_binding, types);
    if d3d.has_counter != 0 {
        let kind = dxil_spv_resource_kind_DXIL_SPV_RESOURCE_KIND_TYPED_BUFFER;
        vulkan.counter_binding = bind(all, &dxil_spv_d3d_binding { kind, ..d3d.d3d_binding }, types);
    }
});
remapper!(bind_cbv(all, d3d: dxil_spv_d3d_binding, vulkan: dxil_spv_cbv_vulkan_binding) {
    vulkan.vulkan.uniform_binding = bind(all, d3d, [DescriptorType::UNIFORM_BUFFER; 2]);
});
remapper!(bind_sampler(all, d3d: dxil_spv_d3d_binding, vulkan: dxil_spv_vulkan_binding) {
    *vulkan = bind(all, d3d, [DescriptorType::SAMPLER; 2]);
});

pub fn translate(container: &[u8]) -> Option<Translated> {
    let mut bindings = Bindings::new();
    let mut spirv = None;
    let all = ptr::from_mut(&mut bindings).cast();
    let success = dxil_spv_result_DXIL_SPV_SUCCESS;
    let mut demote = dxil_spv_option_shader_demote_to_helper { supported: 1, ..Default::default() };
    demote.base.type_ = dxil_spv_option_DXIL_SPV_OPTION_SHADER_DEMOTE_TO_HELPER;
    let mut aligned = dxil_spv_option_ssbo_alignment { alignment: 1, ..Default::default() };
    aligned.base.type_ = dxil_spv_option_DXIL_SPV_OPTION_SSBO_ALIGNMENT;
    let mut any_format =
        dxil_spv_option_typed_uav_read_without_format { supported: 1, ..Default::default() };
    any_format.base.type_ = dxil_spv_option_DXIL_SPV_OPTION_TYPED_UAV_READ_WITHOUT_FORMAT;

    // SAFETY: `bindings` is reached only through `all` until the converter is freed. That happens
    // before its blob is freed and after its output is copied. Options are copied when added.
    unsafe {
        let (mut blob, mut converter) = (ptr::null_mut(), ptr::null_mut());
        let bytes = container.as_ptr().cast();
        if dxil_spv_parse_dxil_blob(bytes, container.len(), &mut blob) != success {
            return None;
        }
        if dxil_spv_create_converter(blob, &mut converter) == success {
            dxil_spv_converter_add_option(converter, ptr::from_ref(&demote).cast());
            dxil_spv_converter_add_option(converter, ptr::from_ref(&any_format).cast());
            dxil_spv_converter_add_option(converter, ptr::from_ref(&aligned).cast());
            dxil_spv_converter_set_srv_remapper(converter, Some(bind_srv), all);
            dxil_spv_converter_set_uav_remapper(converter, Some(bind_uav), all);
            dxil_spv_converter_set_cbv_remapper(converter, Some(bind_cbv), all);
            dxil_spv_converter_set_sampler_remapper(converter, Some(bind_sampler), all);
            let mut output = dxil_spv_compiled_spirv::default();
            if dxil_spv_converter_run(converter) == success
                && dxil_spv_converter_get_compiled_spirv(converter, &mut output) == success
            {
                spirv = Some(slice::from_raw_parts(output.data.cast(), output.size / 4).to_vec());
            }
            dxil_spv_converter_free(converter);
        }
        dxil_spv_parsed_blob_free(blob);
    }
    Some(Translated { spirv: spirv?, bindings })
}
