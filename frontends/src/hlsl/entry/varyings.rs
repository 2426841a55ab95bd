//! From parameters and results with semantics to the variables of SPIR-V's interface.

use crate::Stage;
use crate::hlsl::split_semantic;
use crate::hlsl::tree::{
    Basic, Decorations, Expr, Field, Kind, Modifiers, Node, Shape, Storage, Type, Variable,
};
use crate::hlsl::typing::access::element;
use crate::hlsl::typing::convert::{lanes, member, pick};
use crate::hlsl::typing::{Typed, needs_dxc, store, variable, word};
use crate::module::string_words;
use spirv::{BuiltIn, Decoration, StorageClass};
use std::collections::HashMap;
use std::rc::Rc;

/// Of one parameter, far more than the 128 that Direct3D has for a vertex.
const MAX_SCALARS: u64 = 1024;

/// An error, with the token that it is about.
pub type Placed<T> = Result<T, (usize, String)>;

/// A scalar or a vector, which has one semantic index.
#[derive(Clone)]
pub struct Leaf {
    pub value: Expr,
    pub path: String,
    at: usize,
    /// As it is written, for the first index under it.
    pub semantic: String,
    pub modifiers: Modifiers,
}

impl Leaf {
    /// Its semantic's name in lower case, and its index.
    pub fn key(&self) -> (String, u32) {
        let (name, index) = split_semantic(&self.semantic);
        (name.to_ascii_lowercase(), index)
    }
}

#[derive(Default)]
struct Walk {
    leaves: Vec<Leaf>,
    /// How many indices the leaves under a semantic have taken, by the field that has it.
    taken: HashMap<*const Field, u32>,
}

/// The leaves of a value that `field` declares.
pub fn leaves(value: &Expr, field: &Field, path: &str) -> Placed<Vec<Leaf>> {
    let is_too_large = value.ty.lanes() > MAX_SCALARS;
    if is_too_large
        || value.ty.holds_objects()
        || value.ty.inner_modifiers().contains(Modifiers::BIT_FIELDS)
    {
        return Err((field.at, format!("`{}` cannot pass between stages", value.ty)));
    }
    let mut walk = Walk::default();
    walk.field(value, field, field, Modifiers::empty(), path)
        .map_err(|message| (field.at, message))?;
    Ok(walk.leaves)
}

impl Walk {
    /// `owner` is the outermost field on the way that has a semantic, if any has.
    fn field(
        &mut self,
        value: &Expr,
        field: &Field,
        owner: &Field,
        outer: Modifiers,
        path: &str,
    ) -> Typed<()> {
        let owner = if owner.semantic.is_some() { owner } else { field };
        let stated = field.modifiers & Modifiers::INTERPOLATION;
        let modifiers = if stated.is_empty() { outer } else { stated };
        let parts = match &value.ty {
            ty if ty.lanes() == 0 => vec![],
            Type::Record(record) => {
                return record.fields().iter().enumerate().try_for_each(|(index, inner)| {
                    let path =
                        [path, &inner.name].join(if inner.name.is_empty() { "" } else { "." });
                    self.field(
                        &member(value.clone(), index, &inner.ty),
                        inner,
                        owner,
                        modifiers,
                        &path,
                    )
                });
            }
            Type::Array(_, length) => {
                return (0..length.unwrap_or(0)).try_for_each(|index| {
                    let path = format!("{path}[{index}]");
                    self.field(&element(value, &word(index))?, field, owner, modifiers, &path)
                });
            }
            &Type::Numeric(_, Shape::Matrix(rows, columns)) => {
                match field.has(Modifiers::ROW_MAJOR) {
                    true => (0..rows)
                        .map(|row| lanes(value, row * columns..(row + 1) * columns))
                        .collect(),
                    false => (0..columns)
                        .map(|it| lanes(value, (0..rows).map(|row| row * columns + it)))
                        .collect(),
                }
            }
            _ => vec![value.clone()],
        };
        for value in parts {
            let written =
                owner.semantic.as_ref().ok_or_else(|| format!("`{path}` has no semantic"))?;
            let (name, first) = split_semantic(written);
            let taken = self.taken.entry(owner).or_default();
            let semantic = match *taken {
                0 => written.clone(),
                _ => format!("{name}{}", first.saturating_add(*taken)),
            };
            *taken += 1;
            self.leaves.push(Leaf {
                value,
                path: path.to_owned(),
                at: owner.at,
                semantic,
                modifiers,
            });
        }
        Ok(())
    }
}

/// Leaves that share a class and a rate.
pub struct Group {
    pub class: StorageClass,
    /// The length of the arrays, if there is a value for each point of a patch or a primitive.
    pub points: Option<u32>,
    /// What all of its variables have.
    pub decorations: Decorations,
}

/// Where a leaf is outside the shader.
pub struct Port {
    pub variable: Rc<Variable>,
    /// Of a built-in that is an array.
    pub first_lane: Option<u32>,
}

impl Port {
    fn value(&self, leaf: &Leaf, point: Option<&Expr>) -> Typed<Expr> {
        let whole = variable(&self.variable);
        let whole = point.map_or(Ok(whole.clone()), |point| element(&whole, point))?;
        let basic = whole.ty.without_arrays().basic().unwrap_or(Basic::FLOAT);
        let count = leaf.value.ty.lanes() as u32;
        let ty = Type::vector(basic, count as usize);
        let used = (self.first_lane.unwrap_or(0)..).take(count as usize).collect();
        Ok(if whole.ty == ty { whole } else { pick(whole, used, ty) })
    }

    /// Reads the port into the leaf, or writes the leaf to the port.
    pub fn transfer(&self, leaf: &Leaf, point: Option<&Expr>, reads: bool) -> Placed<Expr> {
        let outer = self.value(leaf, point).map_err(|message| (leaf.at, message))?;
        let (to, from) = if reads { (&leaf.value, &outer) } else { (&outer, &leaf.value) };
        Ok(store(to, Node::new(Kind::Construct(vec![from.clone()]), to.ty.clone())))
    }
}

/// The built-in of a system value, with its type.
fn built_in(
    name: &str,
    stage: Stage,
    group: &Group,
    modifiers: Modifiers,
) -> Option<(BuiltIn, Type)> {
    use {BuiltIn::*, Stage::*};
    let (floats, words) = (|n| Type::vector(Basic::FLOAT, n), |n| Type::vector(Basic::UINT, n));
    let array = |basic: Basic, length| Type::array(basic.into(), length);
    let is_input = group.class == StorageClass::Input;
    let is_passed_on = match stage {
        Vertex => !is_input,
        Pixel => is_input,
        Hull => group.points.is_some(),
        Domain | Geometry => group.points.is_some() || !is_input,
        _ => false,
    };
    Some(match (name.strip_prefix("sv_")?, stage, is_input) {
        ("position", Pixel, true) => (FragCoord, floats(4)),
        ("position", ..) if is_passed_on => (Position, floats(4)),
        // Their arrays are as long as they are used.
        ("clipdistance", ..) if is_passed_on => (ClipDistance, Type::Void),
        ("culldistance", ..) if is_passed_on => (CullDistance, Type::Void),
        _ if group.points.is_some() => return None,
        ("rendertargetarrayindex", ..) if is_passed_on => (Layer, words(1)),
        ("viewportarrayindex", ..) if is_passed_on => (ViewportIndex, words(1)),
        ("shadingrate", Pixel, true) => (ShadingRateKHR, words(1)),
        ("shadingrate", ..) if is_passed_on => (PrimitiveShadingRateKHR, words(1)),
        ("vertexid", Vertex, true) => (VertexIndex, words(1)),
        ("instanceid", Vertex, true) => (InstanceIndex, words(1)),
        ("viewid", _, true) if stage != Compute => (ViewIndex, words(1)),
        ("primitiveid", Hull | Domain | Geometry | Pixel, true)
        | ("primitiveid", Geometry, false) => (PrimitiveId, words(1)),
        ("outputcontrolpointid", Hull, true) | ("gsinstanceid", Geometry, true) => {
            (InvocationId, words(1))
        }
        ("domainlocation", Domain, true) => (TessCoord, floats(3)),
        ("tessfactor", Hull, false) | ("tessfactor", Domain, true) => {
            (TessLevelOuter, array(Basic::FLOAT, 4))
        }
        ("insidetessfactor", Hull, false) | ("insidetessfactor", Domain, true) => {
            (TessLevelInner, array(Basic::FLOAT, 2))
        }
        ("isfrontface", Pixel, true) => (FrontFacing, Basic::BOOL.into()),
        ("sampleindex", Pixel, true) => (SampleId, words(1)),
        ("coverage", Pixel, _) => (SampleMask, array(Basic::UINT, 1)),
        ("innercoverage", Pixel, true) => (FullyCoveredEXT, Basic::BOOL.into()),
        ("barycentrics", Pixel, true) if modifiers.contains(Modifiers::NO_PERSPECTIVE) => {
            (BaryCoordNoPerspKHR, floats(3))
        }
        ("barycentrics", Pixel, true) => (BaryCoordKHR, floats(3)),
        ("depth" | "depthgreaterequal" | "depthlessequal", Pixel, false) => (FragDepth, floats(1)),
        ("stencilref", Pixel, false) => (FragStencilRefEXT, words(1)),
        ("dispatchthreadid", Compute, true) => (GlobalInvocationId, words(3)),
        ("groupid", Compute, true) => (WorkgroupId, words(3)),
        ("groupthreadid", Compute, true) => (LocalInvocationId, words(3)),
        ("groupindex", Compute, true) => (LocalInvocationIndex, words(1)),
        _ => return None,
    })
}

/// System values that some stages only pass along.
const PASSED_ALONG: &str = "sv_position sv_instanceid sv_primitiveid sv_rendertargetarrayindex \
    sv_viewportarrayindex sv_clipdistance sv_culldistance";

/// A port for each leaf. `location` is the first that is free.
pub fn connect(
    leaves: &[Leaf],
    stage: Stage,
    group: &Group,
    location: &mut u32,
) -> Placed<Vec<Port>> {
    let mut port = |leaf: &Leaf| {
        let is_target = stage == Stage::Pixel && group.class == StorageClass::Output;
        let (name, index) = leaf.key();
        // Direct3D 9's names, which DXC takes under `-Gec`.
        let name = match &*name {
            "color" if is_target => "sv_target".to_owned(),
            "depth" if is_target => "sv_depth".to_owned(),
            _ => name,
        };
        let (count, mut first_lane) = (leaf.value.ty.lanes() as u32, None);
        let mut decorations = group.decorations.clone();
        let ty = match built_in(&name, stage, group, leaf.modifiers) {
            Some((builtin, mut ty)) => {
                if ty == Type::Void {
                    let kin = leaves.iter().filter(|other| other.key().0 == name);
                    let lanes = |leaf: &Leaf| leaf.value.ty.lanes() as u32;
                    first_lane = Some(kin.clone().filter(|it| it.key().1 < index).map(lanes).sum());
                    ty = Type::array(Basic::FLOAT.into(), kin.map(lanes).sum());
                } else if matches!(ty, Type::Array(..)) {
                    first_lane = Some(index);
                }
                if u64::from(first_lane.unwrap_or(0)) + u64::from(count) > ty.lanes() {
                    return Err(format!("`{}` is too large for `{}`", leaf.path, leaf.semantic));
                }
                decorations.push((Decoration::BuiltIn, vec![builtin as u32]));
                ty
            }
            None => {
                let is_valid = match stage {
                    Stage::Compute => false,
                    _ if is_target => name == "sv_target",
                    Stage::Vertex if name == "sv_primitiveid" => false,
                    _ => {
                        !name.starts_with("sv_")
                            || PASSED_ALONG.split_whitespace().any(|it| it == name)
                    }
                };
                if !is_valid && (is_target || stage == Stage::Compute) {
                    return Err(format!(
                        "`{}` cannot have the semantic `{}`",
                        leaf.path, leaf.semantic
                    ));
                } else if !is_valid {
                    return Err(needs_dxc(format_args!("`{}` in this place", leaf.semantic)));
                }
                let basic =
                    leaf.value.ty.basic().filter(|&it| it != Basic::BOOL).unwrap_or(Basic::UINT);
                decorations
                    .push((Decoration::Location, vec![if is_target { index } else { *location }]));
                decorations.push((Decoration::UserSemantic, string_words(&leaf.semantic)));
                *location += (count * basic.bits().max(32)).div_ceil(128);
                Type::vector(basic, count as usize)
            }
        };
        if stage == Stage::Pixel && group.class == StorageClass::Input {
            decorations.extend(interpolation(leaf.modifiers, &ty).map(|it| (it, vec![])));
        }
        let ty = group.points.map_or(ty.clone(), |points| Type::array(ty, points));
        let storage = Storage::Interface(group.class, decorations);
        Ok(Port {
            variable: Variable::new(&leaf.path, ty, Modifiers::empty(), storage),
            first_lane,
        })
    };
    leaves.iter().map(|leaf| port(leaf).map_err(|message| (leaf.at, message))).collect()
}

fn interpolation(stated: Modifiers, ty: &Type) -> impl Iterator<Item = Decoration> {
    let basic = ty.without_arrays().basic().unwrap_or(Basic::FLOAT);
    let is_flat = basic != Basic::BOOL && (!basic.is_float() || basic.bits() == 64);
    let stated = if is_flat || stated.contains(Modifiers::FLAT) { Modifiers::FLAT } else { stated };
    let stated =
        if stated.contains(Modifiers::SAMPLE) { stated - Modifiers::CENTROID } else { stated };
    let all = [
        (Modifiers::FLAT, Decoration::Flat),
        (Modifiers::NO_PERSPECTIVE, Decoration::NoPerspective),
        (Modifiers::CENTROID, Decoration::Centroid),
        (Modifiers::SAMPLE, Decoration::Sample),
    ];
    all.into_iter().filter(move |it| stated.contains(it.0)).map(|it| it.1)
}
