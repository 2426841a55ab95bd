//! Types as they are written, with their modifiers.

use super::Parser;
use super::scopes::Symbol;
use super::templates::Argument;
use crate::Result;
use crate::hlsl::tokens::is_name;
use crate::hlsl::tree::{Basic, Family, Form, Image, Modifiers, Object, Shape, Type};
use crate::hlsl::typing::intrinsics::is_lacking;
use crate::hlsl::typing::needs_dxc;
use crate::hlsl::{Class, Kind, Range};
use spirv::{Dim, ExecutionMode};
use std::rc::Rc;

/// The lowering has the same limit.
pub const MAX_TYPE_DEPTH: u32 = 64;

#[derive(Clone)]
pub struct Specifiers {
    pub ty: Type,
    pub modifiers: Modifiers,
}

impl From<Type> for Specifiers {
    fn from(ty: Type) -> Self {
        Self { ty, modifiers: Modifiers::empty() }
    }
}

pub fn modifier(word: &str) -> Option<Modifiers> {
    use Modifiers as M;
    Some(match word {
        "const" => M::CONST,
        "static" => M::STATIC,
        "groupshared" => M::GROUPSHARED,
        "typedef" => M::TYPEDEF,
        "in" => M::IN,
        "out" => M::OUT,
        "inout" => M::IN | M::OUT,
        "precise" => M::PRECISE,
        "globallycoherent" => M::COHERENT,
        "row_major" => M::ROW_MAJOR,
        "column_major" => M::COLUMN_MAJOR,
        "unorm" => M::UNORM,
        "snorm" => M::SNORM,
        "unsigned" => M::UNSIGNED,
        "linear" => M::LINEAR,
        "nointerpolation" => M::FLAT,
        "noperspective" => M::NO_PERSPECTIVE,
        "centroid" => M::CENTROID,
        "sample" => M::SAMPLE,
        "point" => M::POINT,
        "line" => M::LINE,
        "lineadj" => M::LINE_ADJACENT,
        "triangle" => M::TRIANGLE,
        "triangleadj" => M::TRIANGLE_ADJACENT,
        "center" | "export" | "extern" | "inline" | "shared" | "typename" | "uniform"
        | "volatile" => M::empty(),
        _ => return None,
    })
}

fn image(shape: &str) -> Option<Image> {
    let is_arrayed = shape.ends_with("Array");
    let shape = shape.trim_end_matches("Array");
    let dim = match shape.trim_end_matches("MS") {
        "Buffer" => Dim::DimBuffer,
        "Texture1D" => Dim::Dim1D,
        "Texture2D" => Dim::Dim2D,
        "Texture3D" => Dim::Dim3D,
        "TextureCube" => Dim::DimCube,
        "SubpassInput" => Dim::DimSubpassData,
        _ => return None,
    };
    Some(Image { dim, is_arrayed, is_multisampled: shape.ends_with("MS") })
}

fn object_form(name: &str) -> Option<(Form, Class)> {
    let stream = |mode| Some((Form::Stream(mode), Class::Srv));
    let class = match name {
        "PointStream" => return stream(ExecutionMode::OutputPoints),
        "LineStream" => return stream(ExecutionMode::OutputLineStrip),
        "TriangleStream" => return stream(ExecutionMode::OutputTriangleStrip),
        _ => Kind::from_name(name).filter(|_| !is_lacking(name))?.class,
    };
    let form = match name {
        "ConstantBuffer" => Form::Constants,
        _ if class == Class::Sampler => Form::Sampler,
        _ if name.ends_with("StructuredBuffer") => Form::Structured,
        _ if name.ends_with("ByteAddressBuffer") => Form::Raw,
        _ => Form::Image(image(name.trim_start_matches("RW"))?),
    };
    Some((form, class))
}

impl Parser<'_> {
    /// Many modifiers are also fit to be names, so they count only before another name.
    fn modifiers(&mut self) -> Modifiers {
        let mut all = Modifiers::empty();
        while let Some(one) = modifier(self.peek())
            && (is_name(self.ahead(1)) || self.ahead(1) == "::" || one == Modifiers::CONST)
        {
            all |= one;
            self.take();
        }
        all
    }

    pub(super) fn required_specifiers(&mut self) -> Result<Specifiers> {
        if let Some(specifiers) = self.specifiers()? {
            return Ok(specifiers);
        }
        self.modifiers();
        if !is_name(self.peek()) && self.peek() != "::" {
            return self.expected("a type");
        }
        let path = self.path()?;
        match path.symbol {
            None => self.undeclared(&path),
            _ => self.refuse(path.at, format!("`{}` is not a type", path.name)),
        }
    }

    /// A type with its modifiers. Reads nothing if there is none.
    pub(super) fn specifiers(&mut self) -> Result<Option<Specifiers>> {
        let start = self.at;
        let mut stated = self.modifiers();
        if !stated.is_empty() && self.peek() == "[" {
            self.attributes()?;
        }
        let at = self.at;
        let named = match self.peek() {
            "struct" | "class" | "interface" => Some(self.record()?.into()),
            "enum" => Some(self.enumeration()?.into()),
            word if is_name(word) || word == "::" => self.named_type()?,
            _ => None,
        };
        let Some(Specifiers { mut ty, modifiers: mut inherited }) = named.or_else(|| {
            let is_bare = at == start && self.tokens.text(at) == "unsigned";
            self.at = at + usize::from(is_bare);
            (is_bare || stated.contains(Modifiers::UNSIGNED))
                .then(|| Type::from(Basic::UINT).into())
        }) else {
            self.at = start;
            return Ok(None);
        };
        stated |= self.modifiers();
        match &mut ty {
            _ if !stated.contains(Modifiers::UNSIGNED) => {}
            Type::Numeric(basic, _) if basic.is_integer() => basic.family = Family::Uint,
            _ => return self.refuse(at, format!("`{ty}` cannot be `unsigned`")),
        }
        // `#pragma pack_matrix` counts where the type is written, even in a `typedef`.
        let pragma = self.tokens.all.get(self.at - 1).filter(|token| token.is_order_stated);
        if stated.intersects(Modifiers::ORDER) {
            inherited -= Modifiers::ORDER;
        } else if let Some(token) = pragma.filter(|_| !inherited.intersects(Modifiers::ORDER)) {
            stated |= if token.row_major { Modifiers::ROW_MAJOR } else { Modifiers::COLUMN_MAJOR };
        }
        Ok(Some(Specifiers { ty, modifiers: (inherited | stated) - Modifiers::UNSIGNED }))
    }

    /// With the order of matrices that applies where none is stated.
    pub(super) fn ordered(&self, modifiers: Modifiers) -> Modifiers {
        let is_left_open = !modifiers.intersects(Modifiers::ORDER);
        if is_left_open && self.options.row_major {
            modifiers | Modifiers::ROW_MAJOR
        } else {
            modifiers
        }
    }

    fn named_type(&mut self) -> Result<Option<Specifiers>> {
        if self.peek() == "operator" {
            return Ok(None);
        }
        let path = self.path()?;
        match path.symbol {
            Some(Symbol::Type(specifiers)) => Ok(Some(specifiers)),
            None if path.qualifier.is_none_or(|scope| scope == 0) => {
                self.built_in(path.name, path.at)
            }
            _ => Ok(None),
        }
    }

    fn built_in(&mut self, name: &str, at: usize) -> Result<Option<Specifiers>> {
        let digit = |byte: u8| u32::from(byte - b'0');
        let (length, shape) = match *name.as_bytes() {
            [.., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
                (3, Shape::Matrix(digit(rows), digit(columns)))
            }
            [.., length @ b'1'..=b'4'] => (1, Shape::Vector(digit(length))),
            _ => (0, Shape::Scalar),
        };
        let basic_name = &name[..name.len() - length];
        if let Some(basic) = Basic::named(basic_name, self.options.enable_16bit_types) {
            return Ok(Some(Type::Numeric(basic, shape).into()));
        }
        Ok(Some(match name {
            _ if Basic::named(basic_name, true).is_some() => {
                return self.refuse(at, format!("`{name}` needs `-enable-16bit-types`"));
            }
            "void" => Type::Void.into(),
            "vector" | "matrix" | "InputPatch" | "OutputPatch" => self.sized_type(name, at)?,
            _ => match object_form(name) {
                Some((form, class)) => self.object(name, at, form, class)?.into(),
                None => return Ok(None),
            },
        }))
    }

    fn sized_type(&mut self, name: &str, at: usize) -> Result<Specifiers> {
        let arguments = if self.ahead(0) == "<" { self.template_arguments()? } else { vec![] };
        let element = match arguments.first() {
            Some(Argument::Type(element)) => element.clone(),
            Some(_) => Type::Void,
            None => Basic::FLOAT.into(),
        };
        let size = |index: usize, most: i128| match arguments.get(index) {
            Some(&Argument::Number(size)) => (1..=most).contains(&size).then_some(size as u32),
            other => other.is_none().then_some(4),
        };
        let patch =
            if name == "InputPatch" { Modifiers::INPUT_PATCH } else { Modifiers::OUTPUT_PATCH };
        let sized = || match (name, &element) {
            ("vector", &Type::Numeric(basic, Shape::Scalar)) => {
                Some(Type::Numeric(basic, Shape::Vector(size(1, 4)?)).into())
            }
            ("matrix", &Type::Numeric(basic, Shape::Scalar)) => {
                Some(Type::Numeric(basic, Shape::Matrix(size(1, 4)?, size(2, 4)?)).into())
            }
            _ if name.ends_with("Patch") && arguments.len() == 2 && element.is_complete() => {
                Some(Specifiers {
                    ty: Type::array(element.clone(), size(1, 32)?),
                    modifiers: patch,
                })
            }
            _ => None,
        };
        sized().ok_or_else(|| self.error(at, format!("`{name}` cannot have this type or size")))
    }

    fn object(&mut self, name: &str, at: usize, form: Form, class: Class) -> Result<Type> {
        let mut element = match form {
            Form::Image(_) => Type::Numeric(Basic::FLOAT, Shape::Vector(4)),
            _ => Type::Void,
        };
        let mut range = None;
        if !matches!(form, Form::Raw | Form::Sampler) && self.ahead(0) == "<" {
            self.at += 1;
            let first = self.elsewhere(self.at, self.scope, |this| {
                Ok(if this.ahead(0) == ">" { None } else { Some(this.abstract_type()?) })
            })?;
            self.at -= 1;
            self.skip_angles();
            if let Some(Specifiers { ty, modifiers }) = first {
                let ranges = [(Modifiers::UNORM, Range::Unorm), (Modifiers::SNORM, Range::Snorm)];
                range = ranges.into_iter().find(|it| modifiers.contains(it.0)).map(|it| it.1);
                element = ty;
            }
        }
        let is_fit = element.is_complete() && !element.holds_objects();
        let is_fit = match form {
            Form::Raw | Form::Sampler => true,
            Form::Image(_) if is_fit && (1..=4).contains(&element.lanes()) => {
                let leaves = element.leaves();
                let is_wide = |leaf: &Type| leaf.basic().is_some_and(|it| it.bits() == 64);
                let is_word = matches!(leaves[..], [Type::Numeric(basic, _)] if basic.is_integer());
                if leaves.iter().any(|it| *it != leaves[0] || is_wide(it) && !is_word) {
                    return self.refuse(at, needs_dxc(format_args!("`{name}<{element}>`")));
                }
                true
            }
            Form::Image(_) => false,
            _ => is_fit && element.depth() < MAX_TYPE_DEPTH,
        };
        if !is_fit {
            return self.refuse(at, format!("`{name}` cannot hold `{element}`"));
        }
        let name = if name == "sampler" { "SamplerState" } else { name }.to_owned();
        let order = self.ordered(Modifiers::empty());
        Ok(Type::Object(Rc::new(Object { name, element, form, class, range, order })))
    }

    /// A type that names nothing, as in a cast.
    pub(super) fn abstract_type(&mut self) -> Result<Specifiers> {
        let Specifiers { ty, modifiers } = self.required_specifiers()?;
        Ok(Specifiers { ty: self.dimensions(ty)?, modifiers })
    }

    /// Reads the brackets that make an array of the type, if there are any.
    pub(super) fn dimensions(&mut self, element: Type) -> Result<Type> {
        let (start, mut lengths) = (self.at, vec![]);
        while self.peek() == "[" && self.ahead(1) != "[" {
            let at = self.at + 1;
            self.at = at;
            lengths.push(match self.list("]", Self::constant_number)?[..] {
                [] if lengths.is_empty() => None,
                [length] if let Ok(length @ 1..) = u32::try_from(length.as_int()) => Some(length),
                _ => return self.refuse(at, "an array needs a length of 1 or more"),
            });
        }
        if !lengths.is_empty() && !element.is_complete() {
            return self.refuse(start, format!("there are no arrays of `{element}`"));
        }
        if element.depth() as usize + lengths.len() > MAX_TYPE_DEPTH as usize {
            return self.refuse(start, format!("types nest more than {MAX_TYPE_DEPTH} deep"));
        }
        Ok(lengths.into_iter().rev().fold(element, |ty, length| Type::Array(Rc::new(ty), length)))
    }
}
