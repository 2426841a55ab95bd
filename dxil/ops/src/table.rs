//! The table of ops and rules, and its look-ups.

use crate::semantics::{OpSemantics, Semantics};
use crate::{
    Argument, Call, Declaration, List, Op, Overload, Rule, Scalar, ShaderModel, SpirvBinding,
    Struct, StructOverload, Text, Type, ValueType,
};

/// One bit of an entry point's shader flags.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShaderFlag {
    pub name: Text,
    pub doc: Text,
    pub bit: u8,
    /// The bit that stands for it in the container's `SFI0` part.
    pub feature_bit: Option<u8>,
}

/// An op file and the name that errors give it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OpFile {
    pub name: Text,
    pub text: Text,
}

/// Ops, and the rules that lead to them.
///
/// The fields are public so that a build script can write a table as constant data. Look-ups are
/// binary searches and rely on the orders given here.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OpTable {
    /// By opcode.
    pub ops: List<Op>,
    /// Indices into `ops`, by the op's name.
    pub ops_by_name: List<u32>,
    /// By intrinsic, then in the order in which they are tried.
    pub rules: List<Rule>,
    /// By name.
    pub structs: List<Struct>,
    /// By bit.
    pub flags: List<ShaderFlag>,
    pub spirv_bindings: List<SpirvBinding>,
    /// The files that were added to `dxil-ops.td`, in order.
    pub extensions: List<OpFile>,
    #[doc(hidden)]
    pub semantics: Semantics,
}

impl OpTable {
    pub fn op(&self, opcode: u32) -> Option<&Op> {
        Some(&self.ops[self.index_of(opcode)?])
    }

    #[doc(hidden)]
    pub fn semantics_of(&self, op: &Op) -> &OpSemantics {
        &self.semantics.ops[self.index_of(op.opcode).expect("the op is from this table")]
    }

    pub(crate) fn index_of(&self, opcode: u32) -> Option<usize> {
        // The built-in opcodes count up from 0.
        match self.ops.get(opcode as usize) {
            Some(op) if op.opcode == opcode => Some(opcode as usize),
            _ => self.ops.binary_search_by_key(&opcode, |op| op.opcode).ok(),
        }
    }

    pub fn op_named(&self, name: &str) -> Option<&Op> {
        let op = |index: u32| &self.ops[index as usize];
        let at = self.ops_by_name.binary_search_by(|&index| (*op(index).name).cmp(name)).ok()?;
        Some(op(self.ops_by_name[at]))
    }

    /// The struct that a [`Type::Struct`] names.
    pub fn struct_named(&self, name: &str) -> Option<&Struct> {
        let at = self.structs.binary_search_by(|found| (*found.name).cmp(name)).ok()?;
        Some(&self.structs[at])
    }

    /// The rules for an intrinsic, in the order in which they are tried. The name has no suffix.
    pub fn rules_for(&self, intrinsic: &str) -> &[Rule] {
        let rest = &self.rules[self.rules.partition_point(|rule| *rule.intrinsic < *intrinsic)..];
        &rest[..rest.iter().take_while(|rule| rule.intrinsic == intrinsic).count()]
    }

    /// The first model in which the rule applies, or `None` if its op lacks the overload.
    ///
    /// An op without overloads fits any overload of the intrinsic.
    pub fn rule_model(&self, rule: &Rule, overload: Overload<'_>) -> Option<ShaderModel> {
        let op = self.op(rule.call.opcode)?;
        let overload = if op.is_overloaded() { overload } else { Overload::None };
        Some(op.overload_model(overload)?.max(self.call_model(&rule.call)?))
    }

    fn call_model(&self, call: &Call) -> Option<ShaderModel> {
        let mut model = self.op(call.opcode)?.first_model();
        for argument in call.arguments.iter() {
            if let Argument::Call(nested) = argument {
                model = model.max(self.call_model(nested)?);
            }
        }
        Some(model)
    }

    /// The function that calls to this overload go to, or `None` if the op lacks the overload.
    ///
    /// `native_16_bit` tells true 16-bit types from minimum precision, which takes 32 bits in a
    /// constant buffer.
    pub fn declaration(
        &self,
        op: &Op,
        overload: Overload<'_>,
        native_16_bit: bool,
    ) -> Option<Declaration> {
        self.declaration_with(op, overload, &[], native_16_bit)
    }

    /// The same for any op: `further` are the overloads after its first.
    pub fn declaration_with(
        &self,
        op: &Op,
        overload: Overload<'_>,
        further: &[Overload<'_>],
        native_16_bit: bool,
    ) -> Option<Declaration> {
        let has_further = further.len() == op.further_overloads.len()
            && op.further_overloads.iter().zip(further).all(|(set, &it)| set.contains(it));
        if !op.has_overload(overload) || !has_further {
            return None;
        }
        let resolver = Resolver { table: self, op, overload, further, native_16_bit };
        let mut parameters = Vec::with_capacity(op.operands.len() + 1);
        parameters.push(ValueType::Scalar(Scalar::I32));
        for operand in op.operands.iter() {
            parameters.push(resolver.resolve(&operand.ty)?);
        }
        let result = resolver.resolve(&op.result)?;
        let mut name = op.function_name(overload);
        name.extend(further.iter().map(|it| it.suffix()));
        Some(Declaration { name, result, parameters })
    }
}

struct Resolver<'a> {
    table: &'a OpTable,
    op: &'a Op,
    overload: Overload<'a>,
    further: &'a [Overload<'a>],
    native_16_bit: bool,
}

impl Resolver<'_> {
    fn resolve(&self, ty: &Type) -> Option<ValueType> {
        Some(match (ty, self.overload) {
            (Type::Void, _) => ValueType::Void,
            (Type::Pointer(scalar), _) => ValueType::Pointer(*scalar),
            (Type::Struct(name), _) => self.resolve_struct(self.table.struct_named(name)?)?,
            (&Type::Lanes(scalar), Overload::Vector(_, length))
            | (Type::Overload, Overload::Vector(scalar, length)) => {
                ValueType::Vector(scalar, length)
            }
            (&Type::Scalar(scalar) | &Type::Lanes(scalar), _)
            | (Type::Overload | Type::Element, Overload::Scalar(scalar))
            | (Type::Element, Overload::Vector(scalar, _)) => ValueType::Scalar(scalar),
            (Type::Overload, Overload::Struct(name)) => ValueType::UserStruct {
                name: name.to_owned(),
                pointer: self.op.struct_overload == Some(StructOverload::Pointer),
            },
            (Type::Overload, Overload::Matrix(shape)) => ValueType::Struct {
                name: [crate::MATRIX_TYPE, shape].concat(),
                fields: vec![ValueType::Pointer(Scalar::I8)],
            },
            (&Type::Vector(Some(scalar), length), _)
            | (&Type::Vector(None, length), Overload::Scalar(scalar)) => {
                ValueType::Vector(scalar, length)
            }
            (&Type::Further(position), _) => {
                let overload = *self.further.get(usize::from(position).checked_sub(1)?)?;
                Resolver { overload, ..*self }.resolve(&Type::Overload)?
            }
            (&Type::Shared(position), _) => {
                ValueType::Shared(self.resolve(&Type::Further(position))?.into())
            }
            (Type::Overload | Type::Element | Type::Vector(..), _) => return None,
        })
    }

    fn resolve_struct(&self, definition: &Struct) -> Option<ValueType> {
        let mut fields = Vec::with_capacity(definition.fields.len());
        for field in definition.fields.iter() {
            fields.push(self.resolve(&field.ty)?);
        }
        let suffix =
            if definition.is_overloaded() { self.overload.suffix() } else { String::new() };
        let (separator, suffix) =
            suffix.strip_prefix('.').map_or(("", ""), |rest| (&definition.separator, rest));
        let mut name = ["dx.types.", &definition.name, separator, suffix].concat();
        match self.overload {
            Overload::Scalar(scalar) if definition.fills_row => {
                let count = match scalar.bits() {
                    64 => 2,
                    16 if self.native_16_bit => 8,
                    _ => 4,
                };
                if count == 8 {
                    name += ".8";
                }
                fields = vec![ValueType::Scalar(scalar); count];
            }
            // One vector stands for the whole run of overloaded fields.
            Overload::Vector(..) => {
                fields.dedup_by(|a, b| a == b && matches!(a, ValueType::Vector(..)))
            }
            _ => {}
        }
        Some(ValueType::Struct { name, fields })
    }
}
