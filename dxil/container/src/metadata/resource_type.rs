//! The struct type that stands for a resource in metadata. The validator takes the number of
//! components from its first field, and DXC's linker knows a resource by the type's HLSL name.

use dxilc_bitcode::{Module, Type, TypeId};

use crate::enums::{ComponentType, ResourceClass, ResourceKind};
use crate::resource::Resource;

/// The type of one resource, without the array that a range of them makes.
pub fn resource_type(module: &mut Module, resource: &Resource) -> TypeId {
    let access = match resource.class {
        ResourceClass::Uav if resource.rasterizer_ordered => "RasterizerOrdered",
        ResourceClass::Uav => "RW",
        _ => "",
    };
    let (name, field) = match resource.kind {
        _ if resource.class == ResourceClass::Cbv => {
            let rows = resource.cbuffer_size.div_ceil(16);
            let row = module.vector_type(TypeId::FLOAT, 4);
            (format!("cbuffer.{rows}"), module.array_type(row, rows.into()))
        }
        ResourceKind::Sampler if resource.comparison_sampler => {
            return marker(module, "struct.SamplerComparisonState");
        }
        ResourceKind::Sampler => return marker(module, "struct.SamplerState"),
        ResourceKind::AccelerationStructure => {
            return marker(module, "struct.RaytracingAccelerationStructure");
        }
        ResourceKind::RawBuffer => (["struct.", access, "ByteAddressBuffer"].concat(), TypeId::I32),
        ResourceKind::StructuredBuffer => {
            let (scalar, name, bytes) = if resource.stride.is_multiple_of(4) {
                (TypeId::I32, "unsigned int", 4)
            } else {
                (TypeId::I16, "short", 2)
            };
            let length = resource.stride / bytes;
            (
                format!("class.{access}StructuredBuffer<{name} [{length}]>"),
                module.array_type(scalar, length.into()),
            )
        }
        kind if kind.is_typed() => {
            let shape = if kind == ResourceKind::TypedBuffer { "Buffer" } else { kind.name() };
            let (scalar, name) = scalar_type(resource.element_type);
            let samples = if kind.is_multisampled() { ", 0" } else { "" };
            match resource.components {
                count @ 2..=4 => {
                    let digit = ["2", "3", "4"][usize::from(count) - 2];
                    let end = if samples.is_empty() { " >" } else { ", 0>" };
                    let name = ["class.", access, shape, "<vector<", name, ", ", digit, ">", end];
                    (name.concat(), module.vector_type(scalar, count.into()))
                }
                _ => (["class.", access, shape, "<", name, samples, ">"].concat(), scalar),
            }
        }
        kind => (format!("class.{kind}<{}>", resource.feedback as u8), TypeId::I32),
    };
    // HLSL's `.mips[]` and `.sample[]` are fields.
    let indexer = match resource.kind {
        kind if kind.is_multisampled() => "::sample_type",
        ResourceKind::Texture1D
        | ResourceKind::Texture1DArray
        | ResourceKind::Texture2D
        | ResourceKind::Texture2DArray
        | ResourceKind::Texture3D
            if resource.class == ResourceClass::Srv =>
        {
            "::mips_type"
        }
        _ => return module.struct_type(&name, &[field]),
    };
    let indexer = marker(module, &[&name, indexer].concat());
    module.struct_type(&name, &[field, indexer])
}

fn marker(module: &mut Module, name: &str) -> TypeId {
    module.struct_type(name, &[TypeId::I32])
}

fn scalar_type(component_type: ComponentType) -> (TypeId, &'static str) {
    match component_type {
        ComponentType::F16 | ComponentType::SNormF16 | ComponentType::UNormF16 => {
            (TypeId::HALF, "half")
        }
        ComponentType::F32 | ComponentType::SNormF32 | ComponentType::UNormF32 => {
            (TypeId::FLOAT, "float")
        }
        ComponentType::F64 | ComponentType::SNormF64 | ComponentType::UNormF64 => {
            (TypeId::DOUBLE, "double")
        }
        ComponentType::I16 => (TypeId::I16, "short"),
        ComponentType::U16 => (TypeId::I16, "unsigned short"),
        ComponentType::I32 => (TypeId::I32, "int"),
        ComponentType::I64 => (TypeId::I64, "long long"),
        ComponentType::U64 => (TypeId::I64, "unsigned long long"),
        _ => (TypeId::I32, "unsigned int"),
    }
}

/// The components in an element of a resource, or an array of resources, of this type.
/// `None` for `dx.types.Handle`, which says nothing about that.
pub(crate) fn component_count(module: &Module, ty: TypeId) -> Option<u8> {
    let Type::Struct { fields, .. } = &module[without_arrays(module, ty)] else { return None };
    // An element has at most four scalars, so anything that takes longer to walk is no element.
    let mut steps = 64;
    let count = scalars(module, *fields.first()?, &mut steps)?;
    Some(count.min(u8::MAX.into()) as u8)
}

pub(super) fn without_arrays(module: &Module, mut ty: TypeId) -> TypeId {
    while let Type::Array { element, .. } = module[ty] {
        ty = element;
    }
    ty
}

fn scalars(module: &Module, ty: TypeId, steps: &mut u32) -> Option<u64> {
    *steps = steps.checked_sub(1)?;
    match module[ty] {
        Type::Pointer { .. } => None,
        Type::Vector { length, .. } => Some(length.into()),
        Type::Array { element, length } => scalars(module, element, steps)?.checked_mul(length),
        Type::Struct { ref fields, .. } => fields
            .iter()
            .try_fold(0u64, |count, &field| count.checked_add(scalars(module, field, steps)?)),
        _ => Some(1),
    }
}
