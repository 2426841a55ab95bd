//! Follows the variables that live in slots. They are named by `DebugDeclare` and `DebugValue`, or in a
//! module without those by `OpName`.

use super::{Describer, string};
use crate::read::{Function, Instruction, TypeId, debug_op};
use crate::state::{Home, Lowerer, Slot, Val};
use dxilc_container::debug::{DataId, Piece, Variable};
use dxilc_llvm_glue::Value;
use rspirv::spirv::{Op, StorageClass};
use std::ops::Range;

/// A larger variable is not followed, since each store to it leaves a record for each scalar.
const MOST_SCALARS: u32 = 256;

/// Of one variable of the lowering, which is passed on from function to function.
const MOST_WATCHES: usize = 16;

/// Says that some scalars of one of the lowering's variables are those of a variable of the source.
#[derive(Clone)]
pub struct Watch {
    held: Range<u32>,
    first: Piece,
}

/// The number of the variable that a pointer leads into, its first slot, and the scalars that may be meant.
fn target(lowerer: &Lowerer<'_, '_>, pointer: u32) -> Option<(u32, u32, Range<u32>)> {
    let (number, part) = match lowerer.operand(pointer).ok()?.val {
        Val::Global(number) => (number, None),
        Val::Pointer(index) => {
            let it = &lowerer.pointers[index as usize];
            let part = (it.offset.constant, lowerer.types[it.ty].scalars);
            (it.root.as_int()? as u32, it.offset.terms.is_empty().then_some(part))
        }
        _ => return None,
    };
    let variable = lowerer.memory.variables.get(number as usize)?;
    let (Home::Slots(slot), all) = (variable.home, lowerer.types[variable.ty].scalars) else {
        return None;
    };
    let (first, count) = part.unwrap_or((0, all));
    Some((number, slot, first.min(all)..first.saturating_add(count).min(all)))
}

impl Describer {
    /// Notes what an instruction has just done to variables.
    pub(super) fn follow(&mut self, lowerer: &Lowerer<'_, '_>, inst: Instruction<'_>) {
        match (inst.op, inst.rest(1)) {
            (Op::Store | Op::CopyMemory, &[pointer, ..]) => {
                self.note_output_store(lowerer, pointer);
                self.update(lowerer, pointer, true);
            }
            (Op::Load, &[_, _, pointer, ..]) => self.update(lowerer, pointer, false),
            (Op::Variable, &[_, id, ..]) => self.watch_named(lowerer, id, 0),
            (Op::ExtInst, [_, _, _, _, operands @ ..]) => match self.module.index.extended(inst) {
                Some((debug_op::DECLARE | debug_op::VALUE, &[variable, id, _, ref path @ ..])) => {
                    if let Some(first) = self.declared(lowerer, variable, path, inst.at) {
                        self.watch(lowerer, id, first);
                    }
                }
                Some(_) => {}
                // `modf` and `frexp` write through their last operand.
                None => operands.last().into_iter().for_each(|&it| self.update(lowerer, it, true)),
            },
            _ => {}
        }
    }

    /// The parameters of a function, and for an entry point the variables of the module.
    pub(super) fn watch_entry(&mut self, lowerer: &Lowerer<'_, '_>, function: &Function) {
        for (&(id, _), position) in function.parameters.iter().zip(1..) {
            self.watch_named(lowerer, id, position);
        }
        let globals = lowerer.memory.variables.iter().take_while(|_| lowerer.call_depth == 0);
        for global in globals.filter(|it| matches!(it.home, Home::Slots(_))) {
            // The outputs of HLSL are only copies of what its function gives.
            if global.class == StorageClass::Private || !lowerer.options.hlsl {
                let names = [global.id, lowerer.types[global.ty].id];
                let mut names = names.into_iter().map(|id| lowerer.binary.decorations.name(id));
                // PIX shows a variable with this prefix in every scope.
                let name = names.find(|it| !it.is_empty()).map(|name| format!("global.{name}"));
                self.watch_as(lowerer, global.id, global.ty, name, 0);
            }
        }
    }

    fn watch_named(&mut self, lowerer: &Lowerer<'_, '_>, id: u32, parameter: u32) {
        let (name, ty) = (lowerer.binary.decorations.name(id), lowerer.def(id).ty);
        // glslang and DXC name the copies that they make of arguments.
        let is_copy = parameter == 0 && name == "param" && lowerer.binary.is_from_glslang();
        if !(self.module.index.declares_variables || is_copy || name.contains(".var.")) {
            let ty = lowerer.types.pointee(ty).unwrap_or(ty);
            self.watch_as(lowerer, id, ty, Some(name).filter(|it| !it.is_empty()), parameter);
        }
    }

    fn watch_as(
        &mut self,
        lowerer: &Lowerer<'_, '_>,
        id: u32,
        ty: TypeId,
        name: Option<String>,
        parameter: u32,
    ) {
        let frame = self.frame();
        let variable = self.module.variables.get(&id).copied().unwrap_or_else(|| {
            let (name, ty) = (name?, self.data_type(lowerer, ty, None)?);
            let is_local = parameter == 0 && !name.starts_with("global.");
            // Without the blocks of the source, only its name tells a variable from another.
            let count = self.module.names.entry((frame.scope, name.clone())).or_default();
            *count += 1;
            let name = if *count > 1 { format!("{name}#{count}") } else { name };
            let scope = &self.described.map.scopes[frame.scope as usize];
            let (file, line) = (scope.file, if is_local { 0 } else { scope.line });
            let made =
                self.add_variable(Variable { name, ty, scope: frame.scope, file, line, parameter });
            self.module.undeclared.extend(made.filter(|_| is_local));
            made
        });
        self.module.variables.insert(id, variable);
        if let Some(variable) = variable {
            self.watch(lowerer, id, Piece { variable, inlined_at: frame.inlined_at, scalar: 0 });
        }
    }

    fn add_variable(&mut self, variable: Variable) -> Option<u32> {
        let super::Described { types, map, .. } = &mut self.described;
        (types.scalars(variable.ty) <= MOST_SCALARS).then(|| {
            map.variables.push(variable);
            map.variables.len() as u32 - 1
        })
    }

    /// The first scalar of the part of a `DebugLocalVariable` that the constants of `path` lead to.
    fn declared(
        &mut self,
        lowerer: &Lowerer<'_, '_>,
        id: u32,
        path: &[u32],
        at: usize,
    ) -> Option<Piece> {
        let binary = lowerer.binary;
        let variable = self.module.variables.get(&id).copied().unwrap_or_else(|| {
            let (debug_op::LOCAL_VARIABLE, &[name, ty, source, line, _, scope, _, ref more @ ..]) =
                self.module.index.definition(binary, id)?
            else {
                return None;
            };
            let (ty, (scope, _)) = (self.debug_type(binary, ty, 0)?, self.scope(binary, scope, 0)?);
            let file = self.file(binary, self.module.index.file_of(source));
            let (name, line) = (string(binary, name), self.module.index.number(line));
            let parameter = more.first().map_or(0, |&it| self.module.index.number(it) & 0xffff);
            self.add_variable(Variable { name, ty, scope, file, line, parameter })
        });
        self.module.variables.insert(id, variable);
        let declared = &self.described.map.variables[variable? as usize];
        let (own_scope, mut ty, mut scalar): (_, DataId, _) = (declared.scope, declared.ty, 0);
        for &index in path {
            let index = lowerer.known_integer(index)? as u32;
            let (part, before) = self.described.types.part(ty, index)?;
            (ty, scalar) = (part, scalar + before);
        }

        // An optimizer leaves a value of the caller's variable in the code of the callee.
        let (mut scope, mut inlined_at) = self.surroundings(binary, at);
        let map = &self.described.map;
        let function = |scope: u32| {
            std::iter::successors(Some(scope), |&it| map.scopes[it as usize].parent).last()
        };
        while function(scope) != function(own_scope) {
            let call = map.places[inlined_at? as usize];
            (scope, inlined_at) = (call.scope, call.inlined_at);
        }
        Some(Piece { variable: variable?, inlined_at, scalar })
    }

    /// From `first` on, a variable has the value `id`, or is from now on what `id` points to.
    fn watch(&mut self, lowerer: &Lowerer<'_, '_>, id: u32, first: Piece) {
        if let Ok(def) = lowerer.operand(id)
            && let Val::Data(start) = def.val
        {
            let values = lowerer.scalars_at(start, def.ty).iter().take(MOST_SCALARS as usize);
            for (&value, scalar) in values.zip(first.scalar..) {
                self.assign(lowerer, Piece { scalar, ..first }, value);
            }
        } else if let Some((holder, slot, mut held)) = target(lowerer, id) {
            held.end = held.end.min(held.start.saturating_add(MOST_SCALARS));
            let watch = Watch { held, first };
            let others = self.run.watches.entry(holder).or_default();
            if others.len() < MOST_WATCHES && others.iter().all(|it| it.first != first) {
                others.push(watch.clone());
                self.run.watched.push(holder);
            }
            self.show(lowerer, slot, &watch, watch.held.clone(), true);
        }
    }

    /// After a store every value is new. A load only makes the phis that it needs.
    fn update(&mut self, lowerer: &Lowerer<'_, '_>, pointer: u32, is_store: bool) {
        let Some((holder, slot, scalars)) = target(lowerer, pointer) else { return };
        for watch in self.run.watches.get(&holder).cloned().unwrap_or_default() {
            let both = scalars.start.max(watch.held.start)..scalars.end.min(watch.held.end);
            self.show(lowerer, slot, &watch, both, is_store);
        }
    }

    fn show(
        &mut self,
        lowerer: &Lowerer<'_, '_>,
        first_slot: u32,
        watch: &Watch,
        scalars: Range<u32>,
        are_new: bool,
    ) {
        for at in scalars {
            let piece = Piece { scalar: watch.first.scalar + at - watch.held.start, ..watch.first };
            match lowerer.slots.peek(first_slot + at) {
                (Slot::Promised(promise), Some(phi)) => {
                    let number = self.piece(piece);
                    if self.run.joined.insert((number, promise)) {
                        dxilc_llvm_glue::assign_phi(phi, number);
                    }
                }
                (_, Some(value)) if are_new => self.assign(lowerer, piece, value),
                _ => {}
            }
        }
    }

    fn piece(&mut self, piece: Piece) -> u32 {
        let pieces = &mut self.described.map.pieces;
        *self.pieces.entry(piece).or_insert_with(|| {
            pieces.push(piece);
            pieces.len() as u32 - 1
        })
    }

    fn assign<'c>(&mut self, lowerer: &Lowerer<'_, 'c>, piece: Piece, value: Value<'c>) {
        let map = &mut self.described.map;
        if self.module.undeclared.contains(&piece.variable) {
            // The store may be to a parameter that stands for the variable.
            let mut places = std::iter::successors(map.places.get(self.run.place as usize), |it| {
                map.places.get(it.inlined_at? as usize)
            });
            let variable = &mut map.variables[piece.variable as usize];
            if let Some(place) = places.find(|it| it.inlined_at == piece.inlined_at)
                && (variable.line == 0 || place.line < variable.line)
            {
                (variable.file, variable.line) = (place.file, place.line);
            }
        }
        dxilc_llvm_glue::assign(lowerer.code.raw.block(), self.piece(piece), value);
    }

    fn note_output_store(&mut self, lowerer: &Lowerer<'_, '_>, pointer: u32) {
        let Some((holder, _, scalars)) = target(lowerer, pointer) else { return };
        let Some((_, output)) = lowerer.io.outputs.iter().find(|it| it.0 == holder) else { return };
        self.note_wires(
            lowerer,
            output.first_wire + scalars.start..output.first_wire + scalars.end,
        );
    }

    pub(super) fn note_wires(&mut self, lowerer: &Lowerer<'_, '_>, wires: Range<u32>) {
        for wire in wires.filter_map(|at| lowerer.io.wires.get(at as usize)) {
            self.outputs.extend(wire.varying.map(|it| ((it, wire.component), self.run.place)));
        }
    }
}
