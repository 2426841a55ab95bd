//! How payloads, hit attributes and callable data travel between shaders.
//!
//! In a shader they are ordinary private variables. DXIL wants a pointer to a named struct, so they are
//! copied to and from one that has a `float` or an `i32` for each word. Scalars lie in it as C would put
//! them, with booleans of four bytes. That follows from the SPIR-V type alone, so shaders compiled apart
//! agree, with each other and with DXC's.

use crate::memory::stored_bytes;
use crate::read::{Kind, TypeId};
use crate::state::{Code, Lanes, Lowerer, Result, Shared, Stop, narrow_bits};
use dxilc_llvm_glue::{FunctionExt, Module, Type, Value};
use dxilc_shader_ir::{Diagnostic, Stage};
use std::fmt::Write;

/// Far more than drivers take, and little enough to copy word by word.
const MOST_SCALARS: usize = 1 << 14;

/// The intrinsics that send a payload and callable data. Their overload is its struct.
pub const TRACE: &str = "shader.ray.trace";
pub const CALL: &str = "shader.ray.call";

/// Direct3D wants a shader to take its caller's type even if it never touches the data. One that declares
/// none gets the type that the library sends, if that is only one.
pub fn adopt_payloads(module: &Module<'_>, shared: &mut Shared) {
    if shared.without_payload.is_empty() {
        return;
    }
    let [traced, called] = [TRACE, CALL].map(|intrinsic| {
        let overload = |name: &str| {
            let name = name.strip_prefix(intrinsic)?.strip_prefix('.')?;
            Some(module.context().named_structure(name, &[]))
        };
        Vec::from_iter(module.functions().filter_map(|function| overload(function.name())))
    });
    for entry in shared.without_payload.iter().map(|&index| &shared.interface.entries[index]) {
        let (sent, what) = match entry.stage {
            Stage::Callable => (&called, "callable data"),
            _ => (&traced, "payload"),
        };
        match (&sent[..], module.function(&entry.name)) {
            (&[only], Some(function)) => function.set_pointee_of_parameter(0, only),
            _ => shared.warnings.push(Diagnostic::new(format!(
                "the {} shader `{}` declares no {what}, and Direct3D wants it to take its caller's: declare it{}",
                entry.stage.name(),
                entry.name,
                if sent.is_empty() { ", or link the stages into one library" } else { "" },
            ))),
        }
    }
}

pub struct Layout<'c> {
    pub structure: Type<'c>,
    /// The byte offset and the type of each scalar.
    scalars: Vec<(u32, Type<'c>)>,
}

impl<'c> Lowerer<'_, 'c> {
    /// What holds nothing still takes a word, since DXIL has no empty payloads.
    pub(super) fn payload_layout(&mut self, ty: TypeId) -> Result<Layout<'c>> {
        if self.scalars_in(ty)? > MOST_SCALARS {
            return Err(Stop::limit(format!("a payload has more than {MOST_SCALARS} scalars")));
        }
        let (raw, mut scalars) = (&self.code.raw, Vec::new());
        let (bytes, _) = self.place_scalars(ty, &mut scalars)?;
        let mut words = vec![raw.i32; bytes.div_ceil(4).max(1) as usize];
        for &(offset, leaf) in scalars.iter().filter(|scalar| scalar.1 == raw.f32) {
            words[offset as usize / 4] = leaf;
        }
        // A context knows a struct by its name, so the name tells the fields.
        let mut name = String::from("struct.RayData_");
        for run in words.chunk_by(|a, b| a == b) {
            _ = write!(name, "{}{}", run.len(), if run[0].is_float() { 'f' } else { 'i' });
        }
        Ok(Layout { structure: raw.context.named_structure(&name, &words), scalars })
    }

    /// Adds the scalars of a type that starts at byte 0, and returns its size and alignment.
    fn place_scalars(
        &mut self,
        ty: TypeId,
        scalars: &mut Vec<(u32, Type<'c>)>,
    ) -> Result<(u32, u32)> {
        let info = self.types[ty];
        let parts: Vec<_> = match (info.kind, self.types.sequence(ty), info.leaf) {
            _ if info.scalars == 0 => return Ok((0, 1)),
            (Kind::Struct { .. }, ..) => self.types.members(ty).iter().map(|it| it.ty).collect(),
            (_, Some((element, Some(length))), _) => vec![element; length as usize],
            (Kind::Bool | Kind::Int { .. } | Kind::Float { .. }, _, Some(leaf)) => {
                scalars.push((0, leaf));
                return Ok((stored_bytes(leaf), stored_bytes(leaf)));
            }
            (Kind::Pointer { .. }, _, Some(word)) if info.scalars == 2 => {
                scalars.extend([(0, word), (4, word)]);
                return Ok((8, 8));
            }
            _ => return Err(Stop::unsupported("a payload can hold only numbers and addresses")),
        };
        self.spend(parts.len() + info.scalars as usize)?;
        let (mut size, mut alignment) = (0u32, 1);
        for part in parts {
            let first = scalars.len();
            let (part_size, part_alignment) = self.place_scalars(part, scalars)?;
            let start = size.next_multiple_of(part_alignment);
            scalars[first..].iter_mut().for_each(|scalar| scalar.0 += start);
            (size, alignment) = (start + part_size, alignment.max(part_alignment));
        }
        Ok((size.next_multiple_of(alignment), alignment))
    }
}

impl<'c> Layout<'c> {
    fn field(&self, code: &Code<'_, 'c>, object: Value<'c>, word: u32) -> Value<'c> {
        code.count(code.raw.gep(self.structure, object, &[code.word(0), code.word(word)]))
    }

    pub fn read_words(&self, code: &Code<'_, 'c>, object: Value<'c>) -> Lanes<'c> {
        let read = |(ty, word)| code.raw.load(ty, self.field(code, object, word));
        self.structure.fields().zip(0..).map(read).collect()
    }

    /// Leaves alone the words that `object` is known to hold already.
    pub fn write(
        &self,
        code: &Code<'_, 'c>,
        object: Value<'c>,
        lanes: &[Value<'c>],
        held: &[Value<'c>],
    ) {
        for (value, word) in self.encode(code, lanes).into_iter().zip(0..) {
            if held.get(word as usize) != Some(&value) {
                code.raw.store(value, self.field(code, object, word));
            }
        }
    }

    fn encode(&self, code: &Code<'_, 'c>, lanes: &[Value<'c>]) -> Lanes<'c> {
        let mut words: Lanes<'c> = self.structure.fields().map(Type::zero).collect();
        for (&(offset, leaf), &lane) in self.scalars.iter().zip(lanes) {
            let at = offset as usize / 4;
            match leaf.bits() {
                32 => words[at] = lane,
                64 => words[at..at + 2].copy_from_slice(&code.split(lane)),
                _ => {
                    let bits = code.resize(code.bits_of(lane), code.raw.i32, false);
                    words[at] = code.or(words[at], code.shl_by(bits, offset % 4 * 8));
                }
            }
        }
        words
    }

    pub fn decode(&self, code: &Code<'_, 'c>, words: &[Value<'c>]) -> Lanes<'c> {
        let decode = |&(offset, leaf): &(u32, Type<'c>)| {
            let at = offset as usize / 4;
            match leaf.bits() {
                1 => code.is_nonzero(words[at]),
                32 => words[at],
                64 => code.join([words[at], words[at + 1]], leaf),
                _ => narrow_bits(code, code.shr_by(words[at], offset % 4 * 8), leaf),
            }
        };
        self.scalars.iter().map(decode).collect()
    }
}
