//! What a container says about its shader, as data, as JSON and as a table.

use std::fmt;

use dxilc_container::root_signature::{RootBinding, RootParameter};
use dxilc_container::{
    Container, Element, EntryPoint, PartName, ProgramHeader, Resource, ResourceClass,
};
use dxilc_container::{
    ResourceKind, RootSignature, ShaderFlags, ShaderKind, StageProperties, read_resources,
};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::shader::{Error, Shader};
use crate::text::{columns, escaped, write_table};

/// Rises when a field of the JSON changes its meaning or goes away. New fields do not raise it.
pub const REFLECTION_VERSION: u32 = 1;

/// `Display` gives the table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reflection {
    pub version: u32,
    /// Such as `ps_6_0`.
    pub profile: String,
    pub validator: String,
    pub digest: String,
    pub shader_flags: Vec<String>,
    pub features: Vec<String>,
    pub parts: Vec<PartReflection>,
    pub resources: Vec<ResourceReflection>,
    pub entry_points: Vec<EntryReflection>,
    /// One line for each root parameter and static sampler.
    pub root_signature: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PartReflection {
    pub name: String,
    pub size: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ResourceReflection {
    pub name: String,
    pub class: ResourceClass,
    pub kind: ResourceKind,
    pub space: u32,
    pub register: u32,
    /// `None` for an unbounded array.
    pub count: Option<u32>,
    /// Those that apply to its kind, such as `stride`.
    pub properties: Map<String, Value>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EntryReflection {
    pub name: String,
    pub stage: ShaderKind,
    /// Those that apply to its stage, such as `threads`.
    pub properties: Map<String, Value>,
    pub inputs: Vec<ElementReflection>,
    pub outputs: Vec<ElementReflection>,
    pub patch_or_primitive: Vec<ElementReflection>,
}

/// One row of a signature element.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ElementReflection {
    pub semantic: String,
    pub index: u32,
    pub system_value: &'static str,
    pub component_type: &'static str,
    pub interpolation: &'static str,
    pub register: Option<u32>,
    /// The register's columns that the element covers, with x as bit 0.
    pub mask: u8,
    /// Those of them that the code reads or writes.
    pub used: u8,
    pub stream: u8,
}

pub fn reflect(bytes: &[u8]) -> Result<Reflection, Error> {
    Reflection::of(&Shader::open(bytes)?)
}

pub(crate) fn flag_names(flags: ShaderFlags) -> Vec<String> {
    let unknown = flags.bits() & !ShaderFlags::all().bits();
    let names = flags.iter_names().map(|(name, _)| name.to_lowercase());
    names.chain((unknown != 0).then(|| format!("{unknown:#x}"))).collect()
}

impl Reflection {
    pub(crate) fn of(shader: &Shader) -> Result<Self, Error> {
        let (container, program, flags) =
            (&shader.container, &shader.declared.program, shader.declared.flags);
        let mut resources: Vec<_> = program.resources.iter().map(ResourceReflection::of).collect();
        if resources.iter().all(|resource| resource.name.is_empty()) {
            take_names(&mut resources, container);
        }
        Ok(Self {
            version: REFLECTION_VERSION,
            profile: program.profile(),
            validator: program.validator.to_string(),
            digest: container.digest.iter().map(|byte| format!("{byte:02x}")).collect(),
            shader_flags: flag_names(flags),
            features: flags.features().iter_names().map(|(name, _)| name.to_lowercase()).collect(),
            parts: container
                .parts
                .iter()
                .map(|part| PartReflection { name: part.name.to_string(), size: part.data.len() })
                .collect(),
            resources,
            entry_points: program.entry_points.iter().map(EntryReflection::of).collect(),
            root_signature: RootSignature::of_container(container)?
                .as_ref()
                .map(root_signature_lines),
        })
    }

    pub fn to_json(&self) -> String {
        crate::text::json(self)
    }
}

/// DXC strips names from the program and keeps them in a second module. They are a courtesy, so a
/// damaged copy is passed over.
fn take_names(resources: &mut [ResourceReflection], container: &Container) {
    let described = || -> Option<Vec<Resource>> {
        let (_, bitcode) = ProgramHeader::read(container.part(PartName::STATISTICS)?.data).ok()?;
        read_resources(&dxilc_bitcode::read(bitcode).ok()?).ok()
    };
    for (resource, named) in resources.iter_mut().zip(described().unwrap_or_default()) {
        if (resource.class, resource.space, resource.register)
            == (named.class, named.space, named.register)
        {
            resource.name = named.name;
        }
    }
}

fn properties<const N: usize>(items: [(bool, &str, Value); N]) -> Map<String, Value> {
    items
        .into_iter()
        .filter(|&(applies, ..)| applies)
        .map(|(_, name, value)| (name.to_owned(), value))
        .collect()
}

/// Such as `stride=16 has_counter`.
pub(crate) fn properties_text(properties: &Map<String, Value>) -> String {
    let items = properties.iter().filter_map(|(name, value)| match value {
        Value::Bool(true) => Some(name.clone()),
        Value::Bool(false) | Value::Null => None,
        Value::String(text) => Some(format!("{name}={text}")),
        _ => Some(format!("{name}={value}")),
    });
    items.collect::<Vec<_>>().join(" ")
}

impl ResourceReflection {
    fn of(resource: &Resource) -> Self {
        let Resource { class, kind, space, register, count, .. } = *resource;
        let properties = properties([
            (kind.is_typed(), "element_type", json!(resource.element_type)),
            (kind.is_typed(), "components", json!(resource.components)),
            (kind.is_multisampled(), "sample_count", json!(resource.sample_count)),
            (kind.is_feedback(), "feedback", json!(resource.feedback)),
            (kind == ResourceKind::StructuredBuffer, "stride", json!(resource.stride)),
            (class == ResourceClass::Cbv, "size", json!(resource.cbuffer_size)),
            (resource.comparison_sampler, "comparison", json!(true)),
            (resource.globally_coherent, "globally_coherent", json!(true)),
            (resource.has_counter, "has_counter", json!(true)),
            (resource.rasterizer_ordered, "rasterizer_ordered", json!(true)),
            (resource.reorder_coherent, "reorder_coherent", json!(true)),
            (resource.atomic64_use, "atomic64_use", json!(true)),
        ]);
        Self { name: resource.name.clone(), class, kind, space, register, count, properties }
    }

    /// Such as `t3 space1`.
    pub(crate) fn place(&self) -> String {
        format!("{}{} space{}", self.class.letter(), self.register, self.space)
    }

    pub(crate) fn count_text(&self) -> String {
        self.count.map_or("unbounded".into(), |count| count.to_string())
    }
}

impl EntryReflection {
    fn of(entry: &EntryPoint) -> Self {
        let [inputs, outputs, patch_or_primitive] = entry
            .signatures()
            .map(|signature| signature.iter().flat_map(ElementReflection::rows_of).collect());
        let (name, stage) = (entry.name.clone(), entry.stage.kind());
        Self {
            name,
            stage,
            properties: stage_properties(&entry.stage),
            inputs,
            outputs,
            patch_or_primitive,
        }
    }

    pub(crate) fn signatures(&self) -> [(&'static str, &[ElementReflection]); 3] {
        let third =
            if self.stage == ShaderKind::Mesh { "primitive output" } else { "patch constant" };
        [("input", &self.inputs), ("output", &self.outputs), (third, &self.patch_or_primitive)]
    }
}

/// The fields of the stage's variant, which serde wraps in an object named after it.
fn stage_properties(stage: &StageProperties) -> Map<String, Value> {
    match json!(stage).get_mut(stage.kind().name()).map(Value::take) {
        Some(Value::Object(fields)) => fields,
        _ => Map::new(),
    }
}

impl ElementReflection {
    fn rows_of(element: &Element) -> impl Iterator<Item = Self> {
        (0..).zip(&element.indices).map(|(row, &index)| Self {
            semantic: element.name().to_owned(),
            index,
            system_value: element.system_value.name(),
            component_type: element.component_type.name(),
            interpolation: element.interpolation.name(),
            register: element.row.map(|first| first.wrapping_add(row)),
            mask: element.mask(),
            used: element.in_register(element.usage_mask),
            stream: element.stream,
        })
    }

    pub(crate) fn register_text(&self) -> String {
        self.register.map_or("none".into(), |register| register.to_string())
    }
}

fn root_signature_lines(signature: &RootSignature) -> Vec<String> {
    let place = |class: ResourceClass, register: u32, space: u32| {
        format!("{}{register} space{space}", class.letter())
    };
    let parameters =
        signature.parameters.iter().map(|RootParameter { visibility, binding }| match *binding {
            RootBinding::Constants { space, register, count } => {
                format!(
                    "{visibility}: {count} constants at {}",
                    place(ResourceClass::Cbv, register, space)
                )
            }
            RootBinding::Descriptor { class, space, register, .. } => {
                format!("{visibility}: descriptor {}", place(class, register, space))
            }
            RootBinding::Table(ref ranges) => {
                let ranges = ranges.iter().map(|range| {
                    let count = range.count.map_or(String::new(), |count| count.to_string());
                    format!("{} [{count}]", place(range.class, range.register, range.space))
                });
                format!("{visibility}: table of {}", ranges.collect::<Vec<_>>().join(", "))
            }
        });
    let samplers = signature.static_samplers.iter().map(|sampler| {
        format!(
            "{}: static sampler {}",
            sampler.visibility,
            place(ResourceClass::Sampler, sampler.register, sampler.space)
        )
    });
    parameters.chain(samplers).collect()
}

impl fmt::Display for Reflection {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let list =
            |items: &[String]| if items.is_empty() { "none".into() } else { items.join(", ") };
        let parts: Vec<_> =
            self.parts.iter().map(|part| format!("{} ({})", part.name, part.size)).collect();
        writeln!(
            out,
            "Profile:  {}, validator {}\nDigest:   {}",
            self.profile, self.validator, self.digest
        )?;
        writeln!(
            out,
            "Parts:    {}\nFlags:    {}\nFeatures: {}",
            list(&parts),
            list(&self.shader_flags),
            list(&self.features)
        )?;
        let resources = self.resources.iter().map(|resource| {
            let (kind, details) =
                (resource.kind.to_string(), properties_text(&resource.properties));
            [resource.place(), resource.count_text(), kind, resource.name.clone(), details]
        });
        write_table(out, "Resources", ["Register", "Count", "Kind", "Name", "Details"], resources)?;
        for entry in &self.entry_points {
            let line = format!(
                "{} shader {} {}",
                entry.stage,
                entry.name,
                properties_text(&entry.properties)
            );
            writeln!(out, "\n{}", escaped(line.trim_end()))?;
            for (side, signature) in entry.signatures() {
                let rows = signature.iter().map(|row| {
                    let [ty, interpolation] =
                        [row.component_type, row.interpolation].map(String::from);
                    let semantic = format!("{}{}", row.semantic, row.index);
                    [
                        semantic,
                        row.register_text(),
                        columns(row.mask),
                        columns(row.used),
                        ty,
                        interpolation,
                        row.stream.to_string(),
                    ]
                });
                let heading =
                    ["Semantic", "Register", "Mask", "Used", "Type", "Interpolation", "Stream"];
                write_table(out, &format!("The {side}s"), heading, rows)?;
            }
        }
        let parameters = self.root_signature.iter().flatten().map(|line| [line.clone()]);
        write_table(out, "Root signature", ["Visibility and binding"], parameters)
    }
}
