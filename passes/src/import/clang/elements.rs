//! Gives the element of a structured buffer Direct3D's layout.
//!
//! Clang makes room for four lanes in a vector of three, and aligns by other rules. Its code keeps
//! that layout, as do its variables, and only the offsets that reach the buffer are moved.

use crate::editor::{Editor, branch_before};
use dxilc_llvm_glue::{FunctionExt, FunctionValue, IntPredicate, Module, Type, TypeKind, Value};
use dxilc_shader_ir::Intrinsic;
use rustc_hash::FxHashMap;

/// No element that is larger in Clang's layout fits Direct3D's limit.
const LARGEST: u64 = 8 << 10;

/// Bytes that lie together in both layouts.
struct Run {
    clang: u32,
    direct3d: u32,
    length: u32,
}

pub(super) struct Layout {
    runs: Vec<Run>,
    pub stride: u32,
    pub has_halves: bool,
}

/// HLSL has no bytes.
fn is_padding(ty: Type<'_>) -> bool {
    ty.element().unwrap_or(ty).kind() == TypeKind::Int(8)
}

impl Layout {
    /// `None` where Clang's layout is Direct3D's.
    pub fn of<'c>(module: &Module<'c>, element: Type<'c>) -> Option<Self> {
        let size = module.size_of(element);
        if element.kind() != TypeKind::Struct || size > LARGEST {
            return None;
        }
        let layout = Self::measure(module, element).0;
        let is_moved = layout.runs.iter().any(|run| run.clang != run.direct3d);
        (layout.stride > 0 && (is_moved || u64::from(layout.stride) != size)).then_some(layout)
    }

    /// With the alignment, which is that of the widest scalar.
    fn measure<'c>(module: &Module<'c>, ty: Type<'c>) -> (Self, u32) {
        let mut layout = Self { runs: Vec::new(), stride: 0, has_halves: false };
        let mut alignment = 1;
        match ty.kind() {
            _ if is_padding(ty) || module.size_of(ty) == 0 => {}
            TypeKind::Struct => {
                for (at, field) in ty.fields().enumerate() {
                    let (part, aligned) = Self::measure(module, field);
                    alignment = alignment.max(aligned);
                    layout.stride = layout.stride.next_multiple_of(aligned);
                    layout.append(&part, module.offset_of(ty, at) as u32);
                }
                layout.stride = layout.stride.next_multiple_of(alignment);
            }
            TypeKind::Array(count) => {
                let element = ty.element().expect("an array has one");
                let (part, aligned) = Self::measure(module, element);
                alignment = aligned;
                let size = module.size_of(element) as u32;
                (0..count as u32).for_each(|at| layout.append(&part, at * size));
            }
            _ => {
                let (lane, count) = ty.lanes();
                alignment = module.size_of(lane) as u32;
                layout.stride = (alignment * count).min(module.size_of(ty) as u32);
                layout.runs.push(Run { clang: 0, direct3d: 0, length: layout.stride });
                layout.has_halves = alignment == 2;
            }
        }
        (layout, alignment)
    }

    fn append(&mut self, part: &Self, start: u32) {
        for run in &part.runs {
            let (clang, direct3d) = (start + run.clang, self.stride + run.direct3d);
            match self.runs.last_mut() {
                Some(last)
                    if (last.clang + last.length, last.direct3d + last.length)
                        == (clang, direct3d) =>
                {
                    last.length += run.length
                }
                _ => self.runs.push(Run { clang, direct3d, length: run.length }),
            }
        }
        self.stride += part.stride;
        self.has_halves |= part.has_halves;
    }

    /// Direct3D's offset for one of Clang's, and whether that is a member's. If not, the offset is 0.
    fn locate<'c>(&self, editor: &Editor<'_, 'c>, offset: Value<'c>) -> (Value<'c>, Value<'c>) {
        let mut found = (editor.word(0), editor.boolean(false));
        for run in &self.runs {
            let within = editor.sub(offset, editor.word(run.clang));
            let is_here = editor.is(within, IntPredicate::ULT, run.length.into());
            let moved = editor.add(within, editor.word(run.direct3d));
            found = (editor.select(is_here, moved, found.0), editor.or(is_here, found.1));
        }
        found
    }
}

/// Moves each access to the resources that `layouts` has, by their numbers.
pub(super) fn move_accesses<'c>(
    editor: &Editor<'_, 'c>,
    function: FunctionValue<'c>,
    layouts: &FxHashMap<usize, Layout>,
) {
    use Intrinsic::*;
    const OFFSET: usize = 4;
    for call in Vec::from_iter(function.instructions()) {
        let writes = match call.callee().and_then(Intrinsic::of) {
            Some(BufferLoad | BufferLoadConstant | BufferLoadVolatile) => false,
            Some(BufferStore) => true,
            Some(it) if it.name().starts_with("shader.atomic.") => false,
            _ => continue,
        };
        let number = call.operand(0).as_int();
        let Some(layout) = number.and_then(|it| layouts.get(&(it as usize))) else { continue };
        editor.position_before(call);
        let (offset, is_member) = layout.locate(editor, call.operand(OFFSET));
        call.set_operand(OFFSET, offset);
        // A copy of a whole struct also stores its padding.
        if writes && is_member.as_int() != Some(1) {
            branch_before(editor, call, is_member);
            editor.call(call.callee().expect("it has matched"), &Vec::from_iter(call.arguments()));
            call.erase();
        }
    }
}
