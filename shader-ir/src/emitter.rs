//! A builder that also declares and calls intrinsics.

use crate::{Effects, Intrinsic, OP_TABLE, attributes_of};
use dxilc_llvm_glue::{Builder, Context, FunctionValue, Module, Type, TypeKind, Value};
use dxilc_ops as ops;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::RefCell;

/// It remembers declarations, so none may be erased while it lives.
pub struct Emitter<'m, 'c> {
    builder: Builder<'c>,
    pub module: &'m Module<'c>,
    pub context: &'c Context,
    pub i1: Type<'c>,
    pub i8: Type<'c>,
    pub i32: Type<'c>,
    pub f32: Type<'c>,
    declared: RefCell<FxHashMap<(Intrinsic, Type<'c>), FunctionValue<'c>>>,
}

impl<'c> std::ops::Deref for Emitter<'_, 'c> {
    type Target = Builder<'c>;

    fn deref(&self) -> &Builder<'c> {
        &self.builder
    }
}

impl<'m, 'c> Emitter<'m, 'c> {
    pub fn new(module: &'m Module<'c>) -> Self {
        let context = module.context();
        Self {
            builder: Builder::new(context),
            module,
            context,
            i1: context.int(1),
            i8: context.int(8),
            i32: context.int(32),
            f32: context.float(32),
            declared: RefCell::default(),
        }
    }

    /// An `i32` constant.
    #[inline]
    pub fn word(&self, value: u32) -> Value<'c> {
        self.context.word(value)
    }

    /// The integer or float constant with this bit pattern.
    #[inline]
    pub fn constant(&self, ty: Type<'c>, bits: u64) -> Value<'c> {
        match ty {
            _ if ty == self.f32 => self.context.single(bits as u32),
            _ if ty == self.i32 => self.word(bits as u32),
            _ => ty.with_bits(bits),
        }
    }

    #[inline]
    pub fn boolean(&self, value: bool) -> Value<'c> {
        self.i1.int(value.into())
    }

    /// Calls an intrinsic whose overload, if it has one, is the type of one of its arguments.
    pub fn intrinsic(&self, intrinsic: Intrinsic, arguments: &[Value<'c>]) -> Value<'c> {
        self.overloaded(intrinsic, self.overload_in(intrinsic, arguments), arguments)
    }

    /// The type of the first argument that is overloaded; `i32` if none is.
    pub fn overload_in(&self, intrinsic: Intrinsic, arguments: &[Value<'c>]) -> Type<'c> {
        let overloaded =
            intrinsic.operands().iter().find(|it| matches!(it.ty, ops::Type::Overload));
        overloaded.map_or(self.i32, |it| arguments[it.position].ty())
    }

    #[inline]
    pub fn overloaded(
        &self,
        intrinsic: Intrinsic,
        overload: Type<'c>,
        arguments: &[Value<'c>],
    ) -> Value<'c> {
        self.call(self.declaration(intrinsic, overload), arguments)
    }

    pub fn declaration(&self, intrinsic: Intrinsic, overload: Type<'c>) -> FunctionValue<'c> {
        *self
            .declared
            .borrow_mut()
            .entry((intrinsic, overload))
            .or_insert_with(|| self.declare(intrinsic, overload))
    }

    fn declare(&self, intrinsic: Intrinsic, overload: Type<'c>) -> FunctionValue<'c> {
        let suffix = if intrinsic.is_overloaded() { suffix(overload) } else { "" };
        let name = [intrinsic.name(), suffix].concat();
        if let Some(function) = self.module.function(&name) {
            return function;
        }
        let signature = self.signature(intrinsic, overload);
        match intrinsic.effects() {
            Effects::Llvm => self.module.add_function(&name, signature),
            effects => self.module.add_function_with(&name, signature, attributes_of(effects)),
        }
    }

    /// The type of an intrinsic's declaration.
    pub fn signature(&self, intrinsic: Intrinsic, overload: Type<'c>) -> Type<'c> {
        let mut parameters = SmallVec::<[Type<'c>; 24]>::new();
        for operand in intrinsic.operands() {
            match operand.is_resource() {
                true => parameters.extend([self.i32, self.i32, self.i1]),
                false => parameters.push(self.resolve(&operand.ty, overload)),
            }
        }
        let result = match intrinsic {
            Intrinsic::UniformHalves => self.context.structure(&[overload; 8]),
            _ => self.resolve(&intrinsic.info().result, overload),
        };
        result.function(&parameters)
    }

    fn resolve(&self, ty: &ops::Type, overload: Type<'c>) -> Type<'c> {
        match ty {
            ops::Type::Void => self.context.void(),
            ops::Type::Overload | ops::Type::Element => overload,
            ops::Type::Scalar(ops::Scalar::I32) => self.i32,
            ops::Type::Scalar(ops::Scalar::F32) => self.f32,
            ops::Type::Scalar(it) | ops::Type::Lanes(it) if it.is_float() => {
                self.context.float(it.bits())
            }
            ops::Type::Scalar(it) | ops::Type::Lanes(it) => self.context.int(it.bits()),
            ops::Type::Further(_) | ops::Type::Shared(_) | ops::Type::Vector(..) => {
                unreachable!("only the intrinsics of op files have such a type")
            }
            ops::Type::Pointer(_) => self.context.pointer(0),
            ops::Type::Struct(name) => match OP_TABLE.struct_named(name).expect("the table has it")
            {
                object if object.is_object() => self.i32,
                row if row.fills_row => self.context.structure(&[overload; 4]),
                found => {
                    let fields = found.fields.iter().map(|field| self.resolve(&field.ty, overload));
                    self.context.structure(&fields.collect::<SmallVec<[_; 8]>>())
                }
            },
        }
    }

    /// `llvm.fptosi.sat` or `llvm.fptoui.sat`. The plain casts fold to poison when out of range.
    pub fn float_to_int_declaration(
        &self,
        from: Type<'c>,
        to: Type<'c>,
        signed: bool,
    ) -> FunctionValue<'c> {
        let name =
            [if signed { "llvm.fptosi.sat" } else { "llvm.fptoui.sat" }, suffix(to), suffix(from)]
                .concat();
        self.module
            .function(&name)
            .unwrap_or_else(|| self.module.add_function(&name, to.function(&[from])))
    }
}

/// What the name of an overloaded intrinsic ends in.
pub fn suffix(overload: Type<'_>) -> &'static str {
    match overload.kind() {
        TypeKind::Int(1) => ".i1",
        TypeKind::Int(8) => ".i8",
        TypeKind::Int(16) => ".i16",
        TypeKind::Int(32) => ".i32",
        TypeKind::Int(64) => ".i64",
        TypeKind::Float(16) => ".f16",
        TypeKind::Float(32) => ".f32",
        TypeKind::Float(64) => ".f64",
        _ => panic!("{overload:?} is no overload"),
    }
}
