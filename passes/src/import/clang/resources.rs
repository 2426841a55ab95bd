//! Handles of target types: the resources that they stand for, and the calls that take one.

use super::constants;
use super::elements::Layout;
use crate::editor::{Editor, erase_all};
use crate::import::objects::{Home, Object, Objects};
use dxilc_llvm_glue::{BlockExt, FunctionExt, FunctionValue, Opcode, Type, TypeKind, Value};
use dxilc_shader_ir::{
    Access, Binding, Component, Error, ImageShape, Interface, Intrinsic, Resource, ResourceKind,
    Result, TexelRange, place_of,
};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct Resources<'a, 'c> {
    editor: &'a Editor<'a, 'c>,
    interface: &'a mut Interface,
    numbers: FxHashMap<(Type<'c>, Binding), usize>,
    /// Of the structured buffers that Clang does not lay out as Direct3D does, by their numbers.
    layouts: FxHashMap<usize, Layout>,
    /// For each handle, its index in the resource's array.
    indices: FxHashMap<Value<'c>, Value<'c>>,
    /// Which indices are marked is not followed: `drop-uniform-marks` finds those that need none.
    has_marks: bool,
}

/// The name of a resource's intrinsic that is called, without its prefix and its overloads.
fn called(call: Value<'_>) -> Option<&str> {
    call.callee()?.name().strip_prefix("llvm.dx.resource.")?.split('.').next()
}

fn is_choice(handle: Value<'_>) -> bool {
    matches!(handle.opcode(), Some(Opcode::Phi | Opcode::Select))
}

/// The handles that a phi or select chooses from.
fn choices(handle: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    handle.operands().skip(usize::from(handle.opcode() == Some(Opcode::Select)))
}

impl<'a, 'c> Resources<'a, 'c> {
    pub fn new(editor: &'a Editor<'a, 'c>, interface: &'a mut Interface) -> Self {
        Self {
            editor,
            interface,
            numbers: FxHashMap::default(),
            layouts: FxHashMap::default(),
            indices: FxHashMap::default(),
            has_marks: false,
        }
    }

    /// Gives the pointers into resources: the calls that make one, and the members of constant buffers.
    pub fn rewrite(
        mut self,
        function: FunctionValue<'c>,
    ) -> Result<(Objects<'c>, FxHashMap<usize, Layout>)> {
        for mark in function.instructions().filter(|&it| called(it) == Some("nonuniformindex")) {
            mark.replace(mark.operand(0));
            self.has_marks = true;
        }
        let mut roots = Objects::default();
        for call in Vec::from_iter(function.instructions()) {
            if let Some(name) = called(call).filter(|name| !name.starts_with("handlefrom")) {
                let root =
                    self.use_handle(call, name).map_err(|error| error.at(|| place_of(call)))?;
                roots.extend(root.map(|root| (call, root)));
            }
        }
        for list in self.editor.module.inkwell().get_global_metadata("hlsl.cbs") {
            self.constant_buffer(Value::of(list), &mut roots)?;
        }
        Ok((roots, self.layouts))
    }

    fn use_handle(&mut self, call: Value<'c>, name: &str) -> Result<Option<Object<'c>>> {
        let (editor, handle) = (self.editor, call.operand(0));
        let (number, index) = (self.number_of(handle)?, self.index_of(handle));
        let resource = &self.interface.resources[number];
        let non_uniform = self.has_marks && resource.count != Some(1);
        let operands =
            |rest| [editor.word(number as u32), index, editor.boolean(non_uniform), rest];
        editor.position_before(call);
        match name {
            "getpointer" => {
                let element = handle.ty().target().map(|it| it.types[0]);
                let has_halves = element.is_some_and(|it| it.lanes().0.bits() == 16)
                    || self.layouts.get(&number).is_some_and(|it| it.has_halves);
                let home = Home::Element { resource: number, non_uniform, has_halves };
                let words =
                    [editor.word(number as u32 + 1), editor.word(0), index, call.operand(1)];
                return Ok(Some(Object { number: number as u32 + 1, home, words }));
            }
            "updatecounter" => {
                call.replace(editor.intrinsic(Intrinsic::UpdateCounter, &operands(call.operand(1))))
            }
            "getdimensions" => {
                let size = editor.intrinsic(Intrinsic::Dimensions, &operands(editor.i32.undef()));
                call.replace(editor.extract(size, 0));
            }
            _ => {
                let full = call.callee().map_or("", |it| it.name());
                return Err(Error::unsupported(format!(
                    "Clang 22 does not call `{full}`, and dxilc does not take it"
                )));
            }
        }
        Ok(None)
    }

    /// `list` has the buffer's variable, and then a global or null for each member.
    fn constant_buffer(&mut self, list: Value<'c>, roots: &mut Objects<'c>) -> Result<()> {
        let stores = list.item(0).into_iter().flat_map(Value::users);
        let Some(store) = { stores }.find(|it| it.opcode() == Some(Opcode::Store)) else {
            return Ok(());
        };
        let handle = store.operand(0);
        let number = self.number_of(handle)?;
        let layout = handle.ty().target().and_then(|it| it.types.first().copied());
        let layout = layout.ok_or_else(|| Error::invalid("a constant buffer has no layout"))?;
        constants::refuse_packed_matrices(layout, &self.interface.resources[number].name)?;
        let members = layout.fields().enumerate().filter(|it| it.1.target().is_none());
        for ((field, _), item) in members.zip(1..) {
            let offset = self.editor.module.offset_of(layout, field) as u32;
            let words = [number as u32 + 1, offset, 0, 0].map(|it| self.editor.word(it));
            let object = Object { number: number as u32 + 1, home: Home::Resource(number), words };
            if let Some(global) = list.item(item) {
                constants::refuse_stray_reads(self.editor.module, layout, global, offset.into())?;
                roots.insert(global, object);
            }
        }
        store.erase();
        Ok(())
    }

    fn number_of(&mut self, handle: Value<'c>) -> Result<usize> {
        let (mut pending, mut seen, mut found) = (vec![handle], FxHashSet::default(), None);
        while let Some(handle) = pending.pop() {
            if is_choice(handle) {
                pending.extend(choices(handle).filter(|&it| seen.insert(it)));
            } else if !handle.is_undefined() {
                let number = self.declare(handle)?;
                if *found.get_or_insert(number) != number {
                    return Err(Error::unsupported(
                        "DXIL cannot choose between two resources at run time: index an array of them",
                    ));
                }
            }
        }
        found.ok_or_else(|| Error::invalid("a resource is used that was never given a binding"))
    }

    /// For a handle whose [`number_of`](Self::number_of) has been found.
    fn index_of(&mut self, handle: Value<'c>) -> Value<'c> {
        let (editor, mut pending, mut made) = (self.editor, vec![handle], Vec::new());
        while let Some(handle) = pending.pop() {
            if self.indices.contains_key(&handle) {
                continue;
            }
            let index = match handle.opcode() {
                Some(Opcode::Call) => handle.operand(3),
                Some(Opcode::Phi) => handle.block().prepend_phi(editor.i32, 2),
                Some(_) => {
                    // Two operands that differ, so that the builder folds nothing.
                    editor.position_before(handle);
                    editor.select(editor.freeze(handle.operand(0)), editor.word(0), editor.word(1))
                }
                None => editor.word(0),
            };
            self.indices.insert(handle, index);
            if is_choice(handle) {
                pending.extend(choices(handle));
                made.push((handle, index));
            }
        }
        for (handle, index) in made {
            match handle.opcode() {
                Some(Opcode::Phi) => handle
                    .incoming()
                    .for_each(|(it, from)| index.add_incoming(self.indices[&it], from)),
                _ => (1..3).for_each(|at| index.set_operand(at, self.indices[&handle.operand(at)])),
            }
        }
        self.indices[&handle]
    }

    fn declare(&mut self, handle: Value<'c>) -> Result<usize> {
        let word = |at| handle.operand(at).as_int().map(|it| it as u32);
        let binding = match called(handle) {
            Some("handlefrombinding") => {
                word(0).zip(word(1)).map(|(set, binding)| Binding::Descriptor { set, binding })
            }
            Some("handlefromimplicitbinding") => {
                word(0).zip(word(1)).map(|(order, set)| Binding::Unassigned { set, order })
            }
            _ => None,
        };
        let (binding, count) = binding.and_then(|it| Some((it, word(2)?))).ok_or_else(|| {
            Error::unsupported(
                "DXIL cannot keep a resource in a variable that is indexed at run time",
            )
        })?;
        if let Some(&number) = self.numbers.get(&(handle.ty(), binding)) {
            return Ok(number);
        }
        let (kind, flags) = self.kind_of(handle.ty())?;
        let letters = handle.operand(4).initializer().into_iter();
        let letters =
            letters.flat_map(|text| (0..).map_while(move |at| text.constant_element(at)?.as_int()));
        let name = Vec::from_iter(letters.map(|it| it as u8).take_while(|&it| it != 0));
        self.interface.resources.push(Resource {
            count: (1..u32::MAX).contains(&count).then_some(count),
            access: if flags.first() == Some(&1) { Access::ReadWrite } else { Access::ReadOnly },
            rasterizer_ordered: flags.get(1) == Some(&1),
            ..Resource::new(String::from_utf8_lossy(&name), binding, kind)
        });
        self.numbers.insert((handle.ty(), binding), self.interface.resources.len() - 1);
        Ok(self.interface.resources.len() - 1)
    }

    /// With the type's numbers: whether it is writable, rasterizer-ordered and signed.
    fn kind_of(&mut self, ty: Type<'c>) -> Result<(ResourceKind, Vec<u32>)> {
        let unknown =
            || Error::unsupported(format!("dxilc knows no resource of the type `{ty:?}`"));
        let target = ty.target().ok_or_else(unknown)?;
        let element =
            target.types.first().copied().filter(|it| it.is_sized()).ok_or_else(unknown)?;
        let size = u32::try_from(self.editor.module.size_of(element)).map_err(|_| unknown())?;
        let kind = match &*target.name {
            "dx.CBuffer" => ResourceKind::Uniforms { size: size.max(1).next_multiple_of(16) },
            "dx.RawBuffer" if element.kind() == TypeKind::Int(8) => ResourceKind::Buffer,
            "dx.RawBuffer" => {
                let layout = Layout::of(self.editor.module, element);
                let stride = layout.as_ref().map_or(size, |it| it.stride);
                self.layouts.extend(layout.map(|it| (self.interface.resources.len(), it)));
                ResourceKind::StructuredBuffer { stride }
            }
            "dx.TypedBuffer" => {
                let (lane, count) = element.lanes();
                let (texel, words) = match (lane.kind(), target.numbers.get(2) == Some(&1)) {
                    (TypeKind::Float(16 | 32), _) => (Component::F32, 1),
                    (TypeKind::Int(16 | 32), true) => (Component::I32, 1),
                    (TypeKind::Int(16 | 32), false) => (Component::U32, 1),
                    (TypeKind::Int(64) | TypeKind::Float(64), _) => (Component::U32, 2),
                    _ => return Err(unknown()),
                };
                let channels =
                    u8::try_from(count * words).ok().filter(|&it| it <= 4).ok_or_else(unknown)?;
                ResourceKind::Image {
                    shape: ImageShape::Buffer,
                    texel,
                    channels,
                    range: TexelRange::Any,
                }
            }
            _ => return Err(unknown()),
        };
        Ok((kind, target.numbers))
    }
}

/// Erases the handles, and the variables that held one and that nothing reads any more.
pub(super) fn erase_handles(function: FunctionValue<'_>) -> Result<()> {
    let is_handle = |it: Value<'_>| it.ty().target().is_some();
    let code = Vec::from_iter(
        function.instructions().filter(|it| it.operands().chain([*it]).any(is_handle)),
    );
    let is_spent = |it: Value<'_>| {
        is_handle(it) || it.opcode() == Some(Opcode::Store) || called(it).is_some() && !it.is_used()
    };
    if let Some(&left) = code.iter().find(|&&it| !is_spent(it)) {
        return Err(
            Error::unsupported("dxilc knows no such use of a resource").at(|| place_of(left))
        );
    }
    erase_all(&code);
    Ok(())
}
