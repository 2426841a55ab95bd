//! Files, scopes and calls: the place of each instruction.

use super::{Describer, string};
use crate::read::{Binary, Function, Instruction, debug_op};
use dxilc_container::debug::{Place, Scope, SourceFile};

/// Scopes and calls that nest deeper count as those around them.
const MOST_NESTING: u32 = 128;

/// One inlined call.
#[derive(Clone, Copy)]
pub struct Frame {
    pub scope: u32,
    pub inlined_at: Option<u32>,
    /// The place of its code that has no line: that of the call.
    caller: Option<u32>,
    /// HLSL's entry point is a function that reads the inputs, calls the source's, and writes the
    /// outputs. After a call, its code belongs to the `return`.
    is_wrapper: bool,
    pub last_return: Option<u32>,
    first_watch: usize,
}

impl Describer {
    /// By the id of its name.
    pub(super) fn file(&mut self, binary: &Binary<'_>, id: u32) -> u32 {
        let files = &mut self.described.map.files;
        // What names no file is taken to lie in the main one.
        if id == 0 && !files.is_empty() {
            return 0;
        }
        *self.module.files.entry(id).or_insert_with(|| {
            let name = Some(string(binary, id)).filter(|it| !it.is_empty());
            *self.files.entry(name.unwrap_or_else(|| "shader".into())).or_insert_with_key(|name| {
                files.push(SourceFile { name: name.clone(), text: None });
                files.len() as u32 - 1
            })
        })
    }

    fn add_scope(&mut self, scope: Scope) -> u32 {
        self.described.map.scopes.push(scope);
        self.described.map.scopes.len() as u32 - 1
    }

    /// A `DebugFunction` or a block in one, and its depth.
    pub(super) fn scope(&mut self, binary: &Binary<'_>, id: u32, depth: u32) -> Option<(u32, u32)> {
        if let Some(&known) = self.module.scopes.get(&id) {
            return known;
        }
        let deeper = Some(depth + 1).filter(|&it| it < MOST_NESTING)?;
        let definition = self.module.index.definition(binary, id);
        let mut add = |name, parent: Option<u32>, source, line| {
            let parent = match parent.map(|parent| self.scope(binary, parent, deeper)) {
                Some(outer @ (None | Some((_, MOST_NESTING..)))) => return outer,
                outer => outer.flatten(),
            };
            let file = self.file(binary, self.module.index.file_of(source));
            let line = self.module.index.number(line);
            let scope = self.add_scope(Scope { name, parent: parent.map(|it| it.0), file, line });
            Some((scope, parent.map_or(0, |it| it.1 + 1)))
        };
        let scope = match definition {
            Some((debug_op::FUNCTION, &[name, _, source, line, ..])) => {
                add(string(binary, name), None, source, line)
            }
            Some((debug_op::BLOCK, &[source, line, _, parent, ..])) => {
                add(String::new(), Some(parent), source, line)
            }
            Some((debug_op::DISCRIMINATOR, &[_, _, parent])) => self.scope(binary, parent, deeper),
            _ => None,
        };
        self.module.scopes.insert(id, scope);
        scope
    }

    /// Gives a call a place of its own.
    fn add_call(&mut self, place: Place) -> Option<u32> {
        let depth = place.inlined_at.map_or(0, |outer| self.call_depths[&outer] + 1);
        if depth > MOST_NESTING {
            return place.inlined_at;
        }
        let places = &mut self.described.map.places;
        places.push(place);
        self.call_depths.insert(places.len() as u32 - 1, depth);
        Some(places.len() as u32 - 1)
    }

    /// The call that a `DebugInlinedAt` stands for, within the call `outer` that the lowering inlines.
    fn call(
        &mut self,
        binary: &Binary<'_>,
        id: u32,
        outer: Option<u32>,
        depth: u32,
    ) -> Option<u32> {
        if let Some(&known) = self.module.calls.get(&(id, outer)) {
            return known;
        }
        let call = match self.module.index.definition(binary, id) {
            Some((debug_op::INLINED_AT, &[line, scope, ref more @ ..]))
                if depth < MOST_NESTING
                    && let Some((scope, _)) = self.scope(binary, scope, 0) =>
            {
                let inlined_at =
                    more.first().map_or(outer, |&it| self.call(binary, it, outer, depth + 1));
                let file = self.described.map.scopes[scope as usize].file;
                let line = self.module.index.number(line);
                self.add_call(Place { file, line, column: 0, scope, inlined_at })
            }
            _ => return outer,
        };
        self.module.calls.insert((id, outer), call);
        call
    }

    /// The scope that an instruction lies in, and the call that led there.
    pub(super) fn surroundings(&mut self, binary: &Binary<'_>, at: usize) -> (u32, Option<u32>) {
        let (mark, frame) = (self.module.index.mark_at(at), self.frame());
        match self.scope(binary, mark.scope, 0) {
            Some((scope, _)) => (scope, self.call(binary, mark.inlined_at, frame.inlined_at, 0)),
            None => (frame.scope, frame.inlined_at),
        }
    }

    pub(super) fn frame(&self) -> Frame {
        *self.run.frames.last().expect("code lies in a function")
    }

    pub(super) fn place_of(&mut self, binary: &Binary<'_>, inst: Instruction<'_>) -> u32 {
        let (position, frame) = (self.module.index.mark_at(inst.at).position, self.frame());
        match (frame.last_return, frame.caller) {
            (Some(place), _) if frame.is_wrapper => return place,
            (_, Some(place)) if position.line == 0 => return place,
            _ => {}
        }
        let (scope, inlined_at) = self.surroundings(binary, inst.at);
        let (file, line, column) =
            (self.file(binary, position.file), position.line, position.column);
        let places = &mut self.described.map.places;
        *self.places.entry(Place { file, line, column, scope, inlined_at }).or_insert_with_key(
            |it| {
                places.push(*it);
                places.len() as u32 - 1
            },
        )
    }

    pub(super) fn enter(&mut self, binary: &Binary<'_>, function: &Function) {
        let head = self.module.index.function_at(function.blocks[0].words.start);
        let known = self.module.scopes.get(&head.id).copied().flatten();
        let (scope, _) =
            known.or_else(|| self.scope(binary, head.described_by, 0)).unwrap_or_else(|| {
                // glslang adds the types of the parameters.
                let name =
                    binary.decorations.name(head.id).split('(').next().unwrap_or("").to_owned();
                let name = if name.is_empty() { format!("function{}", head.id) } else { name };
                let (file, line) = (self.file(binary, head.position.file), head.position.line);
                (self.add_scope(Scope { name, parent: None, file, line }), 0)
            });
        self.module.scopes.insert(head.id, Some((scope, 0)));

        let (scopes, caller) = (&self.described.map.scopes, self.run.place);
        let name = |scope: u32| scopes[scope as usize].name.trim_start_matches("src.");
        let (caller, inlined_at) = match &mut self.run.frames[..] {
            [] => (None, None),
            [entry] if name(entry.scope) == name(scope) => {
                entry.is_wrapper = true;
                (Some(caller), None)
            }
            _ => (Some(caller), self.add_call(self.described.map.places[caller as usize])),
        };
        let (is_wrapper, last_return, first_watch) = (false, None, self.run.watched.len());
        self.run.frames.push(Frame {
            scope,
            inlined_at,
            caller,
            is_wrapper,
            last_return,
            first_watch,
        });
        self.run.previous = None;
    }

    pub(super) fn leave(&mut self) {
        let run = &mut self.run;
        let frame = run.frames.pop().expect("it was entered");
        for holder in run.watched.drain(frame.first_watch..) {
            run.watches.get_mut(&holder).and_then(Vec::pop);
        }
        if let Some(outer) = run.frames.last_mut().filter(|it| it.is_wrapper) {
            outer.last_return = frame.last_return;
        }
        run.previous = None;
    }
}
