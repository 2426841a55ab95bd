//! Types. A value of any type is a row of *lanes*: its scalars and objects, with matrices by rows.

use super::layout::{Layout, Packing};
use super::{Basic, Family};
use crate::hlsl::{Class, Range};
use spirv::{Dim, ExecutionMode};
use std::cell::{Cell, OnceCell};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar,
    Vector(u32),
    /// Rows and columns.
    Matrix(u32, u32),
}

impl Shape {
    /// A scalar for one lane.
    pub fn of(lanes: usize) -> Self {
        if lanes == 1 { Self::Scalar } else { Self::Vector(lanes as u32) }
    }

    pub fn rows_and_columns(self) -> (u32, u32) {
        match self {
            Self::Scalar => (1, 1),
            Self::Vector(length) => (1, length),
            Self::Matrix(rows, columns) => (rows, columns),
        }
    }

    pub fn lanes(self) -> u32 {
        let (rows, columns) = self.rows_and_columns();
        rows * columns
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Numeric(Basic, Shape),
    /// With the scope of its names, which tells it from other enums.
    Enum(Basic, usize),
    Array(Rc<Type>, Option<u32>),
    Record(Rc<Record>),
    Object(Rc<Object>),
}

bitflags::bitflags! {
    /// What a declaration says beside its type.
    #[derive(Clone, Copy, Default, PartialEq, Eq)]
    pub struct Modifiers: u32 {
        const CONST = 1;
        const STATIC = 1 << 1;
        const GROUPSHARED = 1 << 2;
        const TYPEDEF = 1 << 3;
        const IN = 1 << 4;
        const OUT = 1 << 5;
        const PRECISE = 1 << 6;
        const COHERENT = 1 << 7;
        const ROW_MAJOR = 1 << 8;
        const COLUMN_MAJOR = 1 << 9;
        const UNORM = 1 << 10;
        const SNORM = 1 << 11;
        const UNSIGNED = 1 << 12;
        const LINEAR = 1 << 13;
        const FLAT = 1 << 14;
        const NO_PERSPECTIVE = 1 << 15;
        const CENTROID = 1 << 16;
        const SAMPLE = 1 << 17;
        const POINT = 1 << 18;
        const LINE = 1 << 19;
        const LINE_ADJACENT = 1 << 20;
        const TRIANGLE = 1 << 21;
        const TRIANGLE_ADJACENT = 1 << 22;
        /// The array was written as `InputPatch`.
        const INPUT_PATCH = 1 << 23;
        const OUTPUT_PATCH = 1 << 24;
        /// The field is a base of its struct.
        const BASE = 1 << 25;
        /// The field is the integer that bit fields share.
        const BIT_FIELDS = 1 << 26;

        const ORDER = Self::ROW_MAJOR.bits() | Self::COLUMN_MAJOR.bits();
        const INTERPOLATION = 0b11111 << 13;
        const PRIMITIVE = 0b11111 << 18;
    }
}

/// A member, a parameter or a result.
#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub ty: Type,
    pub modifiers: Modifiers,
    pub semantic: Option<String>,
    /// The byte that `packoffset` or `register(cN)` names.
    pub offset: Option<u32>,
    /// The token of its name.
    pub at: usize,
}

impl Field {
    pub fn unnamed(ty: Type, modifiers: Modifiers) -> Self {
        Self { name: String::new(), ty, modifiers, semantic: None, offset: None, at: usize::MAX }
    }

    pub fn has(&self, any: Modifiers) -> bool {
        self.modifiers.intersects(any)
    }
}

/// A struct, or the members of a `cbuffer`. Each is a type of its own.
pub struct Record {
    pub name: String,
    /// Of its members' names.
    pub scope: usize,
    pub is_cbuffer: bool,
    /// It converts to and from any struct of the same scalars without a cast.
    pub is_loose: Cell<bool>,
    body: OnceCell<Body>,
}

struct Body {
    fields: Vec<Field>,
    lanes: u64,
    depth: u32,
    holds_objects: bool,
    /// Of all fields, at any depth.
    modifiers: Modifiers,
    layouts: [Layout; 2],
}

impl Record {
    pub fn new(name: &str, scope: usize, is_cbuffer: bool) -> Rc<Self> {
        Rc::new(Self {
            name: name.to_owned(),
            scope,
            is_cbuffer,
            is_loose: Cell::new(false),
            body: OnceCell::new(),
        })
    }

    /// One that the source does not declare.
    pub fn of(fields: Vec<Field>) -> Rc<Self> {
        let record = Self::new("", usize::MAX, false);
        record.complete(fields);
        record
    }

    pub fn complete(&self, fields: Vec<Field>) {
        let types = || fields.iter().map(|field| &field.ty);
        self.body.get_or_init(|| Body {
            lanes: types().map(Type::lanes).fold(0, u64::saturating_add),
            depth: types().map(Type::depth).max().unwrap_or(0) + 1,
            holds_objects: types().any(Type::holds_objects),
            modifiers: fields.iter().map(|it| it.modifiers | it.ty.inner_modifiers()).collect(),
            layouts: [Packing::Natural, Packing::Rows]
                .map(|packing| packing.lay_out(&fields, self.is_cbuffer)),
            fields: fields.clone(),
        });
    }

    pub fn fields(&self) -> &[Field] {
        self.body.get().map_or(&[], |body| &body.fields)
    }

    pub fn layout(&self, packing: Packing) -> Option<&Layout> {
        Some(&self.body.get()?.layouts[packing as usize])
    }
}

impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Record {}

impl Hash for Record {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Image {
    pub dim: Dim,
    pub is_arrayed: bool,
    pub is_multisampled: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Image(Image),
    /// An image together with a sampler, as SPIR-V's instructions take them.
    Sampled(Image),
    Sampler,
    Structured,
    Raw,
    Constants,
    /// A geometry shader's output, whose value is its number.
    Stream(ExecutionMode),
}

/// A resource or a stream. Its name and its element make the type; the rest follows or only decorates it.
#[derive(Clone)]
pub struct Object {
    pub name: String,
    pub element: Type,
    pub form: Form,
    pub class: Class,
    pub range: Option<Range>,
    /// Of an element that is a matrix.
    pub order: Modifiers,
}

impl Object {
    pub fn is_writable(&self) -> bool {
        self.class == Class::Uav
    }

    /// Its counter is then its second lane.
    pub fn has_counter(&self) -> bool {
        self.form == Form::Structured && self.is_writable()
    }

    /// The type in which an image gives and takes the channels of its element.
    pub fn channel(&self) -> Basic {
        match self.element.leaves().first().and_then(Type::basic).unwrap_or(Basic::FLOAT) {
            basic if basic.bits() == 64 => basic,
            Basic { family: Family::Float, .. } => Basic::FLOAT,
            Basic { family: Family::Int, .. } => Basic::INT,
            _ => Basic::UINT,
        }
    }
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, &self.element) == (&other.name, &other.element)
    }
}

impl Eq for Object {}

impl Hash for Object {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.name, &self.element).hash(state);
    }
}

impl From<Basic> for Type {
    fn from(basic: Basic) -> Self {
        Self::Numeric(basic, Shape::Scalar)
    }
}

impl Type {
    pub fn vector(basic: Basic, lanes: usize) -> Self {
        Self::Numeric(basic, Shape::of(lanes))
    }

    pub fn array(element: Self, length: u32) -> Self {
        Self::Array(Rc::new(element), Some(length))
    }

    pub fn numeric(&self) -> Option<(Basic, Shape)> {
        match *self {
            Self::Numeric(basic, shape) => Some((basic, shape)),
            Self::Enum(basic, _) => Some((basic, Shape::Scalar)),
            _ => None,
        }
    }

    pub fn basic(&self) -> Option<Basic> {
        Some(self.numeric()?.0)
    }

    pub fn object(&self) -> Option<&Rc<Object>> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }

    pub fn without_arrays(&self) -> &Self {
        if let Self::Array(element, _) = self { element.without_arrays() } else { self }
    }

    /// Whether a value of it has a known size.
    pub fn is_complete(&self) -> bool {
        match self {
            Self::Void | Self::Array(_, None) => false,
            Self::Array(element, _) => element.is_complete(),
            _ => self.body().is_some() || !matches!(self, Self::Record(_)),
        }
    }

    fn body(&self) -> Option<&Body> {
        if let Self::Record(record) = self.without_arrays() { record.body.get() } else { None }
    }

    pub fn lanes(&self) -> u64 {
        match self {
            Self::Void => 0,
            Self::Numeric(_, shape) => shape.lanes().into(),
            Self::Enum(..) => 1,
            Self::Array(element, length) => {
                element.lanes().saturating_mul(length.map_or(u64::MAX, u64::from))
            }
            Self::Record(_) => self.body().map_or(0, |body| body.lanes),
            Self::Object(object) => 1 + u64::from(object.has_counter()),
        }
    }

    pub fn depth(&self) -> u32 {
        match self {
            Self::Array(element, _) => element.depth() + 1,
            Self::Object(object) => object.element.depth() + 1,
            _ => self.body().map_or(0, |body| body.depth),
        }
    }

    pub fn holds_objects(&self) -> bool {
        self.without_arrays().object().is_some() || self.body().is_some_and(|it| it.holds_objects)
    }

    /// The modifiers of its members, and of theirs.
    pub fn inner_modifiers(&self) -> Modifiers {
        self.body().map(|body| body.modifiers).unwrap_or_default()
    }

    /// The type of each lane. The caller knows that they are not too many.
    pub fn leaves(&self) -> Vec<Self> {
        let lanes = self.lanes() as usize;
        match self {
            _ if lanes == 0 => vec![],
            Self::Array(element, _) => element.leaves().into_iter().cycle().take(lanes).collect(),
            Self::Record(record) => record.fields().iter().flat_map(|it| it.ty.leaves()).collect(),
            _ => vec![self.basic().map_or_else(|| self.clone(), Self::from); lanes],
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Numeric(basic, Shape::Scalar) => write!(f, "{basic}"),
            Self::Numeric(basic, Shape::Vector(length)) => write!(f, "{basic}{length}"),
            Self::Numeric(basic, Shape::Matrix(rows, columns)) => {
                write!(f, "{basic}{rows}x{columns}")
            }
            Self::Enum(..) => f.write_str("enum"),
            Self::Array(element, Some(length)) => write!(f, "{element}[{length}]"),
            Self::Array(element, None) => write!(f, "{element}[]"),
            Self::Record(record) => f.write_str(&record.name),
            Self::Object(object) if object.element == Self::Void => f.write_str(&object.name),
            Self::Object(object) => write!(f, "{}<{}>", object.name, object.element),
        }
    }
}
