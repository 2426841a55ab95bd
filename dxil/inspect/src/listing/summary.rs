//! The comments that open a listing: stage, features, signatures and bindings.

use std::fmt::{self, Write};

use dxilc_container::{Container, Element, EntryPoint, Interpolation, PartName, Program};
use dxilc_container::{Declared, Node, NodeId, Port, ReadError, SystemValue, read_program};
use dxilc_container::{
    ProgramHeader, Resource, ResourceClass, ResourceKind, ShaderKind, StageProperties,
};

pub fn write(
    out: &mut impl Write,
    container: Option<&Container>,
    declared: &Result<Declared, ReadError>,
    ops: &dxilc_ops::OpTable,
) -> fmt::Result {
    if let Some(container) = container {
        let parts: Vec<_> = container.parts.iter().map(|part| part.name.to_string()).collect();
        writeln!(out, "; Parts: {}", parts.join(" "))?;
        writeln!(out, "; Digest: {}", hex(&container.digest))?;
        if let Some(hash) = container.part(PartName::HASH).and_then(|part| part.data.get(4..)) {
            writeln!(out, "; Shader hash: {}", hex(hash))?;
        }
    }
    let declared = match declared {
        Ok(declared) => declared,
        Err(error) => return writeln!(out, "; The metadata cannot be summarized: {error}"),
    };
    let program = &declared.program;
    writeln!(out, "; Profile: {}, validator {}", program.profile(), program.validator)?;
    let features: Vec<_> =
        declared.flags.features_in(ops).iter_names().map(|(name, _)| name).collect();
    if !features.is_empty() {
        writeln!(out, "; Needs: {}", features.join(" "))?;
    }
    for entry in &program.entry_points {
        entry_point(out, entry)?;
    }
    let statistics = container.and_then(|container| container.part(PartName::STATISTICS));
    bindings(out, statistics.and_then(|part| reflected(part.data)).as_ref().unwrap_or(program))
}

/// DXC moves the names of resources to a second module.
pub fn reflected(statistics: &[u8]) -> Option<Program> {
    let (_, bitcode) = ProgramHeader::read(statistics).ok()?;
    let mut module = dxilc_bitcode::read(bitcode).ok()?;
    // That module only declares its entry points, which `read_program` would refuse.
    for function in &mut module.functions {
        function.body.get_or_insert_default();
    }
    Some(read_program(&module).ok()?.program)
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn entry_point(out: &mut impl Write, entry: &EntryPoint) -> fmt::Result {
    let kind = entry.stage.kind();
    writeln!(out, ";\n; Entry point {}: {kind}", entry.name.escape_debug())?;
    for property in properties(&entry.stage) {
        writeln!(out, ";   {property}")?;
    }
    let third = if kind == ShaderKind::Mesh { "Primitive" } else { "Patch constant" };
    for (title, elements) in ["Input", "Output", third].into_iter().zip(entry.signatures()) {
        let columns = ["Name", "Index", "Mask", "Register", "SysValue", "Format", "Used", "Mode"];
        table(out, &format!("{title} signature"), columns, elements.iter().flat_map(rows))?;
    }
    Ok(())
}

fn properties(stage: &StageProperties) -> Vec<String> {
    let mut lines = match stage {
        StageProperties::Pixel { early_depth_stencil: true } => {
            vec!["early depth and stencil".into()]
        }
        StageProperties::Node(node) => node_properties(node),
        StageProperties::Geometry { input, topology, max_vertices, instances, stream_mask } => {
            vec![
                format!("input: {input:?}, instances: {instances}"),
                format!("output: {topology}, at most {max_vertices} vertices"),
                format!("streams: {stream_mask:#06b}"),
            ]
        }
        StageProperties::Hull {
            patch_function,
            input_control_points,
            output_control_points,
            domain,
            partitioning,
            output,
            max_tess_factor,
        } => vec![
            format!("patch function: {}", patch_function.escape_debug()),
            format!("control points: {input_control_points} in, {output_control_points} out"),
            format!("domain: {domain}, partitioning: {partitioning}, output: {output}"),
            format!("largest factor: {max_tess_factor}"),
        ],
        StageProperties::Domain { domain, input_control_points } => {
            vec![format!("domain: {domain}, control points: {input_control_points}")]
        }
        StageProperties::Mesh { max_vertices, max_primitives, topology, payload_size, .. } => vec![
            format!("output: {topology}, {max_vertices} vertices, {max_primitives} primitives"),
            format!("payload: {payload_size} bytes"),
        ],
        StageProperties::Amplification { payload_size, .. } => {
            vec![format!("payload: {payload_size} bytes")]
        }
        _ => Vec::new(),
    };
    lines.extend(stage.wave_size().map(|size| match size.max > size.min {
        true => format!("wave size: {} to {}, preferred {}", size.min, size.max, size.preferred),
        false => format!("wave size: {}", size.min),
    }));
    let (payload, attributes) = stage.ray_sizes();
    lines.extend(payload.map(|size| format!("payload: {size} bytes")));
    lines.extend(attributes.map(|size| format!("attributes: {size} bytes")));
    lines.extend(stage.threads().map(|[x, y, z]| format!("threads: {x} x {y} x {z}")));
    lines
}

fn node_properties(node: &Node) -> Vec<String> {
    let id = |id: &NodeId| format!("{}[{}]", id.name.escape_debug(), id.index);
    let grid = |[x, y, z]: [u32; 3]| format!("{x} x {y} x {z}");
    let unless_zero = |number: u32| (number != 0).then_some(number);
    let port = |port: &Port| {
        let details = [
            Some(format!("{}<{} bytes>", port.kind, port.record_size)),
            port.target.as_ref().map(|target| format!("to {}", id(target))),
            unless_zero(port.array_size).map(|size| match size {
                u32::MAX => "unbounded".into(),
                _ => format!("{size} nodes"),
            }),
            unless_zero(port.max_records).map(|most| format!("at most {most} records")),
            port.shares_max_records_with.map(|at| format!("within the records of output {at}")),
            port.grid_field.map(|field| format!("grid at byte {}", field.offset)),
        ];
        Vec::from_iter(details.into_iter().flatten()).join(", ")
    };
    let lines = [
        node.id.as_ref().map(|it| format!("ID: {}", id(it))),
        Some(format!("launch: {}", node.launch)),
        node.is_program_entry.then(|| "program entry".into()),
        node.local_root_arguments.map(|index| format!("local root arguments: {index}")),
        node.shares_input_of.as_ref().map(|it| format!("shares the input of: {}", id(it))),
        node.dispatch_grid.map(|it| format!("grid: {}", grid(it))),
        node.max_dispatch_grid.map(|it| format!("grid: at most {}", grid(it))),
        unless_zero(node.max_recursion_depth).map(|depth| format!("recursion: {depth} levels")),
    ];
    let inputs = node.inputs.iter().map(|it| format!("input: {}", port(it)));
    let outputs =
        node.outputs.iter().enumerate().map(|(at, it)| format!("output {at}: {}", port(it)));
    lines.into_iter().flatten().chain(inputs).chain(outputs).collect()
}

/// One for each register of an element.
fn rows(element: &Element) -> impl Iterator<Item = [String; 8]> {
    let letters = |mask: u8| {
        let columns = (0..).zip("xyzw".chars());
        columns.map(|(bit, letter)| if mask >> bit & 1 != 0 { letter } else { '.' }).collect()
    };
    let stream = if element.stream == 0 { String::new() } else { format!("m{}:", element.stream) };
    (0..).zip(&element.indices).map(move |(offset, index)| {
        let register = element.row.map(|row| (u64::from(row) + offset).to_string());
        [
            format!("{stream}{}", element.name().escape_debug().take(64).collect::<String>()),
            index.to_string(),
            letters(element.mask()),
            register.unwrap_or_else(|| "-".into()),
            unless(element.system_value, SystemValue::Arbitrary),
            element.component_type.to_string(),
            letters(element.in_register(element.usage_mask)),
            unless(element.interpolation, Interpolation::Undefined),
        ]
    })
}

fn unless<T: PartialEq + fmt::Display>(value: T, absent: T) -> String {
    if value == absent { "-".into() } else { value.to_string() }
}

fn bindings(out: &mut impl Write, program: &Program) -> fmt::Result {
    let rows = program.resources_in_part_order().map(|(id, resource)| {
        let letter = match resource.class {
            ResourceClass::Srv => "t",
            ResourceClass::Uav => "u",
            ResourceClass::Cbv => "b",
            ResourceClass::Sampler => "s",
        };
        let name = if resource.name.is_empty() { "-" } else { &resource.name };
        [
            name.escape_debug().collect(),
            describe_resource(resource),
            id.to_string(),
            format!("{letter}{}", resource.register),
            resource.space.to_string(),
            resource.count.map_or_else(|| "unbounded".into(), |count| count.to_string()),
        ]
    });
    table(out, "Resource bindings", ["Name", "Type", "ID", "Register", "Space", "Count"], rows)
}

/// Much as HLSL would declare it.
pub fn describe_resource(resource: &Resource) -> String {
    let access = match resource.class {
        ResourceClass::Uav if resource.rasterizer_ordered => "RasterizerOrdered",
        ResourceClass::Uav => "RW",
        _ => "",
    };
    let detail = match resource.kind {
        ResourceKind::CBuffer => format!("<{} bytes>", resource.cbuffer_size),
        ResourceKind::Sampler if resource.comparison_sampler => "<comparison>".into(),
        ResourceKind::StructuredBuffer => {
            let counter = if resource.has_counter { ", counter" } else { "" };
            format!("<stride={}{counter}>", resource.stride)
        }
        kind if kind.is_typed() => format!("<{}>", resource.element_type),
        _ => String::new(),
    };
    let coherent = match (resource.globally_coherent, resource.reorder_coherent) {
        (true, _) => "globallycoherent ",
        (_, true) => "reordercoherent ",
        _ => "",
    };
    format!("{coherent}{access}{}{detail}", resource.kind)
}

/// Writes nothing if there are no rows.
fn table<const N: usize>(
    out: &mut impl Write,
    title: &str,
    columns: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> fmt::Result {
    const WIDEST: usize = 64;
    let rows: Vec<_> = rows.collect();
    if rows.is_empty() {
        return Ok(());
    }
    let widths: [usize; N] = std::array::from_fn(|column| {
        let lengths = rows.iter().map(|row| row[column].len().min(WIDEST));
        lengths.fold(columns[column].len(), usize::max)
    });
    writeln!(out, ";\n; {title}:")?;
    let head = [columns.map(String::from), widths.map(|width| "-".repeat(width))];
    for row in head.iter().chain(&rows) {
        let cells: Vec<_> = row.iter().zip(widths).map(|(cell, w)| format!("{cell:w$}")).collect();
        writeln!(out, ";   {}", cells.join("  ").trim_end())?;
    }
    Ok(())
}
