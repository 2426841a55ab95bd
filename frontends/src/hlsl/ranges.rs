//! Keeps `unorm` and `snorm` of a writable texture's or buffer's elements, as a format of its type.
//!
//! A front end gives `RWTexture2D<unorm float4>` the type of `RWTexture2D<float4>`, so the new type
//! is also given to every value, local variable and parameter that the resource reaches.

use super::{Class, Program, Range};
use crate::module::{Instruction, Module};
use crate::{Severity, SourceDiagnostic};
use spirv::{Capability, Decoration, ImageFormat, Op};
use std::collections::{HashMap, HashSet};

/// Where `OpTypeImage` has its format, among the operands after the id.
const FORMAT: usize = 6;

/// Expects keys as bindings. Returns a warning for each resource whose range cannot be kept.
pub(super) fn keep_ranges(module: &mut Module, program: &Program) -> Vec<SourceDiagnostic> {
    let mut warnings = vec![];
    for range in [Range::Unorm, Range::Snorm] {
        let marked = module.variables().into_iter().filter_map(|variable| {
            let (_, resource) =
                program.resource(module.number(variable.id, Decoration::Binding)?)?;
            (resource.kind.class == Class::Uav && resource.kind.range == Some(range))
                .then_some((variable.id, &resource.name))
        });
        let (variables, names): (Vec<u32>, Vec<_>) = marked.unzip();
        if variables.is_empty() {
            continue;
        }
        match reached_by(module, &variables) {
            Some(reached) => retype(module, &variables, &reached, range),
            None => warnings.extend(names.into_iter().map(|name| {
                let message = format!(
                    "`{name}` loses its `unorm` or `snorm`, since such a resource is kept in a struct, \
                     returned, or used in place of a plain one"
                );
                SourceDiagnostic::new(Severity::Warning, message)
            })),
        }
    }
    warnings
}

/// The ids that hold these resources or point to them. `None` if any may hold something else.
fn reached_by(module: &Module, variables: &[u32]) -> Option<HashSet<u32>> {
    // Each pair is an id, and one from which it takes its value.
    let mut flows = module.parameters_and_arguments();
    let mut escaping = vec![];
    for instruction in &module.code {
        match instruction.view() {
            (Op::Load | Op::AccessChain | Op::CopyObject, &[_, to, from, ..]) => {
                flows.push((to, from))
            }
            (Op::Store, &[to, from, ..]) => flows.push((to, from)),
            (Op::Select, &[_, to, _, a, b]) => flows.extend([(to, a), (to, b)]),
            (Op::CompositeConstruct | Op::Phi, [_, _, parts @ ..]) | (Op::ReturnValue, parts) => {
                escaping.extend(parts);
            }
            (Op::CompositeInsert, [_, _, part, ..]) => escaping.push(*part),
            _ => {}
        }
    }
    let mut reached: HashSet<u32> = variables.iter().copied().collect();
    let mut count = 0;
    while count != reached.len() {
        count = reached.len();
        for (to, from) in &flows {
            if reached.contains(from) {
                reached.insert(*to);
            }
        }
    }
    let is_mixed = flows.iter().any(|(to, from)| reached.contains(to) && !reached.contains(from));
    (!is_mixed && !escaping.iter().any(|id| reached.contains(id))).then_some(reached)
}

fn retype(module: &mut Module, variables: &[u32], reached: &HashSet<u32>, range: Range) {
    module.require(Op::Capability, &[Capability::StorageImageExtendedFormats as u32]);
    let types = module.value_types();
    let statics = module.variables().into_iter().map(|variable| variable.id);
    let statics = statics.filter(|id| reached.contains(id) && !variables.contains(id));
    for id in variables.iter().copied().chain(statics) {
        let pointer = with_range(module, types[&id], range);
        if let Some(declaration) = module.move_last(id) {
            declaration.operands[0] = pointer;
        }
    }
    let mut code = std::mem::take(&mut module.code);
    for instruction in &mut code {
        if let [ty, id, ..] = instruction.operands[..]
            && reached.contains(&id)
            && types.get(&id) == Some(&ty)
        {
            instruction.operands[0] = with_range(module, ty, range);
        }
    }
    let mut signatures = HashMap::new();
    for (at, function) in code.iter().enumerate().filter(|found| found.1.op() == Op::Function) {
        let head = code[at..].iter().take_while(|instruction| instruction.op() != Op::Label);
        let parameters = head.filter(|instruction| instruction.op() == Op::FunctionParameter);
        let types = [function].into_iter().chain(parameters).map(|it: &Instruction| it.operands[0]);
        signatures.insert(at, types.collect::<Vec<_>>());
    }
    for (at, instruction) in code.iter_mut().enumerate() {
        if let Some(signature) = signatures.get(&at) {
            instruction.operands[3] = module.declare_type(Op::TypeFunction, signature);
        }
    }
    module.code = code;
}

fn with_range(module: &mut Module, ty: u32, range: Range) -> u32 {
    use ImageFormat::*;
    let (op, operands) = module.type_of(ty);
    let mut operands = operands.to_vec();
    match op {
        Op::TypePointer => operands[1] = with_range(module, operands[1], range),
        Op::TypeArray | Op::TypeRuntimeArray => {
            operands[0] = with_range(module, operands[0], range)
        }
        Op::TypeImage => {
            let formats = match ImageFormat::from_u32(operands[FORMAT]) {
                Some(R32f | R16f) => [R8, R8Snorm],
                Some(Rg32f | Rg16f) => [Rg8, Rg8Snorm],
                _ => [Rgba8, Rgba8Snorm],
            };
            operands[FORMAT] = formats[range as usize] as u32;
        }
        _ => return ty,
    }
    module.declare_type(op, &operands)
}
