//! The RDAT part, which tells the runtime what a library holds: its tables of resources and
//! functions.

use super::program_header::target_word;
use super::runtime_sections::{NONE, Pools, Section, Sections};
use super::runtime_stages::{USES_VIEW_ID, stage_flags};
use super::subobjects::add_subobjects;
use crate::bytes::Cursor;
use crate::enums::{ResourceClass, ResourceKind, ShaderKind};
use crate::error::ReadError;
use crate::flags::Features;
use crate::program::{EntryPoint, Program, Version};

/// The resources and functions of a library. Its other tables repeat the [`Program`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RuntimeData<'a> {
    pub resources: Vec<RuntimeResource<'a>>,
    pub functions: Vec<RuntimeFunction<'a>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuntimeResource<'a> {
    pub class: ResourceClass,
    pub kind: ResourceKind,
    pub id: u32,
    pub space: u32,
    pub register: u32,
    pub upper_bound: u32,
    pub name: &'a str,
    /// 1 globally coherent, 2 counter, 4 rasterizer-ordered, 16 64-bit atomics, 32 reorder-coherent.
    pub flags: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuntimeFunction<'a> {
    pub name: &'a str,
    pub unmangled_name: &'a str,
    /// Indices into the table of resources.
    pub resources: Vec<u32>,
    /// Functions that it calls and another library must define.
    pub dependencies: Vec<&'a str>,
    /// `Library` for a function that is no entry point.
    pub kind: ShaderKind,
    pub payload_size: u32,
    pub attribute_size: u32,
    pub features: Features,
    /// Bit n is set if the function may run in shader kind n.
    pub stage_mask: u32,
    pub least_model: Version,
    /// The least and the greatest; zeros for any.
    pub wave_sizes: [u8; 2],
    /// Whether it has a record in the table of its stage.
    pub is_described: bool,
}

impl<'a> RuntimeResource<'a> {
    fn all_of(program: &'a Program) -> Vec<Self> {
        let describe = |(id, resource): (u32, &'a crate::Resource)| Self {
            class: resource.class,
            kind: resource.kind,
            id,
            space: resource.space,
            register: resource.register,
            upper_bound: resource.upper_bound(),
            name: &resource.name,
            flags: u32::from(resource.globally_coherent)
                | u32::from(resource.has_counter) << 1
                | u32::from(resource.rasterizer_ordered) << 2
                | u32::from(resource.atomic64_use) << 4
                | u32::from(resource.reorder_coherent) << 5,
        };
        program.resources_in_part_order().map(describe).collect()
    }
}

/// What the part says about a library's code.
pub(crate) struct Library<'a> {
    pub functions: Vec<RuntimeFunction<'a>>,
    /// For each function: its entry point, if it has one, and its bytes of group-shared memory.
    pub entries: Vec<Option<(&'a EntryPoint, u32)>>,
    /// All the functions' dependencies, in the order in which the module declares them.
    pub imports: Vec<&'a str>,
}

pub(crate) fn write_runtime_data(library: &Library, program: &Program, out: &mut Vec<u8>) {
    let mut pools = Pools::default();
    pools.string("");
    for resource in RuntimeResource::all_of(program) {
        let RuntimeResource { class, kind, id, space, register, upper_bound, name, flags } =
            resource;
        let name = pools.string(name);
        let record = [class as u32, kind as u32, id, space, register, upper_bound, name, flags];
        pools.record(Section::Resources, &record);
    }
    for import in &library.imports {
        pools.string(import);
    }

    let function_words = if program.validator >= Version::validator(8) { 13 } else { 11 };
    for (function, entry) in library.functions.iter().zip(&library.entries) {
        let dependencies = function.dependencies.iter().map(|name| pools.string(name)).collect();
        let entry = entry.filter(|_| function.is_described);
        let uses_view_id =
            function.features.contains(Features::VIEW_ID) && function.kind != ShaderKind::Node;
        let flags = entry.map_or(0, |(entry, _)| {
            stage_flags(entry) | if uses_view_id { USES_VIEW_ID } else { 0 }
        });
        let record = [
            pools.string(function.name),
            pools.string(function.unmangled_name),
            pools.list(function.resources.clone()),
            pools.list(dependencies),
            function.kind as u32,
            function.payload_size,
            function.attribute_size,
            function.features.bits() as u32,
            (function.features.bits() >> 32) as u32,
            function.stage_mask,
            target_word(function.kind, function.least_model),
            u32::from(u16::from_le_bytes(function.wave_sizes)) | u32::from(flags) << 16,
            entry.and_then(|(entry, bytes)| pools.stage(entry, bytes)).unwrap_or(NONE),
        ];
        pools.record(Section::Functions, &record[..function_words]);
    }
    add_subobjects(&program.subobjects, &mut pools);
    pools.write(out);
}

impl<'a> Sections<'a> {
    fn resource(&mut self, mut record: Cursor) -> Result<RuntimeResource<'a>, ReadError> {
        let [class, kind, id, space, register, upper_bound, name, flags] = record.words()?;
        let class = record.member(class, "resource class", ResourceClass::from_number)?;
        let kind = record.member(kind, "resource kind", ResourceKind::from_number)?;
        Ok(RuntimeResource {
            class,
            kind,
            id,
            space,
            register,
            upper_bound,
            name: self.string(name)?,
            flags,
        })
    }

    fn function(&mut self, mut record: Cursor) -> Result<RuntimeFunction<'a>, ReadError> {
        let [name, unmangled_name, resources, dependencies, kind, payload_size, attribute_size] =
            record.words()?;
        let features = Features::from_bits_retain(u64::from_le_bytes(record.array()?));
        let [stage_mask, target] = record.words()?;
        let [least_wave_size, greatest_wave_size, _, _] = record.array().unwrap_or_default();
        Ok(RuntimeFunction {
            name: self.string(name)?,
            unmangled_name: self.string(unmangled_name)?,
            resources: self.list(resources)?,
            dependencies: self
                .list(dependencies)?
                .into_iter()
                .map(|name| self.string(name))
                .collect::<Result<_, _>>()?,
            kind: record.member(kind, "shader kind", ShaderKind::from_number)?,
            payload_size,
            attribute_size,
            features,
            stage_mask,
            least_model: Version::new((target >> 4 & 0xf) as u8, (target & 0xf) as u8),
            wave_sizes: [least_wave_size, greatest_wave_size],
            is_described: record.word().is_ok_and(|number| number != NONE),
        })
    }
}

impl<'a> RuntimeData<'a> {
    /// The name of the first section that two parts do not have alike.
    pub fn first_unlike_section(one: &[u8], other: &[u8]) -> Option<&'static str> {
        Some(Sections::read(one).ok()?.first_unlike(&Sections::read(other).ok()?)?.name())
    }

    pub fn read(part: &'a [u8]) -> Result<Self, ReadError> {
        let mut sections = Sections::read(part)?;
        Ok(Self {
            resources: sections
                .table(Section::Resources)?
                .map(|record| sections.resource(record))
                .collect::<Result<_, _>>()?,
            functions: sections
                .table(Section::Functions)?
                .map(|record| sections.function(record))
                .collect::<Result<_, _>>()?,
        })
    }
}
