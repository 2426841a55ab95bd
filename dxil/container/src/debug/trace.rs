//! Ties a function's instructions to its source by numbers, which pass through LLVM as they are, and
//! turns those into locations and calls of `llvm.dbg.value`.

use dxilc_bitcode::{Attachment, Attribute, Body, Function, FunctionId, InstructionId, Location};
use dxilc_bitcode::{Metadata, MetadataId, Module, Op, TypeId, Value};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) const VALUE_INTRINSIC: &str = "llvm.dbg.value";

/// Both lists are in the order of the instructions.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub places: Vec<(InstructionId, u32)>,
    pub assignments: Vec<Assignment>,
}

/// A piece of a variable gets a value, or with `None` one that the code no longer computes.
#[derive(Clone, Copy, Debug)]
pub struct Assignment {
    pub before: InstructionId,
    pub piece: u32,
    pub value: Option<Value>,
}

/// What the numbers of a trace stand for.
pub(super) trait Meanings {
    /// Comes before any other question about this function.
    fn enter(&mut self, module: &mut Module, function: FunctionId, trace: &Trace);

    fn location(&mut self, module: &mut Module, place: u32) -> Option<Location>;

    /// Whether a value of this type can be the piece.
    fn fits(&self, piece: u32, ty: TypeId) -> bool;

    /// The variable and the expression, and where it is declared.
    fn piece(&mut self, module: &mut Module, piece: u32) -> ([MetadataId; 2], Location);
}

/// `traces` has one for each function with a body, in their order.
pub(super) fn weave(module: &mut Module, traces: &[Trace], meanings: &mut impl Meanings) {
    let functions = (0..).map(FunctionId).zip(&module.functions);
    let defined: Vec<_> = functions.filter(|it| it.1.body.is_some()).map(|it| it.0).collect();
    let mut intrinsic = None;
    for (function, trace) in defined.into_iter().zip(traces) {
        meanings.enter(module, function, trace);
        let shown = shown_assignments(module, &module[function], trace, meanings);
        let old = module[function].body.take().expect("it is defined");
        let (mut ids, mut earlier) = (Vec::new(), 0);
        for (id, ..) in old.iter() {
            earlier += shown[earlier..].iter().take_while(|it| it.before == id).count();
            ids.push(InstructionId(id.0 + earlier as u32));
        }
        let moved = |value| match value {
            Value::Instruction(id) => Value::Instruction(ids[id.index()]),
            other => other,
        };

        let mut body = Body::with_capacity(ids.len() + shown.len());
        let (mut shown, mut places) = (shown.iter().peekable(), trace.places.iter().peekable());
        let mut wrapped = FxHashMap::default();
        for (id, instruction, operands) in old.iter() {
            while let Some(it) = shown.next_if(|it| it.before == id) {
                let value = *wrapped.entry(it.value).or_insert_with(|| match it.value {
                    Ok(Value::Constant(constant)) => module.md_constant(constant),
                    Ok(local) => module.push_metadata(Metadata::Local(moved(local))),
                    Err(ty) => {
                        let gone = module.const_undef(ty);
                        module.md_constant(gone)
                    }
                });
                let ([variable, expression], location) = meanings.piece(module, it.piece);
                let [value, variable, expression] =
                    [value, variable, expression].map(Value::Metadata);
                let operands = [value, module.const_i64(0).into(), variable, expression];
                let callee = *intrinsic.get_or_insert_with(|| declare_intrinsic(module));
                let call = body.push(Op::call(callee), TypeId::VOID, &operands);
                body.locations.push((call, location));
            }
            let operands: Vec<_> = operands.iter().copied().map(moved).collect();
            let new = body.push(instruction.op, instruction.ty, &operands);
            // A jump is made when its target is, and so has the place of whatever came before that.
            let is_jump = instruction.op == Op::Branch && operands.len() == 1;
            let place = places.next_if(|it| it.0 == id).filter(|_| !is_jump);
            let location = place.and_then(|it| meanings.location(module, it.1));
            body.locations.extend(location.map(|location| (new, location)));
        }
        let attached =
            |it: &Attachment| Attachment { instruction: ids[it.instruction.index()], ..*it };
        body.attachments = old.attachments.iter().map(attached).collect();
        module[function].body = Some(body);
    }
}

/// An assignment of a value, or the end of an earlier one of this type.
struct Shown {
    before: InstructionId,
    piece: u32,
    value: Result<Value, TypeId>,
}

/// Leaves out what is overwritten before the next instruction, and the loss of what was never shown.
fn shown_assignments(
    module: &Module,
    function: &Function,
    trace: &Trace,
    meanings: &impl Meanings,
) -> Vec<Shown> {
    let mut seen = FxHashSet::default();
    let all = trace.assignments.iter().rev();
    let last: Vec<_> = all.filter(|it| seen.insert((it.before, it.piece))).collect();
    let mut types = FxHashMap::default();
    let show = |&Assignment { before, piece, value }| {
        let is_there = |value: &Value| !matches!(*value, Value::Instruction(id) if id >= before);
        let typed = value.filter(is_there).map(|it| (it, module.value_type(function, it)));
        let value = match typed.filter(|it| meanings.fits(piece, it.1)) {
            Some((value, ty)) => {
                types.insert(piece, ty);
                Ok(value)
            }
            None => Err(*types.get(&piece)?),
        };
        Some(Shown { before, piece, value })
    };
    last.into_iter().rev().filter_map(show).collect()
}

fn declare_intrinsic(module: &mut Module) -> FunctionId {
    let parameters = [TypeId::METADATA, TypeId::I64, TypeId::METADATA, TypeId::METADATA];
    let ty = module.function_type(TypeId::VOID, &parameters);
    let attributes = module.function_attributes(vec![Attribute::NO_UNWIND, Attribute::READ_NONE]);
    module.add_function(Function { attributes, ..Function::new(VALUE_INTRINSIC, ty) })
}
