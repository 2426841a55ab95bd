//! A pipeline around one shader, in which none of its inputs is constant and no output is unused.
//!
//! RADV compiles a pipeline's stages together and deletes what the other side does not need. So a
//! vertex shader is paired with a fragment shader that reads every location, and the reverse.

use ash::prelude::VkResult;
use ash::vk::{self, ShaderStageFlags};
use dxilc_harness::{Result, tools};

use crate::translate::Translated;

const VARYINGS: u32 = 28;
const ATTRIBUTES: u32 = 32;
const TARGETS: usize = 8;
const FORMAT: vk::Format = vk::Format::R32G32B32A32_SFLOAT;

pub struct Partners {
    vertex: Vec<u32>,
    fragment: Vec<u32>,
}

impl Partners {
    pub fn new() -> Result<Self> {
        let mut vertex = "#version 450\n".to_owned();
        let mut fragment =
            "#version 450\nlayout(set = 1, binding = 0) buffer Sink { float sink[]; };\n"
                .to_owned();
        let (mut writes, mut reads) = (String::new(), String::new());
        for at in 0..VARYINGS {
            vertex += &format!("layout(location = {at}) out vec4 v{at};\n");
            writes += &format!("v{at} = gl_VertexIndex * ({at} + vec4(0.2, 0.4, 0.6, 0.8));\n");
            fragment += &format!("layout(location = {at}) flat in vec4 v{at};\n");
            for part in 0..4 {
                reads += &format!("sink[{}] = v{at}[{part}];\n", 4 * at + part);
            }
        }
        vertex += &format!("void main() {{ gl_Position = vec4(gl_VertexIndex); {writes} }}");
        fragment += &format!("void main() {{ {reads} }}");
        Ok(Self {
            vertex: tools::compile_glsl(&vertex, "vert")?,
            fragment: tools::compile_glsl(&fragment, "frag")?,
        })
    }
}

/// A pipeline, with the objects it was made from.
pub struct Pipeline<'a> {
    pub handle: vk::Pipeline,
    device: &'a ash::Device,
    layout: vk::PipelineLayout,
    sets: Vec<vk::DescriptorSetLayout>,
    modules: Vec<vk::ShaderModule>,
}

impl<'a> Pipeline<'a> {
    pub fn new(
        device: &'a ash::Device,
        shader: &Translated,
        stage: ShaderStageFlags,
        partners: &Partners,
    ) -> VkResult<Self> {
        let (handle, layout) = Default::default();
        let mut this = Self { handle, device, layout, sets: Vec::new(), modules: Vec::new() };
        this.make_layout(&shader.bindings)?;
        let own = this.stage(stage, &shader.spirv)?;
        this.handle = match stage {
            ShaderStageFlags::VERTEX => {
                let partner = this.stage(ShaderStageFlags::FRAGMENT, &partners.fragment)?;
                this.graphics(&[own, partner])?
            }
            ShaderStageFlags::FRAGMENT => {
                let partner = this.stage(ShaderStageFlags::VERTEX, &partners.vertex)?;
                this.graphics(&[partner, own])?
            }
            _ => this.compute(own)?,
        };
        Ok(this)
    }

    fn make_layout(&mut self, bindings: &[vk::DescriptorSetLayoutBinding]) -> VkResult<()> {
        let sink = vk::DescriptorSetLayoutBinding::default()
            .descriptor_type(vk::DescriptorType::STORAGE_BUFFER)
            .descriptor_count(1)
            .stage_flags(ShaderStageFlags::FRAGMENT);
        for bindings in [bindings, &[sink]] {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(bindings);
            // SAFETY: `info` borrows all that it points to.
            self.sets.push(unsafe { self.device.create_descriptor_set_layout(&info, None) }?);
        }
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&self.sets);
        // SAFETY: the set layouts are this device's.
        self.layout = unsafe { self.device.create_pipeline_layout(&info, None) }?;
        Ok(())
    }

    fn stage(
        &mut self,
        stage: ShaderStageFlags,
        spirv: &[u32],
    ) -> VkResult<vk::PipelineShaderStageCreateInfo<'static>> {
        let info = vk::ShaderModuleCreateInfo::default().code(spirv);
        // SAFETY: the words are a whole module, from glslang or dxil-spirv.
        let module = unsafe { self.device.create_shader_module(&info, None) }?;
        self.modules.push(module);
        Ok(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"))
    }

    fn compute(&self, stage: vk::PipelineShaderStageCreateInfo) -> VkResult<vk::Pipeline> {
        let info = vk::ComputePipelineCreateInfo::default()
            .flags(vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR)
            .stage(stage)
            .layout(self.layout);
        // SAFETY: the module and the layout are this device's, and match.
        let made =
            unsafe { self.device.create_compute_pipelines(Default::default(), &[info], None) };
        made.map(|pipelines| pipelines[0]).map_err(|(_, error)| error)
    }

    fn graphics(&self, stages: &[vk::PipelineShaderStageCreateInfo]) -> VkResult<vk::Pipeline> {
        let buffers = [vk::VertexInputBindingDescription::default().stride(16 * ATTRIBUTES)];
        let attributes: Vec<_> = (0..ATTRIBUTES)
            .map(|location| vk::VertexInputAttributeDescription {
                location,
                binding: 0,
                format: FORMAT,
                offset: 16 * location,
            })
            .collect();
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&buffers)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let dynamic = [vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR];
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::LESS);
        let targets = [vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA); TARGETS];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&targets);
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&[FORMAT; TARGETS])
            .depth_attachment_format(vk::Format::D32_SFLOAT);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .flags(vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR)
            .stages(stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .dynamic_state(&dynamic)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .layout(self.layout)
            .push_next(&mut rendering);
        // SAFETY: the modules and the layout are this device's. Varyings may differ in type between
        // the stages, which RADV compiles as plain 32-bit slots; the pipeline is never run.
        let made =
            unsafe { self.device.create_graphics_pipelines(Default::default(), &[info], None) };
        made.map(|pipelines| pipelines[0]).map_err(|(_, error)| error)
    }
}

impl Drop for Pipeline<'_> {
    fn drop(&mut self) {
        // SAFETY: each handle is this device's or null, and nothing else holds it.
        unsafe {
            self.device.destroy_pipeline(self.handle, None);
            self.device.destroy_pipeline_layout(self.layout, None);
            self.sets.iter().for_each(|&set| self.device.destroy_descriptor_set_layout(set, None));
            self.modules.iter().for_each(|&module| self.device.destroy_shader_module(module, None));
        }
    }
}
