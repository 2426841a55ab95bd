//! `widen-integers`: computes in 32 or 64 bits what has a width that DXIL lacks.
//!
//! That is `i8`, the odd widths that LLVM invents, arithmetic on `i1`, and `i16` unless the shader needs
//! 16-bit types anyway. A wide value's upper bits are arbitrary, and are set only where they matter:
//!
//! ```text
//! %s = add i8 %a, %b          %s = add i32 %a, %b
//! %h = lshr i8 %s, 1          %z = and i32 %s, 255
//!                             %h = lshr i32 %z, 1
//! ```
//!
//! `flatten-pointers` has already widened memory.

use crate::analysis::cfg::in_dominance_order;
use crate::editor::{Editor, erase_all};
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{
    BlockExt, Census, FunctionExt, FunctionValue, IntPredicate, Opcode, Type, TypeKind, Value,
};
use dxilc_shader_ir::{Effects, Error, Intrinsic, Parameter, Result};
use rustc_hash::FxHashMap;

pub(crate) const PASS: Pass = Pass {
    name: "widen-integers",
    has_work: |unit| {
        let census = unit.survey.census;
        let has_narrow_overload =
            |&(function, intrinsic): &(FunctionValue<'_>, Option<Intrinsic>)| {
                intrinsic.is_some_and(lacks_booleans) && function.name().ends_with(".i1")
            };
        census.contains(Census::ODD_INTEGERS)
            || (census.contains(Census::INT16) && !keeps_16_bits(unit))
            || unit.survey.declarations.iter().any(has_narrow_overload)
    },
    run,
};

/// Whether the shader needs 16-bit types: for `half`, or for an `i16` that leaves it or is shared.
/// Any other `i16` may be LLVM's invention, and should not ask for model 6.2 and capable hardware.
pub(super) fn keeps_16_bits(unit: &Unit<'_, '_>) -> bool {
    let census = unit.survey.census;
    let is_stored =
        |&(function, intrinsic): &(FunctionValue<'_>, Option<Intrinsic>)| match intrinsic {
            Some(it) => {
                !matches!(it.effects(), Effects::Llvm | Effects::Math | Effects::Wave)
                    && function.name().ends_with(".i16")
            }
            None => {
                !function.name().starts_with("llvm.") && {
                    let signature = function.signature();
                    signature
                        .parameters()
                        .iter()
                        .copied()
                        .chain([signature.result()])
                        .any(|ty| ty.bits() == 16)
                }
            }
        };
    let is_shared = |global: Value<'_>| {
        global.ty().kind() == TypeKind::Pointer(dxilc_shader_ir::GROUP_SHARED)
            && global.is_used()
            && global.global_type().element().is_some_and(|ty| ty.bits() == 16)
    };
    census.contains(Census::HALF)
        || unit.interface.original.as_ref().is_some_and(|original| original.has_16_bits)
        || (census.contains(Census::INT16)
            && (unit.survey.declarations.iter().any(is_stored)
                || unit.module.globals().any(is_shared)))
}

fn lacks_booleans(intrinsic: Intrinsic) -> bool {
    use Intrinsic::*;
    !matches!(intrinsic, WaveAllEqual | WaveReadLane | WaveReadFirst | Output)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Upper {
    Any,
    Zeros,
    Sign,
}

struct Widener<'m, 'c> {
    editor: Editor<'m, 'c>,
    keeps_16_bits: bool,
    wide: FxHashMap<Value<'c>, Value<'c>>,
}

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let keeps_16_bits = keeps_16_bits(unit);
    for function in unit.module.definitions() {
        Widener { editor: unit.editor(), keeps_16_bits, wide: FxHashMap::default() }
            .run(function)?;
    }
    Ok(true)
}

impl<'c> Widener<'_, 'c> {
    fn is_odd(&self, ty: Type<'c>) -> bool {
        matches!(ty.kind(), TypeKind::Int(bits) if !matches!(bits, 1 | 32 | 64) && (bits != 16 || !self.keeps_16_bits))
    }

    fn wide_type(&self, ty: Type<'c>) -> Type<'c> {
        self.editor.context.int(if ty.bits() > 32 { 64 } else { 32 })
    }

    fn needs_widening(&self, instruction: Value<'c>) -> bool {
        use Opcode::*;
        let on_booleans = || instruction.operand(0).ty() == self.editor.i1;
        match instruction.opcode() {
            Some(Call) => match instruction.callee().and_then(Intrinsic::of) {
                Some(intrinsic) => {
                    let overload = self
                        .editor
                        .overload_in(intrinsic, &instruction.arguments().collect::<Vec<_>>());
                    self.is_odd(overload)
                        || (overload == self.editor.i1 && lacks_booleans(intrinsic))
                }
                None => false,
            },
            Some(Add | Sub | Mul | UDiv | SDiv | URem | SRem | Shl | LShr | AShr | Switch)
                if on_booleans() =>
            {
                true
            }
            // DXC has neither, and vkd3d makes invalid SPIR-V of both.
            Some(Trunc) if instruction.ty() == self.editor.i1 => true,
            Some(ICmp) if on_booleans() => true,
            _ => instruction.operands().chain([instruction]).any(|it| self.is_odd(it.ty())),
        }
    }

    fn run(&mut self, function: FunctionValue<'c>) -> Result<()> {
        let (mut replaced, mut phis) = (Vec::new(), Vec::new());
        for instruction in in_dominance_order(function) {
            if !self.needs_widening(instruction) {
                continue;
            }
            let ty = instruction.ty();
            self.editor.in_place_of(instruction);
            let fits = instruction.operands().chain([instruction]).all(|it| it.ty().bits() <= 64);
            let wide = if instruction.opcode() == Some(Opcode::Phi) {
                phis.push(instruction);
                Some(
                    instruction
                        .block()
                        .prepend_phi(self.wide_type(ty), instruction.operand_count()),
                )
            } else {
                fits.then(|| self.widen(instruction)).flatten()
            };
            let refusal =
                || Error::unsupported(format!("DXIL has no integer type for `{instruction:?}`"));
            let wide = wide.filter(|_| fits).ok_or_else(refusal)?;
            if self.is_odd(ty) {
                self.wide.insert(instruction, wide);
            } else if ty == self.editor.i1 && wide.ty() != ty {
                instruction.replace_uses(self.editor.is(
                    self.editor.with(Opcode::And, wide, 1),
                    IntPredicate::NE,
                    0,
                ));
            } else if instruction.is_used() {
                instruction.replace_uses(if ty.is_int() {
                    self.editor.resize_int(wide, ty, false)
                } else {
                    wide
                });
            }
            replaced.push(instruction);
        }
        for phi in phis {
            for (value, block) in phi.incoming() {
                self.wide[&phi].add_incoming(self.operand(value, Upper::Any), block);
            }
        }
        // What is left is a call or an access that no rule could take.
        let gone: rustc_hash::FxHashSet<_> = replaced.iter().copied().collect();
        if let Some(user) = self.wide.keys().flat_map(|it| it.users()).find(|it| !gone.contains(it))
        {
            return Err(Error::unsupported(format!("DXIL has no integer type for `{user:?}`")));
        }
        erase_all(&replaced);
        Ok(())
    }

    /// An integer in 32 or 64 bits, with its upper bits as asked.
    fn operand(&self, value: Value<'c>, upper: Upper) -> Value<'c> {
        let (editor, ty) = (&self.editor, self.wide_type(value.ty()));
        let Some(&wide) = self.wide.get(&value) else {
            return if value.is_undefined() {
                ty.zero()
            } else {
                editor.resize_int(value, ty, upper == Upper::Sign)
            };
        };
        let (bits, spare) = (value.ty().bits(), u64::from(ty.bits() - value.ty().bits()));
        match upper {
            Upper::Any => wide,
            Upper::Zeros if value.opcode().is_some_and(leaves_zeros) => wide,
            Upper::Zeros => editor.with(Opcode::And, wide, (1 << bits) - 1),
            Upper::Sign => editor.with(Opcode::AShr, editor.with(Opcode::Shl, wide, spare), spare),
        }
    }

    fn widen(&self, instruction: Value<'c>) -> Option<Value<'c>> {
        use Opcode::*;
        let (editor, opcode, ty) = (&self.editor, instruction.opcode()?, instruction.ty());
        let operand = |index, upper| self.operand(instruction.operand(index), upper);
        let both = |first, second| editor.binary(opcode, operand(0, first), operand(1, second));
        let wide = self.wide_type(ty);
        Some(match opcode {
            Add | Sub | Mul | And | Or | Xor => both(Upper::Any, Upper::Any),
            Shl => both(Upper::Any, Upper::Zeros),
            LShr | UDiv | URem => both(Upper::Zeros, Upper::Zeros),
            AShr => both(Upper::Sign, Upper::Zeros),
            SDiv | SRem => both(Upper::Sign, Upper::Sign),
            ICmp => {
                use IntPredicate::*;
                let predicate = instruction.int_predicate();
                let mut pair = [0, 1].map(|index| instruction.operand(index));
                if pair[0].ty() == editor.i1 && matches!(predicate, EQ | NE) {
                    // A constant takes the negation for free.
                    pair.sort_by_key(|it| it.is_constant());
                    let [a, b] = pair;
                    return Some(
                        editor.xor(a, if predicate == EQ { editor.with(Xor, b, 1) } else { b }),
                    );
                }
                let upper = if matches!(predicate, SGT | SGE | SLT | SLE) {
                    Upper::Sign
                } else {
                    Upper::Zeros
                };
                editor.compare_ints(predicate, operand(0, upper), operand(1, upper))
            }
            Select => editor.select(
                instruction.operand(0),
                operand(1, Upper::Any),
                operand(2, Upper::Any),
            ),
            Freeze | BitCast if instruction.operand(0).ty() == ty => operand(0, Upper::Any),
            Trunc => editor.resize_int(operand(0, Upper::Any), wide, false),
            ZExt => editor.resize_int(operand(0, Upper::Zeros), wide, false),
            SExt => editor.resize_int(operand(0, Upper::Sign), wide, true),
            FPToUI | FPToSI => editor.cast(opcode, instruction.operand(0), wide),
            UIToFP => editor.cast(opcode, operand(0, Upper::Zeros), ty),
            SIToFP => editor.cast(opcode, operand(0, Upper::Sign), ty),
            Switch => {
                let default = instruction.successors().next()?;
                let cases = instruction.cases().map(|it| (self.operand(it.0, Upper::Zeros), it.1));
                editor.switch(operand(0, Upper::Zeros), default, cases)
            }
            Call => self.widen_call(instruction, Intrinsic::of(instruction.callee()?)?)?,
            _ => return None,
        })
    }

    fn widen_call(&self, call: Value<'c>, intrinsic: Intrinsic) -> Option<Value<'c>> {
        use Intrinsic::*;
        let editor = &self.editor;
        if intrinsic.operands().iter().any(Parameter::is_resource) {
            return None;
        }
        let is_signed =
            matches!(intrinsic, SMin | SMax | SDiv | SRem | WaveMin | WaveMax | FirstBitSignedHigh);
        let upper = if is_signed { Upper::Sign } else { Upper::Zeros };
        let mut arguments: Vec<_> = call.arguments().collect();
        let narrow = editor.overload_in(intrinsic, &arguments);
        for (argument, _) in arguments
            .iter_mut()
            .zip(intrinsic.operands())
            .filter(|it| it.1.ty == dxilc_ops::Type::Overload)
        {
            *argument = self.operand(*argument, upper);
        }
        let result = editor.intrinsic(intrinsic, &arguments);
        let spare = u64::from(self.wide_type(narrow).bits() - narrow.bits());
        Some(match intrinsic {
            ReverseBits => editor.with(Opcode::LShr, result, spare),
            FirstBitHigh | FirstBitSignedHigh => editor.select(
                editor.is(result, IntPredicate::SLT, 0),
                result,
                editor.with(Opcode::Sub, result, spare),
            ),
            _ => result,
        })
    }
}

/// Whether the wide form of an instruction has zeros above the narrow width.
fn leaves_zeros(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::ZExt | Opcode::LShr | Opcode::UDiv | Opcode::URem)
}
