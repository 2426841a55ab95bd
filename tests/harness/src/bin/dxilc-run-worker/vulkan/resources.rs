//! Creates a plan's buffers, textures and samplers, fills them, and reads them back.

use ash::vk;
use dxilc_harness::run::protocol::{
    Contents, Data, Encoding, Format, Kind, Numbers, Sampler, Texture,
};

use super::{Result, Run, create};

pub(super) const GENERAL: vk::ImageLayout = vk::ImageLayout::GENERAL;

/// What stands for a resource on the device.
pub(super) enum Object {
    Buffer(Buffer),
    Image(vk::Image),
    Sampler(vk::Sampler),
    Structure(vk::AccelerationStructureKHR, vk::DeviceAddress),
}

pub(super) struct Buffer {
    pub handle: vk::Buffer,
    pub address: vk::DeviceAddress,
    pub size: usize,
    memory: *mut u8,
}

impl Buffer {
    fn write(&self, bytes: &[u8]) {
        // SAFETY: at least `size` bytes stay mapped for the whole run, and the device is idle.
        unsafe { self.memory.copy_from(bytes.as_ptr(), bytes.len().min(self.size)) }
    }

    fn read(&self) -> Vec<u8> {
        // SAFETY: as in `write`.
        unsafe { std::slice::from_raw_parts(self.memory, self.size) }.to_vec()
    }
}

/// Vulkan numbers its formats by channel width, then channel count, then kind of number.
pub(super) fn vulkan_format(format: Format) -> vk::Format {
    use vk::Format as F;
    let unsigned = match format.scalar.bits() {
        8 => [F::R8_UINT, F::R8G8_UINT, F::R8G8B8_UINT, F::R8G8B8A8_UINT],
        16 => [F::R16_UINT, F::R16G16_UINT, F::R16G16B16_UINT, F::R16G16B16A16_UINT],
        32 => [F::R32_UINT, F::R32G32_UINT, F::R32G32B32_UINT, F::R32G32B32A32_UINT],
        _ => [F::R64_UINT, F::R64G64_UINT, F::R64G64B64_UINT, F::R64G64B64A64_UINT],
    };
    let distance = match (format.numbers, format.scalar) {
        (Numbers::Depth, _) => return F::D32_SFLOAT,
        (Numbers::Stencil, _) => return F::S8_UINT,
        (Numbers::Normalized, Encoding::Signed(_)) => -3,
        (Numbers::Normalized, _) => -4,
        (Numbers::Plain, Encoding::Unsigned(_)) => 0,
        (Numbers::Plain, Encoding::Signed(_)) => 1,
        (Numbers::Plain, Encoding::Float(_)) => 2,
    };
    F::from_raw(unsigned[format.channels - 1].as_raw() + distance)
}

fn aspect(format: Format) -> vk::ImageAspectFlags {
    match format {
        Format::DEPTH => vk::ImageAspectFlags::DEPTH,
        Format::STENCIL => vk::ImageAspectFlags::STENCIL,
        _ => vk::ImageAspectFlags::COLOR,
    }
}

pub(super) fn whole(texture: &Texture) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange::default()
        .aspect_mask(aspect(texture.format))
        .level_count(texture.mips)
        .layer_count(texture.layers)
}

/// One copy for each mip level.
fn copies(texture: &Texture) -> Vec<vk::BufferImageCopy> {
    let copy = |mip| {
        let [width, height, depth] = texture.mip_extent(mip);
        let level = vk::ImageSubresourceLayers::default().aspect_mask(aspect(texture.format));
        vk::BufferImageCopy::default()
            .buffer_offset(texture.mip_offset(mip) as u64)
            .image_subresource(level.mip_level(mip).layer_count(texture.layers))
            .image_extent(vk::Extent3D { width, height, depth })
    };
    (0..texture.mips).map(copy).collect()
}

impl Run<'_> {
    pub(super) fn create_resources(&mut self) -> Result<()> {
        let resources = &self.work.plan.resources;
        for resource in resources {
            let object = match &resource.kind {
                Kind::Buffer { data, .. } => Object::Buffer(self.buffer(&data.bytes)?),
                Kind::Texture(texture) => Object::Image(self.filled_image(texture)?),
                Kind::Sampler(sampler) => Object::Sampler(self.sampler(sampler)?),
                Kind::Geometry(geometry) => self.build_geometry(geometry)?,
                Kind::Scene(instances) => self.build_scene(instances)?,
            };
            self.objects.push(object);
        }
        for (resource, object) in resources.iter().zip(&self.objects) {
            if let (Kind::Buffer { data, .. }, Object::Buffer(buffer)) = (&resource.kind, object) {
                buffer.write(&self.resolve(data));
            }
        }
        Ok(())
    }

    fn address(&self, resource: usize) -> u64 {
        match self.objects[resource] {
            _ if self.work.heap_addresses => (resource as u64 + 1) << 32,
            Object::Buffer(Buffer { address, .. }) | Object::Structure(_, address) => address,
            _ => 0,
        }
    }

    /// The bytes of `data` with its addresses filled in.
    pub(super) fn resolve(&self, data: &Data) -> Vec<u8> {
        let mut bytes = data.bytes.clone();
        for address in &data.addresses {
            let value = self.address(address.resource) + u64::from(address.offset);
            bytes[address.at..][..8].copy_from_slice(&value.to_le_bytes());
        }
        bytes
    }

    pub(super) fn read_back(&self) -> Result<Contents> {
        let read = |(kind, object): (&Kind, &Object)| match (kind, object) {
            (Kind::Buffer { data, .. }, Object::Buffer(buffer)) => {
                // Addresses differ from run to run, so they read as zero.
                let mut bytes = buffer.read();
                data.addresses.iter().for_each(|address| bytes[address.at..][..8].fill(0));
                Ok(bytes)
            }
            (Kind::Texture(texture), &Object::Image(image)) => self.read_image(texture, image),
            _ => Ok(Vec::new()),
        };
        let kinds = self.work.plan.resources.iter().map(|resource| &resource.kind);
        kinds.zip(&self.objects).map(read).collect()
    }

    fn memory(&self, needs: vk::MemoryRequirements) -> Result<vk::DeviceMemory> {
        let mut flags =
            vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        // Lavapipe has one memory type, which the host sees without flushing.
        let info =
            vk::MemoryAllocateInfo::default().allocation_size(needs.size).push_next(&mut flags);
        // SAFETY: the memory is freed after all submissions have ended.
        Ok(unsafe { create!(self, allocate_memory, free_memory, &info) })
    }

    /// A buffer for any use. Zeros pad it to whole rows of a constant buffer.
    pub(super) fn buffer(&self, bytes: &[u8]) -> Result<Buffer> {
        use vk::BufferUsageFlags as U;
        let core = &self.device.core;
        let padded = bytes.len().max(1).next_multiple_of(16);
        let info = vk::BufferCreateInfo::default().size(padded as u64).usage(
            U::TRANSFER_SRC
                | U::TRANSFER_DST
                | U::UNIFORM_BUFFER
                | U::STORAGE_BUFFER
                | U::UNIFORM_TEXEL_BUFFER
                | U::STORAGE_TEXEL_BUFFER
                | U::VERTEX_BUFFER
                | U::INDEX_BUFFER
                | U::SHADER_DEVICE_ADDRESS
                | U::SHADER_BINDING_TABLE_KHR
                | U::ACCELERATION_STRUCTURE_STORAGE_KHR
                | U::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR,
        );
        // SAFETY: the memory is as large as the buffer requires, so it holds `padded` bytes.
        let buffer = unsafe {
            let handle = create!(self, create_buffer, destroy_buffer, &info);
            let memory = self.memory(core.get_buffer_memory_requirements(handle))?;
            core.bind_buffer_memory(handle, memory, 0)?;
            let mapped = core.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?;
            mapped.cast::<u8>().write_bytes(0, padded);
            let info = vk::BufferDeviceAddressInfo::default().buffer(handle);
            let address = core.get_buffer_device_address(&info);
            Buffer { handle, address, size: bytes.len(), memory: mapped.cast() }
        };
        buffer.write(bytes);
        Ok(buffer)
    }

    fn sampler(&self, sampler: &Sampler) -> Result<vk::Sampler> {
        let address = vk::SamplerAddressMode::from_raw(sampler.address);
        let info = vk::SamplerCreateInfo::default()
            .min_filter(vk::Filter::from_raw(sampler.minify))
            .mag_filter(vk::Filter::from_raw(sampler.magnify))
            .mipmap_mode(vk::SamplerMipmapMode::from_raw(sampler.mip))
            .address_mode_u(address)
            .address_mode_v(address)
            .address_mode_w(address)
            .compare_enable(sampler.compare.is_some())
            .compare_op(vk::CompareOp::from_raw(sampler.compare.unwrap_or(0)))
            .max_lod(vk::LOD_CLAMP_NONE);
        // SAFETY: the numbers come from lists of Vulkan's own.
        Ok(unsafe { create!(self, create_sampler, destroy_sampler, &info) })
    }

    /// An image for every use that its format allows, in the general layout.
    fn image(&self, texture: &Texture, samples: u32) -> Result<vk::Image> {
        use vk::{FormatFeatureFlags as F, ImageUsageFlags as U};
        let (device, format) = (self.device, vulkan_format(texture.format));
        // SAFETY: a query about the open device.
        let features = unsafe {
            device.instance.get_physical_device_format_properties(device.physical, format)
        };
        let uses = [
            (F::SAMPLED_IMAGE, U::SAMPLED),
            (F::STORAGE_IMAGE, U::STORAGE),
            (F::COLOR_ATTACHMENT, U::COLOR_ATTACHMENT | U::INPUT_ATTACHMENT),
            (F::DEPTH_STENCIL_ATTACHMENT, U::DEPTH_STENCIL_ATTACHMENT | U::INPUT_ATTACHMENT),
        ];
        let allowed =
            uses.iter().filter(|(needs, _)| features.optimal_tiling_features.contains(*needs));
        let usage = allowed.fold(U::empty(), |all, (_, usage)| all | *usage);
        if usage.is_empty() {
            return Err(format!("the device has no textures of format {format:?}").into());
        }
        let [width, height, depth] = texture.extent;
        let cube = texture.dimensions == 2 && width == height && texture.layers >= 6;
        let info = vk::ImageCreateInfo::default()
            .flags(if cube { vk::ImageCreateFlags::CUBE_COMPATIBLE } else { Default::default() })
            .image_type(vk::ImageType::from_raw(texture.dimensions as i32 - 1))
            .format(format)
            .extent(vk::Extent3D { width, height, depth })
            .mip_levels(texture.mips)
            .array_layers(texture.layers)
            .samples(vk::SampleCountFlags::from_raw(samples))
            .usage(usage | U::TRANSFER_SRC | U::TRANSFER_DST);
        // SAFETY: the image gets the memory that it asks for before its first use.
        unsafe {
            let image = create!(self, create_image, destroy_image, &info);
            let memory = self.memory(device.core.get_image_memory_requirements(image))?;
            device.core.bind_image_memory(image, memory, 0)?;
            let change = vk::ImageMemoryBarrier::default().image(image).new_layout(GENERAL);
            device.submit(|c| device.barrier(c, &[change.subresource_range(whole(texture))]))?;
            Ok(image)
        }
    }

    fn filled_image(&self, texture: &Texture) -> Result<vk::Image> {
        let core = &self.device.core;
        let image = self.image(texture, texture.samples)?;
        let texels = self.buffer(&texture.texels)?.handle;
        let range = [whole(texture)];
        // SAFETY: a plan's texture holds the bytes of all its levels.
        self.device.submit(|c| unsafe {
            if texture.samples == 1 {
                core.cmd_copy_buffer_to_image(c, texels, image, GENERAL, &copies(texture));
            } else if aspect(texture.format) == vk::ImageAspectFlags::COLOR {
                core.cmd_clear_color_image(c, image, GENERAL, &Default::default(), &range);
            } else {
                core.cmd_clear_depth_stencil_image(c, image, GENERAL, &Default::default(), &range);
            }
        })?;
        Ok(image)
    }

    /// Multisampled colour is resolved first. Multisampled depth cannot be, and reads as zeros.
    fn read_image(&self, texture: &Texture, mut image: vk::Image) -> Result<Vec<u8>> {
        let core = &self.device.core;
        let copies = copies(texture);
        if texture.samples > 1 {
            if aspect(texture.format) != vk::ImageAspectFlags::COLOR {
                return Ok(texture.texels.clone());
            }
            let resolved = self.image(texture, 1)?;
            let region = vk::ImageResolve::default()
                .src_subresource(copies[0].image_subresource)
                .dst_subresource(copies[0].image_subresource)
                .extent(copies[0].image_extent);
            // SAFETY: the two images differ only in their samples.
            self.device.submit(|c| unsafe {
                core.cmd_resolve_image(c, image, GENERAL, resolved, GENERAL, &[region]);
            })?;
            image = resolved;
        }
        let buffer = self.buffer(&texture.texels)?;
        // SAFETY: the buffer has room for all levels.
        self.device.submit(|c| unsafe {
            core.cmd_copy_image_to_buffer(c, image, GENERAL, buffer.handle, &copies);
        })?;
        Ok(buffer.read())
    }

    pub(super) fn view(
        &self,
        resource: usize,
        kind: vk::ImageViewType,
        range: vk::ImageSubresourceRange,
    ) -> Result<vk::ImageView> {
        let texture = self.work.plan.texture(resource);
        let (Some(texture), &Object::Image(image)) = (texture, &self.objects[resource]) else {
            return Err(
                format!("`{}` is no texture", self.work.plan.resources[resource].name).into()
            );
        };
        let info = vk::ImageViewCreateInfo::default()
            .image(image)
            .view_type(kind)
            .format(vulkan_format(texture.format))
            .subresource_range(range);
        // SAFETY: callers narrow the range that `whole` gives, and the image outlives the view.
        Ok(unsafe { create!(self, create_image_view, destroy_image_view, &info) })
    }
}
