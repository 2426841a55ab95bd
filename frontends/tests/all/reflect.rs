//! Reads facts out of SPIR-V.

pub use dxilc_spirv::string;
use spirv::{Decoration, Op, StorageClass};

pub struct Module(Vec<(Op, Vec<u32>)>);

#[derive(Clone, Copy)]
pub struct Variable {
    pub id: u32,
    pub class: StorageClass,
    pub ty: u32,
}

impl Module {
    pub fn new(words: &[u32]) -> Self {
        Self(
            dxilc_spirv::read(words)
                .unwrap()
                .iter()
                .map(|it| (it.op, it.rest(1).to_vec()))
                .collect(),
        )
    }

    pub fn all(&self, op: Op) -> impl Iterator<Item = &[u32]> {
        self.0
            .iter()
            .filter(move |instruction| instruction.0 == op)
            .map(|instruction| &instruction.1[..])
    }

    pub fn has(&self, op: Op) -> bool {
        self.all(op).next().is_some()
    }

    pub fn has_constant(&self, bits: u32) -> bool {
        self.all(Op::Constant).any(|operands| operands[2] == bits)
    }

    /// The rest of the first instruction whose operands start with `key`.
    pub fn after(&self, op: Op, key: &[u32]) -> Option<&[u32]> {
        self.all(op).find_map(|operands| operands.strip_prefix(key))
    }

    pub fn name(&self, id: u32) -> String {
        string(self.after(Op::Name, &[id]).unwrap_or_default())
    }

    pub fn decoration(&self, id: u32, decoration: Decoration) -> Option<&[u32]> {
        let key = [id, decoration as u32];
        [Op::Decorate, Op::DecorateId, Op::DecorateString]
            .into_iter()
            .find_map(|op| self.after(op, &key))
    }

    pub fn number(&self, id: u32, decoration: Decoration) -> Option<u32> {
        Some(self.decoration(id, decoration)?[0])
    }

    pub fn text(&self, id: u32, decoration: Decoration) -> Option<String> {
        self.decoration(id, decoration).map(string)
    }

    pub fn variables(&self) -> impl Iterator<Item = Variable> {
        self.all(Op::Variable).map(|operands| Variable {
            id: operands[1],
            class: StorageClass::from_u32(operands[2]).unwrap(),
            ty: self.after(Op::TypePointer, &operands[..1]).unwrap()[1],
        })
    }

    /// The type inside any arrays, and how many of it the sized ones hold.
    pub fn element(&self, ty: u32) -> (u32, u32) {
        match (self.after(Op::TypeArray, &[ty]), self.after(Op::TypeRuntimeArray, &[ty])) {
            (Some(&[element, length]), _) => {
                let (inner, count) = self.element(element);
                (
                    inner,
                    count
                        * self.all(Op::Constant).find(|constant| constant[1] == length).unwrap()[2],
                )
            }
            (_, Some(&[element])) => self.element(element),
            _ => (ty, 1),
        }
    }

    /// The file and line of each `OpLine`.
    pub fn lines(&self) -> Vec<(String, u32)> {
        self.all(Op::Line)
            .map(|line| (string(self.after(Op::String, &line[..1]).unwrap()), line[1]))
            .collect()
    }

    /// Everything but the files' names.
    pub fn without_strings(self) -> Vec<(Op, Vec<u32>)> {
        self.0.into_iter().filter(|instruction| instruction.0 != Op::String).collect()
    }
}
