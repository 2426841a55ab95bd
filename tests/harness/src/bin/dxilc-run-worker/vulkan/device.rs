//! Opens lavapipe with all the features that shaders may use, and submits commands to it.

use std::ffi::CStr;

use ash::{ext, khr, vk};

use super::{Fault, Result};

/// Lives as long as the worker process, and is never destroyed.
pub(crate) struct Device {
    _entry: ash::Entry,
    pub(super) instance: ash::Instance,
    pub(super) physical: vk::PhysicalDevice,
    pub(super) core: ash::Device,
    pub(super) mesh: ext::mesh_shader::Device,
    pub(super) structures: khr::acceleration_structure::Device,
    pub(super) rays: khr::ray_tracing_pipeline::Device,
    pub(super) ray_limits: vk::PhysicalDeviceRayTracingPipelinePropertiesKHR<'static>,
    pub(super) push_constant_size: u32,
    pub(super) set_limit: u32,
    queue: vk::Queue,
    commands: vk::CommandBuffer,
}

const EXTENSIONS: [&CStr; 14] = [
    ext::mesh_shader::NAME,
    ext::robustness2::NAME,
    ext::shader_atomic_float::NAME,
    ext::shader_atomic_float2::NAME,
    ext::shader_image_atomic_int64::NAME,
    ext::shader_stencil_export::NAME,
    khr::acceleration_structure::NAME,
    khr::deferred_host_operations::NAME,
    khr::ray_query::NAME,
    khr::ray_tracing_pipeline::NAME,
    khr::shader_maximal_reconvergence::NAME,
    khr::shader_quad_control::NAME,
    khr::shader_subgroup_rotate::NAME,
    khr::workgroup_memory_explicit_layout::NAME,
];

impl Device {
    pub fn open() -> Result<Self> {
        // SAFETY: loads the system's Vulkan loader; each call gets handles from the one before, and
        // structs that outlive it. Features are enabled exactly as the device reports them.
        unsafe {
            let entry = ash::Entry::load().map_err(|e| format!("no Vulkan loader: {e}"))?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let info = vk::InstanceCreateInfo::default().application_info(&application);
            let instance = entry.create_instance(&info, None)?;
            let is_cpu = |&device: &_| {
                instance.get_physical_device_properties(device).device_type
                    == vk::PhysicalDeviceType::CPU
            };
            let physical = instance.enumerate_physical_devices()?.into_iter().find(is_cpu);
            let physical = physical.ok_or_else(|| Fault("Vulkan has no lavapipe device".into()))?;

            let offered = instance.enumerate_device_extension_properties(physical)?;
            for name in EXTENSIONS {
                if !offered.iter().any(|own| own.extension_name_as_c_str() == Ok(name)) {
                    return Err(Fault(format!("this lavapipe is too old: it lacks {name:?}")));
                }
            }
            let mut v11 = vk::PhysicalDeviceVulkan11Features::default();
            let mut v12 = vk::PhysicalDeviceVulkan12Features::default();
            let mut v13 = vk::PhysicalDeviceVulkan13Features::default();
            let mut mesh = vk::PhysicalDeviceMeshShaderFeaturesEXT::default();
            let mut robustness = vk::PhysicalDeviceRobustness2FeaturesEXT::default();
            let mut atomics = vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT::default();
            let mut structures = vk::PhysicalDeviceAccelerationStructureFeaturesKHR::default();
            let mut queries = vk::PhysicalDeviceRayQueryFeaturesKHR::default();
            let mut rays = vk::PhysicalDeviceRayTracingPipelineFeaturesKHR::default();
            let mut features = vk::PhysicalDeviceFeatures2::default()
                .push_next(&mut v11)
                .push_next(&mut v12)
                .push_next(&mut v13)
                .push_next(&mut mesh)
                .push_next(&mut robustness)
                .push_next(&mut atomics)
                .push_next(&mut structures)
                .push_next(&mut queries)
                .push_next(&mut rays);
            instance.get_physical_device_features2(physical, &mut features);
            let mut ray_limits = vk::PhysicalDeviceRayTracingPipelinePropertiesKHR::default();
            let mut properties =
                vk::PhysicalDeviceProperties2::default().push_next(&mut ray_limits);
            instance.get_physical_device_properties2(physical, &mut properties);
            let limits = properties.properties.limits;

            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let names = EXTENSIONS.map(CStr::as_ptr);
            let info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_extension_names(&names)
                .push_next(&mut features);
            let core = instance.create_device(physical, &info, None)?;
            let info = vk::CommandPoolCreateInfo::default()
                .flags(vk::CommandPoolCreateFlags::RESET_COMMAND_BUFFER);
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(core.create_command_pool(&info, None)?)
                .command_buffer_count(1);
            Ok(Self {
                commands: core.allocate_command_buffers(&info)?[0],
                queue: core.get_device_queue(0, 0),
                mesh: ext::mesh_shader::Device::new(&instance, &core),
                structures: khr::acceleration_structure::Device::new(&instance, &core),
                rays: khr::ray_tracing_pipeline::Device::new(&instance, &core),
                ray_limits,
                push_constant_size: limits.max_push_constants_size,
                set_limit: limits.max_bound_descriptor_sets,
                core,
                physical,
                instance,
                _entry: entry,
            })
        }
    }

    /// Records commands, runs them, and waits until all that they wrote can be read.
    pub(super) fn submit(&self, record: impl FnOnce(vk::CommandBuffer)) -> Result<()> {
        let commands = [self.commands];
        // SAFETY: the one command buffer is idle, since every submission is waited for.
        unsafe {
            self.core
                .begin_command_buffer(self.commands, &vk::CommandBufferBeginInfo::default())?;
            record(self.commands);
            self.barrier(self.commands, &[]);
            self.core.end_command_buffer(self.commands)?;
            let submission = vk::SubmitInfo::default().command_buffers(&commands);
            self.core.queue_submit(self.queue, &[submission], vk::Fence::null())?;
            Ok(self.core.queue_wait_idle(self.queue)?)
        }
    }

    /// # Safety
    /// `commands` must be recording, outside a render pass.
    pub(super) unsafe fn barrier(
        &self,
        commands: vk::CommandBuffer,
        images: &[vk::ImageMemoryBarrier],
    ) {
        let memory = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
        let all = vk::PipelineStageFlags::ALL_COMMANDS | vk::PipelineStageFlags::HOST;
        let flags = vk::DependencyFlags::empty();
        // SAFETY: as the caller promises.
        unsafe { self.core.cmd_pipeline_barrier(commands, all, all, flags, &[memory], &[], images) }
    }
}
