//! Operations for which glslang writes another than HLSL means.

use crate::hlsl::{Program, THIN_MATRICES};
use crate::module::{Instruction, Module};
use crate::{Error, Result, Severity, SourceDiagnostic};
use spirv::{GlslStd450Op as Glsl, GroupOperation, ImageOperands, Op};
use std::collections::{HashMap, HashSet};

pub(super) fn mend(module: &mut Module, program: &Program) -> Result<()> {
    let is_thin = |global: &Instruction| {
        matches!(global.view(), (Op::TypeMatrix, &[_, column, count])
            if count == 1 || !matches!(module.type_of(column), (Op::TypeVector, [_, 2..=4])))
    };
    if module.globals.iter().any(is_thin) {
        return Err(program
            .thin_matrix
            .clone()
            .map_or_else(|| Error::invalid(THIN_MATRICES), Error::from));
    }
    let products = unmark_products(module);
    let types = module.value_types();
    for instruction in std::mem::take(&mut module.code) {
        let new = match instruction.view() {
            // HLSL's `%` and `fmod` keep the sign of the dividend. GLSL's do not.
            (Op::FMod, operands) => Instruction::new(Op::FRem, operands),
            (Op::SMod, operands) => Instruction::new(Op::SRem, operands),
            // A wave's prefix leaves out the lane itself.
            (
                op @ (Op::GroupNonUniformIAdd
                | Op::GroupNonUniformFAdd
                | Op::GroupNonUniformIMul
                | Op::GroupNonUniformFMul),
                &[ty, result, scope, operation, value],
            ) if operation == GroupOperation::InclusiveScan as u32 => Instruction::new(
                op,
                [ty, result, scope, GroupOperation::ExclusiveScan as u32, value],
            ),
            // `GatherCmp` without an offset gets the reference a second time.
            (Op::ImageDrefGather, &[ty, result, image, place, reference, mask, _])
                if mask == ImageOperands::BIAS.bits() =>
            {
                Instruction::new(Op::ImageDrefGather, [ty, result, image, place, reference])
            }
            (Op::ExtInst, &[ty, result, _, number, a, b, c])
                if number == Glsl::Fma as u32 && module.scalar_of(ty).0 == Op::TypeInt =>
            {
                let product = module.emit(Op::IMul, ty, &[a, b]);
                Instruction::new(Op::IAdd, [ty, result, product, c])
            }
            (Op::MatrixTimesMatrix, &[ty, result, a, b])
                if program.marks_products && !products.contains(&result) =>
            {
                if [a, b].iter().any(|factor| types.get(factor) != Some(&ty)) {
                    return Err(Error::invalid(
                        "`*` multiplies matrices of one shape element by element: their product is `mul`",
                    ));
                }
                by_columns(module, &Instruction::new(Op::FMul, [ty, result, a, b]), &types)
            }
            // It is given the value of a copy, where SPIR-V wants the input itself.
            (Op::ExtInst, [_, _, _, number, value, ..])
                if (Glsl::InterpolateAtCentroid as u32..=Glsl::InterpolateAtOffset as u32)
                    .contains(number)
                    && types
                        .get(value)
                        .is_some_and(|&ty| module.type_of(ty).0 != Op::TypePointer) =>
            {
                return Err(Error::invalid(
                    "glslang lacks the `EvaluateAttribute` functions: declare the input `centroid` or `sample`",
                ));
            }
            // `lerp`, `max` and the like of matrices.
            (Op::ExtInst, &[ty, _, _, _, _, _, ..]) if module.type_of(ty).0 == Op::TypeMatrix => {
                by_columns(module, &instruction, &types)
            }
            _ => instruction,
        };
        module.code.push(new);
    }
    Ok(())
}

/// Drops the `* 1` that the respelling adds, and returns the values that had two: those of `mul`.
fn unmark_products(module: &mut Module) -> HashSet<u32> {
    let ones = module.globals.iter().filter_map(|global| match global.view() {
        (Op::Constant, [ty, id, bits @ ..]) => {
            let is_one = matches!(
                (module.scalar_of(*ty).1, bits),
                (16, [0x3C00]) | (32, [0x3F80_0000]) | (64, [0, 0x3FF0_0000])
            );
            is_one.then_some(*id)
        }
        _ => None,
    });
    let ones: HashSet<u32> = ones.collect();
    // The other factor of each multiplication by one.
    let mut scaled = HashMap::new();
    let mut products = HashSet::new();
    for instruction in &mut module.code {
        if let (Op::FMul | Op::VectorTimesScalar | Op::MatrixTimesScalar, &[ty, result, value, by]) =
            instruction.view()
            && ones.contains(&by)
        {
            scaled.insert(result, value);
            products.extend(scaled.get(&value).copied());
            *instruction = Instruction::new(Op::CopyObject, [ty, result, value]);
        }
    }
    products
}

/// `instruction` for each column of its matrix result. Its values are matrices of that type, or columns.
fn by_columns(
    module: &mut Module,
    instruction: &Instruction,
    types: &HashMap<u32, u32>,
) -> Instruction {
    let (op, operands) = instruction.view();
    let (head, values) = operands.split_at(if op == Op::ExtInst { 4 } else { 2 });
    let mut matrix = head[..2].to_vec();
    if let (_, &[column, count]) = module.type_of(head[0]) {
        for index in 0..count {
            let mut operands = head[2..].to_vec();
            operands.extend(values.iter().map(|&value| {
                match types.get(&value) == Some(&head[0]) {
                    true => module.emit(Op::CompositeExtract, column, &[value, index]),
                    false => value,
                }
            }));
            matrix.push(module.emit(op, column, &operands));
        }
    }
    Instruction::new(Op::CompositeConstruct, matrix)
}

/// glslang has `min`, `max` and `clamp` only for floats, and narrows doubles to fit.
pub(super) fn warn_of_narrowing(module: &Module) -> Option<SourceDiagnostic> {
    const FUNCTIONS: [Glsl; 6] =
        [Glsl::FMin, Glsl::FMax, Glsl::FClamp, Glsl::NMin, Glsl::NMax, Glsl::NClamp];
    let types = module.value_types();
    let is_double =
        |id| types.get(id).is_some_and(|&ty| module.scalar_of(ty) == (Op::TypeFloat, 64));
    let mut narrowed = HashSet::new();
    let found = module.code.iter().any(|instruction| match instruction.view() {
        (Op::FConvert, [_, result, value]) if is_double(value) => !narrowed.insert(*result),
        (Op::ExtInst, [_, _, _, number, arguments @ ..]) => {
            FUNCTIONS.iter().any(|&function| function as u32 == *number)
                && arguments.iter().any(|argument| narrowed.contains(argument))
        }
        _ => false,
    });
    let message = "`min`, `max`, `clamp` and `saturate` of doubles have the precision of floats, \
                   except with `--frontend dxc`";
    found.then(|| SourceDiagnostic::new(Severity::Warning, message))
}
