//! The elements of the signatures as DXC would declare them, by which varyings can be packed its way.

use super::varyings::{Leaf, Port};
use crate::hlsl::split_semantic;
use crate::hlsl::stated::Side;
use crate::hlsl::tree::{Basic, Family, Modifiers, Width};
use dxilc_container::ComponentType;
use dxilc_container::stated::StatedElement;

fn component_type(basic: Basic) -> Result<ComponentType, String> {
    let bits = if basic.width == Width::Minimum { 16 } else { basic.bits() };
    Ok(match (basic.family, bits) {
        (_, 64) => return Err(format!("one of them is `{basic}`")),
        (Family::Float, 16) => ComponentType::F16,
        (Family::Int, 16) => ComponentType::I16,
        (_, 16) => ComponentType::U16,
        (Family::Float, _) => ComponentType::F32,
        (Family::Int, _) => ComponentType::I32,
        _ => ComponentType::U32,
    })
}

/// The leaves that differ only in the indices of arrays, or that are of one matrix, are the rows of one element.
pub fn elements(leaves: &[Leaf], ports: &[Port], side: Side) -> Result<Vec<StatedElement>, String> {
    let mut all: Vec<(String, StatedElement)> = vec![];
    for (leaf, port) in leaves.iter().zip(ports) {
        let (name, index) = split_semantic(&leaf.semantic);
        let path: String = leaf.path.split(['[', ']']).step_by(2).collect();
        let (basic, columns) =
            (leaf.value.ty.basic().unwrap_or(Basic::FLOAT), leaf.value.ty.lanes() as u8);
        if all.iter().all(|known| known.0 != path) {
            let says = |word: &str| {
                leaf.modifiers.intersects(match word {
                    "nointerpolation" => Modifiers::FLAT,
                    "noperspective" => Modifiers::NO_PERSPECTIVE,
                    "centroid" => Modifiers::CENTROID,
                    _ => Modifiers::SAMPLE,
                })
            };
            let element = side.element(&path, name, component_type(basic)?, columns, says)?;
            all.extend(
                element.map(|element| (path.clone(), StatedElement { element, sources: vec![] })),
            );
        }
        if let Some((_, stated)) = all.iter_mut().find(|known| known.0 == path) {
            let (source, first) = port.first_lane.map_or((index, 0), |first| (0, first as u8));
            stated.element.indices.push(index);
            stated.sources.extend((0..columns).map(|column| (source, first.wrapping_add(column))));
        }
    }
    Ok(all.into_iter().map(|found| found.1).collect())
}
