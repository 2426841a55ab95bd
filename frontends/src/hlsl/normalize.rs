//! Puts what Direct3D binds by into the SPIR-V of either front end.

use super::{Class, DATA_PREFIX, Field, Program, Resource, Type, split_semantic};
use crate::module::{Instruction, Module, Variable, read_string, string_words};
use crate::{Error, Result, SourceDiagnostic, Stage, UNASSIGNED_REGISTER};
use spirv::{Decoration, Op, StorageClass};
use std::collections::HashSet;

/// Expects keys as bindings, `CounterBuffer` on the buffers that have counters, and semantics.
/// Returns warnings.
pub(crate) fn normalize(
    module: &mut Module,
    program: &Program,
    entry: &str,
    stage: Stage,
) -> Result<Vec<SourceDiagnostic>> {
    module.require(Op::Extension, &string_words("SPV_GOOGLE_user_type"));
    super::stated::write(module, &program.stated);
    name_numbers_of_structs(module);
    let warnings = super::ranges::keep_ranges(module, program);
    super::layout::pack_buffers(module, program)?;
    bind_resources(module, program)?;
    if stage == Stage::Vertex {
        let parameters =
            program.functions.get(entry).map_or(&[][..], |function| &function.parameters);
        turn_matrix_inputs(module, parameters)?;
    }
    Ok(warnings)
}

/// The numbers of a struct with resources take the struct's name in `$Globals`.
fn name_numbers_of_structs(module: &mut Module) {
    for instruction in &mut module.preamble {
        if let (Op::MemberName, [ty, index, name @ ..]) = instruction.view()
            && let Some(name) = read_string(name).strip_prefix(DATA_PREFIX)
        {
            instruction.operands = [vec![*ty, *index], string_words(name)].concat();
        }
    }
}

pub(crate) fn is_resource(variable: &Variable) -> bool {
    use StorageClass::{StorageBuffer, Uniform, UniformConstant};
    matches!(variable.class, Some(Uniform | UniformConstant | StorageBuffer))
}

fn bind_resources(module: &mut Module, program: &Program) -> Result<()> {
    let names = module.names();
    let name_of = |id| names.get(&id).map_or("", String::as_str);
    let variables: Vec<Variable> = module.variables().into_iter().filter(is_resource).collect();
    let counters: HashSet<u32> = variables
        .iter()
        .filter_map(|variable| module.number(variable.id, Decoration::CounterBuffer))
        .collect();
    let globals = Resource::globals();
    let mut bound = vec![];
    for variable in variables.iter().filter(|variable| !counters.contains(&variable.id)) {
        let declared =
            module.number(variable.id, Decoration::Binding).and_then(|key| program.resource(key));
        bound.push(match declared {
            Some((index, resource)) => (Some(index), variable.id, resource),
            // DXC gives `$Globals` a register before any other buffer.
            None if name_of(variable.ty).contains("$Global") => (None, variable.id, &globals),
            // The counter of a buffer that is not used.
            None if name_of(variable.id).starts_with("counter.var.") => continue,
            None => {
                return Err(Error::invalid(format!(
                    "cannot tell the register of `{}`",
                    name_of(variable.id)
                )));
            }
        });
    }
    // DXC gives the members of structs their registers late, and what stands inside a `cbuffer` last.
    bound.sort_by_key(|entry| (entry.2.is_enclosed, entry.2.name.contains('.'), entry.0));
    for (_, id, resource) in bound {
        module.move_last(id);
        let counter = module.number(id, Decoration::CounterBuffer);
        for id in [id].into_iter().chain(counter) {
            module.decorate(id, Decoration::DescriptorSet, &[resource.space]);
            module.decorate(
                id,
                Decoration::Binding,
                &[resource.register.unwrap_or(UNASSIGNED_REGISTER)],
            );
        }
        let user_type = &resource.kind.user_type;
        module.decorate(id, Decoration::UserTypeGOOGLE, &string_words(user_type));
        if resource.kind.class == Class::Srv
            && ["structuredbuffer", "byteaddressbuffer"].contains(&&**user_type)
        {
            module.decorate(id, Decoration::NonWritable, &[]);
        }
        if resource.coherent {
            module.decorate(id, Decoration::Coherent, &[]);
        }
        // A `cbuffer` block's variable has no name in glslang, and a struct's member has one of ours.
        let name = Instruction::new(Op::Name, [vec![id], string_words(&resource.name)].concat());
        let is_old_name = |found: &&mut Instruction| matches!(found.view(), (Op::Name, [named, ..]) if *named == id);
        if let Some(old) = module.preamble.iter_mut().find(is_old_name) {
            *old = name;
        }
    }
    Ok(())
}

/// Whether the input with this semantic is declared `row_major`: the last one that starts no later.
fn is_row_major(fields: &[Field], semantic: &str) -> bool {
    fn leaves<'a>(fields: &'a [Field], outer: Option<&'a str>, found: &mut Vec<(&'a str, bool)>) {
        for field in fields.iter().filter(|field| !field.is_output) {
            let semantic = outer.or(field.semantic.as_deref());
            match &field.ty {
                Type::Struct(inner) => leaves(&inner.fields, semantic, found),
                _ => found.extend(semantic.map(|semantic| (semantic, field.row_major))),
            }
        }
    }
    let (name, index) = split_semantic(semantic);
    let mut found = vec![];
    leaves(fields, None, &mut found);
    let starts =
        found.into_iter().map(|(semantic, row_major)| (split_semantic(semantic), row_major));
    let candidates =
        starts.filter(|((other, first), _)| other.eq_ignore_ascii_case(name) && *first <= index);
    candidates
        .max_by_key(|((_, first), row_major)| (*first, *row_major))
        .is_some_and(|found| found.1)
}

/// The input assembler gives a `column_major` matrix a column for each semantic index, but in
/// SPIR-V each location is one of HLSL's rows. Such an input gets the transposed type.
fn turn_matrix_inputs(module: &mut Module, parameters: &[Field]) -> Result<()> {
    let mut inputs = module.variables();
    inputs.retain(|variable| variable.class == Some(StorageClass::Input));
    inputs.sort_by_cached_key(|input| module.number(input.id, Decoration::Location));
    let mut added_locations = 0u32;
    for input in inputs {
        let Some(location) = module.number(input.id, Decoration::Location) else { continue };
        module.decorate(input.id, Decoration::Location, &[location.wrapping_add(added_locations)]);
        let semantic =
            read_string(module.decoration(input.id, Decoration::UserSemantic).unwrap_or_default());
        let mut element = input.ty;
        while let (Op::TypeArray, &[inner, _]) = module.type_of(element) {
            element = inner;
        }
        let (Op::TypeMatrix, &[vector, rows]) = module.type_of(element) else { continue };
        let (Op::TypeVector, &[scalar, columns]) = module.type_of(vector) else { continue };
        if is_row_major(parameters, &semantic) {
            continue;
        }
        let vector = module.declare_type(Op::TypeVector, &[scalar, rows]);
        let turned = module.declare_type(Op::TypeMatrix, &[vector, columns]);
        if element != input.ty || !load_transposed(module, input, turned) {
            return Err(Error::invalid(format!(
                "the array of matrices `{semantic}` must be `row_major` to be a vertex input"
            )));
        }
        added_locations = added_locations.wrapping_add(columns).wrapping_sub(rows);
    }
    Ok(())
}

/// Gives the input the type `turned`. False if it is not loaded whole.
fn load_transposed(module: &mut Module, input: Variable, turned: u32) -> bool {
    let pointer = module.declare_type(Op::TypePointer, &[StorageClass::Input as u32, turned]);
    if let Some(declaration) = module.move_last(input.id) {
        declaration.operands[0] = pointer;
    }
    for instruction in std::mem::take(&mut module.code) {
        match instruction.view() {
            (Op::Load, &[ty, result, from, ..]) if from == input.id => {
                let loaded = module.new_id();
                module.code.push(Instruction::new(Op::Load, [turned, loaded, from]));
                module.code.push(Instruction::new(Op::Transpose, [ty, result, loaded]));
            }
            (Op::AccessChain, &[_, _, base, ..]) if base == input.id => return false,
            _ => module.code.push(instruction),
        }
    }
    true
}
