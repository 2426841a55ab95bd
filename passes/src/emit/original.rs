//! The signatures of a shader that was DXIL. Their elements stay, so only the places of varyings are worked out.

use super::signatures::{self, Place, Side, Signatures, Unwritten};
use dxilc_container::{Element, EntryPoint, SystemValue};
use dxilc_shader_ir::{Diagnostic, Direction, Entry, Meaning, Result, Stage, Varying};

/// `used` has the components of each varying that the code reads or writes. With `writes_all`, an
/// output gets zeros where the source leaves it unwritten, so that a stage that reads it links.
pub(super) fn keep(
    declared: &EntryPoint,
    entry: &Entry,
    used: &[u8],
    writes_all: bool,
) -> Signatures {
    let mut kept =
        Signatures { elements: declared.signatures().map(Vec::from), ..Signatures::default() };
    for (side, elements) in
        [Side::Inputs, Side::Outputs, Side::PatchOrPrimitive].into_iter().zip(&mut kept.elements)
    {
        for (id, element) in (0..).zip(elements) {
            let (first, columns) = (kept.places.len(), u32::from(element.columns));
            let place = |row| Place::in_element(side, id, element, row);
            kept.places.extend((0..element.rows()).map(place).map(Some));
            let reached = used[first..kept.places.len()].iter().fold(0, |all, mask| all | mask);

            // Optimizing may have removed the last store to a column that the signature says is written.
            let is_output =
                entry.varyings.get(first).is_some_and(|it| it.direction == Direction::Output);
            let is_required = match element.system_value {
                SystemValue::Target => false,
                SystemValue::Arbitrary => writes_all,
                _ => true,
            };
            if is_output && is_required {
                element.usage_mask = element.mask() >> element.row.map_or(0, |_| element.column);
            }
            let owed = element.usage_mask & !reached;
            kept.unwritten.extend(
                (0..columns).filter(|column| is_output && owed >> column & 1 != 0).map(|column| {
                    let bits = if element.component_type.is_16_bit() { 16 } else { 32 };
                    let is_float = element.component_type.is_float();
                    Unwritten { side, varying: None, at: [id, 0, column], is_float, bits }
                }),
            );
            element.usage_mask |= reached;
        }
    }
    kept
}

/// Moves the elements to the registers that the same HLSL gets by way of SPIR-V.
pub(super) fn move_to_own_rows(
    kept: &mut Signatures,
    entry: &Entry,
    warnings: &mut Vec<Diagnostic>,
) -> Result<()> {
    let mut varyings = &entry.varyings[..];
    for elements in &mut kept.elements {
        let mut distances = Vec::new();
        for (at, element) in elements.iter_mut().enumerate() {
            let rows =
                varyings.split_off(..element.rows() as usize).expect("each row has a varying");
            match rows.first() {
                Some(Varying {
                    meaning: Meaning::ClipDistance | Meaning::CullDistance, ..
                }) => distances.push(at),
                Some(varying) if element.row.is_some() => {
                    let own = signatures::element(entry.stage, varying)?;
                    (element.row, element.column) = (own.row, own.column);
                }
                _ => {}
            }
        }
        place_distances(elements, distances, entry.stage);
    }
    signatures::settle_all(&mut kept.elements, entry.stage, warnings)
}

/// Clip distances fill their row from its start, and cull distances theirs. If they do not fit so, they
/// keep the columns that DXC gave them, in the same two rows.
fn place_distances(elements: &mut [Element], distances: Vec<usize>, stage: Stage) {
    for stream in 0..if stage == Stage::Geometry { 4 } else { 1 } {
        let own: Vec<_> =
            distances.iter().copied().filter(|&at| elements[at].stream == stream).collect();
        let is_cull = |at: usize| elements[at].system_value == SystemValue::CullDistance;
        let mut taken = [0; 2];
        let apart = own.iter().map(|&at| {
            let (element, next) = (&elements[at], &mut taken[usize::from(is_cull(at))]);
            *next += element.columns;
            let row = signatures::CLIP_ROW + u32::from(is_cull(at));
            (element.rows() == 1 && *next <= 4).then_some((row, *next - element.columns))
        });
        let places = apart.collect::<Option<Vec<_>>>().unwrap_or_else(|| {
            let first = own.iter().filter_map(|&at| elements[at].row).min();
            let row = |at: usize| signatures::CLIP_ROW + u32::from(elements[at].row != first);
            own.iter().map(|&at| (row(at), elements[at].column)).collect()
        });
        for (at, (row, column)) in own.into_iter().zip(places) {
            (elements[at].row, elements[at].column) = (Some(row), column);
        }
    }
}
