//! The properties of each stage against Direct3D's limits, and the type of its function.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use dxilc_bitcode::{Function, FunctionId, Module, Type, TypeId};
use dxilc_container::{
    Element, EntryPoint, InputPrimitive, MeshTopology, PrimitiveTopology, ShaderKind,
    StageProperties,
};
use dxilc_container::{GroupSharedUse, Version, WaveSize, registers_used};
use dxilc_container::{
    SystemValue, TessellatorDomain, TessellatorOutput, TessellatorPartitioning, TypeSizes,
};

use super::call_graph::has_group;
use super::facts::GROUP_SHARED;
use super::{Faults, Rule, nodes};
use crate::shader::Shader;

const LARGEST_PAYLOAD: u64 = 16 * 1024;

pub(super) fn check(shader: &Shader, sizes: &TypeSizes, faults: &mut Faults) {
    let (module, program) = (&shader.module, &shader.declared.program);
    let functions: BTreeMap<&str, &Function> =
        module.functions.iter().map(|function| (&*function.name, function)).collect();
    for entry in &program.entry_points {
        Limits { entry, faults }.check(program.shader_model);
        check_tess_factors(entry, faults);
        nodes::check(entry, faults);
        if let Some(problem) = functions
            .get(&*entry.function)
            .and_then(|function| type_problem(module, sizes, function, &entry.stage))
        {
            faults.add(Rule::EntryFunction, format_args!("{} {problem}", entry.name));
        }
    }
    check_patch_functions(module, &program.entry_points, &functions, faults);

    if program.is_library() && program.validator >= Version::validator(9) {
        return check_group_shared_of_each(shader, sizes, faults);
    }
    let allowed = most_group_shared(program.kind);
    let used = sizes.group_shared_bytes(module);
    let mut globals = module.globals.iter();
    if used > allowed || (allowed == 0 && globals.any(|it| it.address_space == GROUP_SHARED)) {
        faults.add(
            Rule::GroupShared,
            format_args!("{used} bytes are used, and a {} shader has {allowed}", program.kind),
        );
    } else if let [EntryPoint { stage: StageProperties::Mesh { payload_size, .. }, .. }] =
        program.entry_points[..]
        && used.saturating_add(payload_size.into()) > allowed
    {
        let message =
            format_args!("the payload and {used} bytes of group-shared memory exceed {allowed}");
        faults.add(Rule::Runtime, message);
    }
}

fn most_group_shared(kind: ShaderKind) -> u64 {
    match kind {
        ShaderKind::Mesh => 28 * 1024,
        _ if has_group(kind) => 32 * 1024,
        _ => 0,
    }
}

fn check_group_shared_of_each(shader: &Shader, sizes: &TypeSizes, faults: &mut Faults) {
    let (module, entries) = (&shader.module, &shader.declared.program.entry_points);
    let kinds: BTreeMap<_, _> = entries.iter().map(|it| (&it.function, it.stage.kind())).collect();
    let (total, allowed) =
        (sizes.group_shared_bytes(module), most_group_shared(ShaderKind::Library));
    if total > allowed {
        let message = format_args!(
            "{total} bytes are group-shared, and validator 1.9.2602 allows a library {allowed}"
        );
        faults.add(Rule::Runtime, message);
    }
    let memory = GroupSharedUse::of(module, sizes);
    for (id, Function { name, .. }) in (0..).map(FunctionId).zip(&module.functions) {
        // For a stage without a group, any use is a fault of its own.
        let Some(&kind) = kinds.get(name).filter(|&&kind| has_group(kind)) else { continue };
        let (used, allowed) = (memory.bytes(id), most_group_shared(kind));
        if used > allowed {
            let message =
                format_args!("{name} uses {used} bytes, and a {kind} shader has {allowed}");
            faults.add(Rule::GroupShared, message);
        }
    }
}

/// A function that serves several hull shaders is checked against the first, so the others must be alike.
fn check_patch_functions(
    module: &Module,
    entries: &[EntryPoint],
    functions: &BTreeMap<&str, &Function>,
    faults: &mut Faults,
) {
    let mut owners: BTreeMap<_, _> = entries.iter().map(|it| (&it.function, it)).collect();
    for entry in entries {
        let StageProperties::Hull { patch_function: name, .. } = &entry.stage else { continue };
        let owner = *owners.entry(name).or_insert(entry);
        let shape = |it: &Element| (it.system_value, it.rows(), it.columns);
        let signature = functions.get(&**name).and_then(|it| module.signature(it.ty));
        let problem = if owner.function == *name || signature != Some((TypeId::VOID, &[])) {
            "must take and return nothing, and be no entry point"
        } else if !owner
            .patch_or_primitive
            .iter()
            .map(shape)
            .eq(entry.patch_or_primitive.iter().map(shape))
        {
            "serves hull shaders with different patch constants"
        } else {
            continue;
        };
        faults
            .add(Rule::EntryFunction, format_args!("the patch-constant function {name} {problem}"));
    }
}

fn type_problem(
    module: &Module,
    sizes: &TypeSizes,
    function: &Function,
    stage: &StageProperties,
) -> Option<&'static str> {
    let (result, parameters) = module.signature(function.ty)?;
    let (payload, attributes) = stage.ray_sizes();
    let declared: Vec<u32> = payload.into_iter().chain(attributes).collect();
    if result != TypeId::VOID || parameters.len() != declared.len() {
        return Some("must return nothing, and take only its stage's payload and attributes");
    }
    parameters.iter().zip(declared).find_map(|(&parameter, size)| match module.pointee(parameter) {
        Some((ty, _)) if matches!(module[ty], Type::Struct { .. }) => (sizes.size(ty)
            > size.into())
        .then_some("has a parameter that is larger than its metadata says"),
        _ => Some("has a parameter that is no pointer to a struct"),
    })
}

fn scalars(signature: &[Element]) -> u64 {
    signature.iter().map(|element| u64::from(element.rows()) * u64::from(element.columns)).sum()
}

struct Limits<'a> {
    entry: &'a EntryPoint,
    faults: &'a mut Faults,
}

impl Limits<'_> {
    fn within(&mut self, what: &str, value: impl Into<u64>, range: RangeInclusive<u64>) {
        let (value, name) = (value.into(), &self.entry.name);
        if !range.contains(&value) {
            let (least, most) = range.into_inner();
            self.faults.add(
                Rule::StageLimit,
                format_args!("{name} has {value} {what}; {least} to {most} are allowed"),
            );
        }
    }

    fn require(&mut self, holds: bool, problem: &str) {
        if !holds {
            self.faults.add(Rule::StageLimit, format_args!("{} {problem}", self.entry.name));
        }
    }

    /// The validator lets this through, and DXC writes it.
    fn advise(&mut self, holds: bool, problem: &str) {
        if !holds {
            self.faults.add(Rule::Runtime, format_args!("{} {problem}", self.entry.name));
        }
    }

    fn threads(&mut self, threads: [u32; 3], most: u64) {
        self.within(
            "threads in a group",
            threads.into_iter().fold(1u64, |all, one| all.saturating_mul(one.into())),
            1..=most,
        );
    }

    fn wave_size(&mut self, WaveSize { min, max, preferred }: WaveSize, model: Version) {
        let is_size = |size: u32| size.is_power_of_two() && (4..=128).contains(&size);
        let is_range = is_size(max)
            && max >= min
            && (preferred == 0 || (is_size(preferred) && (min..=max).contains(&preferred)));
        self.require(
            is_size(min) && ((max, preferred) == (0, 0) || is_range),
            "asks for an impossible wave size",
        );
        self.require(
            model >= Version::model(6),
            "asks for a wave size, which needs shader model 6.6",
        );
    }

    fn check(&mut self, model: Version) {
        let entry = self.entry;
        if let Some(size) = entry.stage.wave_size() {
            self.wave_size(size, model);
        }
        match entry.stage {
            StageProperties::Compute { .. } | StageProperties::Node(_) => {
                let threads = entry.stage.threads().unwrap_or_default();
                self.threads(threads, 1024);
                self.within("threads along z", threads[2], 0..=64);
            }
            StageProperties::Geometry { input, topology, max_vertices, instances, stream_mask } => {
                use PrimitiveTopology::{LineStrip, PointList, TriangleStrip};
                self.advise(input != InputPrimitive::Undefined, "has no input primitive");
                self.require(
                    matches!(topology, PointList | LineStrip | TriangleStrip),
                    "must write points or strips",
                );
                self.require(stream_mask != 0, "has no stream");
                self.require(
                    stream_mask <= 1 && entry.outputs.iter().all(|it| it.stream == 0)
                        || topology == PointList,
                    "must write points, since it uses later streams",
                );
                self.within("output vertices", max_vertices, 0..=1024);
                self.within("instances", instances, 1..=32);
                self.within(
                    "output scalars",
                    scalars(&entry.outputs) * u64::from(max_vertices),
                    0..=1024,
                );
            }
            StageProperties::Hull {
                input_control_points,
                output_control_points,
                domain,
                partitioning,
                output,
                max_tess_factor,
                ..
            } => {
                let least = u64::from(!entry.inputs.is_empty());
                self.within("input control points", input_control_points, least..=32);
                self.within("output control points", output_control_points, 1..=32);
                self.within(
                    "output scalars",
                    scalars(&entry.outputs) * u64::from(output_control_points),
                    0..=3968,
                );
                self.require(
                    partitioning != TessellatorPartitioning::Undefined,
                    "has no partitioning",
                );
                self.require(
                    (1.0..=64.0).contains(&max_tess_factor),
                    "has a greatest factor outside 1 to 64",
                );
                let fits = match output {
                    TessellatorOutput::Undefined => false,
                    TessellatorOutput::Point => true,
                    TessellatorOutput::Line => domain == TessellatorDomain::IsoLine,
                    _ => domain != TessellatorDomain::IsoLine,
                };
                self.require(fits, "has an output primitive that its domain cannot make");
            }
            StageProperties::Domain { input_control_points, .. } => {
                self.within("control points", input_control_points, 0..=32)
            }
            StageProperties::Mesh {
                threads,
                max_vertices,
                max_primitives,
                topology,
                payload_size,
            } => {
                self.threads(threads, 128);
                self.within("output vertices", max_vertices, 0..=256);
                self.within("output primitives", max_primitives, 0..=256);
                self.within("bytes of payload", payload_size, 0..=LARGEST_PAYLOAD);
                self.advise(topology != MeshTopology::Undefined, "has no topology");
                let rows = [&entry.outputs, &entry.patch_or_primitive]
                    .map(|signature| u64::from(registers_used(signature, 0)));
                self.within("output registers", rows[0] + rows[1], 0..=32);
                let bytes = |signature: &[Element], count: u32| {
                    4 * scalars(signature) * u64::from(count).next_multiple_of(32)
                };
                let output = bytes(&entry.outputs, max_vertices)
                    + bytes(&entry.patch_or_primitive, max_primitives);
                self.within("bytes of output", output, 0..=32 * 1024);
                self.within(
                    "bytes of output and payload",
                    output + u64::from(payload_size),
                    0..=47 * 1024,
                );
            }
            StageProperties::Amplification { threads, payload_size } => {
                self.threads(threads, 128);
                self.within("bytes of payload", payload_size, 0..=LARGEST_PAYLOAD);
            }
            _ => {}
        }
    }
}

fn check_tess_factors(entry: &EntryPoint, faults: &mut Faults) {
    let (StageProperties::Hull { domain, .. } | StageProperties::Domain { domain, .. }) =
        entry.stage
    else {
        return;
    };
    let (edges, insides) = match domain {
        TessellatorDomain::IsoLine => (2, 0),
        TessellatorDomain::Triangle => (3, 1),
        TessellatorDomain::Quad => (4, 2),
        TessellatorDomain::Undefined => {
            return faults.add(Rule::TessFactors, format_args!("{} has no domain", entry.name));
        }
    };
    for (value, rows) in
        [(SystemValue::TessFactor, edges), (SystemValue::InsideTessFactor, insides)]
    {
        let found = entry.patch_or_primitive.iter().find(|element| element.system_value == value);
        let optional = entry.stage.kind() == ShaderKind::Domain || rows == 0;
        if found.map_or(!optional, |element| (element.rows(), element.columns) != (rows, 1)) {
            faults.add(
                Rule::TessFactors,
                format_args!("{} needs {rows} rows of one {value} for its domain", entry.name),
            );
        }
    }
}
