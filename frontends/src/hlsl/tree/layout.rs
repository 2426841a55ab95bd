//! Where Direct3D keeps the parts of a value in a buffer.

use super::{Field, Modifiers, Shape, Type, Width};

const ROW: u64 = 16;

/// Sizes stop here, so that sums of them cannot overflow.
const TOO_LARGE: u64 = 1 << 32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Packing {
    /// In structured and raw buffers, every value is aligned to its scalar.
    Natural,
    /// In constant buffers no vector crosses a 16-byte row. Structs, array elements and the vectors
    /// of a matrix each start one, and what follows them may share their last.
    Rows,
}

#[derive(Clone, Copy)]
pub struct Extent {
    pub size: u64,
    pub alignment: u64,
    /// Between the elements of an array, or the vectors of a matrix.
    pub stride: u64,
}

pub struct Layout {
    pub extent: Extent,
    pub offsets: Vec<u64>,
}

impl Packing {
    /// `order` says how matrices are stored.
    pub fn extent(self, ty: &Type, order: Modifiers) -> Extent {
        match (ty, ty.numeric()) {
            (_, Some((basic, shape))) => {
                let scalar = u64::from(basic.bits() / 8);
                let vector = |length: u32| Extent {
                    size: scalar * u64::from(length),
                    alignment: scalar,
                    stride: scalar,
                };
                let Shape::Matrix(rows, columns) = shape else { return vector(shape.lanes()) };
                let is_by_rows = order.contains(Modifiers::ROW_MAJOR);
                let (count, length) = if is_by_rows { (rows, columns) } else { (columns, rows) };
                let mut whole =
                    if count == 1 { vector(length) } else { self.repeat(vector(length), count) };
                // DXC counts the last vector as if its scalars had 32 bits or more.
                if self == Self::Rows {
                    whole.size += u64::from(length) * 4u64.saturating_sub(scalar);
                }
                whole
            }
            (Type::Array(element, length), _) => {
                self.repeat(self.extent(element, order), length.unwrap_or(1))
            }
            (Type::Record(record), _) if let Some(layout) = record.layout(self) => layout.extent,
            _ => Extent { size: 0, alignment: 1, stride: 0 },
        }
    }

    fn repeat(self, element: Extent, count: u32) -> Extent {
        let alignment = if self == Self::Rows { ROW } else { element.alignment };
        let stride = element.size.next_multiple_of(alignment);
        let size = (stride * u64::from(count - 1) + element.size).min(TOO_LARGE);
        Extent { size, alignment, stride }
    }

    pub(super) fn lay_out(self, fields: &[Field], is_cbuffer: bool) -> Layout {
        let extent_of = |field: &Field| self.extent(&field.ty, field.modifiers);
        // Members without a stated offset go behind all that have one.
        let ends = fields.iter().filter_map(|it| Some(u64::from(it.offset?) + extent_of(it).size));
        let mut end = ends.max().unwrap_or(0);
        let mut alignment = if self == Self::Rows { ROW } else { 1 };
        let mut row_is_minimum = false;
        let mut offsets = vec![];
        for field in fields {
            let extent = extent_of(field);
            let is_minimum = field.ty.basic().is_some_and(|basic| basic.width == Width::Minimum);
            let aligned = end.next_multiple_of(extent.alignment);
            let offset = match field.offset {
                Some(offset) => offset.into(),
                None if extent.size == 0 && (is_cbuffer || field.has(Modifiers::BASE)) => end,
                // The members of a `cbuffer` that have minimum precision share no row with others.
                None if is_cbuffer && is_minimum != row_is_minimum => aligned.next_multiple_of(ROW),
                None if self == Self::Rows && aligned % ROW + extent.size > ROW => {
                    aligned.next_multiple_of(ROW)
                }
                None => aligned,
            };
            if field.offset.is_none() {
                row_is_minimum = is_minimum;
            }
            end = end.max(offset + extent.size).min(TOO_LARGE);
            alignment = alignment.max(extent.alignment);
            offsets.push(offset);
        }
        let size = if self == Self::Rows { end } else { end.next_multiple_of(alignment) };
        Layout { extent: Extent { size, alignment, stride: 0 }, offsets }
    }
}
