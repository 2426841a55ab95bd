//! What an entry point's varyings may be, and which intrinsics may read and write each.

use super::calls::Site;
use crate::*;
use dxilc_llvm_glue::Value;
use rustc_hash::FxHashSet;

pub(super) fn check(entry: &Entry) -> Result<()> {
    use Meaning::*;
    let (mut meanings, mut semantics) = (FxHashSet::default(), FxHashSet::default());
    for varying in &entry.varyings {
        let signature = (varying.direction, varying.rate, varying.stream);
        let meaning = match varying.meaning {
            DepthGreaterEqual | DepthLessEqual => (Depth, None),
            Barycentrics => (Barycentrics, Some(varying.interpolation)),
            meaning => (meaning, None),
        };
        let semantic = match (varying.meaning, &varying.semantic) {
            (Location(_), Some((name, index))) => Some((name.to_uppercase(), *index)),
            (Location(number), None) => Some(("TEXCOORD".to_owned(), number)),
            _ => None,
        };
        let problem = match shape_problem(varying) {
            Some(problem) => problem,
            None if !meanings.insert((signature, meaning)) => "means the same as another",
            None if semantic.is_some_and(|it| !semantics.insert((signature, it))) => {
                "has the semantic of another"
            }
            None => continue,
        };
        return Err(Error::invalid(format!("the varying `{}` {problem}", varying.name)));
    }
    Ok(())
}

fn shape_problem(varying: &Varying) -> Option<&'static str> {
    use {Component::*, Meaning::*};
    Some(match (varying.meaning, varying.scalar, varying.components) {
        (_, _, 0 | 9..) => "has no components, or too many",
        (_, I64 | U64, _) => "has more than 32 bits",
        _ if varying.stream > 3 => "is in none of the streams 0 to 3",
        (ClipDistance | CullDistance, F32, _) => return None,
        (_, _, 5..) => "has more than 4 components",
        (Barycentrics, ..) if varying.interpolation == Interpolation::Flat => "cannot be flat",
        (Location(_) | Target(_), F32 | I32 | U32, _)
        | (Position, F32, 4)
        | (Barycentrics, F32, 3)
        | (OuterTessellation | InnerTessellation, F32, _)
        | (Depth | DepthGreaterEqual | DepthLessEqual, F32, 1)
        | (CullPrimitive, Bool, 1)
        | (VertexId | InstanceId | PrimitiveId | Layer | Viewport | FrontFacing, I32 | U32, 1)
        | (SampleIndex | SampleMask | StencilReference | ShadingRate, I32 | U32, 1) => return None,
        _ => "has a type or a number of components that its meaning does not allow",
    })
}

/// What is wrong with a call that names a varying by its first operand.
pub(super) fn problem(
    call: Value<'_>,
    intrinsic: Intrinsic,
    site: Site<'_>,
) -> Option<&'static str> {
    use Intrinsic::*;
    let index = call.operand(0).as_int()? as usize;
    let Some((stage, varying)) =
        site.entry.and_then(|it| Some((it.stage, it.varyings.get(index)?)))
    else {
        return Some("names no varying of the interface");
    };
    if site.interface.original.is_some() {
        // The container that results is checked, and its signatures allow more than is said here.
        return None;
    } else if intrinsic.unindexed() != intrinsic {
        return Some("is for shaders that were DXIL");
    }
    let value = if intrinsic == Output { call.operand(2) } else { call }.ty();
    let has_type = match varying.scalar {
        Component::Bool => value.bits() == 1,
        scalar => value.bits() == 32 && value.is_float() == (scalar == Component::F32),
    };
    let is_output = varying.direction == Direction::Output;
    let is_flat = varying.interpolation == Interpolation::Flat || varying.scalar != Component::F32;
    let is_of_patch = varying.rate == Rate::Patch;
    let has_vertices = matches!(
        stage,
        Stage::TessellationControl | Stage::TessellationEvaluation | Stage::Geometry
    );
    Some(match intrinsic {
        _ if !varying.belongs_in(stage) => "names a varying that this stage cannot have",
        _ if varying.meaning == Meaning::SampleIndex => {
            "cannot read the sample's index: call `shader.sample.index`"
        }
        Output | OutputOfVertex if !is_output => "names an input",
        Input | InputAtCentroid | InputAtSample | InputAtOffset | InputAtVertex if is_output => {
            "names an output"
        }
        _ if !has_type => "has another type than its varying",
        Input if !has_vertices && !call.operand(2).is_undefined() => {
            "takes `undef` for the vertex in this stage"
        }
        Output if is_of_patch != site.is_patch_function => {
            "writes per-patch outputs in the patch function, and all others outside it"
        }
        OutputOfVertex if is_of_patch || !site.is_patch_function => {
            "is for the patch function, and for outputs of a vertex"
        }
        InputAtVertex if !is_flat || !matches!(varying.meaning, Meaning::Location(_)) => {
            "needs a flat location"
        }
        InputAtCentroid | InputAtSample | InputAtOffset
            if is_flat || varying.meaning == Meaning::Position =>
        {
            "needs an interpolated input other than the position"
        }
        _ => return None,
    })
}
