//! Debug printf in shader IR, for front ends and for passes of the user's own:
//!
//! ```text
//! @format = private constant [8 x i8] c"x is %f\00"
//! call void (ptr, ...) @shader.printf(ptr @format, float %x)
//! ```

use crate::editor::{Editor, branch_before};
use dxilc_llvm_glue::{FunctionExt, Module, Opcode, Type, Value};
use dxilc_printf::{Format, Table, ValueKind, ValueType};
use dxilc_shader_ir::printf::{self, Printf};
use dxilc_shader_ir::{Effects, Error, Interface, Intrinsic, Result, attributes_of, place_of};

const NAME: &str = "shader.printf";

/// Replaces each call as `mode` says, and adds its format to `table`. Import the module afterwards.
pub fn expand_printf(
    module: &Module<'_>,
    interface: &mut Interface,
    mode: Printf,
    table: &mut Table,
) -> Result<()> {
    let Some(function) = module.function(NAME).filter(|it| it.is_declaration()) else {
        return Ok(());
    };
    let editor = Editor::new(module);
    let code = module.definitions().flat_map(|it| it.instructions());
    for call in code.filter(|it| it.callee() == Some(function) && !it.is_used()).collect::<Vec<_>>()
    {
        if mode != Printf::Strip {
            editor.position_before(call);
            let message = message(&editor, call, table).map_err(|it| it.at(|| place_of(call)))?;
            match mode {
                Printf::Op => give_to_op(&editor, &message),
                _ => {
                    let when = |condition, build: &dyn Fn()| when(&editor, condition, build);
                    printf::append(&editor, printf::resource(interface), &message, &when);
                }
            }
        }
        call.erase();
    }
    Ok(())
}

fn message<'c>(
    editor: &Editor<'_, 'c>,
    call: Value<'c>,
    table: &mut Table,
) -> Result<Vec<Value<'c>>> {
    let mut arguments = call.arguments();
    let text = arguments.next().and_then(Value::initializer);
    let text =
        text.ok_or_else(|| Error::invalid("the format of a printf must be a constant string"))?;
    let bytes = (0..).map_while(|at| text.constant_element(at)?.as_int().filter(|&it| it != 0));
    let text = String::from_utf8_lossy(&Vec::from_iter(bytes.map(|it| it as u8))).into_owned();
    let values: Vec<_> = arguments.collect();
    let mut format = Format::parse(&text).map_err(Error::invalid)?;
    format
        .fit(&Vec::from_iter(values.iter().map(|it| printed_type(it.ty()))))
        .map_err(Error::invalid)?;
    let (file, line, _) = call.source_location().unwrap_or_default();
    table.add(&format, &file, line).map_err(Error::unsupported)?;

    let mut message = Vec::from(printf::header(&format, line).map(|word| editor.word(word)));
    for &value in &values[..format.value_count()] {
        let count = printed_type(value.ty()).map_or(1, |it| it.components);
        for lane in 0..count {
            let lane = if value.ty().bits() > 0 {
                value
            } else {
                editor.extract_lane(value, editor.word(lane))
            };
            match (lane.ty().is_float(), lane.ty().bits()) {
                (true, 64) => {
                    let halves = editor.intrinsic(Intrinsic::SplitDouble, &[lane]);
                    message.extend([0, 1].map(|half| editor.extract(halves, half)));
                }
                (true, _) => {
                    message.push(editor.bits_of(editor.cast(Opcode::FPExt, lane, editor.f32)))
                }
                (false, 64) => {
                    message.extend([0, 32].map(|from| editor.take_bits(lane, from, editor.i32)))
                }
                (false, _) => message.push(editor.resize_int(lane, editor.i32, false)),
            }
        }
    }
    Ok(message)
}

fn printed_type(ty: Type<'_>) -> Option<ValueType> {
    let (scalar, components) = match ty.kind() {
        dxilc_llvm_glue::TypeKind::Vector(length) => (ty.element()?, length),
        _ => (ty, 1),
    };
    let kind = match (scalar.is_float(), scalar.bits()) {
        (true, 64) => ValueKind::Double,
        (true, _) => ValueKind::Float,
        (false, 64) => ValueKind::Int64,
        (false, 1..=32) => ValueKind::Int,
        _ => return None,
    };
    Some(ValueType { kind, components })
}

fn give_to_op<'c>(editor: &Editor<'_, 'c>, message: &[Value<'c>]) {
    let call = |name: &str, result: Type<'c>, arguments: &[Value<'c>]| {
        let ty = result.function(&vec![editor.i32; arguments.len()]);
        let declare =
            || editor.module.add_function_with(name, ty, attributes_of(Effects::WritesHidden));
        editor.call(
            editor.module.function(name).filter(|it| it.signature() == ty).unwrap_or_else(declare),
            arguments,
        )
    };
    let ([begin, more], (header, values)) = (printf::INTRINSICS, message.split_at(4));
    for arguments in printf::in_fours(editor, call(begin, editor.i32, header), values) {
        call(more, editor.context.void(), &arguments);
    }
}

/// `condition` is the instruction just built. The builder ends up before the one after it.
fn when<'c>(editor: &Editor<'_, 'c>, condition: Value<'c>, build: &dyn Fn()) {
    let next = condition.next().expect("a block ends in a terminator");
    branch_before(editor, next, condition);
    build();
    editor.position_before(next);
}
