//! Adds a program's metadata to its module.

use dxilc_bitcode::{
    CastOp, ConstantId, ConstantKind, FunctionId, GlobalId, MetadataId, Module, Type, TypeId,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::annotations::annotate_functions;
use super::nodes::node_properties;
use super::resource_type::{resource_type, without_arrays};
use super::*;
use crate::enums::{ComponentType, ResourceClass, ResourceKind};
use crate::error::WriteError;
use crate::flags::ShaderFlags;
use crate::program::{Element, EntryPoint, Program, StageProperties, Version};
use crate::resource::Resource;

type Node = Option<MetadataId>;
type Nodes = SmallVec<[Node; 16]>;

const SMALL_NUMBERS: usize = 20;

struct Writer<'a> {
    module: &'a mut Module,
    program: &'a Program,
    /// Most fields are small numbers, and interning one costs two hash look-ups.
    small_words: [Node; SMALL_NUMBERS],
    small_bytes: [Node; SMALL_NUMBERS],
    /// The properties of the resource before, and its type: neighbours are often alike.
    last_type: Option<([u32; 2], TypeId)>,
    /// In a library, the types that stand for resources without a variable, each with its properties.
    stand_ins: FxHashMap<TypeId, [u32; 2]>,
    /// A library's functions with bodies. There may be thousands.
    definitions: FxHashMap<String, FunctionId>,
}

/// As [`write_metadata`], but leaves what it can as another compiler wrote it: the order of the
/// lists, and the resources with their types.
pub(crate) fn rewrite_metadata(
    module: &mut Module,
    program: &Program,
    flags: ShaderFlags,
    keeps_resources: bool,
) -> Result<(), WriteError> {
    let order: FxHashMap<_, _> =
        module.named_metadata.iter().map(|it| it.name.clone()).zip(0..).collect();
    let resources =
        module.named(RESOURCES).and_then(<[_]>::first).copied().filter(|_| keeps_resources);
    write_metadata(
        module,
        program,
        flags,
        program.view_id_state.as_deref().unwrap_or_default(),
        resources,
    )?;
    module
        .named_metadata
        .sort_by_key(|it| order.get(&it.name).or(order.get(ENTRY_POINTS)).copied());
    Ok(())
}

/// Replaces whatever the module said about these things before. `resources` may be their node.
pub(crate) fn write_metadata(
    module: &mut Module,
    program: &Program,
    flags: ShaderFlags,
    view_id_state: &[u32],
    resources: Node,
) -> Result<(), WriteError> {
    let replaced = [
        VERSION,
        VALIDATOR_VERSION,
        SHADER_MODEL,
        RESOURCES,
        VIEW_ID_STATE,
        SUBOBJECTS,
        ENTRY_POINTS,
        TARGET_TYPES,
    ];
    module.named_metadata.retain(|named| !replaced.contains(&&*named.name));
    module.named_metadata.reserve(replaced.len());
    let functions = module.functions.iter().zip((0..).map(FunctionId));
    let defined = functions.filter(|(function, _)| program.is_library() && function.body.is_some());
    let mut writer = Writer {
        definitions: defined.map(|(function, id)| (function.name.clone(), id)).collect(),
        module,
        program,
        small_words: [None; SMALL_NUMBERS],
        small_bytes: [None; SMALL_NUMBERS],
        last_type: None,
        stand_ins: FxHashMap::default(),
    };

    writer.producer();
    writer.versions();
    let resources = resources.or_else(|| writer.resources());
    writer.name(RESOURCES, resources);
    if view_id_state.iter().any(|&word| word != 0) {
        let words = writer.module.const_i32_array(view_id_state);
        let words = Some(writer.module.md_constant(words));
        let node = writer.tuple(&[words]);
        writer.name(VIEW_ID_STATE, node);
    }
    if program.is_library() {
        writer.library(flags, resources)
    } else {
        writer.shader(flags, resources)
    }
}

/// A tuple of one `[N x i8]`.
pub(super) fn byte_array(module: &mut Module, bytes: &[u8]) -> MetadataId {
    let ty = module.array_type(TypeId::I8, bytes.len() as u64);
    let data = ConstantKind::Data(bytes.iter().map(|&byte| byte.into()).collect());
    let array = module.intern_constant(ty, data);
    let array = module.md_constant(array);
    module.md_tuple(&[array])
}

impl Writer<'_> {
    fn word(&mut self, value: u32) -> Node {
        match self.small_words.get_mut(value as usize) {
            Some(known) => Some(*known.get_or_insert_with(|| self.module.md_i32(value))),
            None => Some(self.module.md_i32(value)),
        }
    }

    fn byte(&mut self, value: u8) -> Node {
        match self.small_bytes.get_mut(usize::from(value)) {
            Some(known) => Some(*known.get_or_insert_with(|| self.module.md_i8(value))),
            None => Some(self.module.md_i8(value)),
        }
    }

    fn text(&mut self, text: &str) -> Node {
        Some(self.module.md_string(text))
    }

    /// An empty list is stored as null.
    fn tuple(&mut self, nodes: &[Node]) -> Node {
        (!nodes.is_empty()).then(|| self.module.md_tuple(nodes))
    }

    fn words(&mut self, values: &[u32]) -> Node {
        let nodes: Nodes = values.iter().map(|&value| self.word(value)).collect();
        self.tuple(&nodes)
    }

    /// The tags that apply, each followed by its number.
    fn tagged<const N: usize>(&mut self, items: [(u32, bool, u32); N]) -> Nodes {
        let present = items.into_iter().filter(|&(_, applies, _)| applies);
        present.flat_map(|(tag, _, value)| [tag, value]).map(|word| self.word(word)).collect()
    }

    fn name(&mut self, name: &str, node: Node) {
        if let Some(node) = node {
            self.module.add_named_metadata(name, &[node]);
        }
    }

    /// NVIDIA's driver is reported to crash on a module that names none.
    fn producer(&mut self) {
        if self.module.named(PRODUCER).is_none() {
            let name = self.text(concat!("dxilc ", env!("CARGO_PKG_VERSION")));
            let node = self.tuple(&[name]);
            self.name(PRODUCER, node);
        }
    }

    fn versions(&mut self) {
        let Program { kind, shader_model: model, validator, .. } = *self.program;
        let node = self.words(&[1, model.minor.into()]);
        self.name(VERSION, node);
        let node = self.words(&[validator.major.into(), validator.minor.into()]);
        self.name(VALIDATOR_VERSION, node);
        let fields = [
            self.text(kind.profile().unwrap_or_default()),
            self.word(model.major.into()),
            self.word(model.minor.into()),
        ];
        let node = self.tuple(&fields);
        self.name(SHADER_MODEL, node);
        if model >= Version::model(10) {
            self.matrix_types();
        }
    }

    /// Each matrix type, with the numbers that its name states.
    fn matrix_types(&mut self) {
        let shape = |(id, ty): (u32, &dxilc_bitcode::Type)| {
            let dxilc_bitcode::Type::Struct { name: Some(name), .. } = ty else { return None };
            let shape = dxilc_ops::matrix_shape(name.strip_prefix(dxilc_ops::MATRIX_TYPE)?)?;
            Some((dxilc_bitcode::TypeId(id), shape))
        };
        for (ty, shape) in Vec::from_iter((0..).zip(self.module.types()).filter_map(shape)) {
            let value = self.module.const_undef(ty);
            let mut fields = vec![Some(self.module.md_constant(value))];
            fields.extend(shape.map(|number| self.word(number)));
            let node = self.tuple(&fields);
            self.name(TARGET_TYPES, node);
        }
    }

    fn resources(&mut self) -> Node {
        let program = self.program;
        if program.resources.is_empty() {
            return None;
        }
        let mut globals = Vec::new();
        if program.is_library() {
            let names = self.module.globals.iter().map(|global| &*global.name);
            let by_name: FxHashMap<&str, GlobalId> = names.zip((0..).map(GlobalId)).collect();
            globals.extend(
                program
                    .resources
                    .iter()
                    .map(|resource| by_name.get(resource.symbol.as_deref()?).copied()),
            );
        }
        let mut lists: [Nodes; 4] = Default::default();
        for (index, resource) in program.resources.iter().enumerate() {
            let list = &mut lists[resource.class as usize];
            list.push(self.resource(
                list.len() as u32,
                resource,
                globals.get(index).copied().flatten(),
            ));
        }
        let lists = lists.each_ref().map(|list| self.tuple(list));
        self.tuple(&lists)
    }

    /// A pointer whose type describes the resource: the library's variable, or `undef`.
    fn symbol(&mut self, resource: &Resource, global: Option<GlobalId>) -> ConstantId {
        let address =
            global.map(|global| (self.module.global_address(global), self.module[global].ty));
        if let Some((address, ty)) = address {
            let element = &self.module[without_arrays(self.module, ty)];
            if !matches!(element, Type::Struct { name: Some(name), .. } if &**name == "dx.types.Handle")
            {
                return address;
            }
        }
        let properties = resource.properties();
        let mut ty = match self.last_type {
            Some((last, ty)) if last == properties => ty,
            _ => resource_type(self.module, resource),
        };
        self.last_type = Some((properties, ty));
        // The validator knows a library's resources by their pointers, and a type has only one `undef`.
        if address.is_none()
            && self.program.is_library()
            && *self.stand_ins.entry(ty).or_insert(properties) != properties
            && let Type::Struct { name: Some(name), fields, .. } = self.module[ty].clone()
        {
            let [basic, detail] = properties;
            ty = self.module.struct_type(&format!("{name}.{basic}.{detail}"), &fields);
        }
        if resource.count != Some(1) {
            ty = self.module.array_type(ty, resource.count.unwrap_or(0).into());
        }
        let pointer = self.module.pointer_type(ty, 0);
        match address {
            Some((address, _)) => {
                self.module.intern_constant(pointer, ConstantKind::Cast(CastOp::BitCast, address))
            }
            None => self.module.const_undef(pointer),
        }
    }

    fn resource(&mut self, id: u32, resource: &Resource, global: Option<GlobalId>) -> Node {
        let symbol = self.symbol(resource, global);
        let mut fields = Nodes::from_slice(&[
            self.word(id),
            Some(self.module.md_constant(symbol)),
            self.text(&resource.name),
            self.word(resource.space),
            self.word(resource.register),
            self.word(resource.count.unwrap_or(u32::MAX)),
        ]);
        match resource.class {
            ResourceClass::Cbv => fields.extend([self.word(resource.cbuffer_size), None]),
            ResourceClass::Sampler => {
                fields.extend([self.word(resource.comparison_sampler.into()), None])
            }
            ResourceClass::Srv => {
                fields.extend([
                    self.word(resource.kind as u32),
                    self.word(resource.sample_count),
                    self.view_tags(resource),
                ]);
            }
            ResourceClass::Uav => {
                fields.push(self.word(resource.kind as u32));
                for flag in
                    [resource.globally_coherent, resource.has_counter, resource.rasterizer_ordered]
                {
                    fields.push(Some(self.module.md_bool(flag)));
                }
                fields.push(self.view_tags(resource));
            }
        }
        self.tuple(&fields)
    }

    fn view_tags(&mut self, resource: &Resource) -> Node {
        let Resource { kind, element_type, .. } = *resource;
        let is_structured = kind == ResourceKind::StructuredBuffer;
        let has_type = element_type != ComponentType::Invalid
            && !is_structured
            && kind != ResourceKind::RawBuffer;
        // DXC calls an acceleration structure's elements integers, and readers expect the list.
        let is_structure = kind == ResourceKind::AccelerationStructure;
        let element_type = if is_structure { ComponentType::I32 } else { element_type };
        let mut tags = self.tagged([
            (resource_tag::ELEMENT_TYPE, has_type || is_structure, element_type as u32),
            (resource_tag::STRIDE, is_structured, resource.stride),
            (resource_tag::FEEDBACK_KIND, kind.is_feedback(), resource.feedback as u32),
            (
                resource_tag::ATOMIC64_USE,
                resource.atomic64_use && self.program.validator >= Version::validator(6),
                1,
            ),
        ]);
        if resource.reorder_coherent {
            tags.extend([
                self.word(resource_tag::REORDER_COHERENT),
                Some(self.module.md_bool(true)),
            ]);
        }
        self.tuple(&tags)
    }

    fn signatures(&mut self, entry: &EntryPoint) -> Node {
        let lists = entry.signatures().map(|signature| {
            let elements: Nodes =
                (0..).zip(signature).map(|(id, element)| self.element(id, element)).collect();
            self.tuple(&elements)
        });
        if lists == [None; 3] { None } else { self.tuple(&lists) }
    }

    fn element(&mut self, id: u32, element: &Element) -> Node {
        let Element { stream, dynamic_mask, usage_mask, .. } = *element;
        let stores_usage = self.program.validator >= Version::validator(5);
        let fields = [
            self.word(id),
            self.text(element.name()),
            self.byte(element.component_type as u8),
            self.byte(element.system_value as u8),
            self.words(&element.records().map(|(index, _)| index).collect::<SmallVec<[u32; 8]>>()),
            self.byte(element.interpolation as u8),
            self.word(element.rows()),
            self.byte(element.columns),
            self.word(element.row.unwrap_or(u32::MAX)),
            self.byte(if element.row.is_some() { element.column } else { u8::MAX }),
            {
                let tags = self.tagged([
                    (element_tag::STREAM, stream != 0, stream.into()),
                    (element_tag::DYNAMIC_MASK, dynamic_mask != 0, dynamic_mask.into()),
                    (element_tag::USAGE_MASK, usage_mask != 0 && stores_usage, usage_mask.into()),
                ]);
                self.tuple(&tags)
            },
        ];
        self.tuple(&fields)
    }

    fn function(&self, name: &str) -> Result<FunctionId, WriteError> {
        let search =
            || self.module.find_function(name).filter(|&id| self.module[id].body.is_some());
        (self.definitions.get(name).copied().or_else(search))
            .ok_or_else(|| WriteError::Program(format!("the module defines no function {name:?}")))
    }

    fn flag_properties(&mut self, flags: ShaderFlags) -> Nodes {
        if flags.is_empty() {
            return Nodes::new();
        }
        Nodes::from_slice(&[
            self.word(entry_tag::SHADER_FLAGS),
            Some(self.module.md_i64(flags.bits())),
        ])
    }

    fn shader(&mut self, flags: ShaderFlags, resources: Node) -> Result<(), WriteError> {
        let entry = &self.program.entry_points[0];
        let properties = self.flag_properties(flags);
        self.entry_point(entry, &entry.name, resources, properties)
    }

    /// A nameless first record holds what belongs to the whole library.
    fn library(&mut self, flags: ShaderFlags, resources: Node) -> Result<(), WriteError> {
        let program = self.program;
        if self.module.named(TYPE_ANNOTATIONS).is_none() {
            let functions = program.entry_points.iter().map(|entry| self.function(&entry.function));
            let functions = functions.collect::<Result<Vec<_>, _>>()?;
            annotate_functions(self.module, &functions);
        }
        let mut properties = self.flag_properties(flags);
        self.auto_binding_space(&mut properties);
        let fields = [None, self.text(""), None, resources, self.tuple(&properties)];
        let node = self.tuple(&fields);
        self.name(ENTRY_POINTS, node);

        for entry in &program.entry_points {
            let early = entry.stage == StageProperties::Pixel { early_depth_stencil: true };
            let mut properties = self.flag_properties(if early {
                ShaderFlags::EARLY_DEPTH_STENCIL
            } else {
                ShaderFlags::empty()
            });
            properties
                .extend([self.word(entry_tag::SHADER_KIND), self.word(entry.stage.kind() as u32)]);
            self.entry_point(entry, &entry.function, None, properties)?;
        }
        Ok(())
    }

    fn auto_binding_space(&mut self, properties: &mut Nodes) {
        if let Some(space) = self.program.auto_binding_space {
            properties.extend([self.word(entry_tag::AUTO_BINDING_SPACE), self.words(&[space])]);
        }
    }

    fn entry_point(
        &mut self,
        entry: &EntryPoint,
        name: &str,
        resources: Node,
        mut properties: Nodes,
    ) -> Result<(), WriteError> {
        self.stage_properties(&entry.stage, &mut properties)?;
        if !self.program.is_library() {
            self.auto_binding_space(&mut properties);
        }
        if let Some(bytes) = &entry.root_signature {
            let tag = self.word(entry_tag::ROOT_SIGNATURE);
            properties.extend([tag, Some(byte_array(self.module, bytes))]);
        }
        let function = self.function(&entry.function)?;
        let function = Some(self.module.md_function(function));
        let fields =
            [function, self.text(name), self.signatures(entry), resources, self.tuple(&properties)];
        let node = self.tuple(&fields);
        self.name(ENTRY_POINTS, node);
        Ok(())
    }

    fn stage_properties(
        &mut self,
        stage: &StageProperties,
        properties: &mut Nodes,
    ) -> Result<(), WriteError> {
        let (tag, state) = match *stage {
            StageProperties::Compute { threads, .. } => (entry_tag::THREADS, self.words(&threads)),
            StageProperties::Geometry { input, topology, max_vertices, instances, stream_mask } => {
                let state =
                    [input.number(), max_vertices, stream_mask.into(), topology as u32, instances];
                (entry_tag::GEOMETRY, self.words(&state))
            }
            StageProperties::Domain { domain, input_control_points } => {
                (entry_tag::DOMAIN, self.words(&[domain as u32, input_control_points]))
            }
            StageProperties::Hull {
                ref patch_function,
                input_control_points,
                output_control_points,
                domain,
                partitioning,
                output,
                max_tess_factor,
            } => {
                let function = self.function(patch_function)?;
                let mut fields = Nodes::from_slice(&[Some(self.module.md_function(function))]);
                let numbers = [
                    input_control_points,
                    output_control_points,
                    domain as u32,
                    partitioning as u32,
                    output as u32,
                ];
                fields.extend(numbers.map(|number| self.word(number)));
                fields.push(Some(self.module.md_f32(max_tess_factor)));
                (entry_tag::HULL, self.tuple(&fields))
            }
            StageProperties::Mesh {
                threads,
                max_vertices,
                max_primitives,
                topology,
                payload_size,
            } => {
                let mut fields = Nodes::from_slice(&[self.words(&threads)]);
                fields.extend(
                    [max_vertices, max_primitives, topology as u32, payload_size]
                        .map(|number| self.word(number)),
                );
                (entry_tag::MESH, self.tuple(&fields))
            }
            StageProperties::Amplification { threads, payload_size } => {
                let fields = [self.words(&threads), self.word(payload_size)];
                (entry_tag::AMPLIFICATION, self.tuple(&fields))
            }
            StageProperties::Node(ref node) => {
                properties.extend(node_properties(self.module, node).into_iter().map(Some));
                return Ok(());
            }
            _ => {
                let (payload, attributes) = stage.ray_sizes();
                for (tag, size) in
                    [(entry_tag::PAYLOAD_SIZE, payload), (entry_tag::ATTRIBUTE_SIZE, attributes)]
                {
                    properties.extend(
                        size.map(|size| [self.word(tag), self.word(size)]).into_iter().flatten(),
                    );
                }
                return Ok(());
            }
        };
        properties.extend([self.word(tag), state]);

        if let StageProperties::Compute { wave_size: Some(size), .. } = *stage {
            properties.extend(if self.program.shader_model >= Version::model(8) {
                [
                    self.word(entry_tag::WAVE_SIZE_RANGE),
                    self.words(&[size.min, size.max, size.preferred]),
                ]
            } else {
                [self.word(entry_tag::WAVE_SIZE), self.words(&[size.min])]
            });
        }
        Ok(())
    }
}
