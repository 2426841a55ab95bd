//! Gives inputs and outputs their semantics, which glslang's C interface cannot ask for.
//!
//! glslang splits structs and arrays into variables that are named by their path, such as
//! `input.lights[1].color` or `@entryPointOutput.position`. The path leads through the declarations.

use crate::hlsl::{Field, Program, Type, split_semantic};
use crate::module::{Module, Variable, string_words};
use crate::{Error, Result, Stage};
use spirv::{BuiltIn, Capability, Decoration, Op, StorageClass};
use std::collections::HashMap;
use std::ptr;

pub(super) fn add(module: &mut Module, program: &Program, entry: &str, stage: Stage) -> Result<()> {
    let names = module.names();
    let mut variables = module.variables();
    variables.retain(|variable| {
        matches!(variable.class, Some(StorageClass::Input | StorageClass::Output))
    });
    variables.sort_by_cached_key(|variable| module.number(variable.id, Decoration::Location));
    // How many indices the earlier variables under one semantic have taken.
    let mut taken = HashMap::new();
    for variable in variables {
        let path = names.get(&variable.id).map_or("", String::as_str);
        let is_built_in = module.decoration(variable.id, Decoration::BuiltIn).is_some();
        let Some((owner, leaf, semantic)) = follow(program, entry, path) else {
            if is_built_in {
                continue;
            }
            let path = path
                .replace("@entryPointOutput", "the result")
                .replace("@patchConstantOutput", "the result");
            return Err(Error::invalid(format!("`{path}` has no semantic")));
        };
        let (name, first) = split_semantic(semantic);
        if name.eq_ignore_ascii_case("SV_ShadingRate") && make_shading_rate(module, variable, stage)
        {
            continue;
        }
        let is_target = stage == Stage::Pixel && name.eq_ignore_ascii_case("SV_Target");
        let is_system_value = name.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("SV_"));
        if is_system_value && !is_built_in && !is_target && !may_be_ordinary(name) {
            return Err(Error::invalid(format!(
                "glslang does not know `{semantic}`; try `--frontend dxc`"
            )));
        }
        let before: &mut u32 = taken.entry((ptr::from_ref(owner), variable.class)).or_default();
        let index = first.saturating_add(*before);
        let text = if *before == 0 { semantic.to_owned() } else { format!("{name}{index}") };
        *before += rows(
            module,
            variable,
            stage == Stage::Vertex
                && variable.class == Some(StorageClass::Input)
                && !leaf.row_major,
        );
        module.decorate(variable.id, Decoration::UserSemantic, &string_words(&text));
        if is_target {
            module.decorate(variable.id, Decoration::Location, &[index]);
        }
    }
    Ok(())
}

/// glslang takes it for an ordinary value. False if it is none that this stage can have.
fn make_shading_rate(module: &mut Module, variable: Variable, stage: Stage) -> bool {
    let built_in = match (stage, variable.class) {
        (Stage::Pixel, Some(StorageClass::Input)) => BuiltIn::ShadingRateKHR,
        (Stage::Vertex | Stage::Geometry, Some(StorageClass::Output)) => {
            BuiltIn::PrimitiveShadingRateKHR
        }
        _ => return false,
    };
    let location = [variable.id, Decoration::Location as u32];
    module
        .annotations
        .retain(|note| note.op() != Op::Decorate || !note.operands.starts_with(&location));
    module.decorate(variable.id, Decoration::BuiltIn, &[built_in as u32]);
    module.require(Op::Extension, &string_words("SPV_KHR_fragment_shading_rate"));
    module.require(Op::Capability, &[Capability::FragmentShadingRateKHR as u32]);
    true
}

/// System values that some stages only pass along.
fn may_be_ordinary(name: &str) -> bool {
    const NAMES: &[&str] = &[
        "SV_Position",
        "SV_InstanceID",
        "SV_PrimitiveID",
        "SV_RenderTargetArrayIndex",
        "SV_ViewportArrayIndex",
        "SV_ClipDistance",
        "SV_CullDistance",
    ];
    NAMES.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// The outermost field on the path that has a semantic, the last field, and that semantic.
fn follow<'p>(
    program: &'p Program,
    entry: &str,
    path: &str,
) -> Option<(&'p Field, &'p Field, &'p str)> {
    let function = program.functions.get(entry)?;
    let patch_function =
        function.patch_function.as_ref().and_then(|name| program.functions.get(name));
    let mut steps = path.split('.').map(|step| step.split('[').next().unwrap_or(step));
    let mut field = match steps.next()? {
        "@entryPointOutput" => &function.result,
        "@patchConstantOutput" => &patch_function?.result,
        name => {
            let functions = [function].into_iter().chain(patch_function);
            functions
                .flat_map(|function| &function.parameters)
                .find(|parameter| parameter.name == name)?
        }
    };
    let mut owner = field;
    for step in steps {
        let Type::Struct(definition) = &field.ty else { return None };
        field = definition.fields.iter().find(|member| member.name == step)?;
        if owner.semantic.is_none() {
            owner = field;
        }
    }
    Some((owner, field, owner.semantic.as_deref()?))
}

/// How many semantic indices a variable takes. The only arrays left are those over vertices.
fn rows(module: &Module, variable: Variable, by_columns: bool) -> u32 {
    let mut ty = variable.ty;
    while let (Op::TypeArray, &[element, _]) = module.type_of(ty) {
        ty = element;
    }
    match module.type_of(ty) {
        (Op::TypeMatrix, &[row, _]) if by_columns => {
            module.type_of(row).1.get(1).copied().unwrap_or(1)
        }
        (Op::TypeMatrix, &[_, rows]) => rows,
        _ => 1,
    }
}
