//! The module's global variables and functions: their names, linkage and types, and whether they are used.

use std::collections::HashSet;

use dxilc_bitcode::{Function, Global, Linkage, Module, Type, TypeId, Value};
use dxilc_container::{Program, Version};

use super::call_graph::callees;
use super::facts::{Facts, GROUP_SHARED, without_arrays};
use super::{Faults, Rule};
use crate::shader::is_op_function;

const CONSTRUCTORS: &str = "llvm.global_ctors";

pub(super) fn is_lifetime_marker(name: &str) -> bool {
    matches!(name, "llvm.lifetime.start" | "llvm.lifetime.end")
}

pub(super) fn check(module: &Module, program: &Program, facts: &Facts, faults: &mut Faults) {
    // A variable that stands for no resource needs no name.
    let globals = module.globals.iter().zip(&facts.resource_of);
    let globals = globals.filter(|(it, resource)| resource.is_some() || !it.name.is_empty());
    let names = globals.map(|(it, _)| &it.name).chain(module.functions.iter().map(|it| &it.name));
    let mut seen = HashSet::new();
    for name in names.filter(|&name| name.is_empty() || name.contains('\0') || !seen.insert(name)) {
        faults.add(
            Rule::Symbol,
            format_args!("the name {name:?} is empty, repeated or has a zero byte"),
        );
    }
    check_functions(module, program, faults);

    let mut by_code = globals_in_code(module, facts);
    // From model 6.6 a resource's record holds a cast of its variable, which counts as a use.
    let casts = facts.roots.iter().flatten().filter(|&&(_, is_cast)| is_cast);
    for (global, _) in
        casts.filter(|it| program.is_library() && facts.resource_of[it.0.index()].is_some())
    {
        by_code[global.index()] = true;
    }
    for (at, global) in module.globals.iter().enumerate() {
        let name = &global.name;
        let is_resource = facts.resource_of[at].is_some();
        let is_own = global.address_space == GROUP_SHARED
            || (global.linkage, global.address_space) == (Linkage::Internal, 0);
        let is_shared = program.is_library()
            && (is_resource || (name == "dx.ishelper" && global.ty == TypeId::I32));
        if let Some(problem) = global_problem(module, global, program.is_library()) {
            faults.add(Rule::Symbol, format_args!("the variable {name} {problem}"));
        } else if is_own && is_resource {
            faults.add(
                Rule::Symbol,
                format_args!("the variable {name} of a resource must be external"),
            );
        } else if !is_own && !is_shared && by_code[at] {
            faults
                .add(Rule::Symbol, format_args!("code uses {name}, which is not the module's own"));
        } else if !by_code[at] && (is_own || is_shared || !program.is_library()) {
            faults.add(Rule::UnusedDeclaration, format_args!("nothing uses the variable {name}"));
        }
        if let Some(problem) = facts.storage_problem(module, global.ty).filter(|_| is_own) {
            faults.add(Rule::ValueType, format_args!("the variable {name} holds {problem}"));
        }
    }
}

fn global_problem(module: &Module, global: &Global, is_library: bool) -> Option<&'static str> {
    if global.name == CONSTRUCTORS && is_library {
        let is_list = global.linkage == Linkage::Appending
            && global.initializer.is_some()
            && are_constructors(module, global);
        return (!is_list).then_some("is no list of constructors");
    }
    match global.linkage {
        _ if global.name.starts_with("llvm.") => Some("has a reserved name"),
        Linkage::Appending | Linkage::Common | Linkage::ExternWeak => {
            Some("has a linkage that DXIL has no use for")
        }
        Linkage::External => None,
        _ => global.initializer.is_none().then_some("has no initializer, and is not external"),
    }
}

/// Each is a priority, a function that takes and gives nothing, and perhaps an `i8*`.
fn are_constructors(module: &Module, global: &Global) -> bool {
    let Type::Array { element, .. } = module[global.ty] else { return false };
    let Type::Struct { ref fields, .. } = module[element] else { return false };
    let [TypeId::I32, function, ref data @ ..] = **fields else { return false };
    let signature = module.pointee(function).and_then(|(ty, _)| module.signature(ty));
    signature == Some((TypeId::VOID, &[]))
        && data.len() <= 1
        && data.iter().all(|&it| module.pointee(it) == Some((TypeId::I8, 0)))
}

/// Whether code reaches each variable. Initializers hold no pointers to any.
fn globals_in_code(module: &Module, facts: &Facts) -> Vec<bool> {
    let mut globals = vec![false; module.globals.len()];
    let bodies = module.functions.iter().filter_map(|function| function.body.as_ref());
    for operand in bodies.flat_map(|body| body.all_operands()) {
        if let Value::Constant(id) = operand
            && let Some((global, _)) = facts.roots[id.index()]
        {
            globals[global.index()] = true;
        }
    }
    globals
}

fn check_functions(module: &Module, program: &Program, faults: &mut Faults) {
    let mut called = vec![false; module.functions.len()];
    for callee in (0..module.functions.len()).flat_map(|function| callees(module, function)) {
        called[callee] = true;
    }
    let type_problems = signature_problems(module, program.is_library());
    for (function, called) in module.functions.iter().zip(called) {
        let name = &*function.name;
        let is_reserved = name.starts_with("dx.") || name.starts_with("llvm.");
        let is_known = is_op_function(name) || is_sound_marker(module, program, function);
        if function.body.is_some() {
            if is_reserved {
                faults.add(
                    Rule::ForeignFunction,
                    format_args!("the module defines {name}, a reserved name"),
                );
            }
        } else if !called {
            faults.add(Rule::UnusedDeclaration, format_args!("nothing calls {name}"));
        } else if !is_known && (is_reserved || !program.is_library()) {
            faults.add(
                Rule::ForeignFunction,
                format_args!("{name} is neither a DXIL op nor defined here"),
            );
        }

        let problem = match (function.linkage, &module[function.ty]) {
            (Linkage::Appending | Linkage::Common | Linkage::ExternWeak, _) => {
                Some("has a linkage that DXIL has no use for")
            }
            (linkage, _) if linkage != Linkage::External && function.body.is_none() => {
                Some("has no body, and is not external")
            }
            (_, Type::Function { variadic: true, .. }) => Some("is variadic"),
            _ if !matches!(function.calling_convention, 0 | 8) => {
                Some("has an unknown calling convention")
            }
            _ => type_problems[function.ty.index()].filter(|_| !is_reserved),
        };
        if let Some(problem) = problem {
            faults.add(Rule::Symbol, format_args!("{name} {problem}"));
        }
    }
}

fn is_sound_marker(module: &Module, program: &Program, function: &Function) -> bool {
    let Some((TypeId::VOID, &[TypeId::I64, pointer])) = module.signature(function.ty) else {
        return false;
    };
    is_lifetime_marker(&function.name)
        && program.shader_model >= Version::model(6)
        && module.pointee(pointer) == Some((TypeId::I8, 0))
}

/// By type: why a function of the shader's own cannot have it, or have it in its signature.
fn signature_problems(module: &Module, is_library: bool) -> Vec<Option<&'static str>> {
    let mut problems: Vec<Option<&str>> = Vec::with_capacity(module.types().len());
    for ty in module.types() {
        let is_struct = |&ty: &TypeId| {
            let ty = module.pointee(ty).map_or(ty, |(pointee, _)| pointee);
            matches!(module[without_arrays(module, ty)], Type::Struct { .. })
        };
        problems.push(match ty {
            Type::Metadata => Some("takes metadata"),
            Type::Struct { name: Some(name), .. } if is_object(name) => {
                Some("takes or gives a resource")
            }
            Type::Function { parameters, .. }
                if !is_library && parameters.iter().any(is_struct) =>
            {
                Some("takes a struct outside a library")
            }
            _ => ty.parts().find_map(|part| problems[part.index()]),
        });
    }
    problems
}

/// The validator knows resources and streams by the names of HLSL's types.
fn is_object(name: &str) -> bool {
    fn without<'n>(name: &'n str, prefixes: &[&str]) -> &'n str {
        prefixes.iter().find_map(|it| name.strip_prefix(it)).unwrap_or(name)
    }
    let bare = without(name, &["class.", "struct."]);
    let bare = without(bare, &["RW", "RasterizerOrdered", "Append", "Consume", "Feedback"]);
    let Some((template, _)) = bare.split_once('<') else {
        let plain = [
            "SamplerState",
            "SamplerComparisonState",
            "ByteAddressBuffer",
            "RaytracingAccelerationStructure",
        ];
        return name.starts_with("dx.types.") || plain.contains(&bare);
    };
    let shape = template.strip_prefix("Texture").map(|it| it.trim_end_matches("Array"));
    let buffers = [
        "Buffer",
        "StructuredBuffer",
        "ConstantBuffer",
        "PointStream",
        "LineStream",
        "TriangleStream",
    ];
    !name.ends_with("_slice_type")
        && (matches!(shape, Some("1D" | "2D" | "2DMS" | "3D" | "Cube" | "Buffer"))
            || buffers.contains(&template))
}
