//! Finds which bytes of a buffer hold floats and which integers, from how the code uses them.
//!
//! A container does not say. But a float's bits make a loop count that never ends, and an integer
//! must be compared exactly.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use dxilc_bitcode::{BinaryOp, Body, CastOp, ConstantKind, Op, Type, TypeId, Value};
use dxilc_container::{Resource, ResourceClass, ResourceKind};
use dxilc_inspect::Shader;
use dxilc_ops::OpTable;

use crate::run::values::Encoding;

/// The class, space and first register of a resource.
pub(super) type Place = (usize, u32, u32);

pub(super) fn place_of(resource: &Resource) -> Place {
    (resource.class as usize, resource.space, resource.register)
}

/// The numbers `first + n * step`.
#[derive(Clone, Copy)]
struct Series {
    first: u32,
    step: u32,
}

impl Series {
    const ANY: Self = Self { first: 0, step: 1 };

    fn of(first: u32) -> Self {
        Self { first, step: 0 }
    }

    fn plus(self, other: Self) -> Self {
        let (mut step, mut rest) = (self.step, other.step);
        while rest != 0 {
            (step, rest) = (rest, step % rest);
        }
        Self { first: self.first.wrapping_add(other.first), step }
    }

    fn times(self, factor: u32) -> Self {
        Self { first: self.first.wrapping_mul(factor), step: self.step.wrapping_mul(factor) }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Access {
    place: Place,
    offsets: Series,
    scalar: Encoding,
    stores: bool,
}

/// The offset and type of each number that is loaded, or stored, in the first `size` bytes of a
/// buffer. Where they overlap, the later is the surer.
pub(super) fn numbers(
    accesses: &[Access],
    place: Place,
    stores: bool,
    size: usize,
) -> impl Iterator<Item = (usize, Encoding)> {
    let chosen = accesses.iter().filter(|access| (access.place, access.stores) == (place, stores));
    let key = |&Access { offsets: Series { first, step }, scalar, .. }: &Access| {
        let step = if step == 0 { size } else { (step as usize).next_multiple_of(scalar.size()) };
        // An index may be `n - 1`.
        let first = if (first as i32) < 0 {
            (first as i32 as i64).rem_euclid(step as i64)
        } else {
            first.into()
        };
        (step, Reverse(scalar.is_float()), first as usize, scalar.bits() as u8)
    };
    let distinct: BTreeSet<_> = chosen.map(key).collect();
    distinct.into_iter().flat_map(move |(step, Reverse(is_float), first, bits)| {
        let scalar = if is_float { Encoding::Float(bits) } else { Encoding::Unsigned(bits) };
        (first..=size - scalar.size()).step_by(step).map(move |offset| (offset, scalar))
    })
}

pub(super) fn find(shader: &Shader) -> Vec<Access> {
    let mut accesses = Vec::new();
    for body in shader.module.functions.iter().filter_map(|function| function.body.as_ref()) {
        let mut walk = Walk { shader, body, known: HashMap::new(), accesses: &mut accesses };
        for (id, instruction, operands) in body.iter() {
            if let Some(known) = walk.read(instruction.op, instruction.ty, operands) {
                walk.known.insert(id.index(), known);
            }
        }
    }
    accesses
}

/// What an instruction gives.
#[derive(Clone, Copy)]
enum Known<'a> {
    Integer(Series),
    Handle(&'a Resource),
    /// The values of a load, which start at these offsets.
    Loaded(Place, Series),
    /// One of them, by its place among the accesses.
    Number(usize),
}

struct Walk<'a> {
    shader: &'a Shader<'a>,
    body: &'a Body,
    known: HashMap<usize, Known<'a>>,
    accesses: &'a mut Vec<Access>,
}

impl<'a> Walk<'a> {
    fn known(&self, value: Value) -> Option<Known<'a>> {
        match value {
            Value::Instruction(id) => self.known.get(&id.index()).copied(),
            _ => Some(Known::Integer(Series::of(self.constant(value)?))),
        }
    }

    fn constant(&self, value: Value) -> Option<u32> {
        self.shader.module.operand_int(value).map(|bits| bits as u32)
    }

    fn series(&self, value: Value) -> Series {
        if let Some(Known::Integer(series)) = self.known(value) { series } else { Series::ANY }
    }

    fn scalar(&self, ty: TypeId) -> Option<Encoding> {
        let native = self.shader.declared.program.native_16_bit;
        let short = if native { 16 } else { 32 };
        Some(match self.shader.module[ty] {
            Type::Half => Encoding::Float(short),
            Type::Float => Encoding::F32,
            Type::Double => Encoding::Float(64),
            Type::Int(16) => Encoding::Unsigned(short),
            Type::Int(bits @ (32 | 64)) => Encoding::Unsigned(bits as u8),
            _ => return None,
        })
    }

    /// The type that a stored value had before any bitcast.
    fn stored_scalar(&self, value: Value) -> Option<Encoding> {
        self.scalar(match value {
            Value::Instruction(id) => {
                match (self.body[id].op, self.body.operands(&self.body[id])) {
                    (Op::Cast(CastOp::BitCast), &[Value::Instruction(from)]) => self.body[from].ty,
                    _ => self.body[id].ty,
                }
            }
            Value::Constant(id) if self.shader.module[id].kind != ConstantKind::Undef => {
                self.shader.module[id].ty
            }
            _ => return None,
        })
    }

    fn add(&mut self, place: Place, start: Series, lane: u32, scalar: Encoding, stores: bool) {
        let offsets = start.plus(Series::of(lane).times(scalar.size() as u32));
        self.accesses.push(Access { place, offsets, scalar, stores });
    }

    fn read(&mut self, op: Op, ty: TypeId, operands: &[Value]) -> Option<Known<'a>> {
        let series = match (op, operands) {
            // Compilers write a sum as `or` where no bits overlap.
            (Op::Binary(BinaryOp::Add | BinaryOp::Or, _), &[a, b]) => {
                self.series(a).plus(self.series(b))
            }
            (Op::Binary(BinaryOp::Mul, _), &[a, b]) => self.series(a).times(self.constant(b)?),
            (Op::Binary(BinaryOp::Shl, _), &[a, b]) => {
                self.series(a).times(1 << (self.constant(b)? % 32))
            }
            (Op::ExtractValue, &[from, Value::Index(lane)]) => {
                let Known::Loaded(place, start) = self.known(from)? else { return None };
                self.add(place, start, lane, self.scalar(ty)?, false);
                return Some(Known::Number(self.accesses.len() - 1));
            }
            (Op::Cast(CastOp::BitCast), &[from]) => {
                let Known::Number(access) = self.known(from)? else { return None };
                self.accesses[access].scalar = self.scalar(ty)?;
                return None;
            }
            (Op::Call { .. }, [opcode, operands @ ..]) => {
                let name = &OpTable::standard().op(self.constant(*opcode)?)?.name;
                return self.read_call(name, ty, operands);
            }
            _ => return None,
        };
        Some(Known::Integer(series))
    }

    fn read_call(&mut self, name: &str, ty: TypeId, operands: &[Value]) -> Option<Known<'a>> {
        let (module, program) = (&self.shader.module, &self.shader.declared.program);
        let class = |number| ResourceClass::from_number(number);
        match (name, operands) {
            ("AnnotateHandle", &[handle, _]) => self.known(handle),
            ("CreateHandle", &[kind, id, ..]) => {
                let mut resources = program.resources_of(class(self.constant(kind)?)?);
                resources.nth(self.constant(id)? as usize).map(Known::Handle)
            }
            ("CreateHandleFromBinding", &[Value::Constant(binding), ..]) => {
                // A constant that is all zeros has no members.
                let members = module[binding].kind.operands();
                let field =
                    |n: usize| members.get(n).and_then(|&it| module.int_value(it)).unwrap_or(0);
                let place = (field(3) as usize, field(2) as u32, field(0) as u32);
                program.resources.iter().find(|it| place_of(it) == place).map(Known::Handle)
            }
            ("CBufferLoadLegacy", &[handle, row]) => {
                let Known::Handle(buffer) = self.known(handle)? else { return None };
                Some(Known::Loaded(place_of(buffer), self.series(row).times(16)))
            }
            ("BufferLoad" | "RawBufferLoad", &[handle, index, offset, ..]) => {
                let (place, start) = self.address(handle, index, offset)?;
                Some(Known::Loaded(place, start))
            }
            ("BufferStore" | "RawBufferStore", &[handle, index, offset, ref values @ ..]) => {
                let (place, start) = self.address(handle, index, offset)?;
                for (lane, &value) in (0..4).zip(values) {
                    if let Some(scalar) = self.stored_scalar(value) {
                        self.add(place, start, lane, scalar, true);
                    }
                }
                None
            }
            ("AtomicBinOp", &[handle, _, index, offset, ..])
            | ("AtomicCompareExchange", &[handle, index, offset, ..]) => {
                let ((place, start), scalar) =
                    (self.address(handle, index, offset)?, self.scalar(ty)?);
                self.add(place, start, 0, scalar, false);
                self.add(place, start, 0, scalar, true);
                None
            }
            _ => None,
        }
    }

    fn address(&self, handle: Value, index: Value, offset: Value) -> Option<(Place, Series)> {
        let Known::Handle(buffer) = self.known(handle)? else { return None };
        let start = match buffer.kind {
            // All elements are alike.
            ResourceKind::StructuredBuffer => {
                Series::ANY.times(buffer.stride).plus(self.series(offset))
            }
            ResourceKind::RawBuffer => self.series(index),
            _ => return None,
        };
        Some((place_of(buffer), start))
    }
}
