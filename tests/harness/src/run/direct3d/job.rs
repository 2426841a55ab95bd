//! Writes a plan as the words that the C program takes, in the order that it takes them.

use dxilc_container::{ResourceClass, ShaderKind, SystemValue};

use super::formats::{dxgi_format, topology};
use super::root::{Argument, Root};
use super::{Failure, Opened};
use crate::run::format::Numbers;
use crate::run::plan::{Action, Draw, Kind, Plan, Texture};

// `D3D12_RESOURCE_DIMENSION`. Textures follow by their number of dimensions.
const NO_RESOURCE: u32 = 0;
const BUFFER: u32 = 1;
// `D3D12_RESOURCE_FLAGS`.
const ALLOW_RENDER_TARGET: u32 = 1;
const ALLOW_DEPTH_STENCIL: u32 = 2;
const ALLOW_UNORDERED_ACCESS: u32 = 4;

type Result<T = ()> = std::result::Result<T, Failure>;

struct Job<'a> {
    plan: &'a Plan,
    bytes: Vec<u8>,
}

pub(super) fn write(plan: &Plan, shaders: &[Vec<Opened>]) -> Result<Vec<u8>> {
    let passes = plan.passes.iter().zip(shaders);
    let roots = passes.clone().map(|(pass, shaders)| Root::new(plan, pass, shaders));
    let roots = roots.collect::<Result<Vec<_>>>()?;
    let mut job = Job { plan, bytes: Vec::new() };
    job.create_resources(&roots)?;
    job.count(roots.len());
    for ((pass, shaders), root) in passes.zip(&roots) {
        job.words([matches!(pass.action, Action::Draw(_)).into()]);
        job.bind_root(root);
        match &pass.action {
            // Direct3D has no first group: the shader adds that of the runtime data.
            Action::Dispatch { groups, .. } => {
                job.shader(shaders, ShaderKind::Compute);
                job.words(*groups);
            }
            Action::Draw(draw) => job.draw(draw, shaders)?,
            Action::Trace(_) => return Err(Failure::Lacks("ray tracing".into())),
        }
    }
    Ok(job.bytes)
}

impl Job<'_> {
    fn words(&mut self, words: impl IntoIterator<Item = u32>) {
        self.bytes.extend(words.into_iter().flat_map(u32::to_le_bytes));
    }

    fn count(&mut self, count: usize) {
        self.words([count as u32]);
    }

    fn blob(&mut self, bytes: &[u8]) {
        self.count(bytes.len());
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
    }

    /// Empty if the pass has no such stage.
    fn shader(&mut self, shaders: &[Opened], kind: ShaderKind) {
        self.blob(of_kind(shaders, kind).map_or(&[], |opened| opened.shader.container.bytes));
    }

    fn create_resources(&mut self, roots: &[Root]) -> Result {
        self.count(self.plan.resources.len());
        for (index, resource) in self.plan.resources.iter().enumerate() {
            match &resource.kind {
                Kind::Buffer { data, .. } => {
                    self.words([BUFFER]);
                    self.blob(&data.bytes);
                }
                Kind::Texture(texture) => self.create_texture(index, texture, roots)?,
                _ => self.words([NO_RESOURCE]),
            }
        }
        Ok(())
    }

    fn create_texture(&mut self, index: usize, texture: &Texture, roots: &[Root]) -> Result {
        let mut actions = self.plan.passes.iter().map(|pass| &pass.action);
        let is_target = actions.any(|a| matches!(a, Action::Draw(d) if d.targets.contains(&index)));
        let mut views = roots.iter().flat_map(|root| &root.views);
        let is_uav = views.any(|view| (view.resource, view.class) == (index, ResourceClass::Uav));
        let attachment = match texture.format.numbers {
            Numbers::Depth | Numbers::Stencil => ALLOW_DEPTH_STENCIL,
            _ if is_target || texture.samples > 1 => ALLOW_RENDER_TARGET,
            _ => 0,
        };
        let [width, height, depth] = texture.extent;
        self.words([BUFFER + texture.dimensions as u32, width, height, depth * texture.layers]);
        self.words([texture.mips, texture.samples, dxgi_format(texture.format)?]);
        self.words([attachment | if is_uav { ALLOW_UNORDERED_ACCESS } else { 0 }]);
        self.blob(&texture.texels[..texture.size()]);
        Ok(())
    }

    fn bind_root(&mut self, root: &Root) {
        self.count(root.views.len());
        for view in &root.views {
            self.words([view.class as u32, view.kind as u32, view.format, view.stride]);
            self.words([view.elements, view.resource as u32]);
        }
        self.count(root.samplers.len());
        self.words(root.samplers.concat());
        self.blob(&root.signature);
        self.count(root.arguments.len());
        for argument in &root.arguments {
            match argument {
                Argument::Views(first) => self.words([0, *first as u32]),
                Argument::Samplers(first) => self.words([1, *first as u32]),
                Argument::Constants(bytes) => {
                    self.words([2]);
                    self.blob(bytes);
                }
                Argument::ConstantBuffer(bytes) => {
                    self.words([3]);
                    self.blob(bytes);
                }
            }
        }
    }

    fn draw(&mut self, draw: &Draw, shaders: &[Opened]) -> Result {
        use ShaderKind::{Domain, Geometry, Hull, Pixel, Vertex};
        let first = self.plan.first_attachment(draw);
        let first = first.ok_or_else(|| Failure::Fault("a draw has no target".into()))?;
        let (topology_type, topology) = topology(draw)?;
        for kind in [Vertex, Hull, Domain, Geometry, Pixel] {
            self.shader(shaders, kind);
        }
        self.words([topology_type, draw.cull + 1, (draw.front_face == 0).into()]);
        self.bind_attributes(draw, shaders)?;

        self.words([first.samples, draw.blend as u32, draw.targets.len() as u32]);
        self.words(draw.targets.iter().map(|&target| target as u32));
        self.words([draw.depth.is_some().into()]);
        self.words(draw.depth.iter().flat_map(|&z| [z as u32, draw.depth_test as u32 + 1]));

        self.words([draw.viewports, first.extent[0], first.extent[1], topology]);
        self.words([draw.count[0], draw.instances, draw.first_vertex, draw.first_instance]);
        self.blob(&draw.indices);
        Ok(())
    }

    /// An attribute takes the name of the vertex shader's input whose index is its location.
    fn bind_attributes(&mut self, draw: &Draw, shaders: &[Opened]) -> Result {
        let program = of_kind(shaders, ShaderKind::Vertex).map(|o| &o.shader.declared.program);
        let entry_points = program.iter().flat_map(|program| &program.entry_points);
        let inputs = entry_points.flat_map(|entry| &entry.inputs);
        let inputs = inputs.filter(|input| input.system_value == SystemValue::Arbitrary);
        self.count(draw.attributes.len());
        for attribute in &draw.attributes {
            let reader = inputs.clone().find(|input| input.indices.contains(&attribute.location));
            let name = reader.map_or("UNREAD", |input| &input.semantic);
            self.blob(&[name.as_bytes(), &[0]].concat());
            self.words([attribute.location, dxgi_format(attribute.format)?]);
            self.words([attribute.per_instance.into(), attribute.format.size() as u32]);
            self.blob(&attribute.bytes);
        }
        Ok(())
    }
}

fn of_kind<'a, 'b>(shaders: &'a [Opened<'b>], kind: ShaderKind) -> Option<&'a Opened<'b>> {
    shaders.iter().find(|opened| opened.shader.declared.program.kind == kind)
}
