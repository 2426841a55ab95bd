//! The RDAT part, which tells the runtime what a library holds: tables of resources and functions
//! over a pool of strings and a pool of index lists.

use rustc_hash::FxHashMap;

use super::program_header::target_word;
use crate::bytes::{Cursor, Put};
use crate::enums::{ResourceClass, ResourceKind, ShaderKind};
use crate::error::ReadError;
use crate::flags::Features;
use crate::program::{Program, Version};

const FORMAT_VERSION: u32 = 0x10;
const STRINGS: u32 = 1;
const LISTS: u32 = 2;
const RESOURCES: u32 = 3;
const FUNCTIONS: u32 = 4;
const NONE: u32 = u32::MAX;
const PLACE: &str = "the RDAT part";

/// The resources and functions of a library. Subobjects and work-graph tables are passed over.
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
    /// 1 globally coherent, 2 counter, 4 rasterizer-ordered, 16 64-bit atomics.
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
}

impl<'a> RuntimeResource<'a> {
    pub(crate) fn all_of(program: &'a Program) -> Vec<Self> {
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
                | u32::from(resource.atomic64_use) << 4,
        };
        program.resources_in_part_order().map(describe).collect()
    }
}

/// Strings and lists, each stored once, in the order of first use.
#[derive(Default)]
struct Pools<'a> {
    strings: Vec<u8>,
    string_offsets: FxHashMap<&'a str, u32>,
    lists: Vec<u32>,
    list_offsets: FxHashMap<Vec<u32>, u32>,
}

impl<'a> Pools<'a> {
    fn string(&mut self, text: &'a str) -> u32 {
        *self.string_offsets.entry(text).or_insert_with(|| {
            let offset = self.strings.len() as u32;
            self.strings.put_text(text);
            offset
        })
    }

    fn list(&mut self, items: Vec<u32>) -> u32 {
        if items.is_empty() {
            return NONE;
        }
        *self.list_offsets.entry(items).or_insert_with_key(|items| {
            let offset = self.lists.len() as u32;
            self.lists.push(items.len() as u32);
            self.lists.extend(items);
            offset
        })
    }
}

/// `imports` are all the functions' dependencies, in the order in which the module declares them.
pub(crate) fn write_runtime_data(
    data: &RuntimeData,
    imports: &[&str],
    validator: Version,
    out: &mut Vec<u8>,
) {
    let mut pools = Pools::default();
    pools.string("");
    let mut resources = vec![data.resources.len() as u32, 32];
    for resource in &data.resources {
        let RuntimeResource { class, kind, id, space, register, upper_bound, name, flags } =
            *resource;
        resources.extend([
            class as u32,
            kind as u32,
            id,
            space,
            register,
            upper_bound,
            pools.string(name),
            flags,
        ]);
    }
    for import in imports {
        pools.string(import);
    }

    let function_words = if validator >= Version::validator(8) { 13 } else { 11 };
    let mut functions = vec![data.functions.len() as u32, 4 * function_words as u32];
    for function in &data.functions {
        let dependencies = function.dependencies.iter().map(|name| pools.string(name)).collect();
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
            u16::from_le_bytes(function.wave_sizes).into(),
            NONE,
        ];
        functions.extend(&record[..function_words]);
    }

    pools.strings.pad_from(0);
    let strings: Vec<_> =
        pools.strings.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let sections = [
        Some((STRINGS, &strings)),
        (!data.resources.is_empty()).then_some((RESOURCES, &resources)),
        (!data.functions.is_empty()).then_some((FUNCTIONS, &functions)),
        (!pools.lists.is_empty()).then_some((LISTS, &pools.lists)),
    ];
    let count = sections.iter().flatten().count();
    let start = out.len();
    out.put_words(&[FORMAT_VERSION, count as u32]);
    out.resize(out.len() + 4 * count, 0);
    for (slot, (section, words)) in sections.into_iter().flatten().enumerate() {
        out.set_word(start + 8 + 4 * slot, (out.len() - start) as u32);
        out.put_words(&[section, 4 * words.len() as u32]);
        out.put_words(words);
    }
}

/// Resolves references. Records may share strings and lists, so a small part could name far more
/// than it holds; `budget` bounds that.
struct PoolReader<'a> {
    strings: Cursor<'a>,
    lists: Cursor<'a>,
    budget: usize,
}

impl<'a> PoolReader<'a> {
    fn spend(&mut self, amount: usize) -> Result<(), ReadError> {
        self.budget = self
            .budget
            .checked_sub(amount)
            .ok_or_else(|| self.lists.malformed("it refers to too much"))?;
        Ok(())
    }

    fn string(&mut self, offset: u32) -> Result<&'a str, ReadError> {
        let text = self.strings.at(offset)?.text(self.strings.rest.len())?;
        self.spend(text.len()).map(|()| text)
    }

    fn list(&mut self, offset: u32) -> Result<Vec<u32>, ReadError> {
        if offset == NONE {
            return Ok(Vec::new());
        }
        let mut list = self.lists.at(offset.saturating_mul(4))?;
        let count = list.word()?;
        self.spend(count as usize)?;
        list.word_list(count)
    }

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
            wave_sizes: record.array().unwrap_or_default(),
        })
    }
}

impl<'a> RuntimeData<'a> {
    pub fn read(part: &'a [u8]) -> Result<Self, ReadError> {
        let whole = Cursor::new(part, PLACE);
        let mut header = whole;
        let [version, count] = header.words()?;
        if version != FORMAT_VERSION {
            return Err(ReadError::Unsupported(format!("RDAT version {version:#x}")));
        }
        let mut sections = [Cursor::new(&[], PLACE); FUNCTIONS as usize + 1];
        for offset in header.word_list(count)? {
            let mut section = whole.at(offset)?;
            let [kind, size] = section.words()?;
            let contents = Cursor::new(section.take(size as usize)?, PLACE);
            if let Some(slot) = sections.get_mut(kind as usize) {
                *slot = contents;
            }
        }
        let table = |kind: u32| {
            let mut section = sections[kind as usize];
            let [count, stride] = if section.rest.is_empty() { [0, 0] } else { section.words()? };
            section.records(count, stride)
        };
        let budget = part.len().saturating_mul(256);
        let mut pools = PoolReader {
            strings: sections[STRINGS as usize],
            lists: sections[LISTS as usize],
            budget,
        };
        Ok(Self {
            resources: table(RESOURCES)?
                .map(|record| pools.resource(record))
                .collect::<Result<_, _>>()?,
            functions: table(FUNCTIONS)?
                .map(|record| pools.function(record))
                .collect::<Result<_, _>>()?,
        })
    }
}
