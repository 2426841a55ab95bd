//! How many bytes a type takes in memory, by the module's data layout.

use dxilc_bitcode::{Module, Type, TypeId};

pub(crate) const GROUP_SHARED: u32 = 3;

/// The size of every type of a module. Sizes saturate instead of overflowing.
pub struct TypeSizes {
    /// Size and alignment, by type.
    layouts: Vec<(u64, u64)>,
}

impl TypeSizes {
    pub fn of(module: &Module) -> Self {
        let widened = |name: &str, bytes: u64| {
            let is_widened =
                module.data_layout.split('-').any(|item| item.strip_prefix(name) == Some(":32"));
            if is_widened { (4, 4) } else { (bytes, bytes) }
        };
        let round_up =
            |size: u64, align: u64| size.checked_next_multiple_of(align).unwrap_or(u64::MAX);
        let mut layouts: Vec<(u64, u64)> = Vec::with_capacity(module.types().len());
        for ty in module.types() {
            let repeated = |element: TypeId, length: u64| {
                let (size, align) = layouts[element.index()];
                (size.saturating_mul(length), align)
            };
            layouts.push(match *ty {
                Type::Half => widened("f16", 2),
                Type::Int(2..=8) => widened("i8", 1),
                Type::Int(9..=16) => widened("i16", 2),
                Type::Int(..=32) | Type::Float | Type::Pointer { .. } => (4, 4),
                Type::Int(_) | Type::Double => (8, 8),
                Type::Array { element, length } => repeated(element, length),
                // Unlike LLVM, DXC aligns a vector as its element.
                Type::Vector { element, length } => repeated(element, length.into()),
                Type::Struct { ref fields, packed, .. } => {
                    let (size, align) = fields.iter().fold((0, 1), |(end, widest), field| {
                        let (size, align) = layouts[field.index()];
                        let align = if packed { 1 } else { align };
                        (round_up(end, align).saturating_add(size), align.max(widest))
                    });
                    (round_up(size, align), align)
                }
                _ => (0, 1),
            });
        }
        Self { layouts }
    }

    pub fn size(&self, ty: TypeId) -> u64 {
        self.layouts[ty.index()].0
    }

    /// The total of the module's group-shared variables.
    pub fn group_shared_bytes(&self, module: &Module) -> u64 {
        let shared = module.globals.iter().filter(|global| global.address_space == GROUP_SHARED);
        shared.fold(0, |total, global| total.saturating_add(self.size(global.ty)))
    }
}

pub(crate) fn is_group_shared_pointer(ty: &Type) -> bool {
    matches!(ty, Type::Pointer { address_space: GROUP_SHARED, .. })
}
