//! What a module's code needs: its shader flags, exactly as the validator of the program's version
//! derives them, faults included. The validator demands equality, so nothing here may be "safer".

mod columns;
mod function;
mod handles;
mod library;
mod uniforms;

use dxilc_bitcode::{FunctionId, Module};
use dxilc_ops::OpTable;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::enums::{ResourceClass, ResourceKind, ShaderKind, SystemValue};
use crate::flags::ShaderFlags;
use crate::program::{EntryPoint, Program, StageProperties, Version};
pub(crate) use columns::mark_used_columns;
use function::{FunctionUsage, Scanner};
pub(crate) use library::describe_functions;
pub(crate) use uniforms::{UniformReads, uniform_reads};

pub(crate) struct Usage {
    /// For the entry point's metadata.
    pub flags: ShaderFlags,
    /// Indices of the program's resources that 64-bit atomics work on.
    pub atomic64_resources: Vec<usize>,
    /// One for each function with a body, in the module's order.
    functions: SmallVec<[FunctionUsage; 2]>,
}

/// The shader flags that the program's metadata must hold for this code.
pub fn shader_flags(module: &Module, program: &Program, ops: &OpTable) -> ShaderFlags {
    Usage::of(module, program, ops).flags
}

impl Usage {
    pub fn of(module: &Module, program: &Program, ops: &OpTable) -> Self {
        let entries: FxHashMap<_, _> = program
            .entry_points
            .iter()
            .enumerate()
            .map(|(at, entry)| (&*entry.function, at))
            .collect();
        let mut scanner = Scanner::new(module, program, ops);
        let mut functions = SmallVec::<[FunctionUsage; 2]>::new();
        for (id, function) in (0..).map(FunctionId).zip(&module.functions) {
            let Some(body) = &function.body else { continue };
            let mut usage = scanner.scan(id, body);
            usage.entry = entries.get(&*function.name).copied();
            if let Some(entry) = usage.entry {
                usage.flags |=
                    entry_flags(&program.entry_points[entry], usage.flags, program.validator);
            }
            usage.flags = as_seen_by_validator(usage.flags, program);
            functions.push(usage);
        }

        let mut flags =
            functions.iter().fold(resource_flags(program), |all, usage| all | usage.flags);
        if flags.contains(ShaderFlags::USES_DERIVATIVES) && is_mesh_stage(program.kind) {
            flags |= ShaderFlags::DERIVATIVES_IN_MESH_STAGES;
        }
        if program.is_library() {
            library::inherit_from_callees(&mut functions, program);
            flags = functions.iter().fold(flags, |all, usage| all | usage.flags);
        } else if let [
            EntryPoint { stage: StageProperties::Pixel { early_depth_stencil: true }, .. },
        ] = program.entry_points[..]
        {
            flags |= ShaderFlags::EARLY_DEPTH_STENCIL;
        }
        flags -= ShaderFlags::USES_DERIVATIVES | ShaderFlags::REQUIRES_GROUP;
        flags.set(ShaderFlags::NATIVE_16_BIT, program.native_16_bit);
        flags.extend(program.chosen_flags.iter().map(|&flag| ShaderFlags::from(flag)));
        Self {
            flags: with_aliasing(flags, program),
            atomic64_resources: scanner.atomic64_resources,
            functions,
        }
    }
}

fn is_mesh_stage(kind: ShaderKind) -> bool {
    matches!(kind, ShaderKind::Mesh | ShaderKind::Amplification)
}

/// What follows from an entry point's stage and signatures, given the flags of its code.
fn entry_flags(entry: &EntryPoint, code: ShaderFlags, validator: Version) -> ShaderFlags {
    use ShaderKind::{Domain, Geometry, Hull, Pixel, Vertex};
    let kind = entry.stage.kind();
    let inputs = entry.inputs.iter().map(|element| (element.system_value, true));
    let outputs = entry.outputs.iter().map(|element| (element.system_value, false));
    let mut flags = ShaderFlags::empty();
    for (value, input) in inputs.chain(outputs) {
        let is_routing =
            matches!(value, SystemValue::RenderTargetArrayIndex | SystemValue::ViewportArrayIndex);
        flags |= match (value, input, kind) {
            (_, true, Hull | Domain) if is_routing && validator < Version::validator(4) => continue,
            (_, true, Geometry | Hull | Domain) | (_, false, Vertex | Hull | Domain)
                if is_routing =>
            {
                ShaderFlags::LAYER_OR_VIEWPORT_FROM_ANY_STAGE
            }
            (SystemValue::ShadingRate, ..) => ShaderFlags::SHADING_RATE,
            (SystemValue::Barycentrics, true, _) => ShaderFlags::BARYCENTRICS,
            (SystemValue::StencilRef, false, Pixel) => ShaderFlags::STENCIL_REF,
            _ => ShaderFlags::empty(),
        };
    }
    flags.set(
        ShaderFlags::DERIVATIVES_IN_MESH_STAGES,
        is_mesh_stage(kind) && code.contains(ShaderFlags::USES_DERIVATIVES),
    );
    flags
}

/// Takes from one function's flags what an older validator did not notice.
fn as_seen_by_validator(mut flags: ShaderFlags, program: &Program) -> ShaderFlags {
    // Validator 1.9.2602 still overlooks sampler feedback.
    flags -= ShaderFlags::SAMPLER_FEEDBACK;
    if program.validator < Version::validator(6) {
        flags -= ShaderFlags::BARYCENTRICS;
    }
    if program.validator < Version::validator(8) {
        flags -= ShaderFlags::USES_DERIVATIVES | ShaderFlags::REQUIRES_GROUP;
        if !is_mesh_stage(program.kind) {
            flags -= ShaderFlags::DERIVATIVES_IN_MESH_STAGES;
        }
        if program.validator >= Version::validator(5)
            && program.subobjects.iter().any(|subobject| subobject.kind.needs_tier_1_1())
        {
            flags |= ShaderFlags::RAYTRACING_TIER_1_1;
        }
        // Declaring a UAV counted as using it in every function.
        for uav in program.resources_of(ResourceClass::Uav) {
            flags |= ShaderFlags::UAVS_DO_NOT_ALIAS;
            if uav.kind.is_multisampled() {
                flags |= ShaderFlags::WRITABLE_MSAA_TEXTURES;
            }
        }
    }
    flags.set(ShaderFlags::NATIVE_16_BIT, program.native_16_bit);
    flags
}

/// What follows from the declared resources, used or not.
fn resource_flags(program: &Program) -> ShaderFlags {
    use ShaderKind::{Compute, Domain, Geometry, Hull, Pixel, Vertex};
    let uavs = program.resources_of(ResourceClass::Uav);
    let count = if program.validator < Version::validator(6) {
        uavs.clone().count() as u64
    } else {
        uav_registers(program)
    };
    let unusual_stage = if program.validator < Version::validator(8) {
        !matches!(program.kind, Compute | Pixel)
    } else {
        matches!(program.kind, Vertex | Hull | Domain | Geometry)
    };
    let is_untyped =
        |kind| matches!(kind, ResourceKind::RawBuffer | ResourceKind::StructuredBuffer);

    let mut flags = ShaderFlags::empty();
    flags.set(ShaderFlags::MANY_UAVS, count > 8);
    flags.set(ShaderFlags::UAVS_AT_EVERY_STAGE, count > 0 && unusual_stage);
    flags
        .set(ShaderFlags::RASTERIZER_ORDERED_VIEWS, uavs.clone().any(|uav| uav.rasterizer_ordered));
    flags.set(
        ShaderFlags::RAW_AND_STRUCTURED_BUFFERS,
        program.resources.iter().any(|found| is_untyped(found.kind)),
    );
    flags
}

fn uav_registers(program: &Program) -> u64 {
    program
        .resources_of(ResourceClass::Uav)
        .map(|uav| u64::from(uav.count.unwrap_or(u32::MAX)))
        .sum()
}

/// `flags` come with `UAVS_DO_NOT_ALIAS` whenever a UAV is used; this keeps it only where it is meant.
fn with_aliasing(flags: ShaderFlags, program: &Program) -> ShaderFlags {
    let others = flags - ShaderFlags::UAVS_DO_NOT_ALIAS;
    if program.shader_model < Version::model(7) {
        others
    } else if !program.uavs_may_alias || flags == others {
        flags
    } else if !others.is_empty() {
        others
    } else if uav_registers(program) == 1 {
        flags
    } else {
        // The validator reads a word of zeros as "no aliasing" and then misses that bit. Another
        // bit that only forbids things makes the word count.
        ShaderFlags::DISABLE_MATH_REFACTORING
    }
}
