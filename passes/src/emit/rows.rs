//! Finds rows for the elements of a signature that cannot have those that they ask for.

use dxilc_container::{Element, SystemValue};
use dxilc_shader_ir::{Diagnostic, Error, Result};

pub(super) const ROWS: u32 = 32;
/// From this row on, the varyings between stages compete with system values.
pub const FIRST_SYSTEM_ROW: u32 = 28;

/// Renumbers the rows from 0. System values that shared a row still do.
pub(super) fn pack_densely(elements: &mut [Element]) {
    let mut rows = Vec::new();
    for (at, element) in elements.iter_mut().enumerate() {
        let more = element.indices.len() - 1;
        let Some(row) = &mut element.row else { continue };
        let key = (*row, (element.system_value == SystemValue::Arbitrary).then_some(at));
        *row = rows.iter().position(|known| *known == key).unwrap_or_else(|| {
            rows.resize(rows.len() + 1 + more, key);
            rows.len() - 1 - more
        }) as u32;
    }
}

/// Moves each element whose row is taken, or past the last, to a free one.
pub(super) fn settle(
    elements: &mut [Element],
    mut warnings: Option<&mut Vec<Diagnostic>>,
) -> Result<()> {
    let is_users = |element: &Element| element.system_value == SystemValue::Arbitrary;
    let (mut taken, mut of_users) = ([0u32; 4], [0u32; 4]);
    let mut displaced = Vec::new();
    for is_user_value in [true, false] {
        for (at, element) in elements.iter().enumerate() {
            let Some(row) = element.row.filter(|_| is_user_value == is_users(element)) else {
                continue;
            };
            let stream = usize::from(element.stream);
            let taken = taken
                .get_mut(stream)
                .ok_or_else(|| Error::limit("Direct3D has 4 geometry streams"))?;
            match rows_from(row, element).filter(|rows| of_users[stream] & rows == 0) {
                Some(rows) => {
                    *taken |= rows;
                    of_users[stream] |= if is_user_value { rows } else { 0 };
                }
                None => displaced.push(at),
            }
        }
    }
    // System values that would have shared a row still do.
    let mut moved = [[None; (ROWS - FIRST_SYSTEM_ROW) as usize]; 4];
    for at in displaced {
        let element = &mut elements[at];
        let stream = usize::from(element.stream);
        let wanted = element.row.and_then(|row| row.checked_sub(FIRST_SYSTEM_ROW));
        let shared = wanted
            .filter(|_| !is_users(element))
            .and_then(|row| moved[stream].get_mut(row as usize));
        let row = match shared {
            // From the end, where a stage that lacks some locations most likely has none either.
            Some(shared) => {
                *shared.get_or_insert((ROWS - 1).wrapping_sub(taken[stream].leading_ones()))
            }
            None => {
                let is_free =
                    |&row: &u32| rows_from(row, element).is_some_and(|it| taken[stream] & it == 0);
                (0..ROWS).find(is_free).unwrap_or(ROWS)
            }
        };
        taken[stream] |= rows_from(row, element).ok_or_else(too_many)?;
        element.row = Some(row);
        if let Some(warnings) = warnings.as_mut().filter(|_| is_users(element)) {
            warnings.push(Diagnostic::new(format!(
                "{}{} has no register of its own and moves to register {row}: declare the same varyings in the neighbouring stage, or link the stages",
                element.semantic, element.indices[0]
            )));
        }
    }
    Ok(())
}

/// A bit for each row that an element would cover; `None` if it would pass the last.
fn rows_from(first: u32, element: &Element) -> Option<u32> {
    let end = first.checked_add(element.rows()).filter(|&end| end <= ROWS)?;
    Some(((1u64 << end) - (1 << first)) as u32)
}

pub(super) fn too_many() -> Error {
    Error::limit("the varyings need more than the 32 registers that Direct3D has")
}
