//! Finds a SPIR-V module's entry point, descriptors and stage variables.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use spirv::{Decoration, Dim, Op, StorageClass};

use super::plan::Slot;
use super::request::Stage;
use super::values::Encoding;

#[derive(Debug)]
pub enum Type {
    Scalar(Encoding),
    Vector(Encoding, u32),
    Matrix {
        scalar: Encoding,
        rows: u32,
        columns: u32,
    },
    /// The length is `None` where it is not a constant.
    Array {
        element: Rc<Type>,
        length: Option<u32>,
        stride: u32,
    },
    Struct {
        members: Vec<Member>,
        buffer_block: bool,
    },
    Image(Image),
    Combined(Image),
    Sampler,
    Scene,
    Pointer(Rc<Type>),
    Other,
}

#[derive(Debug)]
pub struct Member {
    pub ty: Rc<Type>,
    pub offset: u32,
    pub matrix_stride: u32,
    pub row_major: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Image {
    pub scalar: Encoding,
    pub dim: Dim,
    pub depth: bool,
    pub arrayed: bool,
    pub multisampled: bool,
    pub storage: bool,
    pub format: u32,
}

/// A global variable that some function names.
#[derive(Debug)]
pub struct Variable {
    pub class: StorageClass,
    pub ty: Rc<Type>,
    pub slot: Option<Slot>,
    pub location: Option<u32>,
    pub component: u32,
    pub attachment: Option<u32>,
}

impl Variable {
    /// The type of one descriptor, and how many the shader declares, if it says.
    pub fn descriptors(&self) -> (&Type, Option<u32>) {
        let (mut ty, mut count) = (&*self.ty, Some(1u32));
        while let Type::Array { element, length, .. } = ty {
            (ty, count) = (element, count.zip(*length).and_then(|(a, b)| a.checked_mul(b)));
        }
        (ty, count)
    }
}

#[derive(Debug, Default)]
pub struct Reflection {
    pub entry_points: Vec<(Stage, String)>,
    pub variables: Vec<Variable>,
    pub compares_depth: bool,
}

#[derive(Default)]
struct Tables {
    /// By target, member and decoration: its first operand, or 0.
    decorations: HashMap<(u32, Option<u32>, u32), u32>,
    types: HashMap<u32, Rc<Type>>,
    constants: HashMap<u32, u32>,
}

pub fn reflect(words: &[u32]) -> Result<Reflection, String> {
    let mut reflection = Reflection::default();
    let mut tables = Tables::default();
    let (mut variables, mut named) = (Vec::new(), HashSet::<u32>::new());
    let mut in_functions = false;
    for instruction in dxilc_spirv::read(words).map_err(|error| error.to_string())? {
        let (op, operands) = (instruction.op, instruction.rest(1));
        in_functions |= op == Op::Function;
        if in_functions {
            named.extend(operands);
            reflection.compares_depth |= matches!(
                op,
                Op::ImageSampleDrefImplicitLod
                    | Op::ImageSampleDrefExplicitLod
                    | Op::ImageSampleProjDrefImplicitLod
                    | Op::ImageSampleProjDrefExplicitLod
                    | Op::ImageDrefGather
            );
            continue;
        }
        match (op, operands) {
            (Op::EntryPoint, &[model, _, ref name @ ..]) => {
                let name = dxilc_spirv::string(name);
                reflection.entry_points.extend(Stage::of_execution_model(model).map(|s| (s, name)));
            }
            (Op::Decorate, &[id, kind, ref value @ ..]) => {
                tables.decorations.insert((id, None, kind), *value.first().unwrap_or(&0));
            }
            (Op::MemberDecorate, &[id, member, kind, ref value @ ..]) => {
                tables.decorations.insert((id, Some(member), kind), *value.first().unwrap_or(&0));
            }
            (Op::Constant | Op::SpecConstant, &[_, id, value, ..]) => {
                tables.constants.insert(id, value);
            }
            (Op::Variable, &[pointer, id, class, ..]) => {
                if let Type::Pointer(ty) = &*tables.ty(pointer) {
                    variables.push((id, class, ty.clone()));
                }
            }
            (Op::UntypedVariableKHR, &[_, id, class, ty, ..]) => {
                variables.push((id, class, tables.ty(ty)));
            }
            (_, &[id, ref operands @ ..]) => {
                if let Some(ty) = tables.define(op, id, operands) {
                    tables.types.insert(id, Rc::new(ty));
                }
            }
            _ => {}
        }
    }
    for (id, class, ty) in variables.into_iter().filter(|(id, ..)| named.contains(id)) {
        let Some(class) = StorageClass::from_u32(class) else { continue };
        let decoration = |kind| tables.decoration(id, None, kind);
        let set = decoration(Decoration::DescriptorSet).unwrap_or(0);
        reflection.variables.push(Variable {
            class,
            ty,
            slot: decoration(Decoration::Binding).map(|binding| (set, binding)),
            location: decoration(Decoration::Location),
            component: decoration(Decoration::Component).unwrap_or(0),
            attachment: decoration(Decoration::InputAttachmentIndex),
        });
    }
    Ok(reflection)
}

impl Tables {
    fn decoration(&self, id: u32, member: Option<u32>, kind: Decoration) -> Option<u32> {
        self.decorations.get(&(id, member, kind as u32)).copied()
    }

    fn ty(&self, id: u32) -> Rc<Type> {
        self.types.get(&id).cloned().unwrap_or_else(|| Rc::new(Type::Other))
    }

    fn scalar(&self, id: u32) -> Option<Encoding> {
        if let Type::Scalar(scalar) = *self.ty(id) { Some(scalar) } else { None }
    }

    fn define(&self, op: Op, id: u32, operands: &[u32]) -> Option<Type> {
        Some(match (op, operands) {
            (Op::TypeInt, &[bits @ 8..=64, 0]) => Type::Scalar(Encoding::Unsigned(bits as u8)),
            (Op::TypeInt, &[bits @ 8..=64, _]) => Type::Scalar(Encoding::Signed(bits as u8)),
            (Op::TypeFloat, &[bits @ 16..=64]) => Type::Scalar(Encoding::Float(bits as u8)),
            (Op::TypeVector, &[element, count @ 2..=4]) => {
                Type::Vector(self.scalar(element)?, count)
            }
            (Op::TypeMatrix, &[column, columns @ 2..=4]) => match *self.ty(column) {
                Type::Vector(scalar, rows) => Type::Matrix { scalar, rows, columns },
                _ => return None,
            },
            (Op::TypeArray | Op::TypeRuntimeArray, &[element, ref length @ ..]) => Type::Array {
                element: self.ty(element),
                length: length.first().and_then(|id| self.constants.get(id)).copied(),
                stride: self.decoration(id, None, Decoration::ArrayStride).unwrap_or(0),
            },
            (Op::TypeStruct, _) => {
                let member = |(index, &ty)| {
                    let decoration = |kind| self.decoration(id, Some(index), kind);
                    Member {
                        ty: self.ty(ty),
                        offset: decoration(Decoration::Offset).unwrap_or(0),
                        matrix_stride: decoration(Decoration::MatrixStride).unwrap_or(0),
                        row_major: decoration(Decoration::RowMajor).is_some(),
                    }
                };
                Type::Struct {
                    members: (0..).zip(operands).map(member).collect(),
                    buffer_block: self.decoration(id, None, Decoration::BufferBlock).is_some(),
                }
            }
            (Op::TypeImage, &[texel, dim, depth, arrayed, multisampled, sampled, format, ..]) => {
                Type::Image(Image {
                    scalar: self.scalar(texel)?,
                    dim: Dim::from_u32(dim)?,
                    depth: depth == 1,
                    arrayed: arrayed == 1,
                    multisampled: multisampled == 1,
                    storage: sampled == 2,
                    format,
                })
            }
            (Op::TypeSampledImage, &[image]) => match *self.ty(image) {
                Type::Image(image) => Type::Combined(image),
                _ => return None,
            },
            (Op::TypeSampler, _) => Type::Sampler,
            (Op::TypeAccelerationStructureKHR, _) => Type::Scene,
            (Op::TypePointer, &[_, pointee]) => Type::Pointer(self.ty(pointee)),
            _ => return None,
        })
    }
}
