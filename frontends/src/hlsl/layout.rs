//! Gives buffers Direct3D's layout. glslang writes `std140` and `std430`, and DXC's SPIR-V
//! differs from its DXIL in corners.
//!
//! In a structured buffer every value is aligned to its scalar. In a constant buffer no value
//! crosses a 16-byte row; structs, array elements and the vectors of a matrix each start one; and
//! what follows them may share their last row.

use super::normalize::is_resource;
use super::{Class, EMPTY_MEMBER, Program};
use crate::module::{Module, read_string};
use crate::{Error, Result};
use spirv::{Decoration, Op, StorageClass};
use std::collections::HashMap;

const ROW: u64 = 16;

#[derive(Clone, Copy, Default)]
struct Extent {
    size: u64,
    alignment: u64,
    /// Of the matrices in the value, or 0.
    matrix_stride: u64,
}

struct Packer<'a> {
    module: &'a mut Module,
    /// The rules of constant buffers apply.
    rows: bool,
    /// By type and by `rows`.
    structs: HashMap<(u32, bool), Extent>,
    /// The offsets and strides set so far, by the words that start their annotations.
    settled: HashMap<Vec<u32>, u64>,
}

pub(super) fn pack_buffers(module: &mut Module, program: &Program) -> Result<()> {
    let mut buffers = module.variables();
    buffers.retain(|variable| {
        is_resource(variable) && variable.class != Some(StorageClass::UniformConstant)
    });
    let mut packer =
        Packer { module, rows: false, structs: HashMap::new(), settled: HashMap::new() };
    for buffer in buffers {
        let key = packer.module.number(buffer.id, Decoration::Binding);
        let resource = key.and_then(|key| program.resource(key)).map(|found| found.1);
        packer.rows = resource.map_or(buffer.class == Some(StorageClass::Uniform), |resource| {
            resource.kind.class == Class::Cbv
        });
        let mut block = buffer.ty;
        while let (Op::TypeArray | Op::TypeRuntimeArray, &[element, ..]) =
            packer.module.type_of(block)
        {
            block = element;
        }
        // It is missing if glslang met the struct inside another buffer first.
        packer.module.decorate(block, Decoration::Block, &[]);
        packer.pack_struct(
            block,
            resource.map_or(&program.global_offsets, |resource| &resource.offsets),
        )?;
    }
    Ok(())
}

fn word(bytes: u64) -> Result<u32> {
    u32::try_from(bytes).map_err(|_| Error::invalid("a buffer's type is larger than 4 GiB"))
}

impl Packer<'_> {
    /// The front ends share a type between buffers only where their own layouts of it agree.
    fn settle(&mut self, op: Op, key: &[u32], bytes: u64) -> Result<()> {
        if *self.settled.entry(key.to_vec()).or_insert(bytes) != bytes {
            return Err(Error::invalid(
                "the front end gave one type to buffers that lay it out differently",
            ));
        }
        self.module.annotate(op, key, &[word(bytes)?]);
        Ok(())
    }

    /// `row_major` is SPIR-V's, whose rows are HLSL's columns.
    fn pack(&mut self, ty: u32, row_major: bool) -> Result<Extent> {
        let scalar =
            |size: u32| Extent { size: size.into(), alignment: size.into(), matrix_stride: 0 };
        Ok(match self.module.type_of(ty) {
            (Op::TypeInt | Op::TypeFloat, &[bits, ..]) => scalar(bits / 8),
            (Op::TypeVector, &[element, length]) => {
                let element = self.pack(element, false)?;
                Extent { size: element.size * u64::from(length), ..element }
            }
            (Op::TypeMatrix, &[column, columns]) => {
                let column = self.pack(column, false)?;
                let shape = (u64::from(columns), column.size / column.alignment);
                let (count, length) = if row_major { (shape.1, shape.0) } else { shape };
                let (whole, matrix_stride) =
                    self.repeat(Extent { size: length * column.alignment, ..column }, count);
                // In a constant buffer DXC counts the last vector as if its scalars had 32 bits or more.
                let padding =
                    if self.rows { length * 4u64.saturating_sub(column.alignment) } else { 0 };
                Extent { size: whole.size + padding, matrix_stride, ..whole }
            }
            (Op::TypeArray, &[element, length]) => {
                let count = self.module.globals.iter().find_map(|global| match global.view() {
                    (Op::Constant, &[_, id, value]) if id == length => Some(value),
                    _ => None,
                });
                self.pack_array(ty, element, count.unwrap_or(1).into(), row_major)?
            }
            (Op::TypeRuntimeArray, &[element]) => self.pack_array(ty, element, 1, row_major)?,
            (Op::TypeStruct, _) => self.pack_struct(ty, &HashMap::new())?,
            (Op::TypeBool, _) => scalar(4),
            _ => {
                return Err(Error::invalid("a buffer holds a resource: declare it outside"));
            }
        })
    }

    /// The extent of `count` values, and their stride.
    fn repeat(&self, element: Extent, count: u64) -> (Extent, u64) {
        let alignment = if self.rows { ROW } else { element.alignment };
        let stride = element.size.next_multiple_of(alignment);
        (
            Extent { size: stride * count.saturating_sub(1) + element.size, alignment, ..element },
            stride,
        )
    }

    fn pack_array(&mut self, ty: u32, element: u32, count: u64, row_major: bool) -> Result<Extent> {
        let element = self.pack(element, row_major)?;
        let (whole, stride) = self.repeat(element, count);
        word(whole.size)?;
        self.settle(Op::Decorate, &[ty, Decoration::ArrayStride as u32], stride)?;
        Ok(whole)
    }

    /// `fixed` has the offsets that the source states, by member name.
    fn pack_struct(&mut self, ty: u32, fixed: &HashMap<String, u32>) -> Result<Extent> {
        if let Some(&known) = self.structs.get(&(ty, self.rows)) {
            return Ok(known);
        }
        let mut members = vec![];
        for (index, member) in (0..).zip(self.module.type_of(ty).1.to_vec()) {
            let mut annotations =
                self.module.annotations.iter().map(|annotation| annotation.view());
            let row_major = annotations.any(|found| {
                found == (Op::MemberDecorate, &[ty, index, Decoration::RowMajor as u32])
            });
            let offset = self.module.preamble.iter().filter(|_| !fixed.is_empty()).find_map(
                |name| match name.view() {
                    (Op::MemberName, operands) => {
                        fixed.get(&read_string(operands.strip_prefix(&[ty, index])?))
                    }
                    _ => None,
                },
            );
            members.push((
                index,
                offset.map(|&offset| u64::from(offset)),
                self.pack(member, row_major)?,
            ));
        }
        // Members without a stated offset go behind all that have one.
        let mut end = members
            .iter()
            .filter_map(|(_, offset, extent)| Some((*offset)? + extent.size))
            .chain(fixed.get(EMPTY_MEMBER).map(|&offset| offset.into()))
            .max()
            .unwrap_or(0);
        let mut alignment = if self.rows { ROW } else { 1 };
        for (index, offset, extent) in members {
            let offset = offset.unwrap_or_else(|| {
                let aligned = end.next_multiple_of(extent.alignment);
                let crosses_row = self.rows && aligned % ROW + extent.size > ROW;
                if crosses_row { aligned.next_multiple_of(ROW) } else { aligned }
            });
            end = end.max(offset + extent.size);
            alignment = alignment.max(extent.alignment);
            self.settle(Op::MemberDecorate, &[ty, index, Decoration::Offset as u32], offset)?;
            if extent.matrix_stride != 0 {
                let key = [ty, index, Decoration::MatrixStride as u32];
                self.settle(Op::MemberDecorate, &key, extent.matrix_stride)?;
            }
        }
        let size = if self.rows { end } else { end.next_multiple_of(alignment) };
        let extent = Extent { size: word(size)?.into(), alignment, matrix_stride: 0 };
        self.structs.insert((ty, self.rows), extent);
        Ok(extent)
    }
}
