//! Gives hit objects and matrices their types.
//!
//! In shader IR each is an `i32` token, so that LLVM cannot take it apart. While calls are rewritten,
//! a conversion stands wherever a token meets an op. Then each is followed back to the ops that made it.

use super::ops::OpWriter;
use crate::editor::erase_all;
use dxilc_llvm_glue::{BlockExt, Opcode, Type, TypeKind, Value};
use dxilc_ops::Overload;
use dxilc_shader_ir::{Error, Result};
use rustc_hash::{FxHashMap, FxHashSet};

const HIT_OBJECT: &str = "dx.types.HitObject";

pub(super) fn is_object(ty: Type<'_>) -> bool {
    ty.fields().map(Type::kind).eq([TypeKind::Pointer(0)])
        && ty.name().is_some_and(|name| name != "dx.types.Handle")
}

/// From a token to an object, or back.
pub(super) fn convert<'c>(writer: &OpWriter<'_, 'c>, value: Value<'c>, to: Type<'c>) -> Value<'c> {
    let (module, name) = (writer.module, format!("{:?} as {to:?}", value.ty()));
    let declare = || module.add_function(&name, to.function(&[value.ty()]));
    let call = writer.builder.call(module.function(&name).unwrap_or_else(declare), &[value]);
    writer.conversions.borrow_mut().push(call);
    call
}

pub(super) fn resolve(writer: &mut OpWriter<'_, '_>) -> Result<()> {
    let conversions = writer.conversions.take();
    let (tokens, wanted): (Vec<Value<'_>>, Vec<_>) =
        conversions.iter().partition(|it| it.ty().is_int());
    let made = tokens.iter().map(|&token| (token, token.operand(0))).collect();
    let mut resolver = Resolver { writer, made, open: Vec::new(), replaced: conversions.clone() };
    for conversion in wanted {
        let object = resolver.object(conversion.operand(0), conversion.ty(), conversion)?;
        conversion.replace_uses(object);
        resolver.close()?;
    }
    let replaced = resolver.replaced;
    let members = FxHashSet::from_iter(replaced.iter().copied());
    let is_misused = |user: Value<'_>| !members.contains(&user) && !is_choice(user);
    if replaced.iter().flat_map(|it| it.users()).any(is_misused) {
        return Err(misused());
    }
    erase_all(&replaced);
    Ok(())
}

fn is_choice(value: Value<'_>) -> bool {
    matches!(value.opcode(), Some(Opcode::Phi | Opcode::Select))
}

fn misused() -> Error {
    Error::unsupported(
        "a hit object or a matrix can only be chosen and passed to ops of its own type: it cannot lie in a long array that is indexed at run time",
    )
}

struct Resolver<'w, 'a, 'c> {
    writer: &'w mut OpWriter<'a, 'c>,
    /// The object of each token.
    made: FxHashMap<Value<'c>, Value<'c>>,
    /// The choices among tokens whose twins lack their operands.
    open: Vec<Value<'c>>,
    replaced: Vec<Value<'c>>,
}

impl<'c> Resolver<'_, '_, 'c> {
    /// What a constant token stands for is made just `before`.
    fn object(&mut self, token: Value<'c>, ty: Type<'c>, before: Value<'c>) -> Result<Value<'c>> {
        if let Some(&object) = self.made.get(&token) {
            return if object.ty() == ty { Ok(object) } else { Err(misused()) };
        }
        let builder = &self.writer.builder;
        let twin = match token.opcode() {
            Some(Opcode::Phi) => token.block().prepend_phi(ty, token.operand_count()),
            Some(Opcode::Select) if !token.operand(0).is_constant() => {
                builder.position_before(token);
                builder.select(token.operand(0), ty.undef(), ty.undef())
            }
            Some(Opcode::Select) => {
                let chosen = if token.operand(0).as_int() == Some(0) { 2 } else { 1 };
                return self.object(token.operand(chosen), ty, before);
            }
            None if token.is_constant() && ty.name().as_deref() == Some(HIT_OBJECT) => {
                builder.position_before(before);
                let op = self.writer.table.op_named("HitObject_MakeNop").expect("it is standard");
                let declared = self.writer.declare(op, Overload::None, None)?;
                return self.writer.call(&declared, &[]);
            }
            None if token.is_constant() => return Ok(ty.undef()),
            _ => return Err(misused()),
        };
        self.made.insert(token, twin);
        self.open.push(token);
        self.replaced.push(token);
        Ok(twin)
    }

    fn close(&mut self) -> Result<()> {
        while let Some(token) = self.open.pop() {
            let twin = self.made[&token];
            if token.opcode() == Some(Opcode::Select) {
                for at in [1, 2] {
                    twin.set_operand(at, self.object(token.operand(at), twin.ty(), twin)?);
                }
                continue;
            }
            // Several edges from one block must bring one value.
            let mut by_block = FxHashMap::default();
            for (value, block) in token.incoming() {
                let end = block.terminator().expect("a block ends in a terminator");
                let known = by_block.get(&block).copied();
                let object = known.map_or_else(|| self.object(value, twin.ty(), end), Ok)?;
                by_block.insert(block, object);
                twin.add_incoming(object, block);
            }
        }
        Ok(())
    }
}
