//! Makes the pipeline layout and descriptor sets that a pass's shaders declare.

use std::collections::BTreeMap;

use ash::vk::{self, DescriptorType as D};
use dxilc_harness::run::protocol::{Image, Kind, Slot, Type, Variable};
use spirv::{Dim, StorageClass};

use super::resources::{GENERAL, Object, vulkan_format, whole};
use super::{Binding, Result, Run, create};

pub(super) struct Layout {
    pub handle: vk::PipelineLayout,
    pub sets: Vec<vk::DescriptorSet>,
    /// The texture of each input attachment, by its index.
    pub input_attachments: BTreeMap<u32, usize>,
}

struct Descriptor {
    kind: D,
    image: Option<Image>,
    declared: u32,
    attachment: Option<u32>,
}

/// One element of a binding: its resource, and the sampler of a combined one.
type Element = (usize, Option<usize>);

fn descriptor(variable: &Variable) -> Descriptor {
    let (ty, count) = variable.descriptors();
    let image =
        if let Type::Image(image) | Type::Combined(image) = ty { Some(*image) } else { None };
    let kind = match (ty, image.map(|image| (image.dim, image.storage))) {
        (_, Some((Dim::DimBuffer, true))) => D::STORAGE_TEXEL_BUFFER,
        (_, Some((Dim::DimBuffer, false))) => D::UNIFORM_TEXEL_BUFFER,
        (_, Some((Dim::DimSubpassData, _))) => D::INPUT_ATTACHMENT,
        (_, Some((_, true))) => D::STORAGE_IMAGE,
        (Type::Combined(_), _) => D::COMBINED_IMAGE_SAMPLER,
        (Type::Image(_), _) => D::SAMPLED_IMAGE,
        (Type::Sampler, _) => D::SAMPLER,
        (Type::Scene, _) => D::ACCELERATION_STRUCTURE_KHR,
        (Type::Struct { buffer_block: false, .. }, _)
            if variable.class == StorageClass::Uniform =>
        {
            D::UNIFORM_BUFFER
        }
        _ => D::STORAGE_BUFFER,
    };
    Descriptor { kind, image, declared: count.unwrap_or(1), attachment: variable.attachment }
}

fn suits(kind: D, image: Option<Image>, resource: &Kind) -> bool {
    match resource {
        Kind::Buffer { format, .. } => match kind {
            D::UNIFORM_TEXEL_BUFFER | D::STORAGE_TEXEL_BUFFER => format.is_some(),
            _ => matches!(kind, D::UNIFORM_BUFFER | D::STORAGE_BUFFER),
        },
        Kind::Texture(texture) => image.is_some_and(|image| {
            image.multisampled == (texture.samples > 1)
                && match image.dim {
                    Dim::Dim1D => texture.dimensions == 1,
                    Dim::Dim3D => texture.dimensions == 3,
                    Dim::DimCube => texture.dimensions == 2 && texture.layers % 6 == 0,
                    Dim::DimBuffer => false,
                    _ => texture.dimensions == 2,
                }
        }),
        Kind::Sampler(_) => kind == D::SAMPLER,
        Kind::Scene(_) => kind == D::ACCELERATION_STRUCTURE_KHR,
        Kind::Geometry(_) => false,
    }
}

impl Run<'_> {
    pub(super) fn layout(&self, variables: &[Variable]) -> Result<Layout> {
        let mut descriptors = BTreeMap::<Slot, Descriptor>::new();
        for variable in variables {
            let Some(slot) = variable.slot else { continue };
            let new = descriptor(variable);
            let old = descriptors.entry(slot).or_insert_with(|| descriptor(variable));
            old.declared = old.declared.max(new.declared);
            // HLSL's t1 and s1 arrive as two variables with one binding.
            if old.kind != new.kind && [old.kind, new.kind].contains(&D::SAMPLER) {
                (old.kind, old.image) = (D::COMBINED_IMAGE_SAMPLER, old.image.or(new.image));
            }
        }
        let set_count = descriptors.keys().last().map_or(0, |(set, _)| *set).saturating_add(1);
        if set_count > self.device.set_limit {
            return Err(format!("the device has only {} sets", self.device.set_limit).into());
        }
        let mut bindings = vec![Vec::new(); set_count as usize];
        let mut sizes = vec![vk::DescriptorPoolSize { ty: D::SAMPLER, descriptor_count: 1 }];
        let mut contents = Vec::new();
        for (&slot, descriptor) in &descriptors {
            let elements = self.elements(slot, descriptor)?;
            let count = elements.len() as u32;
            let binding = vk::DescriptorSetLayoutBinding::default().binding(slot.1);
            let binding = binding.descriptor_type(descriptor.kind).descriptor_count(count);
            bindings[slot.0 as usize].push(binding.stage_flags(vk::ShaderStageFlags::ALL));
            sizes.push(vk::DescriptorPoolSize { ty: descriptor.kind, descriptor_count: count });
            contents.push((slot, descriptor, elements));
        }
        let push = [vk::PushConstantRange::default()
            .stage_flags(vk::ShaderStageFlags::ALL)
            .size(self.device.push_constant_size)];
        // SAFETY: the pool is sized from the same bindings as the layouts.
        let (handle, sets) = unsafe {
            let mut layouts = Vec::new();
            for bindings in &bindings {
                let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(bindings);
                layouts.push(create!(
                    self,
                    create_descriptor_set_layout,
                    destroy_descriptor_set_layout,
                    &info
                ));
            }
            let info =
                vk::DescriptorPoolCreateInfo::default().max_sets(set_count).pool_sizes(&sizes);
            let pool = create!(self, create_descriptor_pool, destroy_descriptor_pool, &info);
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool);
            let sets = self.device.core.allocate_descriptor_sets(&info.set_layouts(&layouts))?;
            let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts);
            let info = info.push_constant_ranges(&push);
            (create!(self, create_pipeline_layout, destroy_pipeline_layout, &info), sets)
        };
        let mut input_attachments = BTreeMap::new();
        for ((set, binding), descriptor, elements) in contents {
            for (index, element) in (0..).zip(elements) {
                let write = vk::WriteDescriptorSet::default().dst_set(sets[set as usize]);
                self.write(
                    write.dst_binding(binding).dst_array_element(index),
                    descriptor,
                    element,
                )?;
                input_attachments
                    .extend(descriptor.attachment.map(|first| (first + index, element.0)));
            }
        }
        Ok(Layout { handle, sets, input_attachments })
    }

    /// Where a shader declares more descriptors than the test binds, the test's are repeated.
    fn elements(&self, slot: Slot, descriptor: &Descriptor) -> Result<Vec<Element>> {
        let resources = &self.work.plan.resources;
        let missing = Binding::Missing(slot);
        let binding = self.work.bindings.get(&slot).unwrap_or(&missing);
        let find = |kind: D, image: Option<Image>| -> Result<Vec<usize>> {
            let suits = |&index: &usize| suits(kind, image, &resources[index].kind);
            let (found, (set, binding)): (Vec<_>, _) = match binding {
                Binding::Missing(slot) => (Vec::new(), *slot),
                Binding::Resources(list) => {
                    let named = resources[list[0]].slots.first().unwrap_or(&slot);
                    (list.iter().copied().filter(suits).collect(), *named)
                }
                Binding::Heap => {
                    let filler = (0..resources.len()).find(suits);
                    let heap =
                        (0..resources.len()).map(|index| Some(index).filter(suits).or(filler));
                    (filler.into_iter().chain(heap.flatten()).collect(), slot)
                }
            };
            if found.is_empty() {
                let shape = image.map_or(String::new(), |image| format!(" ({:?})", image.dim));
                return Err(
                    format!("nothing at bind={set}.{binding} suits a {kind:?}{shape}").into()
                );
            }
            Ok(found)
        };
        let main = find(descriptor.kind, descriptor.image)?;
        let combined = descriptor.kind == D::COMBINED_IMAGE_SAMPLER;
        let samplers = if combined { find(D::SAMPLER, None)? } else { Vec::new() };
        let count = main.len().max(descriptor.declared.min(1 << 16) as usize);
        let mut samplers = samplers.into_iter().cycle();
        Ok(main.into_iter().cycle().take(count).map(|main| (main, samplers.next())).collect())
    }

    fn write(
        &self,
        write: vk::WriteDescriptorSet,
        descriptor: &Descriptor,
        element: Element,
    ) -> Result<()> {
        let (resource, sampler) = element;
        let write = write.descriptor_type(descriptor.kind).descriptor_count(1);
        // SAFETY: the set is not in use, and `suits` has matched the resource to the descriptor type.
        let update = |write: vk::WriteDescriptorSet| unsafe {
            self.device.core.update_descriptor_sets(&[write], &[]);
        };
        let mut image = vk::DescriptorImageInfo::default().image_layout(GENERAL);
        if let Object::Sampler(sampler) = self.objects[sampler.unwrap_or(resource)] {
            image.sampler = sampler;
        }
        match (&self.work.plan.resources[resource].kind, &self.objects[resource], descriptor.image)
        {
            (Kind::Buffer { format: Some(format), .. }, Object::Buffer(buffer), Some(_)) => {
                let info = vk::BufferViewCreateInfo::default().buffer(buffer.handle);
                let range = buffer.size - buffer.size % format.size();
                let info = info.format(vulkan_format(*format)).range(range as u64);
                // SAFETY: the range is whole texels inside the buffer.
                let view = unsafe { create!(self, create_buffer_view, destroy_buffer_view, &info) };
                update(write.texel_buffer_view(&[view]));
            }
            (_, Object::Buffer(buffer), _) => {
                // DXIL reads constant buffers in rows, and raw buffers in words.
                let unit = if descriptor.kind == D::UNIFORM_BUFFER { 16 } else { 4 };
                let range = buffer.size.next_multiple_of(unit) as u64;
                let info = vk::DescriptorBufferInfo { buffer: buffer.handle, offset: 0, range };
                update(write.buffer_info(&[info]));
            }
            (Kind::Texture(texture), _, Some(shape)) => {
                use vk::ImageViewType as V;
                let (kind, layers) = match (shape.dim, shape.arrayed) {
                    (Dim::Dim1D, false) => (V::TYPE_1D, 1),
                    (Dim::Dim1D, true) => (V::TYPE_1D_ARRAY, texture.layers),
                    (Dim::Dim3D, _) => (V::TYPE_3D, 1),
                    (Dim::DimCube, false) => (V::CUBE, 6),
                    (Dim::DimCube, true) => (V::CUBE_ARRAY, texture.layers),
                    (Dim::DimSubpassData, _) | (_, true) => (V::TYPE_2D_ARRAY, texture.layers),
                    (_, false) => (V::TYPE_2D, 1),
                };
                let mips = if shape.storage { 1 } else { texture.mips };
                let range = whole(texture).layer_count(layers).level_count(mips);
                update(write.image_info(&[image.image_view(self.view(resource, kind, range)?)]));
            }
            (_, &Object::Structure(structure, _), _) => {
                let structures = [structure];
                let mut scene = vk::WriteDescriptorSetAccelerationStructureKHR::default()
                    .acceleration_structures(&structures);
                update(write.push_next(&mut scene));
            }
            _ => update(write.image_info(&[image])),
        }
        Ok(())
    }
}
