//! Acceleration structures, ray-tracing pipelines and their shader tables.

use ash::vk;
use dxilc_harness::run::Stage;
use dxilc_harness::run::protocol::{Data, Geometry, Instance, PlannedShader};

use super::resources::Object;
use super::{Program, Result, Run};

type Group<'a> = (vk::RayTracingShaderGroupCreateInfoKHR<'static>, Option<&'a Data>);

/// The groups of the four shader tables: ray generation, miss, hit and callable.
fn groups(shaders: &[PlannedShader]) -> [Vec<Group<'_>>; 4] {
    use vk::RayTracingShaderGroupTypeKHR as T;
    let none = vk::SHADER_UNUSED_KHR;
    let empty = vk::RayTracingShaderGroupCreateInfoKHR::default()
        .general_shader(none)
        .closest_hit_shader(none)
        .any_hit_shader(none)
        .intersection_shader(none);
    let [mut generation, mut miss, mut hit, mut callable] = [const { Vec::new() }; 4];
    for (index, shader) in (0..).zip(shaders) {
        let record = Some(&shader.record).filter(|record| !record.bytes.is_empty());
        let general = (empty.ty(T::GENERAL).general_shader(index), record);
        match shader.stage {
            Stage::RayGeneration => generation.push(general),
            Stage::Miss => miss.push(general),
            Stage::Callable => callable.push(general),
            stage => {
                let number = shader.hit_group as usize;
                hit.resize(hit.len().max(number + 1), (empty.ty(T::TRIANGLES_HIT_GROUP), None));
                let (group, shared) = &mut hit[number];
                *shared = record.or(*shared);
                *group = match stage {
                    Stage::AnyHit => group.any_hit_shader(index),
                    Stage::ClosestHit => group.closest_hit_shader(index),
                    _ => group.ty(T::PROCEDURAL_HIT_GROUP).intersection_shader(index),
                };
            }
        }
    }
    [generation, miss, hit, callable]
}

impl Run<'_> {
    pub(super) fn trace(&self, program: &Program, [x, y, z]: [u32; 3]) -> Result<()> {
        let (rays, limits) = (&self.device.rays, &self.device.ray_limits);
        let tables = groups(&program.pass.shaders);
        let all: Vec<_> = tables.iter().flatten().map(|(group, _)| *group).collect();
        let info = vk::RayTracingPipelineCreateInfoKHR::default()
            .stages(program.stages)
            .groups(&all)
            .max_pipeline_ray_recursion_depth(limits.max_ray_recursion_depth.min(8))
            .layout(program.layout.handle);
        let handle_size = limits.shader_group_handle_size as usize;
        let (now, cache) = (vk::DeferredOperationKHR::null(), vk::PipelineCache::null());
        // SAFETY: the groups index the program's stages, and there is room for a handle of each.
        let (pipeline, handles) = unsafe {
            let pipeline =
                self.keep_pipeline(rays.create_ray_tracing_pipelines(now, cache, &[info], None))?;
            let size = all.len() * handle_size;
            (
                pipeline,
                rays.get_ray_tracing_shader_group_handles(pipeline, 0, all.len() as u32, size)?,
            )
        };
        let longest = program.pass.shaders.iter().map(|shader| shader.record.bytes.len()).max();
        let stride = (handle_size + longest.unwrap_or(0)).next_multiple_of(64);
        let mut handles = handles.chunks(handle_size);
        let mut regions = [vk::StridedDeviceAddressRegionKHR::default(); 4];
        for (region, table) in regions.iter_mut().zip(&tables) {
            let mut bytes = Vec::new();
            for ((_, record), handle) in table.iter().zip(&mut handles) {
                bytes.extend(handle);
                bytes.extend(record.map(|record| self.resolve(record)).unwrap_or_default());
                bytes.resize(bytes.len().next_multiple_of(stride), 0);
            }
            let address = self.buffer(&bytes)?.address;
            *region = region.device_address(address).stride(stride as u64).size(bytes.len() as u64);
        }
        let [generation, miss, hit, callable] = &regions;
        // SAFETY: the tables hold this pipeline's handles, and live as long as the run.
        self.device.submit(|c| unsafe {
            self.bind(c, vk::PipelineBindPoint::RAY_TRACING_KHR, pipeline, program);
            rays.cmd_trace_rays(c, generation, miss, hit, callable, x, y, z);
        })
    }

    fn input(&self, bytes: &[u8]) -> Result<vk::DeviceOrHostAddressConstKHR> {
        Ok(vk::DeviceOrHostAddressConstKHR { device_address: self.buffer(bytes)?.address })
    }

    pub(super) fn build_geometry(&self, geometry: &Geometry) -> Result<Object> {
        let data = self.input(&geometry.floats)?;
        let count = geometry.floats.len() as u32 / if geometry.boxes { 24 } else { 36 };
        let info = vk::AccelerationStructureGeometryKHR::default().flags(if geometry.opaque {
            vk::GeometryFlagsKHR::OPAQUE
        } else {
            vk::GeometryFlagsKHR::NO_DUPLICATE_ANY_HIT_INVOCATION
        });
        let info = if geometry.boxes {
            let aabbs =
                vk::AccelerationStructureGeometryAabbsDataKHR::default().data(data).stride(24);
            info.geometry_type(vk::GeometryTypeKHR::AABBS)
                .geometry(vk::AccelerationStructureGeometryDataKHR { aabbs })
        } else {
            let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
                .vertex_format(vk::Format::R32G32B32_SFLOAT)
                .vertex_data(data)
                .vertex_stride(12)
                .max_vertex(count * 3 - 1)
                .index_type(vk::IndexType::NONE_KHR);
            info.geometry_type(vk::GeometryTypeKHR::TRIANGLES)
                .geometry(vk::AccelerationStructureGeometryDataKHR { triangles })
        };
        self.build(vk::AccelerationStructureTypeKHR::BOTTOM_LEVEL, info, count)
    }

    pub(super) fn build_scene(&self, instances: &[Instance]) -> Result<Object> {
        // The layout of VkAccelerationStructureInstanceKHR.
        let mut bytes = Vec::new();
        for instance in instances {
            let Some(&Object::Structure(_, address)) = self.objects.get(instance.geometry) else {
                return Err("a scene comes before its geometry".to_owned().into());
            };
            bytes.extend(instance.transform.iter().flat_map(|number| number.to_le_bytes()));
            bytes.extend(&instance.custom_index.to_le_bytes()[..3]);
            bytes.push(instance.mask);
            bytes.extend((instance.hit_group & 0xff_ffff).to_le_bytes());
            bytes.extend(address.to_le_bytes());
        }
        let count = instances.len() as u32;
        let instances =
            vk::AccelerationStructureGeometryInstancesDataKHR::default().data(self.input(&bytes)?);
        let info = vk::AccelerationStructureGeometryKHR::default()
            .geometry_type(vk::GeometryTypeKHR::INSTANCES)
            .geometry(vk::AccelerationStructureGeometryDataKHR { instances });
        self.build(vk::AccelerationStructureTypeKHR::TOP_LEVEL, info, count)
    }

    fn build(
        &self,
        level: vk::AccelerationStructureTypeKHR,
        geometry: vk::AccelerationStructureGeometryKHR,
        count: u32,
    ) -> Result<Object> {
        let structures = &self.device.structures;
        let geometries = [geometry];
        let build = vk::AccelerationStructureBuildGeometryInfoKHR::default()
            .ty(level)
            .geometries(&geometries);
        let range = vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count);
        let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
        let on_device = vk::AccelerationStructureBuildTypeKHR::DEVICE;
        // SAFETY: the input holds `count` primitives, and both buffers have the sizes the device asks for.
        unsafe {
            structures.get_acceleration_structure_build_sizes(
                on_device,
                &build,
                &[count],
                &mut sizes,
            );
            let storage = self.buffer(&vec![0; sizes.acceleration_structure_size as usize])?;
            let scratch = self.buffer(&vec![0; sizes.build_scratch_size as usize])?;
            let info = vk::AccelerationStructureCreateInfoKHR::default().ty(level);
            let info = info.buffer(storage.handle).size(sizes.acceleration_structure_size);
            let handle = structures.create_acceleration_structure(&info, None)?;
            self.at_end(move || structures.destroy_acceleration_structure(handle, None));
            let build = build
                .dst_acceleration_structure(handle)
                .scratch_data(vk::DeviceOrHostAddressKHR { device_address: scratch.address });
            self.device.submit(|c| {
                structures.cmd_build_acceleration_structures(c, &[build], &[&[range]])
            })?;
            let info = vk::AccelerationStructureDeviceAddressInfoKHR::default();
            let info = info.acceleration_structure(handle);
            Ok(Object::Structure(
                handle,
                structures.get_acceleration_structure_device_address(&info),
            ))
        }
    }
}
