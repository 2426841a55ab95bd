//! What an entry point's attributes say of its stage.

use super::varyings::Placed;
use crate::Stage;
use crate::hlsl::tree::{Attribute, Modifiers, Signature};
use crate::hlsl::typing::needs_dxc;
use spirv::ExecutionMode::{self, *};

pub type Modes = Vec<(ExecutionMode, Vec<u32>)>;

pub fn required<'s>(signature: &'s Signature, name: &str) -> Placed<&'s Attribute> {
    let missing = || {
        (signature.result.at, format!("`{}` needs the attribute `{name}`", signature.result.name))
    };
    signature.attribute(name).ok_or_else(missing)
}

pub fn numbers(attribute: &Attribute, count: usize) -> Placed<Vec<u32>> {
    let numbers = attribute.numbers.iter().map(|number| u32::try_from(number.as_int()).ok());
    let numbers = numbers.collect::<Option<Vec<_>>>().filter(|numbers| numbers.len() == count);
    numbers
        .ok_or_else(|| (attribute.at, format!("`{}` cannot have these arguments", attribute.name)))
}

pub fn max_tess_factor(signature: &Signature) -> Option<Placed<f32>> {
    let attribute = signature.attribute("maxtessfactor")?;
    let factor = attribute.numbers.first().map(|number| number.as_float() as f32);
    let factor = factor.filter(|factor| (1.0..=64.0).contains(factor));
    Some(factor.ok_or_else(|| (attribute.at, "`maxtessfactor` takes a number from 1 to 64".into())))
}

fn named(signature: &Signature, name: &str) -> Placed<Option<ExecutionMode>> {
    let attribute = required(signature, name)?;
    Ok(Some(match (name, &*attribute.text.to_ascii_lowercase()) {
        ("domain", "tri") => Triangles,
        ("domain", "quad") => Quads,
        ("domain", "isoline") => Isolines,
        ("partitioning", "integer") => SpacingEqual,
        ("partitioning", "fractional_even") => SpacingFractionalEven,
        ("partitioning", "fractional_odd") => SpacingFractionalOdd,
        ("partitioning", "pow2") => {
            return Err((attribute.at, needs_dxc("the partitioning `pow2`")));
        }
        ("outputtopology", "point") => PointMode,
        ("outputtopology", "line") => return Ok(None),
        ("outputtopology", "triangle_cw") => VertexOrderCw,
        ("outputtopology", "triangle_ccw") => VertexOrderCcw,
        (_, text) => return Err((attribute.at, format!("`{name}` cannot be \"{text}\""))),
    }))
}

/// The mode of a geometry shader's parameter that has the vertices, with their number.
pub fn primitive(modifiers: Modifiers) -> Option<(ExecutionMode, u32)> {
    let all = [
        (Modifiers::POINT, InputPoints, 1),
        (Modifiers::LINE, InputLines, 2),
        (Modifiers::TRIANGLE, Triangles, 3),
        (Modifiers::LINE_ADJACENT, InputLinesAdjacency, 4),
        (Modifiers::TRIANGLE_ADJACENT, InputTrianglesAdjacency, 6),
    ];
    all.into_iter().find(|it| modifiers.contains(it.0)).map(|it| (it.1, it.2))
}

pub fn of_attributes(signature: &Signature, stage: Stage) -> Placed<Modes> {
    if let Some(attribute) = signature.attribute("clipplanes") {
        return Err((attribute.at, needs_dxc("`clipplanes`")));
    }
    let numbers_of = |name, count| numbers(required(signature, name)?, count);
    let (mut modes, mut plain) = (vec![], vec![]);
    match stage {
        Stage::Compute => {
            let size = signature.attribute("numthreads").map(|it| numbers(it, 3));
            modes.push((LocalSize, size.unwrap_or(Ok(vec![1; 3]))?));
            match signature.attribute("wavesize") {
                Some(range) if range.numbers.len() > 1 => {
                    return Err((range.at, needs_dxc("a range of wave sizes")));
                }
                Some(size) => modes.push((SubgroupSize, numbers(size, 1)?)),
                None => {}
            }
        }
        Stage::Pixel => {
            plain.push(OriginUpperLeft);
            plain.extend(signature.attribute("earlydepthstencil").map(|_| EarlyFragmentTests));
            plain.extend(
                signature.attribute("waveopsincludehelperlanes").map(|_| MaximallyReconvergesKHR),
            );
        }
        Stage::Geometry => {
            modes.push((OutputVertices, numbers_of("maxvertexcount", 1)?));
            let instances =
                signature.attribute("instance").map_or(Ok(vec![1]), |it| numbers(it, 1));
            modes.push((Invocations, instances?));
        }
        Stage::Hull => {
            modes.push((OutputVertices, numbers_of("outputcontrolpoints", 1)?));
            for name in ["domain", "partitioning", "outputtopology"] {
                plain.extend(named(signature, name)?);
            }
        }
        Stage::Domain => plain.extend(named(signature, "domain")?),
        _ => {}
    }
    modes.extend(plain.into_iter().map(|mode| (mode, vec![])));
    Ok(modes)
}
