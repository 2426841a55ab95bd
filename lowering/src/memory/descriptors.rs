//! From variables with descriptor sets and bindings to the interface's resources.

use crate::read::{Kind, TypeId};
use crate::state::{
    Addressing, Buffer, Descriptor, Home, Lanes, Lowerer, Pointer, Result, Stop, Unit, Val,
    Variable, wrong_types,
};
use dxilc_llvm_glue::{FunctionExt, Type, Value};
use dxilc_shader_ir::{Access, Binding, Intrinsic, Resource, ResourceKind};
use rspirv::spirv::{BuiltIn, Decoration, StorageClass};

/// What `OpConstantSizeOfEXT` says of every descriptor. A byte offset in a heap is divided by it.
pub const HEAP_DESCRIPTOR_BYTES: u32 = 32;

const LARGEST_UNIFORM_BUFFER: u32 = 65536;

impl<'c> Lowerer<'_, 'c> {
    /// `named` is the id to take the name from.
    fn resource(
        &mut self,
        named: u32,
        binding: Binding,
        count: Option<u32>,
        kind: ResourceKind,
        access: Access,
    ) -> u32 {
        let key_kind = if let ResourceKind::Uniforms { .. } = kind {
            ResourceKind::Uniforms { size: 0 }
        } else {
            kind
        };
        let resources = &mut self.shared.interface.resources;
        let number = *self
            .shared
            .resources
            .numbers
            .entry((binding, key_kind, access == Access::ReadOnly))
            .or_insert_with(|| {
                let name = if binding == Binding::Heap {
                    String::new()
                } else {
                    self.binary.decorations.name(named)
                };
                let restrict = named != 0 && access != Access::ReadOnly;
                resources.push(Resource {
                    count,
                    access,
                    restrict,
                    ..Resource::new(name, binding, kind)
                });
                resources.len() as u32 - 1
            });
        let resource = &mut resources[number as usize];
        resource.count = resource.count.zip(count).map(|(known, count)| known.max(count));
        if let (ResourceKind::Uniforms { size: known }, ResourceKind::Uniforms { size }) =
            (&mut resource.kind, kind)
        {
            *known = size.max(*known);
        }
        if access == Access::ReadWrite {
            resource.access = access;
            resource.rasterizer_ordered = self.io.has_interlock && binding != Binding::Heap;
        }
        number
    }

    /// A resource stays `restrict` only if each of its variables says so.
    fn note_aliasing(&mut self, resource: u32, variable: &Variable<'c>) {
        let members = self.types.block_members(variable.ty);
        self.shared.interface.resources[resource as usize].restrict &=
            self.binary.decorations.has(variable.id, Decoration::Restrict)
                || (!members.is_empty() && members.iter().all(|member| member.restrict));
    }

    pub(crate) fn note_coherence(&mut self, resource: u32, coherent: bool) {
        let resource = &mut self.shared.interface.resources[resource as usize];
        // A rasterizer-ordered view is coherent where it matters, and may not be declared so.
        resource.coherent |= coherent && !resource.rasterizer_ordered;
    }

    /// The three operands by which an intrinsic names a descriptor.
    pub(crate) fn handle(&self, resource: u32, index: Value<'c>) -> [Value<'c>; 3] {
        // An index that a broadcast made uniform stays so only where it stands, and LLVM moves loads.
        let non_uniform =
            !index.is_constant() && (self.analysis.has_broadcast || self.is_non_uniform(index, 4));
        [self.code.word(resource), index, self.code.raw.boolean(non_uniform)]
    }

    fn is_non_uniform(&self, value: Value<'c>, depth: u32) -> bool {
        let from_operand = || {
            depth > 0
                && value.callee().is_none_or(|callee| callee.name().starts_with("llvm."))
                && value.operands().take(8).any(|operand| self.is_non_uniform(operand, depth - 1))
        };
        !self.non_uniform.is_empty()
            && value.is_instruction()
            && (self.non_uniform.contains(&value) || from_operand())
    }

    fn binding_of(&self, variable: &Variable<'c>) -> Result<Binding> {
        let decorations = &self.binary.decorations;
        let set = decorations.value(variable.id, Decoration::DescriptorSet).unwrap_or(0);
        Ok(match (variable.class, decorations.value(variable.id, Decoration::Binding)) {
            _ if variable.id == 0 => Binding::Heap,
            (StorageClass::PushConstant, _) => Binding::PushConstants,
            (StorageClass::ShaderRecordBufferKHR, _) => Binding::ShaderRecord,
            (_, Some(u32::MAX) | None) if self.options.hlsl => match self.def(variable.id).val {
                Val::Global(number) => {
                    // The entry points of a library each number only the variables that they need.
                    let place = self.shared.directory.as_ref().and_then(|it| it.place(variable.id));
                    let order = place.map_or(number, |place| place as u32);
                    Binding::Unassigned {
                        set,
                        order: order.saturating_add(self.shared.resources.first_order),
                    }
                }
                _ => return Err(wrong_types()),
            },
            (_, Some(binding)) => Binding::Descriptor { set, binding },
            (_, None) => match decorations
                .value(variable.id, Decoration::BuiltIn)
                .and_then(BuiltIn::from_u32)
            {
                Some(BuiltIn::ResourceHeapEXT | BuiltIn::SamplerHeapEXT) => Binding::Heap,
                _ => {
                    return Err(Stop::invalid(format!(
                        "the resource %{} has no Binding",
                        variable.id
                    )));
                }
            },
        })
    }

    pub(crate) fn settle_descriptor(&mut self, variable: &mut Variable<'c>) -> Result<()> {
        let binding = self.binding_of(variable)?;
        let count =
            if binding == Binding::Heap { None } else { self.peel_arrays(variable, u8::MAX) };
        let read_only = self.binary.decorations.has(variable.id, Decoration::NonWritable);
        variable.home = Home::Descriptor(Descriptor { binding, count, read_only });
        variable.unit = if binding == Binding::Heap { Unit::Bytes } else { Unit::Scalars };
        Ok(())
    }

    pub(crate) fn heap_index(&self, pointer: &Pointer<'c>) -> Value<'c> {
        match pointer.offset.steps_by(HEAP_DESCRIPTOR_BYTES) {
            true => self.code.plus(
                pointer.offset.dynamic(self.code, HEAP_DESCRIPTOR_BYTES),
                pointer.offset.constant / HEAP_DESCRIPTOR_BYTES,
            ),
            false => {
                self.code.shr_by(pointer.offset.total(self.code), HEAP_DESCRIPTOR_BYTES.ilog2())
            }
        }
    }

    pub(crate) fn load_descriptor(
        &mut self,
        pointer: &Pointer<'c>,
        descriptor: Descriptor,
    ) -> Result<Lanes<'c>> {
        let index = if descriptor.binding == Binding::Heap {
            self.heap_index(pointer)
        } else {
            pointer.index
        };
        if descriptor.binding == Binding::Heap {
            // With descriptor heaps an index is non-uniform unless it says otherwise.
            self.non_uniform.insert(index);
        }
        match self.types[pointer.ty].kind {
            Kind::Image(_) | Kind::Sampler | Kind::AccelerationStructure => {
                Ok(smallvec::smallvec![pointer.root, index])
            }
            Kind::SampledImage(_) => {
                Ok(smallvec::smallvec![pointer.root, index, pointer.root, index])
            }
            _ => Err(Stop::unsupported(
                "a uniform outside any block is neither an image, a sampler nor an acceleration structure",
            )),
        }
    }

    /// Whether a descriptor of the type `ty` could have been loaded from this variable.
    pub(crate) fn may_hold(&self, number: u32, ty: TypeId) -> bool {
        self.may_hold_kind(number, self.types[self.types.without_arrays(ty)].kind)
    }

    fn may_hold_kind(&self, number: u32, wanted: Kind) -> bool {
        let variable = &self.memory.variables[number as usize];
        variable.class == StorageClass::UniformConstant
            && match (self.types[self.types.without_arrays(variable.ty)].kind, wanted) {
                (Kind::Void, _) => true,
                (Kind::SampledImage(_), Kind::Sampler) => true,
                (
                    Kind::Image(held) | Kind::SampledImage(held),
                    Kind::Image(image) | Kind::SampledImage(image),
                ) => {
                    (held.dim, held.arrayed, held.multisampled, held.storage)
                        == (image.dim, image.arrayed, image.multisampled, image.storage)
                        && self.types[held.texel].leaf == self.types[image.texel].leaf
                }
                (held, _) => held == wanted,
            }
    }

    /// The variable that a loaded descriptor of the kind `wanted` came from.
    pub(crate) fn descriptor_variable(
        &mut self,
        root: Value<'c>,
        wanted: Kind,
    ) -> Result<(Variable<'c>, Descriptor)> {
        let number = self.decide(root, |this, number| {
            this.may_hold_kind(number, wanted)
                && this.analysis.usage(this.memory.variables[number as usize].id).reached
        })?;
        match self.settled(number)? {
            variable @ Variable { home: Home::Descriptor(descriptor), .. }
                if self.may_hold_kind(number, wanted) =>
            {
                Ok((variable, descriptor))
            }
            _ => Err(Stop::invalid(
                "the descriptor was never set, or comes from a variable of another type",
            )),
        }
    }

    /// The resource for one way of using a descriptor variable, and the operands that name one element of it.
    pub(crate) fn descriptor_handle(
        &mut self,
        variable: &Variable<'c>,
        descriptor: Descriptor,
        index: Value<'c>,
        kind: ResourceKind,
        access: Access,
    ) -> (u32, [Value<'c>; 3]) {
        let resource =
            self.resource(variable.id, descriptor.binding, descriptor.count, kind, access);
        if access != Access::ReadOnly {
            self.note_aliasing(resource, variable);
        }
        (
            resource,
            self.handle(
                resource,
                if descriptor.count == Some(1) { self.code.word(0) } else { index },
            ),
        )
    }

    fn is_storage_buffer(&self, variable: &Variable<'c>) -> bool {
        let block = self.types[self.types.without_arrays(variable.ty)].id;
        matches!(variable.class, StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer)
            || variable.class == StorageClass::Uniform
                && self.binary.decorations.has(block, Decoration::BufferBlock)
    }

    fn is_declared_writable(&self, variable: &Variable<'c>) -> bool {
        let members = self.types.block_members(variable.ty);
        !self.binary.decorations.has(variable.id, Decoration::NonWritable)
            && (members.is_empty() || members.iter().any(|member| !member.read_only))
    }

    pub(crate) fn is_read_only_buffer(&self, number: u32) -> bool {
        let variable = &self.memory.variables[number as usize];
        match self.is_storage_buffer(variable) {
            true => !self.is_declared_writable(variable),
            false => matches!(variable.class, StorageClass::Uniform | StorageClass::PushConstant),
        }
    }

    /// Whether the shader expects a storage buffer to change under it, which a shader resource view cannot.
    fn is_watched(&self, variable: &Variable<'c>) -> bool {
        let members = self.types.block_members(variable.ty);
        variable.volatile
            || members.iter().any(|member| member.coherent)
            || self.analysis.usage(variable.id).watched
            || self.binary.decorations.has(variable.id, Decoration::Aliased)
    }

    pub(crate) fn find_writable_bindings(&mut self) {
        if self.shared.resources.written.is_none() {
            // Another entry point may give the binding another use. Those of a library share it, and
            // the uses of a variable with no type are not known.
            let counts = |other: &Variable<'c>| {
                self.analysis.usage(other.id).reached
                    || self.stage().is_ray_tracing()
                    || other.ty == TypeId::default()
            };
            let writable = self.memory.variables.iter().filter(|other| {
                counts(other) && self.is_storage_buffer(other) && self.is_declared_writable(other)
            });
            self.shared.resources.written =
                Some(writable.filter_map(|other| self.binding_of(other).ok()).collect());
        }
    }

    fn has_writable_alias(&mut self, binding: Binding) -> bool {
        self.find_writable_bindings();
        self.shared.resources.written.as_ref().is_some_and(|written| written.contains(&binding))
    }

    pub(crate) fn settle_buffer(&mut self, variable: &mut Variable<'c>) -> Result<()> {
        if let Some(owner) = self.counter_owner(variable) {
            let Home::Buffer(buffer) = self.settled(owner)?.home else { return Err(wrong_types()) };
            self.peel_arrays(variable, u8::MAX);
            (variable.home, variable.unit) =
                (Home::Buffer(Buffer { addressing: Addressing::Counter, ..buffer }), Unit::Bytes);
            return Ok(());
        }
        let binding = self.binding_of(variable)?;
        let count =
            if binding == Binding::Heap { None } else { self.peel_arrays(variable, u8::MAX) };
        let (kind, addressing) = match self.hlsl_stride(variable) {
            Some(stride) => {
                (ResourceKind::StructuredBuffer { stride }, Addressing::Elements(stride))
            }
            None if self.is_storage_buffer(variable) => (ResourceKind::Buffer, Addressing::Bytes),
            None => {
                (ResourceKind::Uniforms { size: self.uniform_size(variable)? }, Addressing::Rows)
            }
        };
        let access = match addressing {
            Addressing::Rows => Access::ReadOnly,
            _ if self.is_declared_writable(variable) => Access::ReadWrite,
            // In HLSL t0 and u0 are two things; in Vulkan two buffers at one binding are one.
            _ if self.options.hlsl => Access::ReadOnly,
            _ if self.has_writable_alias(binding) => Access::ReadWrite,
            _ if self.is_watched(variable) => Access::ReadOnlyStorage,
            _ => Access::ReadOnly,
        };
        let is_named = self.binary.decorations.on(variable.id).any(|note| {
            note.decoration.is_none() && note.operands.first().is_some_and(|&word| word != 0)
        });
        let named = if is_named { variable.id } else { self.types[variable.inner].id };
        let resource = self.resource(named, binding, count, kind, access);
        if self.options.describe_buffers && addressing != Addressing::Bytes {
            self.note_buffer(resource, variable.inner);
        }
        self.note_aliasing(resource, variable);
        (variable.home, variable.unit) =
            (Home::Buffer(Buffer { resource, addressing, access }), Unit::Bytes);
        Ok(())
    }

    fn uniform_size(&self, variable: &Variable<'c>) -> Result<u32> {
        match self.byte_size(variable.inner)? {
            // A runtime array, or a buffer with no type, reaches as far as any can.
            u32::MAX => Ok(LARGEST_UNIFORM_BUFFER),
            0 if variable.inner == TypeId::default() => Ok(LARGEST_UNIFORM_BUFFER),
            size @ ..=LARGEST_UNIFORM_BUFFER => Ok(size.max(1).next_multiple_of(16)),
            size => Err(Stop::unsupported(format!(
                "the uniform buffer %{} has {size} bytes, and Direct3D allows {LARGEST_UNIFORM_BUFFER}",
                variable.id
            ))),
        }
    }

    fn hlsl_stride(&self, variable: &Variable<'c>) -> Option<u32> {
        let user_type = self
            .options
            .hlsl
            .then(|| self.binary.decorations.text(variable.id, Decoration::UserTypeGOOGLE))??;
        match self.types[self.types.members(variable.inner).first()?.ty].kind {
            Kind::Array { stride, .. }
                if user_type.split(':').next()?.ends_with("structuredbuffer") =>
            {
                stride.filter(|&stride| stride > 0)
            }
            _ => None,
        }
    }

    /// In HLSL, the number of the structured buffer whose counter this variable is.
    fn counter_owner(&self, counter: &Variable<'c>) -> Option<u32> {
        let decorations = &self.binary.decorations;
        let may_be_counter = self.options.hlsl
            && counter.id != 0
            && !decorations.has(counter.id, Decoration::CounterBuffer);
        match self.def(decorations.owner_of_counter(counter.id).filter(|_| may_be_counter)?).val {
            Val::Global(number) => Some(number),
            _ => None,
        }
    }

    /// A word of the buffer in which the host supplies what Direct3D does not.
    pub(crate) fn runtime_word(&mut self, offset: u32, ty: Type<'c>) -> Value<'c> {
        let kind = ResourceKind::Uniforms { size: (offset + 4).next_multiple_of(16) };
        let resource = self.resource(0, Binding::RuntimeData, Some(1), kind, Access::ReadOnly);
        let (code, [resource, index, non_uniform]) =
            (self.code, self.handle(resource, self.code.word(0)));
        code.extract(
            code.call_as(
                Intrinsic::UniformRow,
                ty,
                &[resource, index, non_uniform, code.word(offset / 16)],
            ),
            offset % 16 / 4,
        )
    }
}
