//! Draws: the render pass, the graphics pipeline and the commands.

use ash::vk;
use dxilc_harness::run::Stage;
use dxilc_harness::run::protocol::{Blend, Draw, Format, Texture};

use super::resources::{GENERAL, vulkan_format, whole};
use super::{Program, Result, Run, create};

impl Run<'_> {
    pub(super) fn draw(&self, program: &Program, draw: &Draw) -> Result<()> {
        let core = &self.device.core;
        let first =
            self.work.plan.first_attachment(draw).ok_or("a draw has no target".to_owned())?;
        let extent = vk::Extent2D { width: first.extent[0], height: first.extent[1] };
        let (render_pass, framebuffer) = self.render_pass(program, draw, first)?;
        let pipeline = self.graphics_pipeline(program, draw, first, render_pass)?;
        let buffers =
            draw.attributes.iter().map(|attribute| Ok(self.buffer(&attribute.bytes)?.handle));
        let buffers = buffers.collect::<Result<Vec<_>>>()?;
        let indices = self.buffer(&draw.indices)?.handle;
        let begin = vk::RenderPassBeginInfo::default().render_pass(render_pass);
        let begin = begin.framebuffer(framebuffer).render_area(extent.into());
        let &Draw { count: [count, y, z], instances, first_vertex, first_instance, .. } = draw;
        // SAFETY: all objects were made for this draw, and robust access bounds the vertex reads.
        self.device.submit(|c| unsafe {
            core.cmd_begin_render_pass(c, &begin, vk::SubpassContents::INLINE);
            self.bind(c, vk::PipelineBindPoint::GRAPHICS, pipeline, program);
            for (binding, &buffer) in (0..).zip(&buffers) {
                core.cmd_bind_vertex_buffers(c, binding, &[buffer], &[0]);
            }
            if program.pass.shaders.iter().any(|shader| shader.stage == Stage::Mesh) {
                self.device.mesh.cmd_draw_mesh_tasks(c, count, y, z);
            } else if draw.indices.is_empty() {
                core.cmd_draw(c, count, instances, first_vertex, first_instance);
            } else {
                core.cmd_bind_index_buffer(c, indices, 0, vk::IndexType::UINT32);
                core.cmd_draw_indexed(c, count, instances, 0, first_vertex as i32, first_instance);
            }
            core.cmd_end_render_pass(c);
        })
    }

    fn render_pass(
        &self,
        program: &Program,
        draw: &Draw,
        first: &Texture,
    ) -> Result<(vk::RenderPass, vk::Framebuffer)> {
        let (mut resources, mut descriptions, mut views) = (Vec::new(), Vec::new(), Vec::new());
        let mut attach = |resource: usize| -> Result<vk::AttachmentReference> {
            if !resources.contains(&resource) {
                let texture = self.work.plan.texture(resource).filter(|t| t.extent == first.extent);
                let texture = texture.ok_or("a draw's attachments differ in size".to_owned())?;
                let range = whole(texture).level_count(1);
                views.push(self.view(resource, vk::ImageViewType::TYPE_2D_ARRAY, range)?);
                // The default operations load and store.
                let description = vk::AttachmentDescription::default()
                    .format(vulkan_format(texture.format))
                    .samples(vk::SampleCountFlags::from_raw(texture.samples));
                descriptions.push(description.initial_layout(GENERAL).final_layout(GENERAL));
                resources.push(resource);
            }
            let attachment =
                resources.iter().take_while(|&&other| other != resource).count() as u32;
            Ok(vk::AttachmentReference { attachment, layout: GENERAL })
        };
        let colours =
            draw.targets.iter().map(|&target| attach(target)).collect::<Result<Vec<_>>>()?;
        let depth = draw.depth.map(&mut attach).transpose()?;
        let unused = vk::AttachmentReference { attachment: vk::ATTACHMENT_UNUSED, layout: GENERAL };
        let mut inputs = Vec::new();
        for (&index, &resource) in &program.layout.input_attachments {
            inputs.resize(index.min(64) as usize, unused);
            inputs.push(attach(resource)?);
        }
        let subpass = [vk::SubpassDescription::default()
            .color_attachments(&colours)
            .input_attachments(&inputs)
            .depth_stencil_attachment(depth.as_ref().unwrap_or(&unused))];
        let view_mask = [(1 << draw.views) - 1];
        let mut multiview = vk::RenderPassMultiviewCreateInfo::default().view_masks(&view_mask);
        let info =
            vk::RenderPassCreateInfo::default().attachments(&descriptions).subpasses(&subpass);
        // SAFETY: descriptions and views are in one order, and all views have the framebuffer's size.
        unsafe {
            let pass = create!(
                self,
                create_render_pass,
                destroy_render_pass,
                &info.push_next(&mut multiview)
            );
            let info = vk::FramebufferCreateInfo::default()
                .render_pass(pass)
                .attachments(&views)
                .width(first.extent[0])
                .height(first.extent[1])
                .layers(if draw.views > 0 { 1 } else { first.layers });
            Ok((pass, create!(self, create_framebuffer, destroy_framebuffer, &info)))
        }
    }

    fn graphics_pipeline(
        &self,
        program: &Program,
        draw: &Draw,
        first: &Texture,
        render_pass: vk::RenderPass,
    ) -> Result<vk::Pipeline> {
        let (mut bindings, mut attributes) = (Vec::new(), Vec::new());
        for (binding, attribute) in (0..).zip(&draw.attributes) {
            let (location, format) = (attribute.location, vulkan_format(attribute.format));
            let input_rate = vk::VertexInputRate::from_raw(attribute.per_instance.into());
            let stride = attribute.format.size() as u32;
            bindings.push(vk::VertexInputBindingDescription { binding, stride, input_rate });
            attributes.push(vk::VertexInputAttributeDescription {
                location,
                binding,
                format,
                offset: 0,
            });
        }
        let vertex_input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::from_raw(draw.topology));
        let mut origin = vk::PipelineTessellationDomainOriginStateCreateInfo::default()
            .domain_origin(vk::TessellationDomainOrigin::from_raw(draw.lower_left_domain.into()));
        let tessellation = vk::PipelineTessellationStateCreateInfo::default()
            .patch_control_points(draw.patch_points)
            .push_next(&mut origin);

        let [width, height, _] = first.extent;
        let column = (width / draw.viewports) as f32;
        let viewport = vk::Viewport::default().width(column).height(height as f32).max_depth(1.0);
        let viewports: Vec<_> =
            (0..draw.viewports).map(|n| viewport.x(n as f32 * column)).collect();
        let scissors = vec![vk::Extent2D { width, height }.into(); viewports.len()];
        let viewport = vk::PipelineViewportStateCreateInfo::default()
            .viewports(&viewports)
            .scissors(&scissors);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default()
            .cull_mode(vk::CullModeFlags::from_raw(draw.cull))
            .front_face(vk::FrontFace::from_raw(draw.front_face))
            .line_width(1.0);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::from_raw(first.samples));

        let depth = draw.depth.and_then(|depth| self.work.plan.texture(depth)).map(|t| t.format);
        let stencil = vk::StencilOpState::default()
            .compare_op(vk::CompareOp::ALWAYS)
            .pass_op(vk::StencilOp::REPLACE)
            .write_mask(0xff)
            .reference(1);
        let depth_stencil = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(depth == Some(Format::DEPTH))
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::from_raw(draw.depth_test))
            .stencil_test_enable(depth == Some(Format::STENCIL))
            .front(stencil)
            .back(stencil);
        let one = vk::BlendFactor::ONE;
        let kept = if draw.blend == Blend::DualSource { vk::BlendFactor::SRC1_COLOR } else { one };
        let blend = vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA)
            .blend_enable(draw.blend != Blend::Replace)
            .src_color_blend_factor(one)
            .src_alpha_blend_factor(one)
            .dst_color_blend_factor(kept)
            .dst_alpha_blend_factor(kept);
        let blends = vec![blend; draw.targets.len()];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);

        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(program.stages)
            .vertex_input_state(&vertex_input)
            .input_assembly_state(&assembly)
            .tessellation_state(&tessellation)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth_stencil)
            .color_blend_state(&blend)
            .layout(program.layout.handle)
            .render_pass(render_pass);
        // SAFETY: all that `info` points to is still alive.
        self.keep_pipeline(unsafe {
            self.device.core.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None)
        })
    }
}
