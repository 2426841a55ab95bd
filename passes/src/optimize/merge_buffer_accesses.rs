//! `merge-buffer-accesses`: joins the loads, or the stores, of neighbouring values in a block, and
//! shortens loads to the values that are used.
//!
//! ```text
//! %a = call @shader.buffer.load.f32(B, %p, undef, 1)         %a = call @shader.buffer.load.f32(B, %p, undef, 2)
//! %q = add i32 %p, 4
//! %b = call @shader.buffer.load.f32(B, %q, undef, 1)
//! ```
//!
//! Direct3D checks each value of a raw access against the end of the buffer, so a joined access gives
//! what the separate ones did, unless its address wraps. Nothing moves past an instruction that may
//! write memory, and a store moves past no read either.

use crate::editor::Editor;
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{Attributes, BasicBlock, BlockExt, FunctionExt, Opcode, Type, Value};
use dxilc_shader_ir::{Intrinsic, Result};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) const PASS: Pass = Pass {
    name: "merge-buffer-accesses",
    has_work: |unit| KINDS.iter().any(|&kind| unit.survey.has(kind)),
    run,
};

const KINDS: [Intrinsic; 3] =
    [Intrinsic::BufferLoad, Intrinsic::BufferLoadConstant, Intrinsic::BufferStore];

/// Where the operands stand. The resource's three come first.
const POSITION: usize = 3;
const WITHIN: usize = 4;
const FIRST_VALUE: usize = 5;

/// Accesses that differ at most in a constant number of bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Place<'c> {
    kind: Intrinsic,
    resource: [Value<'c>; 3],
    /// The element of a structured buffer.
    element: Option<Value<'c>>,
    base: Option<Value<'c>>,
    bits: u32,
}

/// One value that is read or written.
struct Slot<'c> {
    offset: i64,
    /// The rank of its call in the block.
    rank: usize,
    call: Value<'c>,
    /// The `extractvalue`, or what is stored.
    value: Value<'c>,
}

/// Places in the order of their first access, so that the result does not depend on addresses.
#[derive(Default)]
struct Pending<'c> {
    indices: FxHashMap<Place<'c>, usize>,
    places: Vec<(Place<'c>, Vec<Slot<'c>>)>,
}

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let editor = unit.editor();
    let mut changed = false;
    for block in unit.module.definitions().flat_map(|function| function.blocks()) {
        changed |= merge_in(unit, &editor, block);
    }
    if changed {
        super::remove_dead_code::run(unit);
    }
    Ok(changed)
}

fn merge_in<'c>(unit: &Unit<'_, 'c>, editor: &Editor<'_, 'c>, block: BasicBlock<'c>) -> bool {
    let [mut loads, mut constants, mut stores] = [(); 3].map(|()| Pending::default());
    let mut finished = Vec::new();
    for (rank, call) in block.instructions().enumerate() {
        let Some(callee) = call.callee() else { continue };
        let kind = unit.survey.declarations.iter().find(|it| it.0 == callee).and_then(|it| it.1);
        match kind.filter(|kind| KINDS.contains(kind)).and_then(|kind| read(call, kind, rank)) {
            Some((place, slots)) if place.kind == Intrinsic::BufferLoadConstant => {
                constants.add(place, slots)
            }
            Some((place, slots)) if place.kind == Intrinsic::BufferLoad => {
                stores.finish(&mut finished);
                loads.add(place, slots);
            }
            Some((place, slots)) => {
                // Another place may be the same memory, so the stores to it must stay in order.
                if !stores.indices.contains_key(&place) {
                    stores.finish(&mut finished);
                }
                loads.finish(&mut finished);
                stores.add(place, slots);
            }
            None if callee.known_attributes().contains(Attributes::NO_MEMORY) => {}
            None => {
                stores.finish(&mut finished);
                if call.may_write_memory() {
                    loads.finish(&mut finished);
                }
            }
        }
    }
    for pending in [&mut loads, &mut constants, &mut stores] {
        pending.finish(&mut finished);
    }

    // One access may be the address or the value of another, so nothing is replaced until all are built.
    let (mut replacements, mut old_stores) = (Vec::new(), Vec::new());
    for (place, mut slots) in finished {
        slots.sort_by_key(|slot| (slot.offset, std::cmp::Reverse(slot.rank)));
        if place.kind == Intrinsic::BufferStore {
            merge_stores(editor, &place, slots, &mut old_stores);
        } else {
            merge_loads(editor, &place, &slots, &mut replacements);
        }
    }
    old_stores.iter().for_each(|store| store.erase());
    replacements.iter().for_each(|&(old, new)| old.replace_uses(new));
    !old_stores.is_empty() || !replacements.is_empty()
}

impl<'c> Pending<'c> {
    fn add(&mut self, place: Place<'c>, slots: SmallVec<[Slot<'c>; 4]>) {
        let index = *self.indices.entry(place).or_insert_with(|| {
            self.places.push((place, Vec::new()));
            self.places.len() - 1
        });
        self.places[index].1.extend(slots);
    }

    fn finish(&mut self, finished: &mut Vec<(Place<'c>, Vec<Slot<'c>>)>) {
        if !self.places.is_empty() {
            self.indices = FxHashMap::default();
            finished.append(&mut self.places);
        }
    }
}

fn count_of(call: Value<'_>) -> Option<u64> {
    call.operand(call.arguments().len() - 1).as_int().filter(|count| (1..=4).contains(count))
}

/// `None` for an access that must stay as it is, such as one whose residency is asked for.
fn read(
    call: Value<'_>,
    kind: Intrinsic,
    rank: usize,
) -> Option<(Place<'_>, SmallVec<[Slot<'_>; 4]>)> {
    let (count, is_raw) = (count_of(call)?, call.operand(WITHIN).is_undefined());
    let bytes = call.operand(if is_raw { POSITION } else { WITHIN });
    let (base, start) = match bytes.as_signed() {
        Some(constant) => (None, constant),
        None => {
            let term = (bytes.opcode() == Some(Opcode::Add))
                .then(|| bytes.operand(1).as_signed())
                .flatten()
                // `data[i - 1]` lies before the buffer where `data[i]` is its first element. A driver
                // need not let one access wrap from the end of the addresses to their start.
                .filter(|&term| term >= 0);
            term.map_or((Some(bytes), 0), |term| (Some(bytes.operand(0)), term))
        }
    };
    let ty = if kind == Intrinsic::BufferStore {
        call.operand(FIRST_VALUE).ty()
    } else {
        call.ty().fields().next()?
    };
    let slot = |index: u64, value| Slot {
        offset: start + (index * u64::from(ty.bits() / 8)) as i64,
        rank,
        call,
        value,
    };
    let slots = if kind == Intrinsic::BufferStore {
        (0..count).map(|index| slot(index, call.operand(FIRST_VALUE + index as usize))).collect()
    } else {
        let field = |user: Value<'_>| {
            (user.opcode() == Some(Opcode::ExtractValue))
                .then(|| u64::from(user.aggregate_indices()[0]))
        };
        call.users()
            .map(|user| Some(slot(field(user).filter(|&index| index < count)?, user)))
            .collect::<Option<_>>()?
    };
    let (resource, element) =
        ([0, 1, 2].map(|at| call.operand(at)), (!is_raw).then(|| call.operand(POSITION)));
    (ty.bits() >= 16).then_some((Place { kind, resource, element, base, bits: ty.bits() }, slots))
}

/// Cuts slots into runs that one access can cover. Only a load may have gaps.
fn runs<'s, 'c>(
    place: &Place<'c>,
    mut slots: &'s [Slot<'c>],
) -> impl Iterator<Item = &'s [Slot<'c>]> {
    let (size, has_gaps) = (i64::from(place.bits / 8), place.kind != Intrinsic::BufferStore);
    std::iter::from_fn(move || {
        let start = slots.first()?.offset;
        let belongs = |(at, slot): &(usize, &Slot<'c>)| match slot.offset - start {
            distance if has_gaps => distance % size == 0 && distance < 4 * size,
            distance => *at < 4 && distance == *at as i64 * size,
        };
        let run;
        (run, slots) = slots.split_at(slots.iter().enumerate().take_while(belongs).count());
        Some(run)
    })
}

fn address<'c>(editor: &Editor<'_, 'c>, place: &Place<'c>, offset: i64) -> [Value<'c>; 5] {
    let bytes = match place.base {
        Some(base) if offset == 0 => base,
        Some(base) => editor.with(Opcode::Add, base, offset as u64),
        None => editor.word(offset as u32),
    };
    let [number, index, non_uniform] = place.resource;
    match place.element {
        Some(element) => [number, index, non_uniform, element, bytes],
        None => [number, index, non_uniform, bytes, editor.i32.undef()],
    }
}

/// The type that most of the values have.
fn common_type<'c>(run: &[Slot<'c>]) -> Type<'c> {
    let floats = run.iter().filter(|slot| slot.value.ty().is_float()).count();
    let wins = |slot: &&Slot<'c>| slot.value.ty().is_float() == (2 * floats > run.len());
    run.iter().find(wins).unwrap_or(&run[0]).value.ty()
}

fn merge_loads<'c>(
    editor: &Editor<'_, 'c>,
    place: &Place<'c>,
    slots: &[Slot<'c>],
    replacements: &mut Vec<(Value<'c>, Value<'c>)>,
) {
    let size = i64::from(place.bits / 8);
    let mut calls: SmallVec<[usize; 8]> = slots.iter().map(|slot| slot.rank).collect();
    calls.sort_unstable();
    calls.dedup();
    if runs(place, slots).count() >= calls.len() {
        // No load can go, so each is only cut short.
        let mut counts = FxHashMap::default();
        for slot in slots {
            counts.insert(slot.call, slot.value.aggregate_indices()[0] + 1);
        }
        for (call, count) in counts {
            call.set_operand(FIRST_VALUE, editor.word(count));
        }
        return;
    }
    for run in runs(place, slots) {
        let first = run.iter().min_by_key(|slot| slot.rank).expect("a run has slots");
        let index = |slot: &Slot<'c>| ((slot.offset - run[0].offset) / size) as u32;
        editor.position_before(first.call);
        let mut arguments = address(editor, place, run[0].offset).to_vec();
        arguments.push(editor.word(index(&run[run.len() - 1]) + 1));
        let load = editor.overloaded(place.kind, common_type(run), &arguments);
        for slot in run {
            replacements.push((
                slot.value,
                editor.bitcast(editor.extract(load, index(slot)), slot.value.ty()),
            ));
        }
    }
}

fn merge_stores<'c>(
    editor: &Editor<'_, 'c>,
    place: &Place<'c>,
    mut slots: Vec<Slot<'c>>,
    old: &mut Vec<Value<'c>>,
) {
    let mut calls: Vec<_> = slots.iter().map(|slot| (slot.rank, slot.call)).collect();
    calls.sort_unstable_by_key(|call| call.0);
    calls.dedup();
    // Of two stores to one address, the later was sorted first.
    slots.dedup_by_key(|slot| slot.offset);
    let overlap =
        slots.windows(2).any(|pair| pair[1].offset - pair[0].offset < i64::from(place.bits / 8));
    if overlap || runs(place, &slots).count() >= calls.len() {
        return;
    }
    editor.position_before(calls[calls.len() - 1].1);
    for run in runs(place, &slots) {
        let ty = common_type(run);
        let mut arguments = address(editor, place, run[0].offset).to_vec();
        arguments.extend(
            (0..4).map(|at| run.get(at).map_or(ty.undef(), |slot| editor.bitcast(slot.value, ty))),
        );
        arguments.push(editor.word(run.len() as u32));
        editor.overloaded(place.kind, ty, &arguments);
    }
    old.extend(calls.into_iter().map(|call| call.1));
}
