//! Reflection has no strides: in a constant buffer it takes each element of an array, and each vector of
//! a matrix, to start a row. What Vulkan lays out otherwise becomes a struct with a member for each.

use rustc_hash::FxHashMap;

use super::{DataId, DataType, DataTypes, Member, Number, Shape};

pub(super) const ROW: u32 = 16;
const LARGEST_BUFFER: u32 = 1 << 16;

pub(super) struct Rows {
    pub types: DataTypes,
    known: FxHashMap<(DataId, bool), (DataId, u32)>,
}

impl Rows {
    pub fn new(types: DataTypes) -> Self {
        Self { types, known: FxHashMap::default() }
    }

    /// A type in which reflection finds each scalar of `ty` where it lies, and its size.
    pub fn fit(&mut self, ty: DataId, starts_row: bool) -> (DataId, u32) {
        if let Some(&known) = self.known.get(&(ty, starts_row)) {
            return known;
        }
        let fitted = match self.types[ty].clone() {
            DataType::Number(number) => match number.shape {
                Shape::Matrix { rows: rows @ 2.., columns: columns @ 2.., row_major, stride } => {
                    let (count, length) = if row_major { (rows, columns) } else { (columns, rows) };
                    let vector =
                        DataType::Number(Number { shape: Shape::Vector(length), ..number });
                    let vector = (self.types.add(vector), number.bytes() * length);
                    self.repeat(ty, vector, [count, stride], starts_row)
                }
                // Only HLSL has it, which keeps to rows.
                Shape::Matrix { rows, columns, row_major, .. } => {
                    let (count, length) = if row_major { (rows, columns) } else { (columns, rows) };
                    (ty, ROW * count.saturating_sub(1) + number.bytes() * length)
                }
                shape => (ty, number.bytes() * shape.scalars()),
            },
            DataType::Array { element, length, stride } => {
                let element = self.fit(element, true);
                let array = self.types.add(DataType::Array { element: element.0, length, stride });
                self.repeat(array, element, [length, stride], starts_row)
            }
            DataType::Struct { name, mut members } => {
                let mut end = 0u32;
                for member in &mut members {
                    let size;
                    (member.ty, size) = self.fit(member.ty, member.offset.is_multiple_of(ROW));
                    end = end.max(member.offset.saturating_add(size));
                }
                (self.types.add(DataType::Struct { name, members }), end)
            }
        };
        self.known.insert((ty, starts_row), fitted);
        fitted
    }

    fn repeat(
        &mut self,
        whole: DataId,
        (element, size): (DataId, u32),
        [count, stride]: [u32; 2],
        starts_row: bool,
    ) -> (DataId, u32) {
        let step = size.checked_next_multiple_of(ROW).unwrap_or(u32::MAX);
        let stride = if stride == 0 { step } else { stride };
        let size = stride.saturating_mul(count.saturating_sub(1)).saturating_add(size);
        if count == 0 || starts_row && (count == 1 || stride == step) {
            return (whole, size);
        }
        let member = |at: u32| Member { name: format!("[{at}]"), ty: element, offset: at * stride };
        let members = (0..count.min(LARGEST_BUFFER / stride.max(1))).map(member).collect();
        (self.types.add(DataType::Struct { name: "Packed".into(), members }), size)
    }
}
