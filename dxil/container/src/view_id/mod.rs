//! Which outputs depend on which inputs and on the view ID. The runtime follows these tables through
//! a pipeline to learn what view instancing must replicate.
//!
//! `dx.viewIdState` holds them as one list of words; PSV0 holds the same tables padded to whole
//! registers and in another order.

mod flow;
mod graph;

use dxilc_bitcode::Module;
use smallvec::{SmallVec, smallvec};

use crate::enums::ShaderKind;
use crate::program::{Element, EntryPoint};
use flow::Flow;

/// One more than the highest scalar of a signature, whose number is `4 * row + column`.
fn scalar_count(signature: &[Element], stream: u8) -> usize {
    let ends = signature.iter().filter(|element| element.stream == stream).filter_map(|element| {
        let last_row = element.row?.saturating_add(element.rows()).min(32).checked_sub(1)?;
        Some(4 * last_row + element.mask().checked_ilog2()? + 1)
    });
    ends.max().unwrap_or(0) as usize
}

/// For each of `sources`, a mask of the outputs that have its bit.
fn append_table(state: &mut Vec<u32>, sources: usize, outputs: &[u128]) {
    let (start, words) = (state.len(), outputs.len().div_ceil(32));
    state.resize(start + sources * words, 0);
    for (output, mut bits) in outputs.iter().copied().enumerate() {
        while (bits.trailing_zeros() as usize) < sources {
            state[start + bits.trailing_zeros() as usize * words + output / 32] |=
                1 << (output % 32);
            bits &= bits - 1;
        }
    }
}

fn stream_count(kind: ShaderKind) -> u8 {
    if kind == ShaderKind::Geometry { 4 } else { 1 }
}

/// The state that follows from the code. Empty when the entry point has no registers.
pub(crate) fn compute(module: &Module, entry: &EntryPoint, uses_view_id: bool) -> Vec<u32> {
    if entry.signatures().into_iter().flatten().all(|element| element.row.is_none()) {
        return Vec::new();
    }
    const THIRD: usize = 4;
    let (kind, inputs) = (entry.stage.kind(), scalar_count(&entry.inputs, 0));
    let counts = std::array::from_fn(|group| match group {
        THIRD => scalar_count(&entry.patch_or_primitive, 0),
        stream => scalar_count(&entry.outputs, stream as u8),
    });
    let flow = Flow::of(module, entry, counts);
    let reach = |sources| flow.graph.reach(flow.outputs[THIRD + 1], sources);
    let nodes = |group: usize| flow.outputs[group] as usize..flow.outputs[group + 1] as usize;
    let (on_inputs, on_view_id) = (reach(&flow.inputs), uses_view_id.then(|| reach(&flow.view_id)));

    let mut state = Vec::with_capacity(2 * inputs + 8);
    state.push(inputs as u32);
    let writes_third = matches!(kind, ShaderKind::Hull | ShaderKind::Mesh);
    for group in (0..stream_count(kind).into()).chain(writes_third.then_some(THIRD)) {
        state.push(counts[group] as u32);
        if let Some(on_view_id) = &on_view_id {
            append_table(&mut state, 1, &on_view_id[nodes(group)]);
        }
        append_table(&mut state, inputs, &on_inputs[nodes(group)]);
    }
    if kind == ShaderKind::Domain {
        state.push(counts[THIRD] as u32);
        append_table(&mut state, counts[THIRD], &reach(&flow.patch_constants)[nodes(0)]);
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
