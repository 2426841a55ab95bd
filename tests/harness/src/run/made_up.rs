//! Makes a test of any fragment shader: reflection finds what it reads, and a seed fills that.

use std::collections::BTreeMap;
use std::fmt::Write;

use spirv::{Dim, ImageFormat, StorageClass};

use super::compare::{Likeness, Tolerance};
use super::format::Format;
use super::plan::*;
use super::reflect::{Image, Member, Type, Variable, reflect};
use super::request::Stage;
use super::source::Source;
use super::values::Encoding;
use super::{Sources, Test};
use crate::random::Random;

/// The side of the picture, and of every texture.
const SIDE: u32 = 32;
/// The length given to arrays that do not state one.
pub(super) const OPEN_LENGTH: u32 = 8;
const LARGEST_BLOCK: usize = 1 << 20;
/// Allows for another order of float operations, and is a quarter of an 8-bit step.
pub(super) const TOLERANCE: Tolerance =
    Tolerance { ulps: Some(0), absolute: 1e-3, relative: 1e-3, flush: true };

pub(super) fn fragment_test(spirv: Vec<u32>) -> Result<Test, String> {
    let reflection = reflect(&spirv)?;
    if !reflection.entry_points.iter().any(|(stage, _)| *stage == Stage::Fragment) {
        return Err("no fragment entry point".into());
    }
    let mut maker = Maker::new(1, Numbers::TAME);
    let mut push = Data::default();
    let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
    for variable in &reflection.variables {
        match (variable.class, variable.location, variable.slot) {
            (StorageClass::Input, Some(location), _) => {
                flatten(&variable.ty, &mut { location }, variable.component, &mut inputs);
            }
            (StorageClass::Output, Some(location), _) => {
                flatten(&variable.ty, &mut { location }, variable.component, &mut outputs);
            }
            (StorageClass::PushConstant, ..) => maker.fill(&mut push, &variable.ty, 0, None),
            (_, _, Some(slot)) => maker.descriptor(variable, slot, reflection.compares_depth),
            _ => {}
        }
    }
    let draw = maker.draw(&outputs);
    let shaders = vec![Source::glsl(&vertex_shader(&inputs)), Source::Binary(spirv)];
    maker.test.sources.push(Sources { shaders, constants: Vec::new() });
    maker.test.plan.passes.push(Pass {
        shaders: vec![Stage::Vertex.into(), Stage::Fragment.into()],
        push,
        constants: Vec::new(),
        action: Action::Draw(Box::new(draw)),
    });
    Ok(maker.test)
}

/// A scalar or vector at one location.
pub(super) struct Varying {
    pub location: u32,
    pub component: u32,
    pub scalar: Encoding,
    pub count: u32,
}

fn flatten(ty: &Type, location: &mut u32, component: u32, elements: &mut Vec<Varying>) {
    const LOCATIONS: u32 = 32;
    let (scalar, count, repeats) = match *ty {
        _ if *location >= LOCATIONS => return,
        Type::Scalar(scalar) => (scalar, 1, 1),
        Type::Vector(scalar, count) => (scalar, count, 1),
        Type::Matrix { scalar, rows, columns } => (scalar, rows, columns),
        Type::Array { ref element, length, .. } => {
            let length = length.unwrap_or(1).min(LOCATIONS);
            return (0..length).for_each(|_| flatten(element, location, component, elements));
        }
        Type::Struct { ref members, .. } => {
            return members.iter().for_each(|member| flatten(&member.ty, location, 0, elements));
        }
        _ => return,
    };
    for _ in 0..repeats {
        elements.push(Varying { location: *location, component, scalar, count });
        *location += (count * scalar.bits()).div_ceil(128);
    }
}

/// Covers the picture with one triangle in perspective; each varying is its own slope across it.
/// The numbers are such that nothing rounds, so the fragment shader gets the same bits from any compiler.
fn vertex_shader(inputs: &[Varying]) -> String {
    let (mut declarations, mut stores) = (String::new(), String::new());
    for (index, &Varying { location, component, scalar, count }) in inputs.iter().enumerate() {
        let (name, letter) = match scalar {
            Encoding::Unsigned(_) => ("uint", 'u'),
            Encoding::Signed(_) => ("int", 'i'),
            Encoding::Float(_) => ("float", 'f'),
        };
        let bits = scalar.bits();
        let ty = if count == 1 {
            format!("{name}{bits}_t")
        } else {
            format!("{letter}{bits}vec{count}")
        };
        let value =
            if scalar.is_float() { format!("slope({location}.0)") } else { "vec4(1)".into() };
        let place = format!("location = {location}, component = {component}");
        // Writing to a string cannot fail.
        let _ = writeln!(declarations, "layout({place}) out {ty} v{index};");
        let _ = writeln!(stores, "    v{index} = {ty}({value});");
    }
    format!(
        "#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
{declarations}vec2 uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0;
vec4 slope(float n) {{
    return vec4(uv, 0.875 - 0.3125 * uv.x, 0.6875 + 0.1875 * uv.y) * (249.0 - 11.0 * n) / 256.0 + (n + 1.0) * 3.0 / 256.0;
}}
void main() {{
{stores}    gl_Position = vec4(uv * 2.0 - 1.0, 0.3125 + 0.125 * uv.x, 1.0) * (1.0 + 0.125 * uv.y);
}}
"
    )
}

/// The numbers that are made up: floats up to 1, and a few integers.
#[derive(Clone, Copy)]
pub(super) struct Numbers {
    pub least_float: f64,
    pub least_integer: usize,
    pub integers: usize,
}

impl Numbers {
    /// They make short loops, safe indices and few NaNs.
    pub const TAME: Self = Self { least_float: 0.1, least_integer: 1, integers: 2 };
}

pub(super) struct Maker {
    pub test: Test,
    random: Random,
    pub range: Numbers,
}

impl Maker {
    pub fn new(seed: u64, range: Numbers) -> Self {
        Self { test: Test::default(), random: Random(seed), range }
    }

    pub fn add(&mut self, name: String, slots: Vec<Slot>, kind: Kind) -> usize {
        let resource = self.test.plan.resources.len();
        if let Kind::Texture(Texture { format: Format { scalar, .. }, .. }) = kind {
            self.test.likenesses.push(Likeness { resource, scalar, tolerance: TOLERANCE });
        }
        self.test.plan.resources.push(Resource { name, slots, kind });
        resource
    }

    fn number(&mut self, scalar: Encoding) -> u64 {
        let Numbers { least_float: least, least_integer, integers } = self.range;
        match scalar {
            Encoding::Float(_) => scalar.encode(least + (1.0 - least) * self.random.unit()),
            _ => (least_integer + self.random.below(integers)) as u64,
        }
    }

    pub fn numbers(&mut self, scalar: Encoding, size: usize) -> Vec<u8> {
        let mut bytes = Vec::new();
        while bytes.len() < size {
            scalar.append(self.number(scalar), &mut bytes);
        }
        bytes
    }

    fn fill(&mut self, data: &mut Data, ty: &Type, at: usize, member: Option<&Member>) {
        let mut put = |at: usize, bytes: Vec<u8>| {
            data.bytes.resize(data.bytes.len().max(at + bytes.len()), 0);
            data.bytes[at..][..bytes.len()].copy_from_slice(&bytes);
        };
        match *ty {
            _ if at > LARGEST_BLOCK => {}
            Type::Scalar(scalar) => put(at, self.numbers(scalar, scalar.size())),
            Type::Vector(scalar, count) => {
                put(at, self.numbers(scalar, scalar.size() * count as usize))
            }
            Type::Matrix { scalar, rows, columns } => {
                let (stride, row_major) =
                    member.map_or((16, false), |m| (m.matrix_stride, m.row_major));
                let (vectors, length) = if row_major { (rows, columns) } else { (columns, rows) };
                for vector in 0..vectors as usize {
                    let bytes = self.numbers(scalar, scalar.size() * length as usize);
                    put(at + vector * stride.min(256) as usize, bytes);
                }
            }
            Type::Array { ref element, length, stride } => {
                let offsets = (at..=LARGEST_BLOCK).step_by(stride.max(1) as usize);
                for offset in offsets.take(length.unwrap_or(OPEN_LENGTH) as usize) {
                    self.fill(data, element, offset, member);
                }
            }
            Type::Struct { ref members, .. } => {
                for member in members {
                    self.fill(data, &member.ty, at + member.offset as usize, Some(member));
                }
            }
            Type::Pointer(ref pointee) => {
                put(at, vec![0; 8]);
                let resource = self.block("pointee".into(), Vec::new(), pointee);
                data.addresses.push(Address { at, resource, offset: 0 });
            }
            _ => {}
        }
    }

    fn block(&mut self, name: String, slots: Vec<Slot>, ty: &Type) -> usize {
        let mut data = Data::from(vec![0; 4]);
        self.fill(&mut data, ty, 0, None);
        self.add(name, slots, Kind::Buffer { data, format: None })
    }

    fn descriptor(&mut self, variable: &Variable, slot: Slot, compares_depth: bool) {
        let (ty, count) = variable.descriptors();
        for index in 0..count.unwrap_or(OPEN_LENGTH).min(OPEN_LENGTH) {
            let name = format!("{}.{}[{index}]", slot.0, slot.1);
            let compare = match ty {
                Type::Sampler => Some(compares_depth),
                Type::Combined(image) => Some(image.depth),
                _ => None,
            };
            if let Some(compare) = compare {
                let compare = compare.then_some(LESS);
                let sampler = Sampler { minify: 1, magnify: 1, mip: 1, address: 0, compare };
                self.add(name.clone(), vec![slot], Kind::Sampler(sampler));
            }
            let kind = match ty {
                Type::Sampler => continue,
                Type::Image(image) | Type::Combined(image) => self.image(image),
                Type::Scene => self.scene(),
                _ => {
                    self.block(name, vec![slot], ty);
                    continue;
                }
            };
            self.add(name, vec![slot], kind);
        }
    }

    fn image(&mut self, image: &Image) -> Kind {
        let declared = ImageFormat::from_u32(image.format)
            .and_then(|format| Format::named(&format!("{format:?}").to_lowercase()));
        let format = declared.or(Format::plain(image.scalar, 4)).filter(|_| !image.depth);
        self.image_in(image, format.unwrap_or(Format::DEPTH))
    }

    pub fn image_in(&mut self, image: &Image, format: Format) -> Kind {
        let (dimensions, extent, faces) = match image.dim {
            Dim::DimBuffer => {
                let data = self.numbers(format.scalar, format.size() * 64).into();
                return Kind::Buffer { data, format: Some(format) };
            }
            Dim::Dim1D => (1, [8, 1, 1], 1),
            Dim::Dim3D => (3, [8; 3], 1),
            Dim::DimCube => (2, [8, 8, 1], 6),
            _ if image.storage || image.multisampled => (2, [SIDE, SIDE, 1], 1),
            _ => (2, [8, 8, 1], 1),
        };
        let mut texture = Texture {
            format,
            dimensions,
            extent,
            layers: faces * if image.arrayed { 3 } else { 1 },
            mips: if image.storage || image.multisampled { 1 } else { 3 },
            samples: if image.multisampled { 4 } else { 1 },
            texels: Vec::new(),
        };
        texture.texels = self.numbers(format.scalar, texture.size());
        Kind::Texture(texture)
    }

    /// One large triangle, slanted through the unit cube.
    pub fn scene(&mut self) -> Kind {
        let corners: [f32; 9] = [2.1, 0.0, 0.0, 0.0, 2.1, 0.0, 0.0, 0.0, 2.1];
        let floats = corners.iter().flat_map(|number| number.to_le_bytes()).collect();
        let triangle = Kind::Geometry(Geometry { boxes: false, opaque: true, floats });
        let geometry = self.add("triangle".into(), Vec::new(), triangle);
        let transform = std::array::from_fn(|index| if index % 5 == 0 { 1.0 } else { 0.0 });
        Kind::Scene(vec![Instance {
            geometry,
            transform,
            custom_index: 1,
            mask: 255,
            hit_group: 0,
        }])
    }

    fn attachment(&mut self, name: String, format: Format) -> usize {
        let (extent, texels) = ([SIDE, SIDE, 1], vec![0; (SIDE * SIDE) as usize * format.size()]);
        let texture =
            Texture { format, dimensions: 2, extent, layers: 1, mips: 1, samples: 1, texels };
        self.add(name, Vec::new(), Kind::Texture(texture))
    }

    /// Each target has only the channels that the shader declares, since the others are undefined.
    pub fn draw(&mut self, outputs: &[Varying]) -> Draw {
        let mut formats = BTreeMap::new();
        for output in outputs {
            let channels = (output.component.min(3) + output.count) as usize;
            formats.extend(Format::plain(output.scalar, channels).map(|f| (output.location, f)));
        }
        let count = formats.keys().last().map_or(0, |last| last + 1);
        let format = |location| formats.get(&location).copied().or(Format::named("r8"));
        let formats = (0..count).filter_map(format).enumerate();
        Draw {
            count: [3, 1, 1],
            instances: 1,
            viewports: 1,
            topology: TRIANGLE_LIST,
            targets: formats
                .map(|(n, format)| self.attachment(format!("target{n}"), format))
                .collect(),
            depth: Some(self.attachment("depth".into(), Format::DEPTH)),
            depth_test: ALWAYS,
            ..Draw::default()
        }
    }
}
