//! `scalarize`: splits vector, array and struct values into their scalars.
//!
//! Afterwards the only such value is the result of a call or `cmpxchg`, and only `extractvalue` reads it.
//! What passes between a library's functions, or to an op on vectors, stays whole, and is taken apart or
//! put together there.
//!
//! ```text
//! %r = phi {float, float} [%a, %x], [%b, %y]      %r0 = phi float [%a0, %x], [%b0, %y]
//! %v = extractvalue {float, float} %r, 0
//! ```

use crate::analysis::cfg::in_dominance_order;
use crate::editor::{Editor, erase_all};
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{
    BlockExt, Census, FunctionExt, FunctionValue, IntPredicate, Opcode, Type, TypeKind, Value,
};
use dxilc_shader_ir::{Error, Interface, Intrinsic, Result};
use rustc_hash::FxHashMap;

pub(crate) const PASS: Pass = Pass {
    name: "scalarize",
    has_work: |unit| {
        unit.survey.census.contains(Census::COMPOSITES) || !unit.interface.exports().is_empty()
    },
    run,
};

/// A value with more scalars than this is refused.
const MAX_SCALARS: u64 = 1 << 16;

struct Scalarizer<'m, 'c> {
    editor: Editor<'m, 'c>,
    parts: FxHashMap<Value<'c>, Vec<Value<'c>>>,
}

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    for function in unit.module.definitions() {
        Scalarizer { editor: unit.editor(), parts: FxHashMap::default() }
            .run(function, unit.interface)?;
    }
    crate::optimize::remove_dead_code::run(unit);
    Ok(true)
}

fn is_composite(ty: Type<'_>) -> bool {
    matches!(ty.kind(), TypeKind::Vector(_) | TypeKind::Array(_) | TypeKind::Struct)
}

fn scalar_count(ty: Type<'_>) -> u64 {
    match ty.kind() {
        TypeKind::Vector(length) => length.into(),
        TypeKind::Array(length) => {
            length.saturating_mul(ty.element().map_or(1, scalar_count).max(1))
        }
        TypeKind::Struct => ty.fields().map(scalar_count).fold(0, u64::saturating_add),
        _ => 1,
    }
}

fn members(ty: Type<'_>) -> Vec<Type<'_>> {
    match (ty.kind(), ty.element()) {
        (TypeKind::Vector(length), Some(element)) => vec![element; length as usize],
        (TypeKind::Array(length), Some(element)) => vec![element; length as usize],
        _ => ty.fields().collect(),
    }
}

impl<'c> Scalarizer<'_, 'c> {
    fn run(&mut self, function: FunctionValue<'c>, interface: &Interface) -> Result<()> {
        let (mut replaced, mut phis) = (Vec::new(), Vec::new());
        let code = in_dominance_order(function);
        for parameter in function.parameters().filter(|it| is_composite(it.ty())) {
            self.take_apart(parameter, super::start_of(function));
        }
        for instruction in code {
            let types = || instruction.operands().chain([instruction]).map(Value::ty);
            if !types().any(is_composite) {
                continue;
            }
            if types().any(|ty| scalar_count(ty) > MAX_SCALARS) {
                return Err(Error::limit(format!("a value has more than {MAX_SCALARS} scalars")));
            }
            let ty = instruction.ty();
            let has_vectors = types().any(|ty| matches!(ty.kind(), TypeKind::Vector(_)));
            let stays_whole = instruction.callee().is_some_and(|it| {
                interface.is_import(it.name()) || has_vectors && !it.name().starts_with("llvm.")
            });
            match instruction.opcode() {
                opcode if stays_whole || opcode == Some(Opcode::Return) => {
                    for (position, operand) in instruction.operands().enumerate() {
                        if is_composite(operand.ty()) {
                            instruction
                                .set_operand(position, self.put_together(operand, instruction));
                        }
                    }
                    if is_composite(ty) {
                        self.take_apart(instruction, instruction.next().expect("it is a call"));
                    }
                    continue;
                }
                Some(Opcode::Call | Opcode::AtomicCmpXchg)
                    if !has_vectors && ty.kind() == TypeKind::Struct =>
                {
                    self.editor.position_before(instruction.next().expect("it is no terminator"));
                    let fields = (0..ty.fields().len() as u32)
                        .map(|at| self.editor.extract(instruction, at));
                    self.parts.insert(instruction, fields.collect());
                    continue;
                }
                Some(Opcode::Phi) => {
                    let phi =
                        |(ty, _)| instruction.block().prepend_phi(ty, instruction.operand_count());
                    self.parts.insert(instruction, self.leaves(ty).into_iter().map(phi).collect());
                    phis.push(instruction);
                }
                _ => {
                    self.editor.in_place_of(instruction);
                    let parts = self.split(instruction);
                    let parts = parts.ok_or_else(|| {
                        Error::unsupported(format!(
                            "`{instruction:?}` cannot be split into scalars"
                        ))
                    })?;
                    if is_composite(ty) {
                        self.parts.insert(instruction, parts);
                    } else if let Some(&only) = parts.first() {
                        instruction.replace_uses(only);
                    }
                }
            }
            replaced.push(instruction);
        }
        for phi in phis {
            for (value, block) in phi.incoming() {
                for (&part, value) in self.parts[&phi].iter().zip(self.of(value)) {
                    part.add_incoming(value, block);
                }
            }
        }
        erase_all(&replaced);
        Ok(())
    }

    /// DXIL has no `extractvalue` or `insertvalue` for a shader's own structs, so those go through memory.
    /// Gives a new variable of the type, and the address of each scalar, as of `before`.
    fn variable(&self, ty: Type<'c>, before: Value<'c>) -> (Value<'c>, Vec<(Type<'c>, Value<'c>)>) {
        let editor = &self.editor;
        editor.position_before(super::start_of(before.block().function()));
        let variable = editor.alloca(ty);
        editor.position_before(before);
        let address = |(leaf, offset): (_, u64)| {
            (leaf, editor.gep(editor.i8, variable, &[editor.word(offset as u32)]))
        };
        (variable, self.leaves(ty).into_iter().map(address).collect())
    }

    fn take_apart(&mut self, whole: Value<'c>, before: Value<'c>) {
        let editor = &self.editor;
        editor.position_before(before);
        let parts = match whole.ty().kind() {
            TypeKind::Vector(_) => editor.lanes(whole),
            _ => {
                let (variable, leaves) = self.variable(whole.ty(), before);
                editor.store(whole, variable);
                leaves.into_iter().map(|(ty, address)| editor.load(ty, address)).collect()
            }
        };
        self.parts.insert(whole, parts);
    }

    fn put_together(&self, value: Value<'c>, before: Value<'c>) -> Value<'c> {
        let (editor, ty, parts) = (&self.editor, value.ty(), self.of(value));
        editor.position_before(before);
        if matches!(ty.kind(), TypeKind::Vector(_)) {
            return editor.vector(ty, &parts);
        }
        let (variable, leaves) = self.variable(ty, before);
        leaves
            .into_iter()
            .zip(parts)
            .for_each(|((_, address), part)| _ = editor.store(part, address));
        editor.load(ty, variable)
    }

    /// The scalars of a type, with their byte offsets.
    fn leaves(&self, ty: Type<'c>) -> Vec<(Type<'c>, u64)> {
        if !is_composite(ty) {
            return vec![(ty, 0)];
        }
        let module = self.editor.module;
        let mut leaves = Vec::new();
        for (index, member) in members(ty).into_iter().enumerate() {
            let start = match ty.kind() {
                TypeKind::Struct => module.offset_of(ty, index),
                _ => index as u64 * module.size_of(member),
            };
            leaves.extend(
                self.leaves(member).into_iter().map(|(leaf, offset)| (leaf, start + offset)),
            );
        }
        leaves
    }

    fn of(&self, value: Value<'c>) -> Vec<Value<'c>> {
        if !is_composite(value.ty()) {
            return vec![value];
        }
        self.parts.get(&value).cloned().unwrap_or_else(|| {
            let member = |(index, ty): (usize, Type<'c>)| {
                self.of(value.constant_element(index as u32).unwrap_or(ty.zero()))
            };
            members(value.ty()).into_iter().enumerate().flat_map(member).collect()
        })
    }

    fn split(&self, instruction: Value<'c>) -> Option<Vec<Value<'c>>> {
        use Opcode::*;
        let (editor, opcode) = (&self.editor, instruction.opcode()?);
        let operands: Vec<_> = instruction.operands().map(|operand| self.of(operand)).collect();
        let leaves = self.leaves(instruction.ty());
        // A scalar operand, such as a select's condition, serves every lane.
        let lane = |operand: usize, lane: usize| {
            *operands[operand].get(lane).unwrap_or(&operands[operand][0])
        };
        let each = |make: &dyn Fn(usize) -> Value<'c>| {
            (0..leaves.len()).map(|at| editor.flagged(make(at))).collect()
        };
        let address =
            |pointer, offset: u64| editor.gep(editor.i8, pointer, &[editor.word(offset as u32)]);
        let like_whole = |access: Value<'c>, offset: u64| {
            access.set_volatile(instruction.is_volatile());
            access
                .set_alignment(1 << (u64::from(instruction.alignment()) | offset).trailing_zeros());
            access
        };
        let is_lane =
            |index: Value<'c>, lane: usize| editor.is(index, IntPredicate::EQ, lane as u64);

        Some(match opcode {
            Add | FAdd | Sub | FSub | Mul | FMul | UDiv | SDiv | FDiv | URem | SRem | FRem
            | Shl | LShr | AShr | And | Or | Xor => {
                each(&|at| editor.binary(opcode, lane(0, at), lane(1, at)))
            }
            FNeg => each(&|at| editor.negate_float(lane(0, at))),
            Trunc | ZExt | SExt | FPToUI | FPToSI | UIToFP | SIToFP | FPTrunc | FPExt => {
                each(&|at| editor.cast(opcode, lane(0, at), leaves[at].0))
            }
            BitCast => self.recut(&operands[0], leaves[0].0, leaves.len())?,
            ICmp => each(&|at| {
                editor.compare_ints(instruction.int_predicate(), lane(0, at), lane(1, at))
            }),
            FCmp => each(&|at| {
                editor.compare_floats(instruction.float_predicate(), lane(0, at), lane(1, at))
            }),
            Select => each(&|at| editor.select(lane(0, at), lane(1, at), lane(2, at))),
            Freeze => operands[0].clone(),
            Load => each(&|at| {
                like_whole(
                    editor.load(leaves[at].0, address(lane(0, 0), leaves[at].1)),
                    leaves[at].1,
                )
            }),
            Store => {
                for (&part, (_, offset)) in
                    operands[0].iter().zip(self.leaves(instruction.operand(0).ty()))
                {
                    like_whole(editor.store(part, address(lane(1, 0), offset)), offset);
                }
                Vec::new()
            }
            ExtractValue => operands[0][first_scalar(instruction)..][..leaves.len()].to_vec(),
            InsertValue => {
                let mut parts = operands[0].clone();
                parts[first_scalar(instruction)..][..operands[1].len()]
                    .copy_from_slice(&operands[1]);
                parts
            }
            ExtractElement => vec![match lane(1, 0).as_int() {
                Some(index) => lane(0, index as usize),
                None => (1..operands[0].len()).fold(lane(0, 0), |found, at| {
                    editor.select(is_lane(lane(1, 0), at), lane(0, at), found)
                }),
            }],
            InsertElement => (0..leaves.len())
                .map(|at| match lane(2, 0).as_int() {
                    Some(index) if index == at as u64 => lane(1, 0),
                    Some(_) => lane(0, at),
                    None => editor.select(is_lane(lane(2, 0), at), lane(1, 0), lane(0, at)),
                })
                .collect(),
            ShuffleVector => {
                let both = operands.concat();
                instruction
                    .shuffle_mask()
                    .map(|at| at.map_or(leaves[0].0.zero(), |at| both[at]))
                    .collect()
            }
            Call => {
                let callee = instruction.callee()?;
                if let Some(reduction) = callee.name().strip_prefix("llvm.vector.reduce.") {
                    return Some(vec![self.reduce(
                        reduction.split('.').next()?,
                        &operands[..operands.len() - 1].concat(),
                    )?]);
                }
                if callee.name().starts_with("llvm.experimental.cttz.elts.") {
                    let (ty, lanes) = (instruction.ty(), operands[0].iter().enumerate().rev());
                    let first = lanes.fold(ty.int(operands[0].len() as u64), |later, (at, &it)| {
                        editor.select(editor.is(it, IntPredicate::NE, 0), ty.int(at as u64), later)
                    });
                    return Some(vec![first]);
                }
                let function = self.scalar_declaration(callee)?;
                let arguments = |at| {
                    (0..operands.len() - 1).map(|operand| lane(operand, at)).collect::<Vec<_>>()
                };
                each(&|at| editor.call(function, &arguments(at)))
            }
            _ => return None,
        })
    }

    /// The same bits as `count` scalars of the type `to`.
    fn recut(&self, parts: &[Value<'c>], to: Type<'c>, count: usize) -> Option<Vec<Value<'c>>> {
        let editor = &self.editor;
        let (from_bits, to_bits) = (parts[0].ty().bits(), to.bits());
        if from_bits == 0 || to_bits == 0 {
            None
        } else if from_bits.is_multiple_of(to_bits) {
            let cut = |&part| {
                (0..from_bits / to_bits).map(move |at| {
                    editor.take_bits(editor.bits_of(part), (at * to_bits).into(), to)
                })
            };
            Some(parts.iter().flat_map(cut).collect())
        } else if to_bits.is_multiple_of(from_bits) {
            let join =
                |group| editor.bitcast(editor.join_bits(group, editor.context.int(to_bits)), to);
            Some(parts.chunks(parts.len() / count).map(join).collect())
        } else {
            None
        }
    }

    fn reduce(&self, name: &str, parts: &[Value<'c>]) -> Option<Value<'c>> {
        let editor = &self.editor;
        let pick = |predicate, a, b| editor.select(editor.compare_ints(predicate, a, b), a, b);
        parts[1..].iter().try_fold(parts[0], |a, &b| {
            Some(match name {
                "add" => editor.add(a, b),
                "mul" => editor.mul(a, b),
                "and" => editor.and(a, b),
                "or" => editor.or(a, b),
                "xor" => editor.xor(a, b),
                "fadd" => editor.fadd(a, b),
                "fmul" => editor.fmul(a, b),
                "smin" => pick(IntPredicate::SLT, a, b),
                "smax" => pick(IntPredicate::SGT, a, b),
                "umin" => pick(IntPredicate::ULT, a, b),
                "umax" => pick(IntPredicate::UGT, a, b),
                "fmin" => editor.math(Intrinsic::FMin, &[a, b]),
                "fmax" => editor.math(Intrinsic::FMax, &[a, b]),
                _ => return None,
            })
        })
    }

    /// `llvm.smax.i32` for `llvm.smax.v4i32`.
    fn scalar_declaration(&self, function: FunctionValue<'c>) -> Option<FunctionValue<'c>> {
        let signature = function.signature();
        if !matches!(signature.result().kind(), TypeKind::Vector(_)) {
            return None;
        }
        let pieces = function.name().split('.').map(|piece| {
            let lanes = piece
                .strip_prefix('v')
                .filter(|rest| rest.starts_with(|it: char| it.is_ascii_digit()));
            lanes.map_or(piece, |rest| rest.trim_start_matches(|it: char| it.is_ascii_digit()))
        });
        let name = pieces.collect::<Vec<_>>().join(".");
        let scalar = |ty: Type<'c>| ty.element().unwrap_or(ty);
        let parameters: Vec<_> = signature.parameters().iter().copied().map(scalar).collect();
        let ty = scalar(signature.result()).function(&parameters);
        let module = self.editor.module;
        let found = module.function(&name).unwrap_or_else(|| {
            let made = module.add_function(&name, ty);
            made.set_attributes(function.known_attributes());
            made
        });
        (found.signature() == ty).then_some(found)
    }
}

/// Where the member that an `extractvalue` or `insertvalue` names starts among the scalars.
fn first_scalar(instruction: Value<'_>) -> usize {
    let (mut ty, mut first) = (instruction.operand(0).ty(), 0);
    for &index in instruction.aggregate_indices() {
        let members = members(ty);
        first += members[..index as usize].iter().map(|&it| scalar_count(it)).sum::<u64>();
        ty = members[index as usize];
    }
    first as usize
}
