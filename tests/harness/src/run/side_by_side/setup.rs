//! One plan, with made-up contents, that two containers can both run.

use std::collections::{BTreeMap, BTreeSet};

use dxilc_container::{
    ComponentType, Element, EntryPoint, Resource as Declaration, ResourceClass, ResourceKind,
    ShaderKind, SystemValue,
};
use dxilc_inspect::Shader;
use spirv::Dim;

use super::accesses::{self, Access, Place, numbers, place_of};
use super::neighbours::{RECORD_SPACE, Semantic, rank, rows};
use crate::run::Test;
use crate::run::conventions::RUNTIME_DATA_SPACE;
use crate::run::format::Format;
use crate::run::made_up::{Maker, Numbers, OPEN_LENGTH, Varying};
use crate::run::plan::{Action, Attribute, Data, Draw, Kind, LESS, Pass, Sampler};
use crate::run::reflect::Image;
use crate::run::request::{Class, Placement, Stage};
use crate::run::values::Encoding;

const ELEMENTS: usize = 1024;
const LARGEST_BUFFER: usize = 1 << 18;
const VERTICES: u32 = 16;
const INSTANCES: u32 = 2;
/// The bytes that outputs start as, so that a stored zero shows.
const UNWRITTEN: u8 = 0x42;
const POINT_LIST: i32 = 0;

/// What is compared in a resource: offsets, and the type there. A type with `or_integer` holds
/// only if the bits look like a float, since the code also stores integers there.
pub(super) struct Watched {
    pub resource: usize,
    pub numbers: BTreeMap<usize, Number>,
    /// Whether a change here shows that the shader did its work.
    pub is_result: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Number {
    pub scalar: Encoding,
    pub or_integer: bool,
}

pub(super) struct Setup {
    pub test: Test,
    pub placements: Vec<Placement>,
    pub watched: Vec<Watched>,
    /// Those that the stage beside the shaders feeds or records.
    pub semantics: BTreeSet<Semantic>,
}

pub(super) fn entry<'a>(shader: &'a Shader) -> &'a EntryPoint {
    &shader.declared.program.entry_points[0]
}

/// Minimum precision takes 32 bits in memory, and formats convert the rest.
fn scalar(ty: ComponentType) -> Encoding {
    match ty {
        ComponentType::I16 | ComponentType::I32 => Encoding::Signed(32),
        ComponentType::I64 => Encoding::Signed(64),
        ComponentType::U64 => Encoding::Unsigned(64),
        _ if ty.is_float() => Encoding::F32,
        _ => Encoding::U32,
    }
}

/// The rows of both shaders' signatures. Of two with one semantic, the first shader's.
fn union<'a>(
    shaders: &'a [Shader; 2],
    side: impl Fn(&'a EntryPoint) -> &'a [Element],
) -> BTreeMap<Semantic, &'a Element> {
    let all = shaders.iter().rev().flat_map(|shader| rows(side(entry(shader))));
    all.map(|(semantic, _, element)| (semantic, element)).collect()
}

struct Builder<'a> {
    shaders: &'a [Shader<'a>; 2],
    maker: Maker,
    /// Of the first shader, and of both.
    accesses: [Vec<Access>; 2],
    placements: Vec<Placement>,
    watched: Vec<Watched>,
}

impl Setup {
    pub fn new(shaders: &[Shader; 2], seed: u64, numbers: Numbers) -> Self {
        let [first, second] = [0, 1].map(|n| accesses::find(&shaders[n]));
        let accesses = [first.clone(), [first, second].concat()];
        let maker = Maker::new(seed, numbers);
        let mut builder =
            Builder { shaders, maker, accesses, placements: Vec::new(), watched: Vec::new() };
        let mut declarations = BTreeMap::<Place, Declaration>::new();
        for new in shaders.iter().flat_map(|shader| &shader.declared.program.resources) {
            let known = declarations.entry(place_of(new)).or_insert_with(|| new.clone());
            known.cbuffer_size = known.cbuffer_size.max(new.cbuffer_size);
        }
        // The host fills that one.
        declarations.remove(&(ResourceClass::Cbv as usize, RUNTIME_DATA_SPACE, 0));
        declarations.values().for_each(|declaration| builder.declare(declaration));

        let (stages, semantics, action) = match shaders[0].declared.program.kind {
            ShaderKind::Pixel => {
                let semantics = union(shaders, |entry| &entry.inputs).into_keys().collect();
                (vec![Stage::Vertex, Stage::Fragment], semantics, builder.draw_picture())
            }
            ShaderKind::Vertex => {
                let semantics = union(shaders, |entry| &entry.outputs).into_keys().collect();
                let action = builder.draw_points(&semantics);
                (vec![Stage::Vertex, Stage::Geometry], semantics, action)
            }
            _ => (
                vec![Stage::Compute],
                BTreeSet::new(),
                Action::Dispatch { groups: [2; 3], base: [0; 3] },
            ),
        };
        let Builder { maker: Maker { mut test, .. }, placements, watched, .. } = builder;
        let shaders = stages.into_iter().map(Into::into).collect();
        test.plan.passes.push(Pass {
            shaders,
            push: Data::default(),
            constants: Vec::new(),
            action,
        });
        Self { test, placements, watched, semantics }
    }
}

impl Builder<'_> {
    /// Gives a range of registers a slot of its own.
    fn place(&mut self, class: Class, space: u32, register: u32) -> (u32, u32) {
        let binding = self.placements.len() as u32;
        self.placements.push(Placement { set: 0, binding, class, space, register });
        (0, binding)
    }

    /// Watches the channels in `mask` of every texel.
    fn watch_texels(&mut self, resource: usize, mask: u8, is_result: bool) {
        let (format, size) = match &self.maker.test.plan.resources[resource].kind {
            Kind::Texture(texture) => (texture.format, texture.size()),
            Kind::Buffer { data, format: Some(format) } => (*format, data.bytes.len()),
            _ => return,
        };
        let number = Number { scalar: format.scalar, or_integer: false };
        let offsets = (0..size).step_by(format.scalar.size()).enumerate();
        let offsets = offsets.filter(|(index, _)| mask >> (index % format.channels) & 1 != 0);
        let numbers = offsets.map(|(_, offset)| (offset, number)).collect();
        self.watched.push(Watched { resource, numbers, is_result });
    }

    fn declare(&mut self, declaration: &Declaration) {
        let &Declaration { class, kind, space, register, count, .. } = declaration;
        let slot = self.place(Class::of(class), space, register);
        for index in 0..count.unwrap_or(OPEN_LENGTH).min(OPEN_LENGTH) {
            let contents = match kind {
                ResourceKind::Sampler => {
                    let compare = declaration.comparison_sampler.then_some(LESS);
                    Kind::Sampler(Sampler { minify: 1, magnify: 1, mip: 1, address: 0, compare })
                }
                ResourceKind::AccelerationStructure => self.maker.scene(),
                _ if kind.is_typed() => self.texels(declaration),
                _ => Kind::Buffer { data: self.buffer(declaration).into(), format: None },
            };
            let size = if let Kind::Buffer { data, .. } = &contents { data.bytes.len() } else { 0 };
            let name = format!("{}{} space{space}", class.letter(), register.wrapping_add(index));
            let resource = self.maker.add(name, vec![slot], contents);
            if class == ResourceClass::Uav && kind.is_typed() {
                self.watch_texels(resource, 0xf, true);
            } else if class == ResourceClass::Uav {
                let numbers = self.stored_numbers(place_of(declaration), size);
                self.watched.push(Watched { resource, numbers, is_result: true });
            }
        }
    }

    fn texels(&mut self, declaration: &Declaration) -> Kind {
        use ResourceKind::*;
        let (dim, arrayed) = match declaration.kind {
            TypedBuffer => (Dim::DimBuffer, false),
            kind @ (Texture1D | Texture1DArray) => (Dim::Dim1D, kind == Texture1DArray),
            kind @ (TextureCube | TextureCubeArray) => (Dim::DimCube, kind == TextureCubeArray),
            Texture3D => (Dim::Dim3D, false),
            kind => (Dim::Dim2D, kind == Texture2DArray),
        };
        let (scalar, storage) =
            (scalar(declaration.element_type), declaration.class == ResourceClass::Uav);
        // Atomics need one channel, and what a shader stores past its own is undefined.
        let channels =
            if storage { declaration.components.clamp(1, 4).next_power_of_two() } else { 4 };
        let image =
            Image { scalar, dim, depth: false, arrayed, multisampled: false, storage, format: 0 };
        self.maker
            .image_in(&image, Format::plain(scalar, channels.into()).expect("1 to 4 channels"))
    }

    /// Floats, but for what a shader loads as something else. The first has the last word.
    fn buffer(&mut self, declaration: &Declaration) -> Vec<u8> {
        let size = match declaration.kind {
            ResourceKind::CBuffer => declaration.cbuffer_size as usize,
            ResourceKind::StructuredBuffer => declaration.stride as usize * ELEMENTS,
            _ => 16 * ELEMENTS,
        };
        let size = size.clamp(1, LARGEST_BUFFER).next_multiple_of(16);
        let range = self.maker.range;
        if declaration.kind == ResourceKind::CBuffer {
            // A constant is often the step of a loop.
            self.maker.range.least_float = Numbers::TAME.least_float;
        }
        let mut bytes = self.maker.numbers(Encoding::F32, size);
        let loaded = |accesses| numbers(accesses, place_of(declaration), false, size);
        for (offset, scalar) in loaded(&self.accesses[1]).chain(loaded(&self.accesses[0])) {
            bytes[offset..][..scalar.size()]
                .copy_from_slice(&self.maker.numbers(scalar, scalar.size()));
        }
        self.maker.range = range;
        bytes
    }

    /// Every byte: floats where floats are stored, and otherwise bits.
    fn stored_numbers(&self, place: Place, size: usize) -> BTreeMap<usize, Number> {
        let (floats, integers): (BTreeMap<_, _>, BTreeMap<_, _>) =
            numbers(&self.accesses[1], place, true, size).partition(|(_, it)| it.is_float());
        let (mut numbers, mut offset) = (BTreeMap::new(), 0);
        while offset < size {
            let is_word = offset % 4 == 0 && !floats.contains_key(&(offset + 2));
            let bits = if is_word { Encoding::U32 } else { Encoding::Unsigned(16) };
            let scalar = floats.get(&offset).copied().unwrap_or(bits);
            numbers.insert(offset, Number { scalar, or_integer: integers.contains_key(&offset) });
            offset += scalar.size();
        }
        numbers
    }

    /// What the first shader does not write is undefined, unless it lacks the output altogether.
    fn draw_picture(&mut self) -> Action {
        let mut targets = union(self.shaders, |entry| &entry.outputs);
        targets.retain(|(_, index), it| it.system_value == SystemValue::Target && *index < 8);
        let varying = |((_, location), it): (&Semantic, &&Element)| Varying {
            location: *location,
            component: 0,
            scalar: scalar(it.component_type),
            count: 4,
        };
        let draw = self.maker.draw(&targets.iter().map(varying).collect::<Vec<_>>());
        for &target in &draw.targets {
            if let Kind::Texture(texture) = &mut self.maker.test.plan.resources[target].kind {
                texture.texels.fill(UNWRITTEN);
            }
        }
        for ((_, index), element) in &targets {
            self.watch_texels(draw.targets[*index as usize], element.usage_mask, true);
        }
        draw.depth.iter().for_each(|&depth| self.watch_texels(depth, 1, targets.is_empty()));
        Action::Draw(Box::new(draw))
    }

    fn draw_points(&mut self, semantics: &BTreeSet<Semantic>) -> Action {
        let mut inputs = union(self.shaders, |entry| &entry.inputs);
        inputs.retain(|_, element| element.system_value == SystemValue::Arbitrary);
        let mut attributes = Vec::new();
        for (location, (semantic, element)) in (0..).zip(inputs) {
            let format = Format::plain(scalar(element.component_type), 4).expect("4 channels");
            let bytes = self.maker.numbers(format.scalar, format.size() * VERTICES as usize);
            attributes.push(Attribute {
                location,
                semantic: Some(semantic),
                format,
                per_instance: false,
                bytes,
            });
        }

        let (count, size) = ((VERTICES * INSTANCES) as usize, semantics.len() * 16);
        let mut numbers = BTreeMap::new();
        let mut labels = Vec::new();
        for (semantic, element) in union(self.shaders, |entry| &entry.outputs) {
            let number = Number { scalar: scalar(element.component_type), or_integer: false };
            for lane in (0..4).filter(|lane| element.usage_mask >> lane & 1 != 0) {
                for vertex in 0..count {
                    let offset = 16 + vertex * size + rank(semantics, &semantic) * 16 + lane * 4;
                    let ((name, index), letter) = (&semantic, &"xyzw"[lane..=lane]);
                    numbers.insert(offset, number);
                    labels.push((offset, format!("{name}{index}.{letter} of vertex {vertex}")));
                }
            }
        }
        let slot = self.place(Class::Uav, RECORD_SPACE, 0);
        let bytes = [vec![0; 16], vec![UNWRITTEN; count * size]].concat();
        let record = Kind::Buffer { data: bytes.into(), format: None };
        let resource = self.maker.add("vertices".into(), vec![slot], record);
        self.maker
            .test
            .labels
            .extend(labels.into_iter().map(|(at, label)| ((resource, at), label)));
        self.watched.push(Watched { resource, numbers, is_result: true });
        let (count, instances, topology) = ([VERTICES, 1, 1], INSTANCES, POINT_LIST);
        Action::Draw(Box::new(Draw {
            count,
            instances,
            topology,
            attributes,
            ..self.maker.draw(&[])
        }))
    }
}
