//! A diff of two modules' code that renumbering cannot disturb.
//!
//! A value is named after what computes it, not after its position: `%Sample.3fa2` is a sample
//! whose operands hash to 3fa2. Hashes look only one instruction deep, so that a change shows in
//! the instructions next to it and not in everything downstream.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use dxilc_bitcode::{Body, ConstantId, ConstantKind, Instruction, Module, Op, Type, TypeId, Value};
use dxilc_ops::OpTable;

use super::operations::name;
use crate::shader::called_op;
use crate::text::escaped;

/// After this long, a diff of huge and unlike shaders settles for more lines than it needs.
const PATIENCE: Duration = Duration::from_secs(10);
/// How many members of a constant, and how many levels, are spelled out.
const MOST_MEMBERS: usize = 8;
const DEEPEST: u32 = 2;
const LONGEST_NAME: usize = 100;

/// In unified form; empty when the code is the same.
pub(super) fn diff(first: &Module, second: &Module, ops: &OpTable) -> String {
    let [first, second] = [first, second].map(|module| normalized(module, ops));
    similar::TextDiff::configure()
        .timeout(PATIENCE)
        .diff_lines(&first, &second)
        .unified_diff()
        .to_string()
}

fn normalized(module: &Module, ops: &OpTable) -> String {
    let mut functions: Vec<_> = module
        .functions
        .iter()
        .filter_map(|function| Some((&function.name, function.body.as_ref()?)))
        .collect();
    functions.sort_by_key(|&(name, _)| name);
    let mut text = String::new();
    for (name, body) in functions {
        let _ = writeln!(text, "function {}", escaped(name));
        write_body(module, ops, body, &mut text);
    }
    text
}

fn write_body(module: &Module, ops: &OpTable, body: &Body, text: &mut String) {
    let kinds: Vec<&str> = body
        .iter()
        .map(|(_, instruction, operands)| name(module, ops, instruction, operands))
        .collect();
    let render =
        |instruction: &Instruction, operands: &[Value], value_name: &dyn Fn(usize) -> String| {
            let mut line = name(module, ops, instruction, operands).to_owned();
            let is_op = called_op(module, ops, instruction.op, operands).is_some();
            match instruction.op {
                Op::Compare(predicate, _) => line = format!("{line} {}", predicate.name()),
                Op::AtomicRmw { op, .. } => line = format!("{line} {}", op.name()),
                Op::Call { callee, .. } if !is_op => {
                    line = format!("{line} {}", shortened(&module[callee].name))
                }
                Op::Binary(_, flags) if flags == dxilc_bitcode::Flags::FAST => line += " fast",
                _ => {}
            }
            let operands = operands[usize::from(is_op)..].iter().map(|&operand| match operand {
                Value::Constant(id) => constant(module, id, DEEPEST),
                Value::Instruction(id) => value_name(id.index()),
                Value::Argument(index) => format!("%argument{index}"),
                Value::Block(_) => "label".into(),
                Value::Metadata(_) => "metadata".into(),
                Value::Index(index) => index.to_string(),
            });
            format!(
                "{line} {}({})",
                type_name(module, instruction.ty),
                operands.collect::<Vec<_>>().join(", ")
            )
        };
    let names: Vec<String> = body
        .iter()
        .map(|(id, instruction, operands)| {
            let mut hasher = DefaultHasher::new();
            render(instruction, operands, &|operand| kinds[operand].to_owned()).hash(&mut hasher);
            format!("%{}.{:04x}", kinds[id.index()], hasher.finish() as u16)
        })
        .collect();
    for (id, instruction, operands) in body.iter() {
        let result = if instruction.ty == TypeId::VOID {
            String::new()
        } else {
            format!("{} = ", names[id.index()])
        };
        let _ = writeln!(
            text,
            "  {result}{}",
            render(instruction, operands, &|operand| names[operand].clone())
        );
    }
}

/// A name is repeated at each use, so a long one would multiply the size of the text.
fn shortened(name: &str) -> String {
    escaped(&name[..name.floor_char_boundary(LONGEST_NAME)])
}

fn type_name(module: &Module, ty: TypeId) -> String {
    match &module[ty] {
        Type::Half => "half ".into(),
        Type::Float => "float ".into(),
        Type::Double => "double ".into(),
        Type::Int(bits) => format!("i{bits} "),
        Type::Struct { name: Some(name), .. } => {
            format!("{} ", shortened(name.strip_prefix("dx.types.").unwrap_or(name)))
        }
        _ => String::new(),
    }
}

fn constant(module: &Module, id: ConstantId, depth: u32) -> String {
    match (&module[id].kind, module[id].ty) {
        (ConstantKind::Undef, _) => "undef".into(),
        (ConstantKind::Null, _) => "zero".into(),
        (&ConstantKind::Int(value), TypeId::I32) => (value as i32).to_string(),
        (ConstantKind::Int(value), _) => value.to_string(),
        (ConstantKind::Patchable { value, .. }, _) => value.to_string(),
        (&ConstantKind::Float(bits), TypeId::FLOAT) => format!("{:?}", f32::from_bits(bits as u32)),
        (&ConstantKind::Float(bits), TypeId::DOUBLE) => format!("{:?}", f64::from_bits(bits)),
        (ConstantKind::Float(bits), _) => format!("0xH{bits:04X}"),
        // Each compiler has its own names for variables.
        (ConstantKind::Global(_) | ConstantKind::Function(_), _) => "@global".into(),
        (ConstantKind::Data(values), _) => {
            format!("{:?}", &values[..values.len().min(MOST_MEMBERS)])
        }
        _ if depth == 0 => "...".into(),
        (kind, _) => {
            let members = kind
                .operands()
                .iter()
                .take(MOST_MEMBERS)
                .map(|&member| constant(module, member, depth - 1));
            format!("{{{}}}", members.collect::<Vec<_>>().join(", "))
        }
    }
}
