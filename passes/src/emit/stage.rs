//! An entry point's stage and modes, in DXIL's terms.

use super::callees::Callees;
use crate::analysis::mesh;
use crate::editor::Editor;
use dxilc_container::stated::Stated;
use dxilc_container::{
    EntryPoint, InputPrimitive, MeshTopology, PrimitiveTopology, StageProperties as Described,
    TessellatorDomain, TessellatorOutput, TessellatorPartitioning, WaveSize,
};
use dxilc_llvm_glue::{FunctionExt, FunctionValue, Module, Opcode};
use dxilc_shader_ir::{
    Direction, Domain, Entry, Error, Interface, Intrinsic, Primitive, Result, Spacing, Stage,
    Tessellation,
};

/// The largest factor that Direct3D has; Vulkan gives a shader no way to ask for less.
const MAX_TESS_FACTOR: f32 = 64.0;

/// Optimizing may have shown that the call which a mesh or task shader needs is not always reached.
pub(super) fn settle_mesh_calls(module: &Module<'_>, interface: &Interface) -> Result<()> {
    for entry in &interface.entries {
        let code =
            || module.function(&entry.name).into_iter().flat_map(FunctionValue::instructions);
        match entry.stage {
            Stage::Task => mesh::check_entry(module, entry).map_err(|_| {
                Error::unsupported(
                    "the task shader has a path that never dispatches, and DXIL's may have none",
                )
            })?,
            // The stores of the system values need a call to follow.
            Stage::Mesh if mesh::counts_of(module, entry).is_none() => {
                if let Some(first) = code().find(|it| it.opcode() != Some(Opcode::Alloca)) {
                    let editor = Editor::new(module);
                    editor.position_before(first);
                    editor.intrinsic(Intrinsic::MeshCounts, &[editor.word(0); 2]);
                }
            }
            // Giving a loop one entry or one exit joins paths, which may hide that the call comes first.
            Stage::Mesh if interface.original.is_none() => {
                mesh::check_entry(module, entry).map_err(|_| {
                    Error::unsupported(
                        "in DXIL's form of the mesh shader's loops, a store may come before it sets its counts: set them before the loops",
                    )
                })?
            }
            _ => {}
        }
    }
    Ok(())
}

/// The entry point, with empty signatures.
pub(super) fn describe<'c>(
    module: &Module<'c>,
    entry: &Entry,
    stated: Option<&Stated>,
    callees: &Callees<'_, 'c>,
) -> Result<EntryPoint> {
    let modes = &entry.modes;
    let lacks =
        |what: &str| Error::invalid(format!("the {} shader has no {what}", entry.stage.name()));
    let threads = || modes.workgroup_size.ok_or_else(|| lacks("workgroup size"));
    let tessellation = || modes.tessellation.as_ref().ok_or_else(|| lacks("tessellation modes"));
    // The only struct that a mesh or task shader hands to an op is its payload.
    let mesh_payload = || {
        let name = callees.list.iter().find_map(|callee| callee.signature.structure);
        name.map_or(0, |name| module.size_of(module.context().named_structure(name, &[])) as u32)
    };
    let parameter = |index: usize| {
        let function = module.function(&entry.name).filter(|it| index < it.parameters().len());
        let pointee = function.and_then(|function| function.pointee_of_parameter(index));
        pointee.map(|ty| module.size_of(ty) as u32).ok_or_else(|| lacks("`byref` struct parameter"))
    };

    let stage = match entry.stage {
        Stage::Vertex => Described::Vertex,
        Stage::Fragment => Described::Pixel { early_depth_stencil: modes.early_depth_stencil },
        Stage::Compute => Described::Compute {
            threads: threads()?,
            wave_size: modes.wave_size.map(|min| WaveSize { min, max: 0, preferred: 0 }),
        },
        Stage::Geometry => {
            let geometry = modes.geometry.ok_or_else(|| lacks("geometry modes"))?;
            let outputs = entry.varyings.iter().filter(|it| it.direction == Direction::Output);
            Described::Geometry {
                input: match geometry.input {
                    Primitive::Points => InputPrimitive::Point,
                    Primitive::Lines => InputPrimitive::Line,
                    Primitive::Triangles => InputPrimitive::Triangle,
                    Primitive::LinesWithAdjacency => InputPrimitive::LineWithAdjacency,
                    Primitive::TrianglesWithAdjacency => InputPrimitive::TriangleWithAdjacency,
                },
                topology: match geometry.output {
                    Primitive::Points => PrimitiveTopology::PointList,
                    Primitive::Lines | Primitive::LinesWithAdjacency => {
                        PrimitiveTopology::LineStrip
                    }
                    _ => PrimitiveTopology::TriangleStrip,
                },
                max_vertices: geometry.max_vertices,
                instances: geometry.instances.max(1),
                stream_mask: outputs.fold(0, |mask, it| mask | 1 << (it.stream & 3)).max(1),
            }
        }
        Stage::TessellationControl => {
            let mode = tessellation()?;
            Described::Hull {
                patch_function: mode
                    .patch_function
                    .clone()
                    .ok_or_else(|| lacks("patch function"))?,
                input_control_points: mode.input_points,
                output_control_points: mode.output_points,
                domain: domain(mode),
                partitioning: match mode.spacing {
                    Spacing::Equal => TessellatorPartitioning::Integer,
                    Spacing::FractionalEven => TessellatorPartitioning::FractionalEven,
                    Spacing::FractionalOdd => TessellatorPartitioning::FractionalOdd,
                    other => unreachable!("DXIL has no spacing {other:?}"),
                },
                output: match mode.domain {
                    _ if mode.point_mode => TessellatorOutput::Point,
                    Domain::Isolines => TessellatorOutput::Line,
                    _ if mode.clockwise => TessellatorOutput::TriangleCw,
                    _ => TessellatorOutput::TriangleCcw,
                },
                max_tess_factor: match stated.and_then(|it| it.max_tess_factor) {
                    None => MAX_TESS_FACTOR,
                    Some(own @ 1.0..=MAX_TESS_FACTOR) => own,
                    Some(_) => return Err(lacks("greatest factor from 1 to 64")),
                },
            }
        }
        Stage::TessellationEvaluation => {
            let mode = tessellation()?;
            Described::Domain { domain: domain(mode), input_control_points: mode.input_points }
        }
        Stage::Task => {
            Described::Amplification { threads: threads()?, payload_size: mesh_payload() }
        }
        Stage::Mesh => {
            let mesh = modes.mesh.ok_or_else(|| lacks("mesh modes"))?;
            Described::Mesh {
                threads: threads()?,
                max_vertices: mesh.max_vertices,
                max_primitives: mesh.max_primitives,
                topology: match mesh.output {
                    Primitive::Lines => MeshTopology::Line,
                    Primitive::Triangles => MeshTopology::Triangle,
                    _ => {
                        return Err(Error::unsupported(
                            "Direct3D's mesh shaders make only lines and triangles",
                        ));
                    }
                },
                payload_size: mesh_payload().max(mesh.payload_bytes),
            }
        }
        Stage::RayGeneration => Described::RayGeneration,
        Stage::Intersection => Described::Intersection,
        Stage::AnyHit => {
            Described::AnyHit { payload_size: parameter(0)?, attribute_size: parameter(1)? }
        }
        Stage::ClosestHit => {
            Described::ClosestHit { payload_size: parameter(0)?, attribute_size: parameter(1)? }
        }
        Stage::Miss => Described::Miss { payload_size: parameter(0)? },
        Stage::Callable => Described::Callable { parameter_size: parameter(0)? },
        other => unreachable!("DXIL has no {other} stage"),
    };
    Ok(EntryPoint::new(&entry.name, stage))
}

/// How many vertices a tessellation or geometry shader reads.
pub(super) fn input_vertices(stage: &Described) -> u32 {
    match *stage {
        Described::Geometry { input, .. } => match input {
            InputPrimitive::Undefined | InputPrimitive::Point => 1,
            InputPrimitive::Line => 2,
            InputPrimitive::Triangle => 3,
            InputPrimitive::LineWithAdjacency => 4,
            InputPrimitive::TriangleWithAdjacency => 6,
            InputPrimitive::Patch(points) => points.into(),
        },
        Described::Hull { input_control_points, .. }
        | Described::Domain { input_control_points, .. } => input_control_points,
        _ => 1,
    }
}

fn domain(mode: &Tessellation) -> TessellatorDomain {
    match mode.domain {
        Domain::Isolines => TessellatorDomain::IsoLine,
        Domain::Triangles => TessellatorDomain::Triangle,
        Domain::Quads => TessellatorDomain::Quad,
        other => unreachable!("DXIL has no domain {other:?}"),
    }
}
