//! Reduces each pointer to a buffer, input or output to words: which global, and a byte offset.
//! A pointer that Clang has to an element of a buffer also has two indices.
//!
//! DXIL cannot choose a resource at run time, so an access through a pointer that may lead to several
//! globals becomes a switch with one access for each.

use super::objects::{Home, Objects};
use super::{buffers, texels};
use crate::analysis::cfg::in_dominance_order;
use crate::analysis::pointers::gep_terms;
use crate::editor::{Editor, erase_all};
use dxilc_llvm_glue::{
    BlockExt, FunctionExt, FunctionValue, IntPredicate, Opcode, TypeKind, Value,
};
use dxilc_shader_ir::natural::is_bound_pointer;
use dxilc_shader_ir::{Error, Interface, ResourceKind, Result, place_of};
use rustc_hash::{FxHashMap, FxHashSet};

struct Rewriter<'a, 'c> {
    editor: &'a Editor<'a, 'c>,
    objects: &'a Objects<'c>,
    interface: &'a mut Interface,
    /// As those of an [`Object`](super::objects::Object).
    words: FxHashMap<Value<'c>, [Value<'c>; 4]>,
    /// The globals that each pointer may lead to, in the order of their numbers.
    targets: FxHashMap<Value<'c>, Vec<(u32, Home<'c>)>>,
}

pub(super) fn rewrite<'c>(
    editor: &Editor<'_, 'c>,
    function: FunctionValue<'c>,
    objects: &Objects<'c>,
    interface: &mut Interface,
) -> Result<()> {
    let mut code = in_dominance_order(function);
    let targets = targets(objects);
    let is_reached =
        |value: Value<'c>| is_bound_pointer(value.ty()) || targets.contains_key(&value);
    code.retain(|&it| !objects.contains_key(&it) && it.operands().chain([it]).any(is_reached));
    let is_stray = |it: Value<'c>| {
        it.ty().kind() == TypeKind::Pointer(0) && !is_reached(it) && !it.is_undefined()
    };
    if let Some(&mixed) = code.iter().find(|it| is_reached(**it) && it.operands().any(is_stray)) {
        let message = "a pointer cannot lead either to a resource or to a variable";
        return Err(Error::unsupported(message).at(|| place_of(mixed)));
    }
    let mut rewriter =
        Rewriter { editor, objects, interface, words: FxHashMap::default(), targets };
    for &instruction in &code {
        rewriter.instruction(instruction).map_err(|error| error.at(|| place_of(instruction)))?;
    }
    for phi in code.iter().filter(|it| it.opcode() == Some(Opcode::Phi)) {
        for (value, block) in phi.incoming() {
            for (new, word) in rewriter.words[phi].into_iter().zip(rewriter.words_of(value)) {
                new.add_incoming(word, block);
            }
        }
    }
    erase_all(&code);
    Ok(())
}

pub(super) fn targets<'c>(objects: &Objects<'c>) -> FxHashMap<Value<'c>, Vec<(u32, Home<'c>)>> {
    let mut sorted: Vec<_> = objects.iter().collect();
    sorted.sort_by_key(|(_, object)| object.number);
    let mut targets = FxHashMap::<_, Vec<_>>::default();
    for (&global, &object) in sorted {
        let (mut pending, mut seen) = (vec![global], FxHashSet::default());
        while let Some(pointer) = pending.pop() {
            let found = targets.entry(pointer).or_default();
            if found.last().is_none_or(|last: &(u32, _)| last.0 != object.number) {
                found.push((object.number, object.home));
            }
            pending.extend(pointer.users().filter(|&it| it.ty() == global.ty() && seen.insert(it)));
        }
    }
    targets
}

impl<'c> Rewriter<'_, 'c> {
    /// A null or undefined pointer leads to no global.
    fn words_of(&self, pointer: Value<'c>) -> [Value<'c>; 4] {
        let of_object = || self.objects.get(&pointer).map(|object| object.words);
        self.words.get(&pointer).copied().or_else(of_object).unwrap_or([self.editor.word(0); 4])
    }

    fn instruction(&mut self, instruction: Value<'c>) -> Result<()> {
        use Opcode::*;
        let editor = self.editor;
        editor.position_before(instruction);
        let operand = |at| self.words_of(instruction.operand(at));
        let is_difference = || instruction.users().all(|user| user.opcode() == Some(Sub));
        let words = match instruction.opcode() {
            Some(GetElementPtr) => {
                let ([number, start, array, element], (constant, terms)) =
                    (operand(0), gep_terms(editor.module, instruction));
                let add = |sum: Value<'c>, term: Value<'c>| match (sum.as_int(), term.as_int()) {
                    (Some(0), _) => term,
                    (_, Some(0)) => sum,
                    _ => editor.add(sum, term),
                };
                let terms = terms.into_iter().map(|(index, stride)| {
                    editor.with(Mul, editor.resize_int(index, editor.i32, true), stride)
                });
                [number, add(terms.fold(start, add), editor.word(constant as u32)), array, element]
            }
            Some(Freeze | BitCast) => operand(0),
            Some(Phi) => [(); 4].map(|()| instruction.block().prepend_phi(editor.i32, 2)),
            Some(Select) => [0, 1, 2, 3]
                .map(|at| editor.select(instruction.operand(0), operand(1)[at], operand(2)[at])),
            Some(ICmp) if is_bound_pointer(instruction.operand(0).ty()) => {
                let ([a, b], predicate) = ([operand(0), operand(1)], instruction.int_predicate());
                let is_same = editor.compare_ints(IntPredicate::EQ, a[0], b[0]);
                let [by_number, by_offset] =
                    [0, 1].map(|at| editor.compare_ints(predicate, a[at], b[at]));
                instruction.replace_uses(editor.select(is_same, by_offset, by_number));
                return Ok(());
            }
            Some(PtrToInt) if is_difference() && is_bound_pointer(instruction.operand(0).ty()) => {
                instruction.replace_uses(editor.resize_int(operand(0)[1], instruction.ty(), false));
                return Ok(());
            }
            Some(Load | AtomicRMW | AtomicCmpXchg) => return self.access(instruction, 0),
            Some(Store) => return self.access(instruction, 1),
            _ => {
                return Err(Error::unsupported(
                    "a pointer to a buffer, input or output can only be indexed, chosen, compared, \
                     subtracted, read and written",
                ));
            }
        };
        self.words.insert(instruction, words);
        Ok(())
    }

    fn access(&mut self, access: Value<'c>, position: usize) -> Result<()> {
        let (editor, pointer) = (self.editor, access.operand(position));
        let words @ [number, ..] = self.words_of(pointer);
        let result = match self.targets.get(&pointer).cloned().as_deref() {
            None | Some([]) => return Err(Error::invalid("the pointer leads to no global")),
            Some(&[(_, home)]) => self.access_in(home, access, words)?,
            Some(targets) => {
                let (before, after) = (access.block(), access.split_block());
                before.terminator().expect("the split made one").erase();
                let blocks: Vec<_> =
                    targets.iter().map(|_| before.function().append_block()).collect();
                editor.position_at_end(before);
                let cases = targets.iter().zip(&blocks).skip(1);
                editor.switch(number, blocks[0], cases.map(|(it, &to)| (editor.word(it.0), to)));
                let has_result = access.ty().kind() != TypeKind::Void;
                let phi = has_result.then(|| after.prepend_phi(access.ty(), blocks.len()));
                for (&(_, home), &block) in targets.iter().zip(&blocks) {
                    block.place_after(before);
                    editor.position_at_end(block);
                    if let Some((phi, value)) = phi.zip(self.access_in(home, access, words)?) {
                        phi.add_incoming(value, block);
                    }
                    editor.jump(after);
                }
                phi
            }
        };
        result.into_iter().for_each(|result| access.replace_uses(result));
        Ok(())
    }

    fn access_in(
        &mut self,
        home: Home<'c>,
        access: Value<'c>,
        [_, offset, array, element]: [Value<'c>; 4],
    ) -> Result<Option<Value<'c>>> {
        let editor = self.editor;
        let address = |variable| editor.gep(editor.i8, variable, &[offset]);
        let (result, made) = match (home, access.opcode()) {
            (Home::Resource(number), _) => {
                let resource = &mut self.interface.resources[number];
                let operands = [editor.word(number as u32), editor.word(0), editor.boolean(false)];
                return buffers::access(editor, operands, None, resource, access, offset);
            }
            (Home::Element { resource: number, non_uniform, has_halves }, _) => {
                let resource = &mut self.interface.resources[number];
                let operands @ [number, _, mark] =
                    [editor.word(number as u32), array, editor.boolean(non_uniform)];
                return match resource.kind {
                    ResourceKind::Image { .. } => texels::access(
                        editor,
                        resource,
                        has_halves,
                        [number, array, mark, element],
                        access,
                        offset,
                    ),
                    ResourceKind::Buffer => buffers::access(
                        editor,
                        operands,
                        None,
                        resource,
                        access,
                        editor.add(element, offset),
                    ),
                    _ => buffers::access(
                        editor,
                        operands,
                        Some((element, has_halves)),
                        resource,
                        access,
                        offset,
                    ),
                };
            }
            (Home::Input(variable) | Home::Output(variable), Some(Opcode::Load)) => {
                let load = editor.load(access.ty(), address(variable));
                (Some(load), load)
            }
            (Home::Output(variable), Some(Opcode::Store)) => {
                (None, editor.store(access.operand(0), address(variable)))
            }
            (Home::Input(_), _) => return Err(Error::invalid("an input cannot be written")),
            (Home::Output(_), _) => return Err(Error::unsupported("an output has no atomics")),
        };
        made.set_alignment(access.alignment());
        Ok(result)
    }
}
