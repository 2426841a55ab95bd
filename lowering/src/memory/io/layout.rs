//! From an interface variable's type and decorations to varyings and wires.

use crate::limits;
use crate::read::{self, Kind, Target, TypeId};
use crate::state::{IoVariable, Lowerer, Result, Stop, Variable, Wire};
use dxilc_shader_ir::{
    Component, Direction, Interpolation, Meaning, Rate, Sampling, Stage, Varying,
};
use rspirv::spirv::{BuiltIn, Decoration};

/// What a variable's decorations say, with those of the members on the way down to a scalar.
#[derive(Clone)]
pub struct Qualifiers {
    /// Everything but the meaning, the type and the size.
    pub varying: Varying,
    builtin: Option<BuiltIn>,
    component: u32,
    blend_source: u32,
    per_vertex: bool,
}

/// What counts up as locations are taken.
#[derive(Default)]
struct Cursor {
    location: Option<u32>,
    semantic: Option<(String, u32)>,
}

impl<'c> Lowerer<'_, 'c> {
    /// `touched` has a bit for each member of a block that the shader uses; other built-ins get no varying.
    pub(crate) fn lay_out_interface(
        &mut self,
        variable: &mut Variable<'c>,
        direction: Direction,
        touched: u32,
    ) -> Result<IoVariable> {
        let varying = Varying::new("", direction, Meaning::Position, Component::F32, 0);
        let mut qualifiers =
            Qualifiers { varying, builtin: None, component: 0, blend_source: 0, per_vertex: false };
        let mut cursor = Cursor::default();
        self.qualify(variable.id.into(), &mut qualifiers, &mut cursor)?;
        let arrayed = self.is_arrayed(variable, &qualifiers);
        if arrayed {
            self.peel_arrays(variable, 1);
        }
        if self.scalars_in(variable.inner)? > 4 * limits::VARYINGS {
            return Err(too_many_varyings());
        }
        let first_wire = self.io.wires.len() as u32;
        self.wire(variable.inner, &qualifiers, &mut cursor, touched)?;
        Ok(IoVariable { first_wire, arrayed })
    }

    fn is_arrayed(&self, variable: &Variable<'c>, qualifiers: &Qualifiers) -> bool {
        use BuiltIn::*;
        let block = self.types[self.types.without_arrays(variable.ty)].id;
        let is_patch = qualifiers.varying.rate == Rate::Patch
            || self
                .binary
                .decorations
                .has(Target { id: block, member: Some(0) }, Decoration::Patch);
        let is_of_vertex = !is_patch
            && qualifiers.builtin.is_none_or(|builtin| {
                matches!(builtin, Position | PointSize | ClipDistance | CullDistance)
            });
        matches!(self.types[variable.ty].kind, Kind::Array { .. })
            && match (self.stage(), qualifiers.varying.direction) {
                (Stage::Fragment, Direction::Input) => qualifiers.per_vertex,
                (Stage::TessellationControl, _)
                | (Stage::TessellationEvaluation | Stage::Geometry, Direction::Input) => {
                    is_of_vertex
                }
                (stage, direction) => stage == Stage::Mesh && direction == Direction::Output,
            }
    }

    fn qualify(
        &self,
        target: Target,
        qualifiers: &mut Qualifiers,
        cursor: &mut Cursor,
    ) -> Result<()> {
        let varying = &mut qualifiers.varying;
        for note in
            self.binary.decorations.on(target.id).filter(|note| note.member == target.member)
        {
            match (note.decoration, note.operands) {
                (None, name) if varying.name.is_empty() => varying.name = read::string(name),
                (None, name) => varying.name = [&varying.name, ".", &read::string(name)].concat(),
                (Some(Decoration::BuiltIn), &[number]) => {
                    qualifiers.builtin = Some(BuiltIn::from_u32(number).ok_or_else(|| {
                        Stop::unsupported(format!("built-in {number} is unknown"))
                    })?);
                }
                (Some(Decoration::Location), &[location]) => cursor.location = Some(location),
                (Some(Decoration::Component), &[component]) => qualifiers.component = component,
                (Some(Decoration::Index), &[index]) => qualifiers.blend_source = index,
                (Some(Decoration::Stream), &[stream @ 0..4]) => varying.stream = stream as u8,
                (Some(Decoration::Stream), _) => {
                    return Err(Stop::unsupported("Direct3D has four geometry streams"));
                }
                (Some(Decoration::Flat | Decoration::ExplicitInterpAMD), _) => {
                    varying.interpolation = Interpolation::Flat
                }
                (Some(Decoration::NoPerspective), _)
                    if varying.interpolation != Interpolation::Flat =>
                {
                    varying.interpolation = Interpolation::NoPerspective
                }
                (Some(Decoration::Centroid), _) => varying.sampling = Sampling::Centroid,
                (Some(Decoration::Sample), _) => varying.sampling = Sampling::Sample,
                (Some(Decoration::Invariant), _) => varying.invariant = true,
                (Some(Decoration::Patch), _) => varying.rate = Rate::Patch,
                (Some(Decoration::PerPrimitiveEXT), _) if self.stage() == Stage::Mesh => {
                    varying.rate = Rate::Primitive
                }
                (Some(Decoration::PerPrimitiveEXT), _) => {
                    varying.interpolation = Interpolation::Flat
                }
                (Some(Decoration::PerVertexKHR), _) => {
                    (qualifiers.per_vertex, varying.interpolation) = (true, Interpolation::Flat)
                }
                (Some(Decoration::UserSemantic), text) if self.options.hlsl => {
                    cursor.semantic = Some(split_semantic(read::string(text)))
                }
                (
                    Some(
                        Decoration::PassthroughNV
                        | Decoration::ViewportRelativeNV
                        | Decoration::PerViewNV,
                    ),
                    _,
                ) => {
                    return Err(Stop::unsupported(format!(
                        "DXIL has nothing like the decoration {:?}",
                        note.decoration.unwrap_or(Decoration::PerViewNV)
                    )));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn wire(
        &mut self,
        ty: TypeId,
        qualifiers: &Qualifiers,
        cursor: &mut Cursor,
        touched: u32,
    ) -> Result<()> {
        if let Some(builtin) = qualifiers.builtin {
            let count = self.types[ty].scalars;
            let declared = if touched != 0 || builtin == BuiltIn::Position {
                self.builtin_varying(builtin, qualifiers, count)?
            } else {
                None
            };
            let wire = |component| {
                let varying = declared.filter(|&index| {
                    component < self.io.varyings[index as usize].components.into()
                });
                Wire { varying, component, builtin: Some(builtin), signed: false }
            };
            let wires: smallvec::SmallVec<[Wire; 4]> = (0..count).map(wire).collect();
            self.io.wires.extend(wires);
            return Ok(());
        }
        match self.types[ty].kind {
            _ if self.types[ty].scalars == 0 => Ok(()),
            Kind::Struct { count, .. } => (0..count).try_for_each(|member| {
                let mut inner = qualifiers.clone();
                self.qualify(
                    Target { id: self.types[ty].id, member: Some(member) },
                    &mut inner,
                    cursor,
                )?;
                let touched = if touched >> member.min(31) & 1 != 0 { u32::MAX } else { 0 };
                self.wire(self.types.members(ty)[member as usize].ty, &inner, cursor, touched)
            }),
            Kind::Array { element, length: Some(count), .. }
            | Kind::Matrix { column: element, count } => {
                (0..count).try_for_each(|_| self.wire(element, qualifiers, cursor, touched))
            }
            _ => self.wire_vector(ty, qualifiers, cursor),
        }
    }

    /// Narrow scalars travel as 32 bits, and those of 64 as two words.
    fn wire_vector(
        &mut self,
        ty: TypeId,
        qualifiers: &Qualifiers,
        cursor: &mut Cursor,
    ) -> Result<()> {
        let (scalar, width) = match self.types.scalar_kind(ty) {
            Kind::Int { bits: 64, .. } | Kind::Float { bits: 64 } => (Component::U32, 2),
            Kind::Float { .. } => (Component::F32, 1),
            Kind::Int { signed: true, .. } => (Component::I32, 1),
            Kind::Int { .. } | Kind::Bool | Kind::Pointer { .. } => (Component::U32, 1),
            _ => return Err(Stop::invalid("an input or output has an opaque type")),
        };
        let name = &qualifiers.varying.name;
        let location = cursor.location.ok_or_else(|| {
            Stop::invalid(format!("the input or output {name:?} has no Location"))
        })?;
        let words = self.types[ty].words;
        if location as usize >= limits::VARYINGS || qualifiers.blend_source > 1 {
            return Err(too_many_varyings());
        }
        if !qualifiers.component.is_multiple_of(width)
            || qualifiers.component != 0 && qualifiers.component.saturating_add(words) > 4
        {
            return Err(Stop::invalid(format!("the Component of {name:?} does not fit its type")));
        }
        let is_target =
            self.stage() == Stage::Fragment && qualifiers.varying.direction == Direction::Output;
        let end = qualifiers.component + words;
        for row in 0..end.div_ceil(4) {
            let meaning = if is_target {
                Meaning::Target(location + row + qualifiers.blend_source)
            } else {
                Meaning::Location(location + row)
            };
            let semantic = cursor.semantic.clone().filter(|_| !is_target);
            let varying = Some(self.add_varying(Varying {
                meaning,
                semantic,
                scalar,
                components: (end - 4 * row).min(4) as u8,
                ..qualifiers.varying.clone()
            })?);
            let (components, signed) =
                (qualifiers.component.max(4 * row)..end.min(4 * row + 4), scalar == Component::I32);
            self.io.wires.extend(components.step_by(width as usize).map(|at| Wire {
                varying,
                component: at % 4,
                builtin: None,
                signed,
            }));
            cursor.location = Some(location + row + 1);
            cursor
                .semantic
                .iter_mut()
                .for_each(|semantic| semantic.1 = semantic.1.saturating_add(1));
        }
        Ok(())
    }

    /// Variables that share a location, by `Component`, share a varying.
    pub(crate) fn add_varying(&mut self, mut varying: Varying) -> Result<u32> {
        let is_interpolated =
            self.stage() == Stage::Fragment && varying.direction == Direction::Input;
        if !is_interpolated {
            (varying.interpolation, varying.sampling) = Default::default();
        } else if varying.scalar != Component::F32 || varying.interpolation == Interpolation::Flat {
            (varying.interpolation, varying.sampling) = (Interpolation::Flat, Sampling::Center);
        } else if self.options.force_sample_rate {
            varying.sampling = Sampling::Sample;
        }
        let key = |varying: &Varying| {
            let kind_of_weights =
                (varying.meaning == Meaning::Barycentrics).then_some(varying.interpolation);
            (varying.direction, varying.rate, varying.stream, varying.meaning, kind_of_weights)
        };
        let varyings = &mut self.io.varyings;
        let index =
            varyings.iter().position(|known| key(known) == key(&varying)).unwrap_or(varyings.len());
        match varyings.get_mut(index) {
            Some(known)
                if matches!(known.meaning, Meaning::Location(_))
                    && (known.interpolation, known.sampling)
                        != (varying.interpolation, varying.sampling) =>
            {
                return Err(Stop::unsupported(format!(
                    "{:?} and {:?} share a location, and DXIL interpolates a register in one way",
                    known.name, varying.name
                )));
            }
            Some(known) => {
                (known.components, known.invariant) =
                    (known.components.max(varying.components), known.invariant || varying.invariant)
            }
            None if index >= 3 * limits::VARYINGS => return Err(too_many_varyings()),
            None => varyings.push(varying),
        }
        Ok(index as u32)
    }
}

/// `TEXCOORD3` is `TEXCOORD` with index 3.
fn split_semantic(mut text: String) -> (String, u32) {
    let digits =
        text.split_off(text.trim_end_matches(|letter: char| letter.is_ascii_digit()).len());
    (text, digits.parse().unwrap_or(0))
}

fn too_many_varyings() -> Stop {
    Stop::unsupported(
        "the shader's inputs or outputs reach far past the 32 registers that Direct3D has",
    )
}
