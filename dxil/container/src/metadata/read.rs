//! Reads a program back from a module's metadata, which may be damaged in any way.

use dxilc_bitcode::{ConstantKind, Module};

use super::field::Field;
use super::nodes::read_node;
use super::subobjects::read_subobjects;
use super::*;
use crate::enums::*;
use crate::error::ReadError;
use crate::flags::ShaderFlags;
use crate::layout::Container;
use crate::node::Port;
use crate::program::{Element, EntryPoint, Program, StageProperties, Version, WaveSize, unmangled};
use crate::resource::Resource;
use crate::{PartName, parts};

/// Nodes can be shared, so a small module could otherwise describe a huge program. These are far
/// beyond anything valid.
const MOST_ELEMENTS: usize = 255;
const MOST_ROWS: usize = 32;
const MOST_INDICES: usize = 1024;
const MOST_ROWS_IN_A_LIBRARY: u32 = 1 << 17;
const MOST_ROOT_SIGNATURE_BYTES: usize = 1 << 26;
const LONGEST_SEMANTIC: usize = 256;

/// What a module's metadata says.
#[derive(Clone, Debug, PartialEq)]
pub struct Declared {
    pub program: Program,
    pub flags: ShaderFlags,
    pub dxil_version: Version,
}

fn single<'a>(module: &'a Module, place: &'static str) -> Result<Option<Field<'a>>, ReadError> {
    match module.named(place) {
        None => Ok(None),
        Some(&[node]) => Ok(Some(Field { module, node: Some(node), place })),
        Some(_) => Err(ReadError::malformed(place, "expected exactly one node")),
    }
}

fn missing(place: &'static str) -> ReadError {
    ReadError::malformed(place, "it is missing")
}

/// All that a container declares, given the module in it: DXC keeps a library's subobjects in the
/// RDAT part alone.
pub fn read_declared(container: &Container, module: &Module) -> Result<Declared, ReadError> {
    let mut declared = read_program(module)?;
    let program = &mut declared.program;
    if program.is_library()
        && program.subobjects.is_empty()
        && let Some(part) = container.part(PartName::RUNTIME_DATA)
    {
        program.subobjects = parts::read_subobjects(part.data)?;
    }
    Ok(declared)
}

/// What the module alone declares. For a module from a container, use [`read_declared`].
pub fn read_program(module: &Module) -> Result<Declared, ReadError> {
    let dxil_version = single(module, VERSION)?.ok_or_else(|| missing(VERSION))?.version()?;
    let [profile, major, minor] =
        single(module, SHADER_MODEL)?.ok_or_else(|| missing(SHADER_MODEL))?.fields()?;
    let name = profile.text()?;
    let kind = ShaderKind::ALL.iter().copied().find(|kind| kind.profile() == Some(&name));
    let kind = kind.ok_or_else(|| profile.expected("the name of a stage"))?;
    let mut program = Program::new(kind, Version::new(major.byte()?, minor.byte()?));
    program.validator =
        single(module, VALIDATOR_VERSION)?.map_or(Ok(Version::validator(0)), Field::version)?;
    program.view_id_state =
        Some(single(module, VIEW_ID_STATE)?.map_or(Ok(Vec::new()), view_id_state)?);

    let mut records = Field::all_of(module, ENTRY_POINTS);
    let first = records.next().ok_or_else(|| missing(ENTRY_POINTS))?;
    let [_, _, _, resources, properties] = first.fields()?;
    let flags = declared_flags(properties)?;
    program.native_16_bit = flags.contains(ShaderFlags::NATIVE_16_BIT);
    program.uavs_may_alias = !flags.is_empty() && !flags.contains(ShaderFlags::UAVS_DO_NOT_ALIAS);
    let is_chosen = |&flag: &ChosenFlag| flags.contains(flag.into());
    program.chosen_flags = ChosenFlag::ALL.iter().copied().filter(is_chosen).collect();
    let space = properties.tagged(entry_tag::AUTO_BINDING_SPACE)?.map(Field::words).transpose()?;
    program.auto_binding_space = space.map(|[space]| space);
    program.resources = resource_lists(Field { place: RESOURCES, ..resources })?;

    if program.is_library() {
        let mut seen = rustc_hash::FxHashSet::default();
        let (mut rows, mut root_signature_bytes) = (0, 0);
        for record in records {
            let entry = entry_point(record, None)?;
            rows += entry
                .signatures()
                .into_iter()
                .flatten()
                .map(|element| element.records().count().max(1) as u32)
                .sum::<u32>();
            if let StageProperties::Node(node) = &entry.stage {
                // A port's name may be sixteen times as long as an element's.
                let weight = |port: &Port| {
                    port.target.as_ref().map_or(0, |it| it.name.len() / LONGEST_SEMANTIC)
                };
                rows += node
                    .inputs
                    .iter()
                    .chain(&node.outputs)
                    .map(|it| 1 + weight(it) as u32)
                    .sum::<u32>();
            }
            if rows > MOST_ROWS_IN_A_LIBRARY {
                return Err(record.expected("fewer signature elements and outputs of nodes"));
            }
            root_signature_bytes += entry.root_signature.as_ref().map_or(0, Vec::len);
            if root_signature_bytes > MOST_ROOT_SIGNATURE_BYTES {
                return Err(record.expected("smaller root signatures"));
            }
            if !seen.insert(entry.function.clone()) {
                return Err(record.expected("one record for each function"));
            }
            program.entry_points.push(entry);
        }
        program.subobjects = read_subobjects(module)?;
    } else if records.next().is_some() {
        return Err(first.expected("one entry point outside a library"));
    } else {
        program.entry_points.push(entry_point(first, Some(kind))?);
    }
    Ok(Declared { program, flags, dxil_version })
}

fn declared_flags(properties: Field) -> Result<ShaderFlags, ReadError> {
    Ok(ShaderFlags::from_bits_retain(
        properties.tagged(entry_tag::SHADER_FLAGS)?.map_or(Ok(0), Field::long)?,
    ))
}

fn view_id_state(node: Field) -> Result<Vec<u32>, ReadError> {
    let [words] = node.fields()?;
    let array = words.node.and_then(|id| node.module.int_array(node.module.as_constant(id)?));
    let array = array.ok_or_else(|| node.expected("an array of integers"))?;
    // Zeros alone mean the same as no state, whatever their number.
    let words: Vec<u32> = array.into_iter().map(|word| word as u32).collect();
    Ok(if words.iter().all(|&word| word == 0) { Vec::new() } else { words })
}

/// The resources alone. This works on the module in a STAT part too, whose functions have no bodies.
pub fn read_resources(module: &Module) -> Result<Vec<Resource>, ReadError> {
    single(module, RESOURCES)?.map_or(Ok(Vec::new()), resource_lists)
}

fn resource_lists(lists: Field) -> Result<Vec<Resource>, ReadError> {
    let mut resources = Vec::new();
    if lists.node.is_some() {
        for (&class, list) in ResourceClass::ALL.iter().zip(lists.fields::<4>()?) {
            for (id, record) in (0..).zip(list.list()?) {
                resources.push(read_resource(class, id, record)?);
            }
        }
    }
    Ok(resources)
}

fn read_resource(class: ResourceClass, rank: u32, record: Field) -> Result<Resource, ReadError> {
    let fields: Vec<Field> = record.short_list(11)?.collect();
    let Some((&[id, symbol, name, space, register, count], details)) = fields.split_first_chunk()
    else {
        return Err(record.expected("at least 6 fields in a resource"));
    };
    if id.word()? != rank {
        return Err(id.expected("resource IDs that count up from 0"));
    }
    let mut resource = Resource::new(class, ResourceKind::Invalid, space.word()?, register.word()?);
    resource.name = name.text()?;
    resource.count = Some(count.word()?).filter(|&count| count != u32::MAX);

    let module = record.module;
    let pointer = symbol.constant()?;
    let variable =
        if let ConstantKind::Cast(_, operand) = pointer.kind { &module[operand] } else { pointer };
    if let ConstantKind::Global(global) = variable.kind {
        resource.symbol = Some(symbol.name(Some(&module[global].name))?);
    }

    let (kind, tags) = match (class, details) {
        (ResourceClass::Cbv, &[size, _]) => {
            return Ok(Resource {
                kind: ResourceKind::CBuffer,
                cbuffer_size: size.word()?,
                ..resource
            });
        }
        (ResourceClass::Sampler, &[mode, _]) => {
            return Ok(Resource {
                kind: ResourceKind::Sampler,
                comparison_sampler: mode.word()? == 1,
                ..resource
            });
        }
        (ResourceClass::Srv, &[kind, samples, tags]) => {
            resource.sample_count = samples.word()?;
            (kind, tags)
        }
        (ResourceClass::Uav, &[kind, coherent, counter, ordered, tags]) => {
            resource.globally_coherent = coherent.long()? != 0;
            resource.has_counter = counter.long()? != 0;
            resource.rasterizer_ordered = ordered.long()? != 0;
            (kind, tags)
        }
        _ => return Err(record.expected(&format!("the number of fields that class {class} has"))),
    };
    resource.kind = kind.member("a resource kind", ResourceKind::from_number)?;
    resource.stride = tags.tagged_word(resource_tag::STRIDE)?;
    resource.atomic64_use = tags.tagged_word(resource_tag::ATOMIC64_USE)? != 0;
    resource.reorder_coherent = tags.tagged_word(resource_tag::REORDER_COHERENT)? != 0;
    if let Some(feedback) = tags.tagged(resource_tag::FEEDBACK_KIND)? {
        resource.feedback = feedback.member("a kind of feedback", FeedbackKind::from_number)?;
    }
    if resource.kind != ResourceKind::AccelerationStructure
        && let Some(element_type) = tags.tagged(resource_tag::ELEMENT_TYPE)?
    {
        resource.element_type =
            element_type.member("a component type", ComponentType::from_number)?;
    }
    if resource.kind.is_typed() {
        let count = module.pointee(pointer.ty).and_then(|(ty, _)| component_count(module, ty));
        resource.components =
            count.ok_or_else(|| symbol.expected("a pointer to a struct that holds an element"))?;
    }
    Ok(resource)
}

/// `kind` is `None` in a library, where each record names its own.
fn entry_point(record: Field, kind: Option<ShaderKind>) -> Result<EntryPoint, ReadError> {
    let [function, name, signatures, _, properties] = record.fields()?;
    let function = function.function()?;
    let (name, kind) = match kind {
        Some(kind) => (name.text()?, kind),
        None => {
            let kind = properties
                .required(entry_tag::SHADER_KIND)?
                .member("a shader kind", ShaderKind::from_number)?;
            (unmangled(&function).to_owned(), kind)
        }
    };
    let mut entry = EntryPoint { function, ..EntryPoint::new(name, stage(kind, properties)?) };
    entry.root_signature =
        properties.tagged(entry_tag::ROOT_SIGNATURE)?.map(Field::byte_array).transpose()?;
    if signatures.node.is_some() {
        let lists = [&mut entry.inputs, &mut entry.outputs, &mut entry.patch_or_primitive];
        for (list, field) in lists.into_iter().zip(signatures.fields::<3>()?) {
            let records = (0..).zip(field.short_list(MOST_ELEMENTS)?);
            *list =
                records.map(|(rank, record)| element(rank, record)).collect::<Result<_, _>>()?;
        }
    }
    Ok(entry)
}

fn element(rank: u32, record: Field) -> Result<Element, ReadError> {
    let [
        id,
        name,
        component_type,
        system_value,
        indices,
        interpolation,
        rows,
        columns,
        row,
        column,
        tags,
    ] = record.fields()?;
    if id.word()? != rank {
        return Err(id.expected("element IDs that count up from 0"));
    }
    let system_value = system_value.member("a system value", SystemValue::from_number)?;
    let mut indices: Vec<u32> =
        indices.short_list(MOST_INDICES)?.map(Field::word).collect::<Result<_, _>>()?;
    if indices.is_empty() && system_value != SystemValue::Arbitrary {
        indices.push(0);
    }
    let count = rows.word()? as usize;
    if count > indices.len().min(MOST_ROWS) {
        return Err(rows.expected("at most 32 rows, and a semantic index for each"));
    }
    let surplus_indices = indices.split_off(count);
    let semantic = name.text()?;
    if semantic.len() > LONGEST_SEMANTIC {
        return Err(name.expected("a shorter semantic name"));
    }
    let (row, column) = (row.word()?, column.byte()?);
    let is_packed = row != u32::MAX && column != u8::MAX;
    let tagged_byte = |tag| tags.tagged(tag)?.map_or(Ok(0), Field::byte);
    Ok(Element {
        semantic: semantic.into(),
        indices,
        surplus_indices,
        system_value,
        component_type: component_type.member("a component type", ComponentType::from_number)?,
        interpolation: interpolation.member("an interpolation mode", Interpolation::from_number)?,
        row: is_packed.then_some(row),
        column: if is_packed { column } else { 0 },
        columns: columns.byte()?,
        stream: tagged_byte(element_tag::STREAM)?,
        usage_mask: tagged_byte(element_tag::USAGE_MASK)?,
        dynamic_mask: tagged_byte(element_tag::DYNAMIC_MASK)?,
    })
}

fn stage(kind: ShaderKind, properties: Field) -> Result<StageProperties, ReadError> {
    let domain_of =
        |field: Field| field.member("a tessellator domain", TessellatorDomain::from_number);
    let payload_size = properties.tagged_word(entry_tag::PAYLOAD_SIZE)?;
    let attribute_size = properties.tagged_word(entry_tag::ATTRIBUTE_SIZE)?;
    Ok(match kind {
        ShaderKind::Vertex => StageProperties::Vertex,
        ShaderKind::Pixel => StageProperties::Pixel {
            early_depth_stencil: declared_flags(properties)?
                .contains(ShaderFlags::EARLY_DEPTH_STENCIL),
        },
        ShaderKind::Compute => StageProperties::Compute {
            threads: properties.required(entry_tag::THREADS)?.words()?,
            wave_size: wave_size(properties)?,
        },
        ShaderKind::Geometry => {
            let [input, max_vertices, stream_mask, topology, instances] =
                properties.required(entry_tag::GEOMETRY)?.fields()?;
            StageProperties::Geometry {
                input: input.member("an input primitive", InputPrimitive::from_number)?,
                topology: topology
                    .member("a primitive topology", PrimitiveTopology::from_number)?,
                max_vertices: max_vertices.word()?,
                instances: instances.word()?,
                stream_mask: stream_mask.byte()?,
            }
        }
        ShaderKind::Hull => {
            let [function, inputs, outputs, domain, partitioning, output, factor] =
                properties.required(entry_tag::HULL)?.fields()?;
            let ConstantKind::Float(factor) = factor.constant()?.kind else {
                return Err(factor.expected("a float"));
            };
            StageProperties::Hull {
                patch_function: function.function()?,
                input_control_points: inputs.word()?,
                output_control_points: outputs.word()?,
                domain: domain_of(domain)?,
                partitioning: partitioning
                    .member("a partitioning", TessellatorPartitioning::from_number)?,
                output: output.member("a tessellator output", TessellatorOutput::from_number)?,
                max_tess_factor: f32::from_bits(factor as u32),
            }
        }
        ShaderKind::Domain => {
            let [domain, points] = properties.required(entry_tag::DOMAIN)?.fields()?;
            StageProperties::Domain {
                domain: domain_of(domain)?,
                input_control_points: points.word()?,
            }
        }
        ShaderKind::Mesh => {
            let [threads, vertices, primitives, topology, payload] =
                properties.required(entry_tag::MESH)?.fields()?;
            StageProperties::Mesh {
                threads: threads.words()?,
                max_vertices: vertices.word()?,
                max_primitives: primitives.word()?,
                topology: topology.member("a mesh topology", MeshTopology::from_number)?,
                payload_size: payload.word()?,
            }
        }
        ShaderKind::Amplification => {
            let [threads, payload] = properties.required(entry_tag::AMPLIFICATION)?.fields()?;
            StageProperties::Amplification {
                threads: threads.words()?,
                payload_size: payload.word()?,
            }
        }
        ShaderKind::RayGeneration => StageProperties::RayGeneration,
        ShaderKind::Intersection => StageProperties::Intersection,
        ShaderKind::AnyHit => StageProperties::AnyHit { payload_size, attribute_size },
        ShaderKind::ClosestHit => StageProperties::ClosestHit { payload_size, attribute_size },
        ShaderKind::Miss => StageProperties::Miss { payload_size },
        ShaderKind::Callable => StageProperties::Callable { parameter_size: payload_size },
        ShaderKind::Node => {
            StageProperties::Node(read_node(properties, wave_size(properties)?)?.into())
        }
        ShaderKind::Library => return Err(properties.expected("a stage for each entry point")),
    })
}

fn wave_size(properties: Field) -> Result<Option<WaveSize>, ReadError> {
    if let Some(range) = properties.tagged(entry_tag::WAVE_SIZE_RANGE)? {
        let [min, max, preferred] = range.words()?;
        return Ok(Some(WaveSize { min, max, preferred }));
    }
    let single = properties.tagged(entry_tag::WAVE_SIZE)?.map(Field::words).transpose()?;
    Ok(single.map(|[min]| WaveSize { min, max: 0, preferred: 0 }))
}
