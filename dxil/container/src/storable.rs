//! Refuses a program that the fixed-size fields of the parts would store as something else.

use rustc_hash::FxHashSet;

use crate::enums::ShaderKind;
use crate::error::WriteError;
use crate::program::{Element, EntryPoint, Program, StageProperties, Version, unmangled};
use crate::subobject::Subobject;

const MOST_REGISTERS: u32 = 32;
const OFFLINE_LIBRARY: Version = Version::model(15);

fn require(holds: bool, problem: impl FnOnce() -> String) -> Result<(), WriteError> {
    if holds { Ok(()) } else { Err(WriteError::Program(problem())) }
}

fn check_name(name: &str) -> Result<(), WriteError> {
    require(!name.contains('\0'), || format!("the name {name:?} holds a zero byte"))
}

#[doc(hidden)]
pub fn check_storable(program: &Program) -> Result<(), WriteError> {
    let Program { kind, shader_model: model, validator, .. } = *program;
    require(kind.profile().is_some(), || format!("a {kind} shader must be in a library"))?;
    require(model != OFFLINE_LIBRARY, || {
        "a `lib_6_x` library is only for DXC's linker, and no validator signs one".into()
    })?;
    require((Version::model(0)..=Version::model(10)).contains(&model), || {
        format!("shader model {model} is unknown")
    })?;
    require((Version::validator(0)..=Version::validator(10)).contains(&validator), || {
        format!("validator version {validator} is not among 1.0 to 1.10")
    })?;
    require(validator.minor >= model.minor, || {
        format!("validator {validator} does not know shader model {model}")
    })?;
    require(
        program.is_library()
            || matches!(&program.entry_points[..], [only] if only.stage.kind() == kind),
        || format!("a {kind} shader has exactly one entry point, of that stage"),
    )?;
    for resource in &program.resources {
        check_name(&resource.name)?;
        let fits = |count: u32| {
            count != u32::MAX
                && count
                    .checked_sub(1)
                    .and_then(|more| resource.register.checked_add(more))
                    .is_some()
        };
        let awaits_linker = program.is_library() && !resource.is_bound();
        require(awaits_linker || resource.count.is_none_or(fits), || {
            format!(
                "the range at {}{} is empty or runs past the last register",
                resource.class.letter(),
                resource.register
            )
        })?;
    }
    if !program.subobjects.is_empty() {
        check_subobjects(program)?;
    }
    program.entry_points.iter().try_for_each(|entry| check_entry(program, entry))
}

fn check_subobjects(program: &Program) -> Result<(), WriteError> {
    require(program.is_library() && program.validator >= Version::validator(4), || {
        "subobjects need a library, and validator 1.4".into()
    })?;
    let mut seen = FxHashSet::default();
    for Subobject { name, kind } in &program.subobjects {
        require(!name.is_empty(), || "a subobject needs a name".into())?;
        require(seen.insert(name), || format!("two subobjects are named {name:?}"))?;
        kind.references().into_iter().chain([name]).try_for_each(|name| check_name(name))?;
    }
    Ok(())
}

fn check_entry(program: &Program, entry: &EntryPoint) -> Result<(), WriteError> {
    let name = &entry.name;
    check_name(name)?;
    require(!program.is_library() || unmangled(&entry.function) == name, || {
        format!(
            "a library exports {name:?} under the name of its function, which is {:?}",
            entry.function
        )
    })?;
    if let StageProperties::Compute { wave_size: Some(size), .. } = entry.stage {
        require(size.max == 0 || program.shader_model >= Version::model(8), || {
            "a range of wave sizes needs shader model 6.8".into()
        })?;
    }
    if let StageProperties::Node(node) = &entry.stage {
        let targets = node.outputs.iter().map(|port| &port.target);
        let mut ids = targets.chain([&node.id, &node.shares_input_of]).flatten();
        ids.try_for_each(|id| check_name(&id.name))?;
    }
    let has_third =
        matches!(entry.stage.kind(), ShaderKind::Hull | ShaderKind::Domain | ShaderKind::Mesh);
    require(has_third || entry.patch_or_primitive.is_empty(), || {
        format!("{name:?} cannot have a third signature")
    })?;
    for signature in entry.signatures() {
        require(signature.len() <= u8::MAX.into(), || {
            format!("a signature of {name:?} has more than 255 elements")
        })?;
        signature.iter().try_for_each(check_element)?;
    }
    Ok(())
}

fn check_element(element: &Element) -> Result<(), WriteError> {
    check_name(&element.semantic)?;
    let rows_fit = element.rows() > 0
        && element.row.unwrap_or(0).saturating_add(element.rows()) <= MOST_REGISTERS;
    let columns_fit = element.columns > 0 && element.column.saturating_add(element.columns) <= 4;
    require(rows_fit && columns_fit && element.stream < 4, || {
        format!(
            "the element {:?} lies outside the 32 rows, 4 columns and 4 streams of a signature",
            element.name()
        )
    })
}
