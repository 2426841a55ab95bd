//! The metadata that DXIL knows, rebuilt in the shapes that the validator wants.

use dxilc_bitcode::{Attachment, Body, InstructionId, MetadataId};
use dxilc_llvm_glue::{self as llvm, Opcode};

use crate::{Downgrade, Refusal, refuse};

pub(crate) const PRECISE: &str = "dx.precise";
pub(crate) const NON_UNIFORM: &str = "dx.nonuniform";
pub(crate) const BRANCH_HINTS: &str = "dx.controlflow.hints";
pub(crate) const LOOP: &str = "llvm.loop";

/// Named metadata that speaks of types, and so stays in the module: its name in DXIL, and in shader IR.
pub(crate) const KEPT_METADATA: [(&str, &str); 1] =
    [("dx.dxrPayloadAnnotations", dxilc_shader_ir::PAYLOAD_ANNOTATIONS)];
pub(crate) const MOST_KEPT_DEPTH: u32 = 3;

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

    pub(crate) fn keep_metadata(&mut self, module: &llvm::Module<'c>) -> Result<(), Refusal> {
        for (name, kept_as) in KEPT_METADATA {
            if let Some(tuple) =
                module.named_metadata(kept_as).filter(|it| it.items().next().is_some())
            {
                let node = self.kept_node(tuple, MOST_KEPT_DEPTH)?;
                self.out.add_named_metadata(name, &[node]);
            }
        }
        Ok(())
    }

    fn kept_node(&mut self, node: llvm::Value<'c>, depth: u32) -> Result<MetadataId, Refusal> {
        if let Some(&Some(known)) = self.nodes.get(&node) {
            return Ok(known);
        }
        let made = match node.as_string() {
            Some(text) => self.out.md_string(text),
            None if node.is_constant() => {
                let constant = self.constant(node)?;
                self.out.md_constant(constant)
            }
            None if depth == 0 => return refuse("an annotation that nests so deep"),
            None => {
                let items = node.items().map(|item| self.kept_node(item, depth - 1));
                let items = items.collect::<Result<Vec<_>, _>>()?;
                self.out.md_tuple(&items)
            }
        };
        self.nodes.insert(node, Some(made));
        Ok(made)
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
        *self.nodes.entry(source).or_insert_with(|| {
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
