//! Random structs, the buffers that hold them in each layout, and paths to their numbers.

use super::expressions::Ty;
use super::{GROUP_SIZE, Generator, INVOCATIONS, Place};

#[derive(Clone, PartialEq)]
pub(super) enum Shape {
    Scalar(Ty),
    Vector(Ty, usize),
    Matrix { columns: usize, rows: usize },
    Array(Box<Shape>, usize),
    Struct(String, Vec<Shape>),
}

impl Shape {
    /// The type in GLSL.
    pub fn name(&self) -> String {
        match self {
            Self::Scalar(ty) => ty.name().into(),
            Self::Vector(ty, count) => format!("{}vec{count}", ty.prefix()),
            Self::Matrix { columns, rows } => format!("mat{columns}x{rows}"),
            Self::Array(element, length) => format!("{}[{length}]", element.name()),
            Self::Struct(name, _) => name.clone(),
        }
    }

    /// At least its size in words, in any layout.
    fn words(&self) -> usize {
        match self {
            Self::Vector(Ty::Long, _) => 16,
            Self::Scalar(_) | Self::Vector(..) => 4,
            Self::Matrix { .. } => 16,
            Self::Array(element, length) => element.words() * length,
            Self::Struct(_, members) => members.iter().map(Self::words).sum::<usize>() + 8,
        }
    }
}

impl Generator {
    /// A scalar, vector or matrix.
    pub(super) fn small_shape(&mut self) -> Shape {
        let ty = self.number_type();
        let (first, second) = (2 + self.random.below(3), 2 + self.random.below(3));
        match self.random.below(8) {
            0..4 => Shape::Scalar(ty),
            4..7 => Shape::Vector(ty, first),
            _ => Shape::Matrix { columns: first, rows: second },
        }
    }

    fn declare_struct(&mut self, mut inner: Option<Shape>) -> Shape {
        let mut members = Vec::new();
        for _ in 0..2 + self.random.below(2) {
            let nests = self.chance(40);
            let member = inner.take_if(|_| nests).unwrap_or_else(|| self.small_shape());
            let is_array = self.chance(30) && member.words() <= 24;
            let length = 2 + self.random.below(2);
            members.push(if is_array { Shape::Array(Box::new(member), length) } else { member });
        }
        let name = self.fresh("S");
        let fields =
            members.iter().enumerate().map(|(n, shape)| format!("{} m{n}; ", shape.name()));
        self.line(&format!("struct {name} {{ {}}};", fields.collect::<String>()));
        Shape::Struct(name, members)
    }

    fn layout(&mut self) -> String {
        let packing = self.pick(&["std140", "std430", "scalar"]);
        format!("{packing}, {}", self.pick(&["row_major", "column_major"]))
    }

    /// Declares the shader's memory, and gives the statements of the test that fill it.
    pub(super) fn declare_memory(&mut self) -> String {
        let inner = self.declare_struct(None);
        let shape = self.declare_struct(Some(inner));
        let (name, words) = (shape.name(), shape.words());
        let pushed = self.small_shape();
        let [uniforms, inputs, outputs] = [(); 3].map(|()| self.layout());
        for line in [
            format!("layout(binding = 0, {uniforms}) uniform Uniforms {{ {name} uniforms; }};"),
            format!("layout(binding = 1, {inputs}) readonly buffer Inputs {{ {name} inputs[]; }};"),
            format!("layout(binding = 2, {outputs}) buffer Outputs {{ {name} outputs[]; }};"),
            "layout(binding = 3) buffer Results { uint total; uint results[]; };".into(),
            format!(
                "layout(push_constant) uniform Push {{ uint salt; {} pushed; }};",
                pushed.name()
            ),
        ] {
            self.line(&line);
        }
        if self.fragment {
            self.line("uvec2 pixel = uvec2(gl_FragCoord.xy);");
            self.line("uint id = pixel.y * 8u + pixel.x, lane = id & 15u, hash = 1u;");
            self.line("uint quad = pixel.y / 2u * 4u + pixel.x / 2u;");
        } else {
            self.line(&format!("shared uint front[{GROUP_SIZE}], back[{GROUP_SIZE}], tally;"));
            self.line(
                "uint id = gl_GlobalInvocationID.x, lane = gl_LocalInvocationIndex, hash = 1u;",
            );
        }
        let uint = Shape::Scalar(Ty::Uint);
        for (name, shape, writable) in [
            ("uniforms", shape.clone(), false),
            ("inputs", Shape::Array(Box::new(shape.clone()), 4), false),
            ("outputs[id]", shape, true),
            ("pushed", pushed, false),
            ("salt", uint.clone(), false),
            ("id", uint.clone(), false),
            ("lane", uint, false),
        ] {
            self.places.push(Place { name: name.into(), shape, writable, raw: true });
        }
        format!(
            "buffer uniforms bind=0.0 f32 random*{words}\n\
             buffer inputs bind=0.1 f32 random*{}\n\
             buffer outputs bind=0.2 f32 random*{}\n\
             buffer results bind=0.3 size={}\n\
             push {} f32 random*31\n",
            words * 4,
            words * INVOCATIONS,
            4 + 4 * INVOCATIONS,
            self.random.bits() as u32,
        )
    }

    fn index(&mut self, length: usize, depth: usize) -> String {
        if depth > 0 && self.chance(50) {
            format!("[{} % {length}u]", self.expression(Ty::Uint, depth - 1))
        } else {
            format!("[{}]", self.random.below(length))
        }
    }

    /// One step into a composite.
    pub(super) fn step(&mut self, path: &mut String, shape: &Shape, depth: usize) -> Shape {
        let (selector, part) = match shape {
            Shape::Scalar(_) => (String::new(), shape.clone()),
            Shape::Vector(ty, count) => (self.index(*count, depth), Shape::Scalar(*ty)),
            Shape::Matrix { columns, rows } => {
                (self.index(*columns, depth), Shape::Vector(Ty::Float, *rows))
            }
            Shape::Array(element, length) => (self.index(*length, depth), (**element).clone()),
            Shape::Struct(_, members) => {
                let member = self.random.below(members.len());
                (format!(".m{member}"), members[member].clone())
            }
        };
        path.push_str(&selector);
        part
    }

    /// A path to one number in `place`.
    pub(super) fn path(&mut self, place: &Place, depth: usize) -> (String, Ty) {
        let (mut path, mut shape) = (place.name.clone(), place.shape.clone());
        loop {
            match shape {
                Shape::Scalar(ty) => return (path, ty),
                _ => shape = self.step(&mut path, &shape, depth),
            }
        }
    }

    /// A constructor with a random expression for each number.
    pub(super) fn initializer(&mut self, shape: &Shape) -> String {
        let parts: Vec<_> = match shape {
            Shape::Scalar(ty) => return self.expression(*ty, 1),
            Shape::Vector(ty, count) => (0..*count).map(|_| self.expression(*ty, 0)).collect(),
            Shape::Matrix { .. } => vec![self.expression(Ty::Float, 1)],
            Shape::Array(element, length) => {
                (0..*length).map(|_| self.initializer(element)).collect()
            }
            Shape::Struct(_, members) => {
                members.iter().map(|member| self.initializer(member)).collect()
            }
        };
        format!("{}({})", shape.name(), parts.join(", "))
    }
}
