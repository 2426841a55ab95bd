//! Constants, and the globals that they name.

use super::{Upgrade, checked_name, is_internal, types};
use dxilc_bitcode::{CastOp, ConstantId, ConstantKind, GlobalId};
use dxilc_llvm_glue::{Linkage, Type, TypeKind, Value, ValueKind};
use dxilc_shader_ir::{Error, GROUP_SHARED, Result};

impl<'c> Upgrade<'_, 'c> {
    /// The builder must have a position if this is an address. The reader has bounded how deep constants nest.
    pub(super) fn constant(&mut self, id: ConstantId) -> Result<Value<'c>> {
        if let Some(known) = self.constants[id.index()] {
            return Ok(known);
        }
        let source = self.source;
        let (ty, kind) = (self.ty(source[id].ty)?, &source[id].kind);
        let refusal =
            || Error::unsupported(format_args!("dxilc cannot take the constant {kind:?}"));
        let is_pointer = |ty: Type<'_>| matches!(ty.kind(), TypeKind::Pointer(_));
        let made = match kind {
            ConstantKind::Undef => ty.undef(),
            ConstantKind::Null if ty.is_sized() => ty.zero(),
            &ConstantKind::Int(bits) | &ConstantKind::Float(bits) => ty.with_bits(bits),
            &ConstantKind::Global(global) => self.global(global)?,
            ConstantKind::Data(elements) => {
                let element = ty.element().ok_or_else(refusal)?;
                aggregate(ty, &Vec::from_iter(elements.iter().map(|&it| element.with_bits(it))))
            }
            ConstantKind::Aggregate(members)
                if !ty.element().into_iter().chain(ty.fields()).any(is_pointer) =>
            {
                let members = members.iter().map(|&member| self.constant(member));
                aggregate(ty, &members.collect::<Result<Vec<_>>>()?)
            }
            &ConstantKind::Cast(CastOp::BitCast, pointer) if is_pointer(ty) => {
                Some(self.constant(pointer)?).filter(|it| it.ty() == ty).ok_or_else(refusal)?
            }
            ConstantKind::Gep { operands, .. } => {
                let values = operands.iter().map(|&operand| self.constant(operand));
                let values = values.collect::<Result<Vec<_>>>()?;
                self.gep(source[operands[0]].ty, &values)?
            }
            _ => return Err(refusal()),
        };
        self.constants[id.index()] = Some(made);
        Ok(made)
    }

    /// `operands` are a pointer of the type `pointer`, and the indices.
    pub(super) fn gep(
        &self,
        pointer: dxilc_bitcode::TypeId,
        operands: &[Value<'c>],
    ) -> Result<Value<'c>> {
        let pointee = self
            .source
            .pointee(pointer)
            .filter(|_| operands[1..].iter().all(|it| it.ty().is_int()));
        let (pointee, _) = pointee.ok_or_else(|| Error::invalid("an index is no integer"))?;
        Ok(self.emitter.gep(self.ty(pointee)?, operands[0], &operands[1..]))
    }

    fn global(&mut self, id: GlobalId) -> Result<Value<'c>> {
        if let Some(known) = self.globals[id.index()] {
            return Ok(known);
        }
        let (global, ty) = (&self.source[id], self.ty(self.source[id].ty)?);
        let space = types::space(global.address_space).filter(|_| ty.is_sized());
        let space =
            space.filter(|_| !matches!(ty.kind(), TypeKind::Pointer(_))).ok_or_else(|| {
                Error::unsupported(format_args!("dxilc cannot take the variable {:?}", global.name))
            })?;
        let made = self.emitter.module.add_global(checked_name(&global.name)?, ty, space);
        self.globals[id.index()] = Some(made);
        made.as_global().set_constant(global.constant);
        if let Some(initializer) = global.initializer {
            let value = Some(self.constant(initializer)?).filter(|value| value.ty() == ty);
            let value = value.ok_or_else(|| Error::invalid("an initializer has another type"))?;
            // DXC leaves zeros there by accident, and Direct3D does not honour them.
            let is_undefined = space == GROUP_SHARED && value.kind() == ValueKind::Zero;
            made.as_global().set_initializer(&if is_undefined { ty.undef() } else { value });
            if is_internal(global.linkage) {
                made.as_global().set_linkage(Linkage::Internal);
            }
        }
        Ok(made)
    }
}

fn aggregate<'c>(ty: Type<'c>, members: &[Value<'c>]) -> Value<'c> {
    match (ty.kind(), ty.element()) {
        (TypeKind::Vector(_), _) => Value::constant_vector(members),
        (_, Some(element)) => element.constant_array(members),
        _ => ty.constant_struct(members),
    }
}
