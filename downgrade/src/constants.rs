//! Constants, and the globals that they name.

use dxilc_bitcode::{Align, Body, ConstantId, ConstantKind, Global, Linkage, Type, TypeId, Value};
use dxilc_llvm_glue::{self as llvm, Opcode, TypeKind, ValueKind};

use crate::{Downgrade, Refusal, refuse};

impl<'c> Downgrade<'c> {
    pub(crate) fn constant(&mut self, value: llvm::Value<'c>) -> Result<ConstantId, Refusal> {
        match self.values.get(&value) {
            Some(&Value::Constant(id)) => Ok(id),
            _ => self.new_constant(value),
        }
    }

    fn constant_gep(&mut self, gep: llvm::Value<'c>) -> Result<ConstantId, Refusal> {
        let base = self.constant(gep.operand(0))?;
        let indices = gep.operands().skip(1).map(|index| self.constant(index).map(Value::from));
        let indices = indices.collect::<Result<Vec<_>, _>>()?;
        let base = (base.into(), self.out[base].ty);
        match self.gep(&mut Body::default(), gep, base, &indices)? {
            Value::Constant(id) => Ok(id),
            _ => unreachable!("constant operands give a constant"),
        }
    }

    pub(crate) fn new_constant(&mut self, value: llvm::Value<'c>) -> Result<ConstantId, Refusal> {
        let id = match value.kind() {
            ValueKind::Global => self.global(value)?,
            ValueKind::Expression if value.expression_opcode() == Some(Opcode::GetElementPtr) => {
                self.constant_gep(value)?
            }
            kind => {
                let ty = self.ty(value.ty())?;
                let made = match kind {
                    ValueKind::Int | ValueKind::Float => number(value),
                    ValueKind::Undef | ValueKind::Poison => Some(ConstantKind::Undef),
                    ValueKind::Zero => Some(ConstantKind::Null),
                    ValueKind::Aggregate => Some(self.aggregate(value, ty)?),
                    _ => None,
                };
                let Some(made) = made else { return refuse(format!("the constant {value:?}")) };
                self.out.intern_constant(ty, made)
            }
        };
        self.values.insert(value, id.into());
        Ok(id)
    }

    fn aggregate(&mut self, value: llvm::Value<'c>, ty: TypeId) -> Result<ConstantKind, Refusal> {
        let members = || (0..).map_while(|index| value.constant_element(index));

        // LLVM 3.7 has no compact form for halves or booleans.
        if let Type::Array { element, .. } | Type::Vector { element, .. } = self.out[ty]
            && !matches!(element, TypeId::HALF | TypeId::I1)
            && let Some(data) = members().map(|m| m.as_int().or(m.as_float_bits())).collect()
        {
            return Ok(ConstantKind::Data(data));
        }
        let members = members().map(|member| match member.ty().kind() {
            TypeKind::Pointer(_) => refuse("a pointer inside a constant"),
            _ => self.constant(member),
        });
        Ok(ConstantKind::Aggregate(members.collect::<Result<_, _>>()?))
    }

    fn global(&mut self, value: llvm::Value<'c>) -> Result<ConstantId, Refusal> {
        let TypeKind::Pointer(address_space) = value.ty().kind() else {
            unreachable!("a global is an address")
        };
        let ty = self.ty(value.global_type())?;
        let align = match value.as_global().get_alignment() {
            0 => self.flat_shape(ty).map_or(4, |(_, bits)| (bits / 8).max(4)),
            bytes => bytes,
        };
        let constant = value.as_global().is_constant();
        let global = Global {
            address_space,
            constant,
            // As DXC's tables: no shader can compare addresses.
            unnamed_addr: constant && value.is_internal(),
            initializer: value.initializer().map(|value| self.constant(value)).transpose()?,
            linkage: linkage(value),
            align: alignment(align),
            ..Global::new(value.name(), ty)
        };
        let id = self.out.add_global(global);
        Ok(self.out.global_address(id))
    }
}

fn number(value: llvm::Value<'_>) -> Option<ConstantKind> {
    match value.ty().kind() {
        TypeKind::Int(_) => value.as_int().map(ConstantKind::Int),
        TypeKind::Float(_) => value.as_float_bits().map(ConstantKind::Float),
        _ => None,
    }
}

pub(crate) fn linkage(value: llvm::Value<'_>) -> Linkage {
    if value.is_internal() { Linkage::Internal } else { Linkage::External }
}

pub(crate) fn alignment(bytes: u32) -> Align {
    Align(Align::from_bytes(bytes).0.min(Align::MAX.0))
}
