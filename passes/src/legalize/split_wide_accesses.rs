//! `split-wide-accesses`: reads and writes a buffer's 64-bit values as words, which needs no model 6.3.
//!
//! ```text
//! %r = call {..} @shader.buffer.load.f64(B, %p, undef, 1)     %r = call {..} @shader.buffer.load.i32(B, %p, undef, 2)
//! %v = extractvalue {..} %r, 0                                %v = call double @shader.double.make(%low, %high)
//! ```

use crate::editor::Editor;
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{FunctionExt, Opcode, Value};
use dxilc_shader_ir::{Intrinsic, Result, ShaderModel};

pub(crate) const PASS: Pass = Pass {
    name: "split-wide-accesses",
    has_work: |unit| {
        wide_accesses(unit).next().is_some()
            && unit.options.fixed_model(unit.interface).is_none_or(|it| it < ShaderModel::V6_3)
    },
    run,
};

/// The resource's three operands, `position` and `within`.
const ADDRESS: usize = 5;
const STATUS: u32 = 4;

fn wide_accesses<'c>(unit: &Unit<'_, 'c>) -> impl Iterator<Item = (Intrinsic, Value<'c>)> {
    use Intrinsic::*;
    let is_access = |it: &Intrinsic| {
        matches!(it, BufferLoad | BufferLoadConstant | BufferLoadVolatile | BufferStore)
    };
    let wide = unit.survey.declarations.iter().filter_map(move |&(function, intrinsic)| {
        intrinsic.filter(|it| is_access(it) && function.name().ends_with("64")).zip(Some(function))
    });
    wide.flat_map(|(intrinsic, function)| {
        function.as_value().users().map(move |call| (intrinsic, call))
    })
}

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let editor = unit.editor();
    editor.be_relaxed();
    unit.emulated.push(("a 64-bit access to a buffer", ShaderModel::V6_3));
    for (intrinsic, call) in wide_accesses(unit).collect::<Vec<_>>() {
        let Some(count @ 1..=4) = call.arguments().last().and_then(Value::as_int) else { continue };
        editor.position_before(call);
        let access = |first: usize| {
            let mut arguments: Vec<_> = call.arguments().take(ADDRESS).collect();
            let bytes =
                if arguments[ADDRESS - 1].is_undefined() { ADDRESS - 2 } else { ADDRESS - 1 };
            if first > 0 {
                arguments[bytes] = editor.with(Opcode::Add, arguments[bytes], 8 * first as u64);
            }
            let values = first..(first + 2).min(count as usize);
            if intrinsic == Intrinsic::BufferStore {
                arguments.extend(
                    values.clone().flat_map(|at| words_of(&editor, call.operand(ADDRESS + at))),
                );
                arguments.resize(ADDRESS + 4, editor.i32.undef());
            }
            arguments.push(editor.word(2 * values.len() as u32));
            editor.overloaded(intrinsic, editor.i32, &arguments)
        };
        let parts: Vec<_> = (0..count as usize).step_by(2).map(access).collect();
        for user in call.users() {
            let field = user.aggregate_indices()[0];
            let words = |part| [0, 1].map(|word| editor.extract(part, field % 2 * 2 + word));
            user.replace(match parts.get(field as usize / 2) {
                _ if field == STATUS => editor.extract(parts[parts.len() - 1], STATUS),
                Some(&part) if user.ty().is_float() => {
                    editor.math(Intrinsic::MakeDouble, &words(part))
                }
                Some(&part) => editor.join_bits(&words(part), user.ty()),
                None => user.ty().zero(),
            });
        }
        call.erase();
    }
    Ok(true)
}

fn words_of<'c>(editor: &Editor<'_, 'c>, value: Value<'c>) -> [Value<'c>; 2] {
    if value.ty().is_int() {
        return [0, 32].map(|from| editor.take_bits(value, from, editor.i32));
    }
    let halves = editor.intrinsic(Intrinsic::SplitDouble, &[value]);
    [0, 1].map(|half| editor.extract(halves, half))
}
