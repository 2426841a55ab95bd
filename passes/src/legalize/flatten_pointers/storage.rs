//! The flat array that holds a group of objects.

use super::groups::Group;
use super::is_storable;
use crate::analysis::pointers::object_type;
use crate::editor::Editor;
use dxilc_llvm_glue::{BlockExt, FunctionExt, Linkage, Opcode, Type, TypeKind, Value, ValueKind};
use dxilc_shader_ir::{Error, GROUP_SHARED, Result};
use smallvec::SmallVec;

/// More than any driver gives a thread, and little enough to copy an initializer.
const MAX_BYTES: u64 = 1 << 24;

pub(super) enum Storage<'c> {
    /// Nothing is read or written, or the pointers lead nowhere.
    None,
    /// An object whose type an op or the caller relies on.
    Fixed {
        object: Value<'c>,
        ty: Type<'c>,
    },
    Flat(Flat<'c>),
}

pub(super) struct Flat<'c> {
    pub object: Value<'c>,
    /// An array of `element`, or a global of one `element` alone.
    pub ty: Type<'c>,
    /// It stands for `unit` bytes of the old objects, and may be wider.
    pub element: Type<'c>,
    pub unit: u64,
    pub length: u64,
    /// Where each old object starts, in bytes.
    pub starts: SmallVec<[(Value<'c>, u64); 1]>,
}

impl<'c> Storage<'c> {
    pub fn make(editor: &Editor<'_, 'c>, group: &Group<'c>, keeps_16_bits: bool) -> Result<Self> {
        let module = editor.module;
        if let Some(ty) = group.fixed_type {
            let [object] = group.objects[..] else {
                return Err(Error::unsupported(
                    "a pointer may point into a payload or into other memory",
                ));
            };
            return Ok(Self::Fixed { object, ty });
        }
        let (Some(&first), Some(accessed)) = (group.objects.first(), group.accessed) else {
            return Ok(Self::None);
        };
        let is_shared = first.ty().kind() == TypeKind::Pointer(GROUP_SHARED);
        if group.objects.iter().any(|it| it.ty() != first.ty()) {
            return Err(Error::unsupported(
                "a pointer may point into workgroup memory or into private memory",
            ));
        }
        let unit = group.unit;
        if group.has_atomics
            && !(is_shared && matches!(unit, 4 | 8) && module.size_of(accessed) == unit)
        {
            return Err(Error::unsupported(
                "DXIL's atomics work on whole 32- or 64-bit elements of workgroup memory",
            ));
        }

        let type_of = |object| object_type(object).expect("other objects have a fixed type");
        let (mut starts, mut bytes) = (SmallVec::new(), 0u64);
        for &object in &group.objects {
            starts.push((object, bytes));
            bytes += module.size_of(type_of(object)).clamp(1, MAX_BYTES + 1).next_multiple_of(unit);
            if bytes > MAX_BYTES {
                return Err(Error::limit(format!("a variable has more than {MAX_BYTES} bytes")));
            }
            // So that the start of each object is a whole number of any step.
            if group.objects.len() > 1 {
                bytes = bytes.next_multiple_of(8);
            }
        }
        let declared = type_of(first);
        let fits =
            |ty: &Type<'c>| u64::from(ty.bits()) == 8 * unit && (ty.is_int() || !group.has_atomics);
        let element = [declared.element().unwrap_or(declared), accessed].into_iter().find(fits);
        let element = element.unwrap_or(editor.context.int(8 * unit as u32));
        let element = if is_storable(element, keeps_16_bits) { element } else { editor.i32 };
        let length = bytes / unit;
        // DXC's local variables are all arrays, and vkd3d reads no other.
        let is_lone = length == 1 && declared == element && !first.is_instruction();
        let ty = if is_lone { element } else { element.array(length as u32) };
        let mut flat = Flat { object: first, ty, element, unit, length, starts };

        let is_in_entry = !first.is_instruction() || first.block().predecessors().next().is_none();
        if group.objects.len() == 1 && ty == declared && is_in_entry {
            return Ok(Self::Flat(flat));
        }
        if let Some(alloca) = group.objects.iter().find(|it| it.opcode() == Some(Opcode::Alloca)) {
            let function = alloca.block().function();
            editor
                .position_before(function.instructions().next().expect("a block has a terminator"));
            flat.object = editor.alloca(ty);
            editor.position_before(crate::legalize::start_of(function));
            for (index, value) in flat.contents(editor).into_iter().enumerate() {
                if let Some(value) = value {
                    editor.store(value, flat.address(editor, editor.word(index as u32)));
                }
            }
        } else {
            flat.object = module.add_global("", ty, if is_shared { GROUP_SHARED } else { 0 });
            let global = flat.object.as_global();
            global.set_initializer(&match is_shared {
                true => ty.undef(),
                false => {
                    let values: Vec<_> = flat
                        .contents(editor)
                        .iter()
                        .map(|it| it.unwrap_or(element.zero()))
                        .collect();
                    if ty == element { values[0] } else { element.constant_array(&values) }
                }
            });
            global.set_linkage(if first.is_internal() {
                Linkage::Internal
            } else {
                Linkage::External
            });
            global.set_constant(group.objects.iter().all(|it| it.as_global().is_constant()));
            let name = first.name().to_owned();
            first.set_name("");
            global.set_name(&name);
        }
        Ok(Self::Flat(flat))
    }
}

impl<'c> Flat<'c> {
    pub fn address(&self, editor: &Editor<'_, 'c>, index: Value<'c>) -> Value<'c> {
        if self.ty == self.element {
            self.object
        } else {
            editor.gep(self.ty, self.object, &[editor.word(0), index])
        }
    }

    /// The first value of each element that a global's initializer covers.
    fn contents(&self, editor: &Editor<'_, 'c>) -> Vec<Option<Value<'c>>> {
        let mut elements = vec![None; self.length as usize];
        for &(object, start) in &self.starts {
            let Some(initializer) = object.initializer() else {
                continue;
            };
            let mut bytes = vec![0; editor.module.size_of(initializer.ty()) as usize];
            write_constant(editor, initializer, &mut bytes);
            for (slot, chunk) in elements[(start / self.unit) as usize..]
                .iter_mut()
                .zip(bytes.chunks(self.unit as usize))
            {
                *slot =
                    Some(self.element.with_bits(
                        chunk.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)),
                    ));
            }
        }
        elements
    }
}

fn write_constant<'c>(editor: &Editor<'_, 'c>, constant: Value<'c>, bytes: &mut [u8]) {
    let (module, ty) = (editor.module, constant.ty());
    if let Some(bits) = constant.as_int().or(constant.as_float_bits()) {
        let size = (ty.bits().div_ceil(8) as usize).min(8).min(bytes.len());
        bytes[..size].copy_from_slice(&bits.to_le_bytes()[..size]);
    } else if constant.kind() == ValueKind::Aggregate {
        let members = (0..).map_while(|index| constant.constant_element(index));
        for (index, member) in members.enumerate() {
            let start = match ty.kind() {
                TypeKind::Struct => module.offset_of(ty, index),
                _ => index as u64 * module.size_of(member.ty()),
            };
            write_constant(editor, member, bytes.get_mut(start as usize..).unwrap_or_default());
        }
    }
}
