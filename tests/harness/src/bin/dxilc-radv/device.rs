//! Opens RADV, and reads its statistics for a shader.

use ash::khr::pipeline_executable_properties as executables;
use ash::vk;
use dxilc_harness::corpus::first_entry_point;
use dxilc_harness::{Error, Result};

use crate::{pipeline, translate};

/// RADV's figures for one shader.
pub struct Statistics {
    pub instructions: u64,
    pub vector_registers: u64,
    /// An estimate for one wave on its own, with the waits for memory.
    pub cycles: u64,
}

pub struct Radv {
    _entry: ash::Entry,
    instance: ash::Instance,
    device: ash::Device,
    partners: pipeline::Partners,
}

impl Radv {
    pub fn new() -> Result<Self> {
        let partners = pipeline::Partners::new()?;
        // SAFETY: loads the system's Vulkan loader; each call gets a handle from the one before,
        // and structs that outlive it.
        unsafe {
            let entry = ash::Entry::load().map_err(refusal)?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let info = vk::InstanceCreateInfo::default().application_info(&application);
            let instance = entry.create_instance(&info, None).map_err(refusal)?;
            let physical = instance.enumerate_physical_devices().map_err(refusal)?;
            let physical = *physical.first().ok_or_else(|| refusal("it offers no device"))?;

            let mut statistics =
                vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default()
                    .pipeline_executable_info(true);
            let mut features =
                vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true);
            let extensions = [executables::NAME.as_ptr()];
            let info = vk::DeviceCreateInfo::default()
                .enabled_extension_names(&extensions)
                .push_next(&mut statistics)
                .push_next(&mut features);
            let device = instance.create_device(physical, &info, None).map_err(refusal)?;
            Ok(Self { _entry: entry, instance, device, partners })
        }
    }

    /// Compiles a valid container with a vertex, pixel or compute shader.
    pub fn statistics(&self, container: &[u8]) -> Result<Statistics> {
        let shader = translate::translate(container)
            .ok_or_else(|| refusal("dxil-spirv cannot translate it"))?;
        let stage = match first_entry_point(&shader.spirv) {
            Some(("vertex", _)) => vk::ShaderStageFlags::VERTEX,
            Some(("fragment", _)) => vk::ShaderStageFlags::FRAGMENT,
            Some(("compute", _)) => vk::ShaderStageFlags::COMPUTE,
            _ => return Err(refusal("only vertex, pixel and compute shaders are measured")),
        };
        let pipeline = pipeline::Pipeline::new(&self.device, &shader, stage, &self.partners);
        self.read_statistics(pipeline.map_err(refusal)?.handle, stage)
    }

    fn read_statistics(
        &self,
        pipeline: vk::Pipeline,
        stage: vk::ShaderStageFlags,
    ) -> Result<Statistics> {
        let executables = executables::Device::new(&self.instance, &self.device);
        let info = vk::PipelineInfoKHR::default().pipeline(pipeline);
        // SAFETY: the pipeline is live, and was made to keep its statistics.
        let parts = unsafe { executables.get_pipeline_executable_properties(&info) };
        let index = parts.map_err(refusal)?.iter().position(|part| part.stages.contains(stage));
        let index = index.ok_or_else(|| refusal("the shader is missing from its pipeline"))?;
        let info = vk::PipelineExecutableInfoKHR::default()
            .pipeline(pipeline)
            .executable_index(index as u32);
        // SAFETY: as above, with an index from the driver's own list.
        let all = unsafe { executables.get_pipeline_executable_statistics(&info) };
        let all = all.map_err(refusal)?;
        let find = |name| {
            let statistic = all.iter().find(|statistic| statistic.name_as_c_str() == Ok(name));
            let statistic = statistic.ok_or_else(|| refusal(format!("it reports no {name:?}")))?;
            // SAFETY: RADV gives these three as unsigned integers, and any bits are a valid one.
            Ok::<_, Error>(unsafe { statistic.value.u64 })
        };
        Ok(Statistics {
            instructions: find(c"Instructions")?,
            vector_registers: find(c"VGPRs")?,
            cycles: find(c"Latency")?,
        })
    }
}

impl Drop for Radv {
    fn drop(&mut self) {
        // SAFETY: every object made from the device was destroyed by the call that made it.
        unsafe {
            self.device.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}

fn refusal(message: impl ToString) -> Error {
    Error::Rejected { judge: "RADV".into(), message: message.to_string() }
}
