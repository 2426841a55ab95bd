//! Runs a plan's SPIR-V on a Vulkan device.
//!
//! A test can ask for what Vulkan forbids and a driver may
//! then crash, which costs this process alone. Memory is host-visible and every image stays in the
//! general layout, as suits a CPU device.

mod descriptors;
mod device;
mod draw;
mod rays;
mod resources;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::CString;

use ash::vk;
use dxilc_harness::run::Stage;
use dxilc_harness::run::protocol::{Action, Contents, Pass, Plan, Slot, reflect};

pub(super) use self::device::Device;
use self::resources::Object;

/// A plan with its code, and what each descriptor of that code holds.
pub(super) struct Work {
    pub plan: Plan,
    /// By pass, then by shader.
    pub modules: Vec<Vec<Vec<u32>>>,
    pub bindings: BTreeMap<Slot, Binding>,
    /// Whether an address is a heap index and an offset, not the device's own.
    pub heap_addresses: bool,
}

#[derive(Clone)]
pub(super) enum Binding {
    Resources(Vec<usize>),
    /// Resource N is descriptor N + 1, so that no address is null.
    Heap,
    /// The test binds nothing at this slot.
    Missing(Slot),
}

impl Work {
    pub fn bindings_of(plan: &Plan) -> BTreeMap<Slot, Binding> {
        let mut lists = BTreeMap::<Slot, Vec<usize>>::new();
        for (index, resource) in plan.resources.iter().enumerate() {
            resource.slots.iter().for_each(|&slot| lists.entry(slot).or_default().push(index));
        }
        lists.into_iter().map(|(slot, list)| (slot, Binding::Resources(list))).collect()
    }
}

/// A message, from Vulkan or from us.
pub(super) struct Fault(pub String);

impl From<vk::Result> for Fault {
    fn from(result: vk::Result) -> Self {
        Self(format!("Vulkan: {result:?}"))
    }
}

impl From<String> for Fault {
    fn from(message: String) -> Self {
        Self(message)
    }
}

type Result<T> = std::result::Result<T, Fault>;

type Destructor<'a> = Box<dyn FnOnce() + 'a>;

/// One run of a plan. Its Vulkan objects live until it is dropped.
struct Run<'a> {
    device: &'a Device,
    work: &'a Work,
    objects: Vec<Object>,
    destructors: RefCell<Vec<Destructor<'a>>>,
}

impl Drop for Run<'_> {
    fn drop(&mut self) {
        self.destructors.take().into_iter().rev().for_each(|destroy| destroy());
    }
}

/// Creates a Vulkan object that the run destroys at its end. For use in an `unsafe` block.
macro_rules! create {
    ($run:expr, $create:ident, $destroy:ident, $info:expr) => {{
        let device = &$run.device.core;
        let handle = device.$create($info, None)?;
        $run.at_end(move || device.$destroy(handle, None));
        handle
    }};
}
use create;

/// What every kind of pipeline is made from.
struct Program<'a> {
    stages: &'a [vk::PipelineShaderStageCreateInfo<'a>],
    layout: descriptors::Layout,
    pass: &'a Pass,
}

pub(super) fn run(device: &Device, work: &Work) -> Result<Contents> {
    let mut run = Run { device, work, objects: Vec::new(), destructors: RefCell::default() };
    run.create_resources()?;
    for (pass, modules) in work.plan.passes.iter().zip(&work.modules) {
        run.pass(pass, modules)?;
    }
    run.read_back()
}

impl<'a> Run<'a> {
    fn at_end(&self, destroy: impl FnOnce() + 'a) {
        self.destructors.borrow_mut().push(Box::new(destroy));
    }

    fn pass(&self, pass: &Pass, modules: &[Vec<u32>]) -> Result<()> {
        let mut variables = Vec::new();
        let mut names = Vec::new();
        for (shader, words) in pass.shaders.iter().zip(modules) {
            let reflection = reflect(words)?;
            let entry = reflection.entry_points.into_iter().find(|(s, _)| *s == shader.stage);
            let name = entry.and_then(|(_, name)| CString::new(name).ok());
            names.push(name.ok_or_else(|| format!("no {} entry point", shader.stage.name()))?);
            variables.extend(reflection.variables);
        }
        let (mut entries, mut values) = (Vec::new(), Vec::new());
        for (id, bytes) in &pass.constants {
            let offset = values.len() as u32;
            entries.push(vk::SpecializationMapEntry {
                constant_id: *id,
                offset,
                size: bytes.len(),
            });
            values.extend(bytes);
        }
        let constants = vk::SpecializationInfo::default().map_entries(&entries).data(&values);
        let mut stages = Vec::new();
        for ((shader, words), name) in pass.shaders.iter().zip(modules).zip(&names) {
            let info = vk::ShaderModuleCreateInfo::default().code(words);
            // SAFETY: the words are whole instructions, as reflection has just seen.
            let module =
                unsafe { create!(self, create_shader_module, destroy_shader_module, &info) };
            let stage = vk::PipelineShaderStageCreateInfo::default().stage(flag(shader.stage));
            stages.push(stage.module(module).name(name).specialization_info(&constants));
        }
        let program = Program { stages: &stages, layout: self.layout(&variables)?, pass };
        match &pass.action {
            Action::Dispatch { groups, base } => self.dispatch(&program, *groups, *base),
            Action::Draw(draw) => self.draw(&program, draw),
            Action::Trace(size) => self.trace(&program, *size),
        }
    }

    fn dispatch(&self, program: &Program, [x, y, z]: [u32; 3], base: [u32; 3]) -> Result<()> {
        let core = &self.device.core;
        let info = vk::ComputePipelineCreateInfo::default()
            .flags(vk::PipelineCreateFlags::DISPATCH_BASE)
            .stage(program.stages[0])
            .layout(program.layout.handle);
        // SAFETY: the layout comes from the shader's own variables; the commands are being recorded.
        unsafe {
            let created = core.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            let pipeline = self.keep_pipeline(created)?;
            self.device.submit(|commands| {
                self.bind(commands, vk::PipelineBindPoint::COMPUTE, pipeline, program);
                core.cmd_dispatch_base(commands, base[0], base[1], base[2], x, y, z);
            })
        }
    }

    fn keep_pipeline(
        &self,
        created: std::result::Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>,
    ) -> Result<vk::Pipeline> {
        let pipeline = created.map_err(|_| "lavapipe refuses the SPIR-V".to_owned())?[0];
        let core = &self.device.core;
        // SAFETY: every submission has been waited for by the end of the run.
        self.at_end(move || unsafe { core.destroy_pipeline(pipeline, None) });
        Ok(pipeline)
    }

    /// # Safety
    /// `commands` must be recording, and `pipeline` made from `program`.
    unsafe fn bind(
        &self,
        commands: vk::CommandBuffer,
        point: vk::PipelineBindPoint,
        pipeline: vk::Pipeline,
        program: &Program,
    ) {
        let (core, layout) = (&self.device.core, &program.layout);
        let mut push = self.resolve(&program.pass.push);
        push.resize(self.device.push_constant_size as usize, 0);
        // SAFETY: the layout has these sets, and the whole push constant range for all stages.
        unsafe {
            core.cmd_bind_pipeline(commands, point, pipeline);
            core.cmd_bind_descriptor_sets(commands, point, layout.handle, 0, &layout.sets, &[]);
            core.cmd_push_constants(commands, layout.handle, vk::ShaderStageFlags::ALL, 0, &push);
        }
    }
}

fn flag(stage: Stage) -> vk::ShaderStageFlags {
    use vk::ShaderStageFlags as S;
    match stage {
        Stage::Vertex => S::VERTEX,
        Stage::TessControl => S::TESSELLATION_CONTROL,
        Stage::TessEval => S::TESSELLATION_EVALUATION,
        Stage::Geometry => S::GEOMETRY,
        Stage::Task => S::TASK_EXT,
        Stage::Mesh => S::MESH_EXT,
        Stage::Fragment => S::FRAGMENT,
        Stage::Compute => S::COMPUTE,
        Stage::RayGeneration => S::RAYGEN_KHR,
        Stage::Intersection => S::INTERSECTION_KHR,
        Stage::AnyHit => S::ANY_HIT_KHR,
        Stage::ClosestHit => S::CLOSEST_HIT_KHR,
        Stage::Miss => S::MISS_KHR,
        Stage::Callable => S::CALLABLE_KHR,
        _ => S::empty(),
    }
}
