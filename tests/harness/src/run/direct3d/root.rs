//! The root signature that dxilc derives for a pass, and what each of its parameters is set to.

use dxilc_container::root_signature::{CbvRegister, DeriveOptions, DescriptorRange, RootBinding};
use dxilc_container::{Resource as Declaration, ResourceClass, ResourceKind, RootSignature};

use super::formats::{R32_TYPELESS, UNKNOWN, dxgi_format};
use super::{Failure, Opened};
use crate::run::conventions::{Content, PUSH_CONSTANT_SPACE, RUNTIME_DATA_SPACE, runtime_data};
use crate::run::plan::{Action, Kind, Pass, Plan, Sampler};
use crate::run::request::Class;

const COMPARISON_FILTER: u32 = 0x80;

#[derive(Default)]
pub(super) struct Root {
    /// As `CreateRootSignature` takes it.
    pub signature: Vec<u8>,
    pub arguments: Vec<Argument>,
    /// The two heaps.
    pub views: Vec<View>,
    /// A `D3D12_FILTER`, a `D3D12_TEXTURE_ADDRESS_MODE` and a `D3D12_COMPARISON_FUNC` each.
    pub samplers: Vec<[u32; 3]>,
}

pub(super) enum Argument {
    /// A table, by its first place in a heap.
    Views(usize),
    Samplers(usize),
    Constants(Vec<u8>),
    ConstantBuffer(Vec<u8>),
}

#[derive(Clone, Copy)]
pub(super) struct View {
    pub resource: usize,
    pub class: ResourceClass,
    pub kind: ResourceKind,
    pub format: u32,
    pub stride: u32,
    pub elements: u32,
}

impl Root {
    pub fn new(plan: &Plan, pass: &Pass, shaders: &[Opened]) -> Result<Self, Failure> {
        let fault = |error: dxilc_container::WriteError| Failure::Fault(error.to_string());
        let declared = shaders.iter().map(|opened| &opened.shader.declared);
        let programs: Vec<_> = declared.map(|shader| (&shader.program, shader.flags)).collect();
        let constants = [PUSH_CONSTANT_SPACE, RUNTIME_DATA_SPACE]
            .map(|space| CbvRegister { space, register: 0 });
        let options = DeriveOptions { constants: &constants, ..DeriveOptions::default() };
        let signature = RootSignature::derive(&programs, options).map_err(fault)?;

        let host_data = |space| match space {
            PUSH_CONSTANT_SPACE => pass.push.bytes.clone(),
            _ => runtime_data(plan, pass).bytes,
        };
        let mut root =
            Self { signature: signature.to_container().map_err(fault)?, ..Self::default() };
        for parameter in &signature.parameters {
            let argument = match parameter.binding {
                RootBinding::Constants { space, count, .. } => {
                    let mut bytes = host_data(space);
                    bytes.resize(count as usize * 4, 0);
                    Argument::Constants(bytes)
                }
                RootBinding::Descriptor { space, .. } => Argument::ConstantBuffer(host_data(space)),
                RootBinding::Table(ref ranges) => root.table(plan, shaders, ranges)?,
            };
            root.arguments.push(argument);
        }
        if let Action::Draw(draw) = &pass.action
            && draw.targets.iter().chain(&draw.depth).any(|&target| root.has_view_of(target))
        {
            return Err(Failure::Lacks("reading a draw's own target".into()));
        }
        Ok(root)
    }

    fn has_view_of(&self, resource: usize) -> bool {
        self.views.iter().any(|view| view.resource == resource)
    }

    /// Each descriptor goes where the signature says, so that a wrong offset shows in the results.
    fn table(
        &mut self,
        plan: &Plan,
        shaders: &[Opened],
        ranges: &[DescriptorRange],
    ) -> Result<Argument, Failure> {
        let (first_view, first_sampler) = (self.views.len(), self.samplers.len());
        for range in ranges {
            for (at, declaration, resource) in descriptors(plan, shaders, range)? {
                let at = at + range.offset.unwrap_or(0) as usize;
                match &plan.resources[resource].kind {
                    Kind::Sampler(state) => {
                        put(&mut self.samplers, first_sampler + at, sampler(state, declaration));
                    }
                    kind => {
                        put(&mut self.views, first_view + at, view(resource, kind, declaration)?)
                    }
                }
            }
        }
        let has_samplers = self.samplers.len() > first_sampler;
        Ok(if has_samplers {
            Argument::Samplers(first_sampler)
        } else {
            Argument::Views(first_view)
        })
    }
}

fn put<T: Copy>(heap: &mut Vec<T>, at: usize, descriptor: T) {
    heap.resize(heap.len().max(at + 1), descriptor);
    heap[at] = descriptor;
}

/// Each register of a range: its distance from the first, its declaration, and the plan's resource.
/// Where a shader declares more descriptors than the test binds, the test's are repeated.
fn descriptors<'a>(
    plan: &Plan,
    shaders: &'a [Opened],
    range: &DescriptorRange,
) -> Result<Vec<(usize, &'a Declaration, usize)>, Failure> {
    let class = Class::of(range.class);
    let mut found = Vec::new();
    for Opened { shader, placements } in shaders {
        for declaration in shader.declared.program.resources_of(range.class) {
            let &Declaration { space, register, count, kind, .. } = declaration;
            let start = register.checked_sub(range.register).filter(|_| space == range.space);
            let Some(start) = start.filter(|&at| range.count.is_none_or(|count| at < count)) else {
                continue;
            };
            let Content::Bound(slot) = Content::at(placements, class, space, register) else {
                return Err(Failure::Fault("the host's constants are in a table".into()));
            };
            let bound: Vec<_> = (0..plan.resources.len())
                .filter(|&index| plan.resources[index].slots.contains(&slot))
                .filter(|&index| suits(kind, &plan.resources[index].kind))
                .collect();
            if bound.is_empty() {
                let (set, binding) = slot;
                return Err(Failure::Fault(format!(
                    "nothing at bind={set}.{binding} suits a {kind}"
                )));
            }
            let count = count.map_or(bound.len(), |count| count.min(1 << 16) as usize);
            let places = (start as usize..).zip(bound.into_iter().cycle().take(count));
            found.extend(places.map(|(at, resource)| (at, declaration, resource)));
        }
    }
    Ok(found)
}

fn suits(kind: ResourceKind, resource: &Kind) -> bool {
    use ResourceKind::*;
    match (resource, kind) {
        (Kind::Buffer { format, .. }, TypedBuffer) => format.is_some(),
        (Kind::Buffer { .. }, RawBuffer | StructuredBuffer | CBuffer) => true,
        (Kind::Sampler(_), Sampler) => true,
        (Kind::Texture(texture), _) if kind.is_multisampled() != (texture.samples > 1) => false,
        (Kind::Texture(texture), Texture1D | Texture1DArray) => texture.dimensions == 1,
        (Kind::Texture(texture), Texture3D) => texture.dimensions == 3,
        (Kind::Texture(texture), TextureCube | TextureCubeArray) => texture.layers % 6 == 0,
        (Kind::Texture(texture), _) => {
            texture.dimensions == 2 && kind.is_typed() && kind != TypedBuffer
        }
        _ => false,
    }
}

fn view(resource: usize, contents: &Kind, declaration: &Declaration) -> Result<View, Failure> {
    let &Declaration { class, kind, stride, .. } = declaration;
    let size = if let Kind::Buffer { data, .. } = contents { data.bytes.len() as u32 } else { 0 };
    let (format, stride, elements) = match (contents, kind) {
        (Kind::Texture(texture), _) => (dxgi_format(texture.format)?, 0, 0),
        (&Kind::Buffer { format: Some(format), .. }, ResourceKind::TypedBuffer) => {
            (dxgi_format(format)?, 0, size / format.size() as u32)
        }
        (_, ResourceKind::StructuredBuffer) => (UNKNOWN, stride, size / stride.max(1)),
        _ => (R32_TYPELESS, 0, size.div_ceil(4)),
    };
    Ok(View { resource, class, kind, format, stride, elements })
}

/// Direct3D counts address modes and comparisons as Vulkan does, but from 1.
fn sampler(state: &Sampler, declaration: &Declaration) -> [u32; 3] {
    let compare = state.compare.filter(|_| declaration.comparison_sampler);
    let filter = (state.minify << 4 | state.magnify << 2 | state.mip) as u32;
    let reduction = compare.map_or(0, |_| COMPARISON_FILTER);
    [filter | reduction, state.address as u32 + 1, compare.unwrap_or(0) as u32 + 1]
}
