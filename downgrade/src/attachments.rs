//! The metadata on instructions that DXIL knows, rebuilt in the shapes that the validator wants.

use dxilc_bitcode::{Attachment, Body, InstructionId, MetadataId};
use dxilc_llvm_glue::{self as llvm, Opcode};

use crate::Downgrade;

const PRECISE: &str = "dx.precise";
const NON_UNIFORM: &str = "dx.nonuniform";
const BRANCH_HINTS: &str = "dx.controlflow.hints";
const LOOP: &str = "llvm.loop";

#[derive(Clone, Copy)]
pub(crate) struct Kinds([(&'static str, u32); 4]);

impl<'c> Downgrade<'c> {
    pub(crate) fn attach(&mut self, body: &mut Body, from: llvm::Value<'c>, to: InstructionId) {
        let context = self.context;
        let Kinds(kinds) = *self.kinds.get_or_insert_with(|| {
            let names = [PRECISE, NON_UNIFORM, BRANCH_HINTS, LOOP];
            Kinds(names.map(|name| (name, context.get_kind_id(name))))
        });
        for (name, kind) in kinds {
            let Some(source) = from.metadata(kind).map(llvm::Value::of) else { continue };
            let node = match (name, from.opcode()) {
                (PRECISE, Some(Opcode::Call)) | (NON_UNIFORM, Some(Opcode::GetElementPtr)) => {
                    Some(self.out.md_i32_tuple(&[1]))
                }
                (BRANCH_HINTS, _) if from.condition().is_some() => self.branch_hints(source),
                (LOOP, Some(Opcode::Br | Opcode::Switch)) => self.loop_hint(source),
                _ => None,
            };
            if let Some(node) = node {
                let kind = self.out.metadata_kind(name);
                body.attachments.push(Attachment { instruction: to, kind, node });
            }
        }
    }

    /// `distinct !{itself, !"dx.controlflow.hints", i32 hint...}`.
    fn branch_hints(&mut self, source: llvm::Value<'c>) -> Option<MetadataId> {
        let mut items = vec![self.out.md_string(BRANCH_HINTS)];
        items.extend(numbers(source).map(|hint| self.out.md_i32(hint)));
        (items.len() > 1).then(|| self.out.md_self_tuple(&items))
    }

    /// The validator takes one hint at most. The latches of one loop share its node.
    fn loop_hint(&mut self, source: llvm::Value<'c>) -> Option<MetadataId> {
        let out = &mut self.out;
        *self.loops.entry(source).or_insert_with(|| {
            let hint = source.items().find_map(|hint| {
                let name = hint.items().next()?.as_string()?;
                let items = match name.strip_prefix("llvm.loop.unroll.")? {
                    "disable" | "full" => vec![out.md_string(name)],
                    "count" => vec![out.md_string(name), out.md_i32(numbers(hint).next()?)],
                    _ => return None,
                };
                Some(out.md_tuple(&items))
            })?;
            Some(out.md_self_tuple(&[hint]))
        })
    }
}

fn numbers(tuple: llvm::Value<'_>) -> impl Iterator<Item = u32> {
    tuple.items().filter_map(|item| u32::try_from(item.as_int()?).ok())
}
