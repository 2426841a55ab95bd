//! Signatures and attributes of functions.

use dxilc_bitcode::{Attribute, Function, FunctionId, TypeId};
use dxilc_llvm_glue::{self as llvm, Attributes, FunctionExt, Opcode, TypeKind};
use llvm::inkwell::attributes::AttributeLoc;

use crate::{Downgrade, Refusal, constants, refuse};

/// In the order in which DXC prints them.
const FLAG_ATTRIBUTES: [(Attributes, Attribute); 5] = [
    (Attributes::NO_DUPLICATE, Attribute::NO_DUPLICATE),
    (Attributes::NO_RETURN, Attribute::NO_RETURN),
    (Attributes::NO_UNWIND, Attribute::NO_UNWIND),
    (Attributes::NO_MEMORY, Attribute::READ_NONE),
    (Attributes::READS_MEMORY, Attribute::READ_ONLY),
];

/// All that the validator knows.
const STRING_ATTRIBUTES: [&str; 2] = ["fp32-denorm-mode", "waveops-include-helper-lanes"];

impl<'c> Downgrade<'c> {
    /// Adds a function without its body. `arguments` are the types that its first call passes.
    pub(crate) fn declare(
        &mut self,
        function: llvm::FunctionValue<'c>,
        arguments: &[TypeId],
    ) -> Result<FunctionId, Refusal> {
        let (name, signature) = (function.name(), function.signature());
        if name.starts_with("llvm.") {
            return refuse(format!("the intrinsic {name}"));
        }
        if signature.is_variadic() {
            return refuse("a variadic function");
        }

        let result = match signature.result().kind() {
            TypeKind::Pointer(space) if function.is_declaration() => {
                let pointee = function.as_value().users().find_map(indexed_type);
                self.pointer_to(pointee, space)?
            }
            _ => self.ty(signature.result())?,
        };
        let parameters = signature.parameters().iter().copied().enumerate().map(|(index, ty)| {
            let TypeKind::Pointer(space) = ty.kind() else { return self.ty(ty) };
            self.has_pointer_parameters = true;
            match (function.pointee_of_parameter(index), arguments.get(index)) {
                (None, Some(&passed)) => Ok(passed),
                (None, None) => {
                    self.pointer_to(function.parameters().nth(index).and_then(indexed_type), space)
                }
                (declared, _) => self.pointer_to(declared, space),
            }
        });
        let parameters = parameters.collect::<Result<_, _>>()?;
        let ty = dxilc_bitcode::Type::Function { result, parameters, variadic: false };

        let made = Function {
            attributes: self.out.function_attributes(attributes(function)),
            linkage: constants::linkage(function.as_value()),
            ..Function::new(name, self.out.intern_type(ty))
        };
        let id = self.out.add_function(made);
        self.functions.insert(function, id);
        Ok(id)
    }

    fn pointer_to(
        &mut self,
        pointee: Option<llvm::Type<'c>>,
        address_space: u32,
    ) -> Result<TypeId, Refusal> {
        let Some(pointee) = pointee else {
            return refuse("a pointer that neither `byref` nor a `getelementptr` gives a type");
        };
        let pointee = self.ty(pointee)?;
        Ok(self.out.pointer_type(pointee, address_space))
    }
}

/// What a pointer points to, going by a `getelementptr` on it.
fn indexed_type(pointer: llvm::Value<'_>) -> Option<llvm::Type<'_>> {
    pointer
        .users()
        .find(|user| user.opcode() == Some(Opcode::GetElementPtr))
        .map(|gep| gep.gep_source_type())
}

fn attributes(function: llvm::FunctionValue<'_>) -> Vec<Attribute> {
    let present = function.known_attributes();
    let mut kept: Vec<_> = FLAG_ATTRIBUTES
        .into_iter()
        .filter_map(|(flag, attribute)| present.contains(flag).then_some(attribute))
        .collect();
    if !function.is_declaration() {
        kept.extend(STRING_ATTRIBUTES.into_iter().filter_map(|key| {
            let found = function.get_string_attribute(AttributeLoc::Function, key)?;
            Some(Attribute::String(key.into(), found.get_string_value().to_string_lossy().into()))
        }));
    }
    kept
}
