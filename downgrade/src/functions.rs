//! Signatures and attributes of functions.

use dxilc_bitcode::{Attribute, ConstantKind, Function, FunctionId, Global, Linkage, TypeId};
use dxilc_llvm_glue::{self as llvm, Attributes, FunctionExt, Opcode, TypeKind};
use dxilc_shader_ir::{CONSTRUCTOR_ATTRIBUTE, DENORMALS_ATTRIBUTE, HELPER_LANES_ATTRIBUTE};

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
pub(crate) const STRING_ATTRIBUTES: [&str; 2] = [DENORMALS_ATTRIBUTE, HELPER_LANES_ATTRIBUTE];

/// Lists the functions that have the attribute [`CONSTRUCTOR_ATTRIBUTE`].
pub(crate) const CONSTRUCTORS: &str = "llvm.global_ctors";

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

    pub(crate) fn list_constructors(&mut self, module: &llvm::Module<'c>) {
        let is_constructor = |it: &llvm::FunctionValue<'_>| {
            it.as_value().is_internal() && it.string_attribute(CONSTRUCTOR_ATTRIBUTE).is_some()
        };
        let out = &mut self.out;
        let record = |function| {
            let data = out.pointer_type(TypeId::I8, 0);
            let fields = [
                out.const_i32(0xffff),
                out.function_address(self.functions[&function]),
                out.const_zero(data),
            ];
            let ty = out.literal_struct_type(&fields.map(|field| out[field].ty));
            out.intern_constant(ty, ConstantKind::Aggregate(fields.into()))
        };
        let records: Box<[_]> = module.definitions().filter(is_constructor).map(record).collect();
        if let Some(&first) = records.first() {
            let ty = out.array_type(out[first].ty, records.len() as u64);
            let initializer = Some(out.intern_constant(ty, ConstantKind::Aggregate(records)));
            out.add_global(Global {
                initializer,
                linkage: Linkage::Appending,
                ..Global::new(CONSTRUCTORS, ty)
            });
        }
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
            Some(Attribute::String(key.into(), function.string_attribute(key)?.into()))
        }));
    }
    kept
}
