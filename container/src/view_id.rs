//! Which outputs depend on which inputs and on the view ID. The runtime follows these tables through
//! a pipeline to learn what view instancing must replicate.
//!
//! `dx.viewIdState` holds them as one list of words; PSV0 holds the same tables padded to whole
//! registers and in another order.

use smallvec::{SmallVec, smallvec};

use crate::enums::ShaderKind;
use crate::program::{Element, EntryPoint};

/// One bit for each scalar of a signature: bit `4 * row + column`.
struct Scalars {
    count: usize,
    bits: u128,
}

impl Scalars {
    fn of(signature: &[Element], stream: u8) -> Self {
        let mut bits = 0u128;
        for element in signature.iter().filter(|element| element.stream == stream) {
            let Some(first) = element.row else { continue };
            for row in first..first.saturating_add(element.rows()).min(32) {
                bits |= u128::from(element.mask()) << (4 * row);
            }
        }
        Self { count: (u128::BITS - bits.leading_zeros()) as usize, bits }
    }

    fn append_mask(&self, state: &mut Vec<u32>, present: bool) {
        let bits = if present { self.bits } else { 0 };
        state.extend((0..self.count.div_ceil(32)).map(|word| (bits >> (32 * word)) as u32));
    }

    fn append_table(&self, state: &mut Vec<u32>, inputs: &Scalars) {
        for input in 0..inputs.count {
            self.append_mask(state, inputs.bits >> input & 1 != 0);
        }
    }
}

fn stream_count(kind: ShaderKind) -> u8 {
    if kind == ShaderKind::Geometry { 4 } else { 1 }
}

/// A state in which every output depends on every input, and on the view ID if that is read.
/// Empty when the entry point has no registers.
pub(crate) fn all_to_all(entry: &EntryPoint, uses_view_id: bool) -> Vec<u32> {
    if entry
        .signatures()
        .iter()
        .all(|signature| signature.iter().all(|element| element.row.is_none()))
    {
        return Vec::new();
    }
    let kind = entry.stage.kind();
    let inputs = Scalars::of(&entry.inputs, 0);
    let mut state = Vec::with_capacity(2 * inputs.count + 8);
    state.push(inputs.count as u32);
    let mut append_outputs = |outputs: Scalars| {
        state.push(outputs.count as u32);
        if uses_view_id {
            outputs.append_mask(&mut state, true);
        }
        outputs.append_table(&mut state, &inputs);
    };
    for stream in 0..stream_count(kind) {
        append_outputs(Scalars::of(&entry.outputs, stream));
    }
    let patch = Scalars::of(&entry.patch_or_primitive, 0);
    match kind {
        ShaderKind::Hull | ShaderKind::Mesh => append_outputs(patch),
        ShaderKind::Domain => {
            state.push(patch.count as u32);
            Scalars::of(&entry.outputs, 0).append_table(&mut state, &patch);
        }
        _ => {}
    }
    state
}

/// The tables for one group of outputs, as they lie in the state.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tables<'a> {
    pub on_view_id: &'a [u32],
    pub on_inputs: &'a [u32],
}

/// Splits a state into the tables of each output stream, then those that involve the third signature.
/// An empty state gives no tables. `None` when the counts in it do not add up to its length.
pub(crate) fn split(
    mut state: &[u32],
    kind: ShaderKind,
    uses_view_id: bool,
) -> Option<SmallVec<[Tables<'_>; 4]>> {
    let Some(&inputs) = state.split_off_first() else { return Some(smallvec![]) };
    let has_third = matches!(kind, ShaderKind::Hull | ShaderKind::Mesh | ShaderKind::Domain);
    let mut groups = SmallVec::new();
    let mut mask_words = 0;
    for group in 0..stream_count(kind) + u8::from(has_third) {
        let count = *state.split_off_first()? as usize;
        // A domain shader's third signature is a second group of inputs to the same outputs.
        let more_inputs = kind == ShaderKind::Domain && group == 1;
        let rows = if more_inputs { count } else { inputs as usize };
        if !more_inputs {
            mask_words = count.div_ceil(32);
        }
        let on_view_id =
            state.split_off(..if uses_view_id && !more_inputs { mask_words } else { 0 })?;
        groups.push(Tables {
            on_view_id,
            on_inputs: state.split_off(..rows.checked_mul(mask_words)?)?,
        });
    }
    state.is_empty().then_some(groups)
}
