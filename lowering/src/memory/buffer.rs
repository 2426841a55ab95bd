//! Accesses of 16 or 32 bits to uniform and storage buffers.

use super::read_only;
use crate::state::{Addressing, Buffer, Code, Lanes, Lowerer, Pointer, Result, Stop};
use dxilc_llvm_glue::{Opcode, Type, Value};
use dxilc_shader_ir::{Access, Binding, Intrinsic, ResourceKind};
use smallvec::SmallVec;

impl Buffer {
    pub fn is_writable(&self) -> bool {
        self.access == Access::ReadWrite
    }

    /// The `position` and `within` operands for the byte `at` bytes past the pointer.
    pub fn address<'c>(
        &self,
        code: &Code<'_, 'c>,
        pointer: &Pointer<'c>,
        at: u32,
    ) -> [Value<'c>; 2] {
        let constant = pointer.offset.constant.wrapping_add(at);
        let byte = || code.plus(pointer.offset.dynamic(code, 1), constant);
        let Addressing::Elements(stride) = self.addressing else {
            return [byte(), code.raw.i32.undef()];
        };
        let [mut element, mut within] =
            [constant / stride, constant % stride].map(|part| code.word(part));
        for term in &pointer.offset.terms {
            match term.length {
                _ if term.stride.is_multiple_of(stride) => {
                    element = code.add(element, code.times(term.index, term.stride / stride))
                }
                Some(_) => within = code.add(within, code.times(term.index, term.stride)),
                None => {
                    return [Opcode::UDiv, Opcode::URem]
                        .map(|opcode| code.divide(opcode, byte(), code.word(stride)));
                }
            }
        }
        [element, within]
    }

    /// Whether two scalars, each with its offset, can be neighbours in one access.
    fn adjoin((first, ty): (u32, Type<'_>), (second, second_ty): (u32, Type<'_>)) -> bool {
        ty == second_ty && first.wrapping_add(ty.bits() / 8) == second
    }
}

impl<'c> Lowerer<'_, 'c> {
    pub(super) fn load_from_buffer(
        &mut self,
        pointer: &Pointer<'c>,
        buffer: Buffer,
        pieces: &[(u32, Type<'c>)],
    ) -> Result<Lanes<'c>> {
        let (code, [resource, index, non_uniform]) =
            (self.code, self.handle(buffer.resource, pointer.index));
        let intrinsic = match buffer.addressing {
            Addressing::Rows => {
                let handle = [resource, index, non_uniform];
                return match self.root_constants_size(pointer, buffer) {
                    Some(size) => self.select_uniforms(handle, pointer, pieces, size),
                    None => Ok(load_uniforms(code, handle, pointer, pieces)),
                };
            }
            Addressing::Counter => return Err(counter_misused()),
            _ if buffer.access == Access::ReadOnly => Intrinsic::BufferLoadConstant,
            _ if pointer.volatile => Intrinsic::BufferLoadVolatile,
            _ => Intrinsic::BufferLoad,
        };
        self.note_coherence(buffer.resource, intrinsic == Intrinsic::BufferLoadVolatile);
        let mut order: SmallVec<[usize; 16]> = (0..pieces.len()).collect();
        order.sort_by_key(|&place| pieces[place].0);
        let mut lanes: Lanes<'c> = smallvec::smallvec![index; pieces.len()];
        for run in order
            .chunk_by(|&a, &b| Buffer::adjoin(pieces[a], pieces[b]))
            .flat_map(|run| run.chunks(4))
        {
            let (at, leaf) = pieces[run[0]];
            let [position, within] = buffer.address(code, pointer, at);
            let loaded = code.call_as(
                intrinsic,
                leaf,
                &[resource, index, non_uniform, position, within, code.word(run.len() as u32)],
            );
            run.iter()
                .zip(0..)
                .for_each(|(&place, field)| lanes[place] = code.extract(loaded, field));
        }
        Ok(lanes)
    }

    /// The size of a buffer that is indexed at run time, if the host may bind it as root constants.
    fn root_constants_size(&self, pointer: &Pointer<'c>, buffer: Buffer) -> Option<u32> {
        pointer.offset.terms.first()?;
        let resource = &self.shared.interface.resources[buffer.resource as usize];
        match (resource.binding, resource.kind) {
            (Binding::PushConstants | Binding::ShaderRecord, ResourceKind::Uniforms { size }) => {
                resource.fits_in_root().then_some(size)
            }
            _ => None,
        }
    }

    /// Direct3D cannot index root constants, so this reads every place that the pointer may mean.
    #[cold]
    fn select_uniforms(
        &mut self,
        handle: [Value<'c>; 3],
        pointer: &Pointer<'c>,
        pieces: &[(u32, Type<'c>)],
        size: u32,
    ) -> Result<Lanes<'c>> {
        let (code, mut fixed) = (self.code, pointer.clone());
        fixed.offset.terms.clear();
        let chosen = pointer.offset.choose(code, size, &mut |start| {
            self.spend(pieces.len())?;
            fixed.offset.constant = start;
            let is_aligned = start.is_multiple_of(4) || pointer.offset.steps_by(4);
            Ok(is_aligned.then(|| load_uniforms(code, handle, &fixed, pieces)))
        })?;
        Ok(chosen.unwrap_or_else(|| pieces.iter().map(|piece| piece.1.zero()).collect()))
    }

    pub(super) fn store_in_buffer(
        &mut self,
        pointer: &Pointer<'c>,
        buffer: Buffer,
        values: &mut [(u32, Value<'c>)],
    ) -> Result<()> {
        match buffer.addressing {
            Addressing::Counter => return Err(counter_misused()),
            _ if !buffer.is_writable() => return Err(read_only()),
            _ => self.note_coherence(buffer.resource, pointer.volatile),
        }
        let (code, [resource, index, non_uniform]) =
            (self.code, self.handle(buffer.resource, pointer.index));
        values.sort_by_key(|value| value.0);
        for run in values
            .chunk_by(|a, b| Buffer::adjoin((a.0, a.1.ty()), (b.0, b.1.ty())))
            .flat_map(|run| run.chunks(4))
        {
            let [position, within] = buffer.address(code, pointer, run[0].0);
            let [x, y, z, w] = std::array::from_fn(|place| {
                run.get(place).map_or(run[0].1.ty().undef(), |value| value.1)
            });
            code.call(
                Intrinsic::BufferStore,
                &[
                    resource,
                    index,
                    non_uniform,
                    position,
                    within,
                    x,
                    y,
                    z,
                    w,
                    code.word(run.len() as u32),
                ],
            );
        }
        Ok(())
    }
}

fn load_uniforms<'c>(
    code: &Code<'_, 'c>,
    [resource, index, non_uniform]: [Value<'c>; 3],
    pointer: &Pointer<'c>,
    pieces: &[(u32, Type<'c>)],
) -> Lanes<'c> {
    let read_row =
        |row, leaf| code.call_as(Intrinsic::UniformRow, leaf, &[resource, index, non_uniform, row]);
    let offset = &pointer.offset;
    if !offset.steps_by(16) {
        let read = |&(at, leaf): &(u32, Type<'c>)| {
            let word = super::word_index(code, pointer, at);
            let row = read_row(code.shr_by(word, 2), leaf);
            code.pick(&[0, 1, 2, 3].map(|field| code.extract(row, field)), code.mask(word, 3))
        };
        return pieces.iter().map(read).collect();
    }
    let (first_row, mut last) = (offset.dynamic(code, 16), None);
    let read = |&(at, leaf): &(u32, Type<'c>)| {
        let byte = offset.constant.wrapping_add(at);
        let row = match last {
            Some((key, row)) if key == (byte / 16, leaf) => row,
            _ => {
                last.insert(((byte / 16, leaf), read_row(code.plus(first_row, byte / 16), leaf))).1
            }
        };
        code.extract(row, byte % 16 / 4)
    };
    pieces.iter().map(read).collect()
}

pub fn counter_misused() -> Stop {
    Stop::unsupported("a structured buffer's counter can only be stepped by 1 or -1")
}
