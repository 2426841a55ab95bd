//! Calls of the intrinsics that op files add.

use super::{Lowerer, Result, wrong_types};
use dxilc_llvm_glue::{FunctionExt, FunctionValue, Type, Value};
use dxilc_shader_ir::{Effects, attributes_of};

impl<'c> Lowerer<'_, 'c> {
    /// `at` is where the instruction starts that the call stands for.
    pub fn call_added(
        &mut self,
        intrinsic: &str,
        effects: Effects,
        result: Type<'c>,
        arguments: &[Value<'c>],
        at: usize,
    ) -> Result<Value<'c>> {
        let parameters: Vec<_> = arguments.iter().map(|argument| argument.ty()).collect();
        let function = self.declare_added(intrinsic, effects, result, &parameters, at)?;
        Ok(self.code.call_added(function, effects, arguments))
    }

    /// The intrinsic that an op file binds to a number in a set, where that takes `words` of `i32` and
    /// gives a word or a vector of floats.
    pub fn bound_question(
        &mut self,
        set: &str,
        number: u32,
        words: usize,
    ) -> Result<Option<(FunctionValue<'c>, Effects)>> {
        let (table, raw) = (self.options.table(), &self.code.raw);
        let mut bindings = table.spirv_bindings.iter();
        let bound = bindings.find(|it| it.number == number && it.set.as_deref() == Some(set));
        let mut intrinsics = table.semantics.intrinsics.iter();
        let Some(info) = bound.and_then(|bound| intrinsics.find(|it| it.name == bound.intrinsic))
        else {
            return Ok(None);
        };
        let result = match info.result {
            dxilc_ops::Type::Vector(_, length) => raw.f32.vector(length),
            _ => raw.i32,
        };
        let (parameters, at) = (vec![raw.i32; words], self.code.origin.get());
        let function = self.declare_added(&info.name, info.effects, result, &parameters, at)?;
        Ok(Some((function, info.effects)))
    }

    /// Its name gets a suffix for each number in the signature.
    fn declare_added(
        &mut self,
        intrinsic: &str,
        effects: Effects,
        result: Type<'c>,
        parameters: &[Type<'c>],
        at: usize,
    ) -> Result<FunctionValue<'c>> {
        let types = [result].into_iter().chain(result.fields()).chain(parameters.iter().copied());
        let suffix =
            |ty: Type<'_>| format!(".{}{}", if ty.is_int() { 'i' } else { 'f' }, ty.bits());
        let suffixes: String =
            types.filter(|ty| ty.is_int() || ty.is_float()).map(suffix).collect();
        self.spend(suffixes.len())?;
        let (raw, signature) = (&self.code.raw, result.function(parameters));
        let name = [intrinsic, &suffixes].concat();
        let function = raw.module.function(&name).unwrap_or_else(|| {
            let function = raw.module.add_function(&name, signature);
            function.set_attributes(attributes_of(effects));
            self.shared.origins.1.push((intrinsic.to_owned(), at));
            function
        });
        if function.signature() == signature { Ok(function) } else { Err(wrong_types()) }
    }
}
